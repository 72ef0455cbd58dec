import csv
import json
import shutil

import pytest

import skillglue
from skillglue import InputError, LimitError, UnreadError


@pytest.fixture
def load(file, tmp_path):
    """A Markdown file's text is its front matter, unless it has a fence or a heading."""

    def load(files, **options):
        for name, text in files.items():
            is_bare = name.endswith(".md") and not any(mark in text for mark in ("--", "+++", "# "))
            file(f"course/{name}", f"---\n{text}\n---\nSome text.\n" if is_bare else text)
        return skillglue.load(tmp_path / "course", **options)

    return load


def warnings(catalog):
    return [finding for finding in catalog.lint().findings if finding.severity != "info"]


def gaps(catalog):
    return [(gap.object, gap.location.line) for gap in catalog.check().gaps]


@pytest.mark.parametrize(
    "reference",
    [
        "a/one",
        "a.one",
        "a/one.md",
        "/a/one/",
        "../a/one.md",
        "a",
        "a/index.md",
        "course/a/one",
        "First",
        "uno",
        "no or a.one",
    ],
)
def test_ways_to_refer_to_a_lesson(load, reference):
    files = {"a/index.md": "title: A", "a/one.md": "title: First\nslug: uno"}
    catalog = load(
        {**files, "b/two.md": f"dependsOn:\n- {reference}\n- a/on", "b/c.md": f"requires: {reference}"}
    )
    assert gaps(catalog) == [("b/two", 4)]


def test_a_class_is_not_taken_for_the_lesson_of_its_name(load):
    files = {"u/loops.md": "title: L", "u/a.md": "requires: [loops]", "z.md": "teaches: [loops]\ndraft: true"}
    assert gaps(load(files)) == [("u/a", 2)]


def test_ids_are_the_same_however_the_lessons_are_named(load, run, tmp_path, monkeypatch):
    catalog = load({"a/index.md": "title: A", "a/1.10.md": "requires: [a]", "b.yml": "requires: [a/1.10, x]"})
    shutil.make_archive(tmp_path / "all", "zip", tmp_path, "course")
    monkeypatch.chdir(tmp_path)
    assert run("import", "course", "--db", "s.db").status == 0
    monkeypatch.chdir("course")
    assert set(catalog.objects) == {"a", "a/1.10", "b"}
    for source in (["."], ["../course"], ["../all.zip"], ["--db", "../s.db"]):
        found = run("check", *source, "--json").json
        assert found["order"] == list(catalog.check().order)
        assert [(gap["object"], gap["any_of"]) for gap in found["gaps"]] == [("b", ["x"])]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("c.yml", "- {id: a, teaches: [1.10, no]}\n- id: b\n  requires:\n  - no\n  - 1.1", 5),
        ("c.yaml", "a:\n  teaches: &x ['007']\nb:\n  requires:\n  - 007\n  - 7\nc: {requires: *x}", 6),
        ("c.yml", "id: a\nteaches: x\n---\nid: b\nrequires: x; y", 5),
        ("c.json", '{"title": "C", "lessons": [{"id": "a"},\n{"id": "b", "requires": ["a",\n"y"]}]}', 3),
        ("c.yml", "units:\n- title: U\n  lessons:\n  - id: b\n    prerequisites:\n    - any_of: [p, q]", 6),
        ("b.json", '{\n\t"title": "B \\ud83d\\ude00",\n\t"dependsOn": [{"id": "y"}]\n}', 3),
        ("b.md", '+++\ntitle = "y?"\n[extra]\nrequires = [\n  "y",\n]\n+++\n', 5),
        ("c.yml", "- id: a\r- id: b\r  requires: [y]\r", 3),
        ("b.md", "\ufeff\r\n---\r\nrequirements: [y]\r\n---\r\n", 3),
    ],
)
def test_each_shape_gives_the_line_of_the_entry(load, name, text, line):
    assert gaps(load({name: text})) == [("b", line)]


def test_ordinary_keys_and_files_are_harmless(load):
    catalog = load(
        {
            "a.md": "title: A\nteaches: [x]\nlayout: b\nauthor: Me\ndate: 2020-01-01\nnext: b\nmood: calm",
            "b.md": "requires: [x]\ntags: [x, a]\ntime_estimation: 1H30M\nrequired: true",
            "README.md": "# About\n\n---\nRequirements: none\n",
            "rule.md": "---\n\nSome words.\n",
            "_config.yml": "title: Site\ntheme: x\nnav:\n- title: Home\n  url: /",
            "environment.yml": "name: e\ndependencies: [numpy]",
            "package.json": '{"name": "p", "dependencies": {"a": "1"}}',
            "chart.yaml": "name: {{ x }\n  y",
        }
    )
    assert list(catalog.objects) == ["a", "b"] and catalog.check().ok
    assert (catalog.objects["b"].minutes, catalog.body_of("b")) == (90, "Some text.")


