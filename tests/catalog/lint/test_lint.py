import ast
import re
from pathlib import Path

import pytest
from worlds import random_world

import skillglue
from skillglue import UnknownNameError
from skillglue.catalog.lint import CODES

ROOT = Path(__file__).resolve().parents[3]
OURS, THEIRS = "id,parent\np,\nx,p\ny,p\n", "id,parent\nb,\nb1,b\nb2,b\n"
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <https://example.org/t/> .\n"


@pytest.fixture
def lint(file):
    def lint(code, trust=False, **files):
        paths = [
            file(name + (".ttl" if text.startswith("@") else ".csv"), text) for name, text in files.items()
        ]
        return found(skillglue.load(*paths, trust=trust), code)

    return lint


def found(catalog, code):
    return [finding for finding in catalog.lint().findings if finding.code == code]


def mapping(*rows):
    return "from,relation,to\n" + "\n".join(rows)


def units(*rows):
    return "id,requires,teaches\n" + "\n".join(rows)


def test_every_code_is_registered_and_documented():
    written = {
        node.args[0].value
        for path in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith(("Finding", "notes.unread", "notes.warn", "self.unread"))
        if node.args and isinstance(node.args[0], ast.Constant)
    }
    assert written == set(CODES)
    page = (ROOT / "docs/lint.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| `([a-z-]+)` \|(?:[a-z, ]+\|)+ (.*) \|$", page, re.MULTILINE)) == CODES


def test_errors_come_first_and_codes_can_be_ignored(file):
    catalog = skillglue.load(file("u.csv", units("a,m,n", "b,n,m", "c,r,", "d,s,")))
    audit = catalog.lint()
    assert [(g.code, g.severity, g.count) for g in audit.groups] == [
        ("deadlock", "error", 1),
        ("untaught-requirement", "warning", 2),
    ]
    assert not audit.ok and catalog.lint(["deadlock"]).ok
    with pytest.raises(UnknownNameError, match="Did you mean “deadlock”"):
        catalog.lint(["deadlocks"])


@pytest.mark.parametrize(
    "iri",
    [
        "http://example.org/t/a",
        "https://example.org/t/A",
        "https://example.org/t/a/",
        "https://example.org/t#a",
    ],
)
def test_a_near_miss_names_its_target(lint, iri):
    tree = SKOS + ":a a skos:Concept . :b a skos:Concept ."
    for files in (
        {"map": SKOS + f"<urn:x:y> skos:exactMatch <{iri}> ."},
        {"map": mapping(f"b,same,{iri}")},
        {"units": units(f"u,,{iri}")},
    ):
        (finding,) = lint("near-miss-iri", tree=tree, **files)
        assert f"{iri} is not the same class as https://example.org/t/a," in finding.message


def test_an_unloaded_hub_is_one_note_and_a_missing_class_dangles(lint):
    rows = "".join(f":a skos:closeMatch <https://hub.example/{i}> . " for i in range(500))
    files = {"tree": SKOS + ":a a skos:Concept .", "map": SKOS + rows + ":gone skos:exactMatch :a ."}
    (note,) = lint("unloaded-taxonomy", **files)
    assert "https://hub.example/ (500)" in note.message
    (dangling,) = lint("dangling-reference", **files)
    assert "t/gone" in dangling.message
    assert len(lint("dangling-reference", tree=OURS + "z,pp\n")) == 1


@pytest.mark.parametrize(
    "rows", [("x,same,b1", "x,same,b2"), ("b1,same,hub", "hub,same,b2"), ("b1,same,x; y", "b2,same,x; y")]
)
def test_merged_classes_name_the_rows(lint, rows):
    (finding,) = lint("merged-classes", trust=True, ours=OURS, theirs=THEIRS, map=mapping(*rows))
    assert finding.message.startswith("“b1” and “b2” are distinct")
    assert "row 2" in finding.message and "row 3" in finding.message


def test_a_taxonomys_own_equivalence_merges_nothing(lint):
    tree = SKOS + ":a a skos:Concept ; skos:exactMatch :b , <urn:x:y> . :b a skos:Concept ."
    assert lint("merged-classes", tree=tree) == []


def test_a_class_that_covers_its_parent_through_a_split(lint):
    rows = mapping("p,same,b1; b2", "x,includes,b")
    (finding,) = lint("covers-ancestor", ours=OURS, theirs=THEIRS, map=rows)
    assert finding.message.startswith("“x” covers its own parent “p”")
    assert "map.csv, row 2" in finding.message and "map.csv, row 3" in finding.message


