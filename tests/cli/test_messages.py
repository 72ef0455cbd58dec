"""What a newcomer is told, and what must not pass quietly."""

import csv
import re

import pytest

import skillglue
from skillglue.catalog.check import Report

DEMO = skillglue.demo_sources()
ANSWERS = "learner,a,b,c\n" + "".join(f"L{n},{n & 1},{n >> 1 & 1},{n >> 2 & 1}\n" for n in range(15))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("spaces skills.csv --max-states 2", "Raise --max-states"),
        ("spaces skills.csv --solve a --max-states 1", "raise --max-states"),
        ("diagnose --answers answers.csv --q-matrix q.csv --max-patterns 2", "raise --max-patterns"),
        ("fit answers.csv --model 2pl --max-iterations 1", "Raise --max-iterations"),
        ("fit answers.csv --model 2pl --dimensions 30", "Try --model dina"),
    ],
)
def test_a_limit_names_its_option(run, file, tmp_path, monkeypatch, command, said):
    file("skills.csv", "item,x,y,z\na,1,0,0\na,0,1,0\nb,0,1,1\n")
    file("q.csv", "item,x,y,z\na,1,0,0\nb,1,1,0\nc,0,1,1\n")
    file("answers.csv", ANSWERS)
    monkeypatch.chdir(tmp_path)
    err = run(*command.split()).err
    assert said in err
    assert not re.search(r"[a-z]_[a-z]|=", err)


def test_too_many_proofs_name_the_option_that_leaves_them_out(run, monkeypatch):
    covered = Report.covered
    monkeypatch.setattr(Report, "covered", lambda report: covered(report, max_steps=1))
    assert run("check", *DEMO, "--json").err.endswith("steps. Add --no-proofs.\n")


def test_a_users_own_name_is_not_respelled(run):
    assert "“max_states”" in run("check", *DEMO, "--knows", "max_states").err


def test_requirements_under_an_unknown_heading_do_not_pass(run, file):
    status, out, err = run("check", file("course.csv", "Lesson,Builds on,Outcomes\nA,x,y\n"))
    assert (status, out) == (2, "")
    assert '"Builds on"' in err
    status, out, _ = run("check", file("course.csv", "Lesson,Notes,Requires,Outcomes\nA,x,,y\n"))
    assert (status, out) == (0, "Nothing to check: there is no requirement in 1 object.\n")


def test_a_gap_points_out_a_misspelling(run, file):
    course = file("course.csv", "id,requires,teaches\nIntro,,filters\nB,filter,\nC,Intro,\nD,dates,\n")
    misspelt, absent, _ = run("check", course).out.split("\n\n")
    assert "if you meant “filters”" in misspelt
    assert " or " not in absent


@pytest.mark.parametrize(
    ("classes", "option"),
    [("a,A,b\nb,B,a\nc,C,\n", ["--trust"]), ("a,A,\nb,B,a\nc,C,a\n", ["--roll-up", "f.csv"])],
)
def test_a_gap_names_the_option_that_closes_it(run, file, classes, option):
    sources = (
        file("f.csv", f"id,label,parent\n{classes}"),
        file("o.csv", "id,requires,teaches\nX,,b;c\nY,a,\n"),
    )
    assert f"add {option[0]}" in run("check", *sources).out
    assert run("check", *sources, *option).status == 0


def test_a_taxonomy_that_was_not_read_says_why(run, file, tmp_path):
    file("o.csv", "id,teaches\nA,a\n")
    assert "not read" in run("coverage", tmp_path, "--taxonomy", file("f.csv", "foo,bar\nx,y\n")).err


def test_an_order_says_what_it_leaves_unchecked(run):
    assert "not checked: 6 objects" in run("check", *DEMO, "--order", "numbers,fair-shares").out


def test_a_long_mended_sequence_shows_only_its_changes(run, file):
    rows = [f"o{n},c{n},c{n + 1}\n" for n in range(100)]
    rows[50:52] = rows[51], rows[50]
    out = run("check", file("o.csv", "id,requires,teaches\n" + "".join(rows)), "--knows", "c0", "--fix").out
    before, *near, after = out.partition("The mended sequence:\n")[2].splitlines()[:-1]
    assert [("moved" in line) for line in near] == [False, True, False]
    assert int(before.split()[1]) + int(after.split()[1]) == 97


def test_a_plan_of_untimed_objects_claims_no_minutes(run, file):
    out = run("plan", file("o.csv", "id,requires,teaches\nA,,a\nB,a,b\n"), "--goal", "b").out
    assert out.endswith("2 objects, with no stated times: proven shortest.\n")


def test_a_report_saved_beside_its_sources_changes_nothing(run, file, tmp_path):
    file("framework.csv", "id,label,parent\n1,Number,\n1.10,Halves,1\n")
    file("objects.csv", "id,teaches\nA,1.10\n")
    first, second = (run("coverage", tmp_path, "--csv", tmp_path / "a-report.csv") for _ in range(2))
    assert first == second
    assert "1.10 “Halves”: A" in first.out
    later = run("coverage", tmp_path)
    assert later.out == first.out
    assert "a-report.csv: not read" in later.err


@pytest.mark.parametrize(("count", "padding"), [(300, ""), (1_200, ""), (900, "x" * 80)])
def test_a_spreadsheet_cell_lists_every_object_or_counts_the_rest(run, file, tmp_path, count, padding):
    objects = file("o.csv", "id,teaches\n" + "".join(f"o{n}{padding},a\n" for n in range(count)))
    run("coverage", objects, "--csv", tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as saved:
        (cell,) = (row["objects"] for row in csv.DictReader(saved))
    listed, _, more = cell.removesuffix(" more").partition("; and ")
    assert len(listed.split("; ")) + int(more or 0) == count
    assert bool(more) == (count > 300)
    assert len(cell) <= 32_767


def test_coverage_says_what_is_missing_from_the_question(run, file):
    out = run("coverage", file("o.csv", "id,teaches\nA,Ratios\n"), *DEMO[2:]).out
    assert "--taxonomy picks one" in out
    assert "Load a crosswalk" in out
    assert "crosswalk" not in run("coverage", *DEMO).out


def test_help_lists_a_commands_own_options_first(run):
    out = run("check", "--help").out
    assert (
        out.index("--order") < out.index("--json") < out.index("Loading the sources") < out.index("--trust")
    )
    assert "Loading" not in run("spaces", "--help").out


@pytest.mark.parametrize("failure", [KeyError, MemoryError, BaseException, SystemExit(1)])
def test_a_failure_never_exits_as_a_no(run, monkeypatch, failure):
    def fail(*arguments, **options):
        raise failure

    monkeypatch.setattr(skillglue.Catalog, "check", fail)
    assert run("check", *DEMO).status == 3
