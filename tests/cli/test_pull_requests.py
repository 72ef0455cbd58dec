"""skillglue.toml, paths, baselines, annotations and SARIF."""

import json
import re
from pathlib import Path

import pytest

COURSE = 'id,title,Builds on,teaches\na,"Two\nlines",,x\n\nb,B,x,y\nc,"100% {sure}",z,\n'
SETTINGS = 'sources = ["course.csv"]\n{}\n[columns]\n"Builds on" = "requires"\n'


@pytest.fixture(autouse=True)
def project(file, tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    file("repo/course.csv", COURSE)
    file("repo/skillglue.toml", SETTINGS.format(""))
    file("repo/paths/good.txt", "a\nb\n")
    file("repo/paths/bad.txt", "b\n")
    monkeypatch.chdir(tmp_path / "repo")


def settle(more):
    Path("skillglue.toml").write_text(SETTINGS.format(more))


def test_settings_are_found_here_in_a_named_folder_or_by_name(run, monkeypatch):
    assert run("check")[::2] == (1, "Using skillglue.toml.\n")
    assert "untaught-requirement" in run("lint").out
    assert run("plan", "--goal", "y", "--json").json["objects"] == ["a", "b"]
    assert run("import", "--db", "s.db").status == 0
    assert run("check", "--db", "s.db")[::2] == (1, "")
    assert "Using" not in run("check", "course.csv").err
    monkeypatch.chdir("..")
    assert [run("check", name).status for name in ("repo", "repo/skillglue.toml")] == [1, 1]


def test_the_command_line_wins(run):
    settle('paths = ["paths/b*.txt"]\nknows = "z"')
    assert run("check").status == 1
    assert run("check", "--order", "a,b,c").status == 0
    assert run("check", "--knows", "x").status == 0
    settle("")
    assert run("check", "--column", "builds on=other").status == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("basline = 'x'", "“baseline”"),
        ("trust = 'no'", "true or false"),
        ("paths = '*.no'", "no file"),
        ("=", "TOML"),
    ],
)
def test_a_wrong_setting_is_an_error(run, line, cause):
    settle(line)
    done = run("check")
    assert done.status == 2 and "skillglue.toml: " in done.err and cause in done.err


def test_each_path_is_checked_alone(run):
    paths = "--path", "paths/good.txt", "--path", "paths/bad.txt"
    done = run("check", *paths, "--json", "--html", "report.html")
    assert (done.status, [path["ok"] for path in done.json["paths"]]) == (1, [True, False])
    page = Path("report.html").read_text(encoding="utf-8")
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(set(ids)) == len(ids) and set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)
    assert "paths/bad.txt: 1 gap" in page
    assert "--path" in run("check", "--order", "a", "--order", "b").err
    assert run("check", "--path", "a").status == 2


def test_a_baseline_fails_only_on_new_gaps_and_reports_those_that_went(run):
    settle('baseline = "known.json"')
    assert run("check").status == 2
    assert run("check", "--update-baseline").status == 0
    Path("course.csv").write_text(COURSE.replace("\na,", "\nfirst,,,w\na,"))
    assert run("check").status == 0
    Path("course.csv").write_text(COURSE.replace(",z,", ",q,"))
    done = run("check", "--json")
    assert (done.status, done.json["ok"]) == (1, False)
    assert {key: [gap["any_of"] for gap in gaps] for key, gaps in done.json["baseline"].items()} == {
        "new": [["q"]],
        "known": [],
        "gone": [["z"]],
    }
    assert "no longer lacks “z”" in run("check").out


def test_a_baseline_keeps_paths_apart_from_any_folder(run, monkeypatch):
    settle('baseline = "known.json"')
    run("check", "--path", "paths/bad.txt", "--update-baseline")
    run("check", "--update-baseline")
    Path("paths/other.txt").write_text("b\n")
    monkeypatch.chdir("..")
    assert [run("check", "repo", "--path", f"repo/paths/{n}.txt").status for n in ("bad", "other")] == [0, 1]


def test_a_baseline_never_replaces_another_file(run):
    Path("package.json").write_text('{"gaps": 1}')
    for name in ("package.json", "course.csv"):
        assert run("check", "--baseline", name, "--update-baseline").status == 2
    assert Path("package.json").read_text() == '{"gaps": 1}'


def test_annotations_count_lines_and_escape_text(run, monkeypatch):
    Path("course.csv").rename("a,b.csv")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path("..").resolve()))
    done = run("check", "a,b.csv", "--column", "Builds on=requires", "--format", "github")
    (line,) = done.out.splitlines()
    assert done.status == 1
    assert line.startswith(
        "::error file=repo/a%2Cb.csv,line=6,title=skillglue gap::c “100%25 {sure}” needs “z”.%0A"
    )


@pytest.mark.parametrize(("command", "rule"), [("check", "gap"), ("lint", "untaught-requirement")])
def test_sarif(run, command, rule):
    log = run(command, "--format", "sarif", "--sarif", "log.sarif").json
    assert log == json.loads(Path("log.sarif").read_text())
    (result,) = log["runs"][0]["results"]
    assert result["ruleId"] == log["runs"][0]["tool"]["driver"]["rules"][0]["id"] == rule
    place = {"artifactLocation": {"uri": "course.csv"}, "region": {"startLine": 6}}
    assert result["locations"] == [{"physicalLocation": place}]


def test_a_refusal_is_annotated(run):
    Path("a.md").write_text("---\ntitle: A\nrequires: a: b\n---\n")
    done = run("check", "a.md", "--format", "github")
    assert done.status == 2 and done.out.startswith("::error file=a.md,line=3,")