@pytest.mark.parametrize(
    "hidden", ["zork: [x]", "zork: u.a", "builds_on: [gone]", "meta: {requires: [gone]}", "requires: [[x]]"]
)
def test_a_hidden_requirement_is_never_a_pass(load, hidden):
    files = {"u/a.md": "teaches: [x]", "b.md": f"title: B\n{hidden}"}
    with pytest.raises(UnreadError, match=r"b\.md, line 3"):
        load(files).check()
    assert load(files, columns={hidden.partition(":")[0]: "other"}).check().ok


def test_lessons_that_are_alike_or_untagged_are_all_read(load, tmp_path):
    files = {"a/x.md": "requires: [./y]", "b/x.md": "requires: [./y]", "a/y.yml": "title: Y"}
    assert gaps(load(files)) == [("b/x", 2)]
    assert len(skillglue.load(tmp_path / "course", tmp_path / "course/a/x.md").objects) == 3


@pytest.mark.parametrize("text", ["title: B\nbuilds_on: [x]", "b:\n  title: B\n  builds_on: [x]"])
def test_a_record_with_only_a_hidden_requirement_is_not_passed_over(load, text):
    with pytest.raises(UnreadError):
        load({"a.md": "title: A", "b.yml": text}).check()


def test_entries_that_are_mappings(load):
    galaxy = "requirements:\n- type: internal\n  topic_name: t\n  tutorials:\n  - a\n  - gone"
    catalog = load({"t/tutorials/a/tutorial.md": "objectives:\n- Use it: well", "b.md": galaxy})
    assert gaps(catalog) == [("b", 7)]
    assert catalog.objects["t/tutorials/a/tutorial"].teaches[0] == "Use it: well"


def test_a_lesson_can_be_a_goal(load):
    assert list(load({"u/a.md": "title: A", "b.md": "requires: [u.a]"}).plan(["b"]).objects) == ["u/a", "b"]


def test_columns_name_the_keys(load):
    text = '[{"nr": "a", "gives": ["x"]},\n{"nr": "b", "zork": ["x", "y"]}]'
    assert gaps(load({"c.json": text}, columns={"nr": "id", "gives": "teaches", "zork": "requires"})) == [
        ("b", 2)
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\nrequires: [x]\n"),
        ("a.md", "--\nrequires: [x]\n---\n"),
        ("a.md", "requires: [x]\n---\n"),
        ("a.md", "title: A: B"),
        ("a.md", "requires: [x]\nrequires: []"),
        ("a.md", "+++\nrequires = [x]\n+++\n"),
        ("a.yml", "id: a\nrequires: [x"),
        ("a.yml", "id: a\nrequires: &a [*a]"),
        ("a.json", '[{"id": "a", "requires": ["x"],}]'),
    ],
)
def test_damage_is_an_error_with_its_line(load, name, text):
    with pytest.raises(InputError, match=rf"{name}, line \d"):
        load({name: text, "ok.md": "title: Fine"})


@pytest.mark.parametrize(
    "text",
    [
        "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40)),
        "a: " + "[" * 999,
    ],
    ids=["aliases", "depth"],
)
def test_limits(load, text):
    with pytest.raises(LimitError):
        load({"a.md": text})


def test_a_stated_order_is_checked_or_reported(load):
    assert load({"a.md": "requires: [b]", "b.md": "title: B"}).check().ok
    assert load({"a.md": "requires: [b]\nweight: 10", "b.md": "weight: 9"}).check().order == ("b", "a")
    assert gaps(load({"b.md": "weight: 11"})) == [("a", 2)]
    assert load({}, columns={"weight": "other"}).check().ok
    assert [finding.code for finding in load({"b.md": "title: B"}).warnings] == ["partial-order"]


def test_folders_are_ordered_by_their_indexes(load):
    files = {"a/_index.md": "weight: 2", "a/x.md": "weight: 1\nrequires: b/y", "b/_index.md": "weight: 1"}
    assert load({**files, "b/y.md": "weight: 5"}).check().order == ("b", "b/y", "a", "a/x")


def test_exercism(data, file):
    path = data / "collections/exercism-python-config.json"
    catalog = skillglue.load(path)
    assert catalog.check().ok and not warnings(catalog)
    assert len(catalog.check().order) == 146 and catalog.objects["leap"].practises == ("bools",)
    track = json.loads(path.read_text(encoding="utf-8"))
    del track["exercises"]["concept"][0]
    text = json.dumps(track, indent=1)
    found = skillglue.load(file("config.json", text)).check().gaps
    assert {text.splitlines()[gap.location.line - 1].strip(' ",') for gap in found} == {"basics"}


def test_universe_hpc(data):
    catalog = skillglue.load(data / "collections/universe-hpc-front-matter.zip")
    with (data / "expected/universe-hpc.dangling.csv").open() as stream:
        (expected,) = csv.DictReader(stream)
    report = catalog.check()
    dangling, circular = report.gaps
    assert (len(report.order), report.requirements) == (240, 193)
    assert (dangling.location.within, *dangling.any_of) == tuple(expected.values())
    assert circular.taught_by == circular.object == "technology_and_tooling/version_control/09-practice"
    assert [finding.location for finding in warnings(catalog)] == [dangling.location, circular.location]
    assert dangling.location.line == circular.location.line == 3