@pytest.mark.parametrize(
    ("rows", "trust", "count"),
    [
        ([("a", "exact", "b"), ("b", "exact", "c")], False, 1),
        ([("a", "exact", "b"), ("b", "broad", "c")], False, 0),
        ([("a", "exact", "c")], False, 0),
        ([("a", "exact", "c")], True, 0),
    ],
)
def test_a_denial_that_a_chain_implies(file, rows, trust, count):
    text = "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\nurn:x:a\tskos:exactMatch\turn:x:c\tNot\n"
    text += "".join(f"urn:x:{one}\tskos:{kind}Match\turn:x:{other}\t\n" for one, kind, other in rows)
    findings = found(skillglue.load(file("m.sssom.tsv", text), trust=trust), "implied-denial")
    assert [finding.location.row for finding in findings] == [2] * count


def test_unconnected_taxonomies(lint):
    files = {"ours": OURS, "theirs": THEIRS}
    assert [f.severity for f in lint("unconnected-taxonomy", **files)] == ["info"]
    assert [f.severity for f in lint("unconnected-taxonomy", **files, u=units("a,x,b"))] == ["warning"]
    assert lint("unconnected-taxonomy", **files, map=mapping("x,same,hub", "hub,same,b1")) == []


def test_an_untaught_requirement_gets_near_matches(lint):
    (finding,) = lint("untaught-requirement", u=units("a,,fractions", "b,fracitons,", "c,fracitons,"))
    assert "required by “b” and “c”. Did you mean “fractions”?" in finding.message
    assert finding.location.row == 3


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["a,m,n", "b,n,m"], ["“a” and “b”"]),
        (["a,m,n", "b,n,m", "c,,m"], []),
        (["a,m,n", "b,n,m", "c,entry,m"], []),
        (["a,m; entry,n", "b,n,m"], ["“a” and “b”"]),
        (["a,m or k,n", "b,n,m", "c,,k"], []),
        (["c,r,s", "d,s,r", "a,m,n", "b,n,m; r"], ["“a” and “b”"]),
        (["c,r; m,s", "d,s,r", "a,m,n", "b,n,m"], ["“a” and “b”", "“c” and “d”"]),
        (["a,m,m"], []),
        (["a,p; x,n", "b,n,x"], []),
        (["a,x,n", "b,n,p"], ["“a” and “b”"]),
        (["a,y,b1", "b,,b2"], ["“a”"]),
    ],
)
def test_deadlocks(lint, rows, expected):
    findings = lint("deadlock", ours=OURS, theirs=THEIRS, map=mapping("y,same,b1; b2"), u=units(*rows))
    assert [finding.message.partition(" wait")[0] for finding in findings] == expected


def test_prerequisite_cycles(lint):
    ring, loop = lint("prerequisite-cycle", order="before,after\na,b\nb,c\nc,a\nc,d\ne,e\n")
    assert re.findall(r"row (\d)", ring.message) == ["2", "3", "4"]
    assert loop.location.row == 6


def test_common_core_has_one_deadlock_that_blocks_five_units(data):
    (finding,) = found(skillglue.load(data / "courses/common-core"), "deadlock")
    assert len(set(re.findall("unit-[^”]+", finding.message))) == 5


def test_real_vocabularies_miss_each_other_by_http(data):
    files = (data / "skos" / name for name in ("kim-educationalLevel.ttl", "oeh-educationalContext.ttl"))
    assert len(found(skillglue.load(*files), "near-miss-iri")) == 10


@pytest.mark.parametrize("seed", range(300))
def test_findings_agree_with_a_plain_closure(seed):
    world = random_world(seed, objects=6)
    catalog = world.load(trust=False)
    world.statements = list(catalog._index.rules.statements)
    findings = catalog.lint().findings

    def named(code, pattern="“(.*?)”"):
        return {re.search(pattern, f.message)[1] for f in findings if f.code == code}

    own = {o.id for o in world.objects if any(world.closure(o.teaches) & set(c) for c in o.requires)}
    assert named("requires-what-it-teaches") == own
    taught = world.closure(c for o in world.objects for c in o.teaches)
    untaught = {c for o in world.objects for c in o.requires if taught.isdisjoint(c)}
    assert sum(f.code == "untaught-requirement" for f in findings) == len(untaught)

    def can_start(item, known):
        brought = world.closure(c[0] for c in item.requires if c in untaught and len(c) == 1)
        return all(c in untaught or (known | brought) & set(c) for c in item.requires)

    known = set()
    for _ in world.objects:
        known = world.closure(c for o in world.objects if can_start(o, known) for c in o.teaches)
    stuck = {o.id for o in world.objects if not can_start(o, known)}
    blamed = {name for f in findings if f.code == "deadlock" for name in re.findall(r"o\d", f.message)}
    assert blamed == stuck or (own & stuck and blamed < stuck)
