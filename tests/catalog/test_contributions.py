"""Tags that are not `teaches`, objects with no tags, and objects that teach nobody."""

import pytest

import skillglue
from skillglue import LearningObject
from skillglue.formats.document import Document

RATIOS = Document("f.csv", b"id,label,parent\n3,Use ratios,\n3a,Tables,3\n3c,Percent,3\n")


def load(*rows):
    header = "id,requires,teaches,standards,introduces,practices,assesses,status"
    padded = (row + "," * (7 - row.count(",")) for row in rows)
    return skillglue.load(RATIOS, Document("o.csv", "\n".join((header, *padded)).encode()))


def test_only_an_addressed_leaf_covers():
    catalog = load("wide,,,3", "leaf,,,3a", "taste,,,,3c", "test,3a;3c")
    (gap,) = catalog.check().gaps
    assert (gap.any_of, gap.cause) == (("3c",), "partly")
    assert gap.near_misses == (("taste", "introduces", "3c"), ("wide", "addresses", "3"))
    rows = [(row.id, row.status, row.objects) for row in catalog.coverage().rows]
    assert rows == [
        ("3", "partly", ("wide", "leaf", "taste")),
        ("3a", "full", ("leaf",)),
        ("3c", "partly", ("taste",)),
    ]


def test_hits_rank_by_match_and_then_by_nearness():
    catalog = load("wide,,,3", "drill,,,,,3c", "whole,,3", "exact,,3c", "quiz,,,,,,3c")
    found = [(hit.id, hit.match, hit.reasons[0].kind) for hit in catalog.search(["3c"]).hits]
    assert found == [
        ("exact", "covers", "teaches"),
        ("whole", "covers", "teaches"),
        ("drill", "part", "practises"),
        ("wide", "part", "addresses"),
    ]
    changed = catalog.with_objects([LearningObject("wide", introduces=("3c",))], ["drill", "whole"])
    assert [(hit.id, hit.match) for hit in changed.search(["3c"]).hits] == [
        ("exact", "covers"),
        ("wide", "part"),
    ]


def test_drafts_and_retired_objects_teach_nobody():
    catalog = load("new,,3a,,,,,Draft", "old,3,3a,,,,,deprecated", "live,,3c,,,,,published", "test,3a;3c")
    assert [(gap.object, gap.any_of) for gap in catalog.check().gaps] == [("test", ("3a",))]
    assert [hit.id for hit in catalog.search(ready_for=[]).hits] == ["live"]
    assert (catalog.objects["new"].teaches, catalog.objects["new"].covers) == (("3a",), ())


def test_lint_and_coverage_name_what_deserves_a_look():
    catalog = load("early,,,,,,3a", "both,,3;3a", "late,,,,,,3a", "bare")
    found = {(finding.code, finding.location.row) for finding in catalog.lint().findings}
    assert found == {("assessed-not-taught", 2), ("looks-like-alignment", 3), ("untagged-objects", 5)}
    assert catalog.coverage().untagged == ("bare",)


def test_an_assembly_keeps_what_its_parts_only_touch():
    whole = load("a,,,3;3a,3c", "b,,,,3a,3a,3c").assemble(["a", "b"], id="unit", title="Unit")
    assert whole.tags == {
        "teaches": ("3a",),
        "addresses": ("3",),
        "introduces": ("3c",),
        "practises": ("3a",),
        "assesses": ("3c",),
    }


def test_a_course_of_drafts_alone_does_not_pass():
    with pytest.raises(skillglue.InputError, match="not in use"):
        load("new,3c,3a,,,,,draft").check()
