import json

import pytest

from skillglue.formats.document import Document
from skillglue.formats.objects import schemaorg
from skillglue.model import COMPLETED, Part, Tag

SCHEMA = {"@context": "https://schema.org"}


def read(value):
    assert schemaorg.holds_objects(value)
    return schemaorg.read_json(Document("o.json", b""), value)


def one(**properties):
    (only,) = read(SCHEMA | {"@type": "Course", "name": "c"} | properties).objects
    return only


def names(choices):
    return None if choices is None else [tag.name for (tag,) in choices]


REAL = {
    "amb/competencies.json": (["https://example.org/competencies/2"], None, ""),
    "amb/highered-course.json": (None, None, ""),
    "amb/parts.json": (None, None, ""),
    "bioschemas/course-1.0.json": (
        [COMPLETED + "http://my-training.site/myPrerequisiteCourse"],
        None,
        "days",
    ),
    "bioschemas/trainingMaterial-0.9.json": (["FAIR", "Linked Data"], None, "months"),
    "tess/mentions.jsonld": (["dancing, workflows, and research"], 10, ""),
}


def test_real_files(data):
    paths = sorted((data / "jsonld").glob("*/*"))
    assert [f"{path.parent.name}/{path.name}" for path in paths] == list(REAL)
    for path, (requires, minutes, flagged) in zip(paths, REAL.values(), strict=True):
        stated = json.loads(path.read_bytes())
        source = read(stated)
        (found,) = source.objects
        assert (found.id, found.title) == (stated.get("id") or stated["url"], stated["name"])
        assert (names(found.requires), found.minutes) == (requires, minutes)
        assert names(found.teaches) == [
            t if isinstance(t, str) else t["id"] for t in stated.get("teaches", [])
        ]
        assert [part.title for part in found.metadata.parts] == [p["name"] for p in stated.get("hasPart", [])]
        assert [flagged in finding.message for finding in source.findings] == [True] * bool(flagged)
        about = sum(count for why, count in source.skipped.items() if "`about`" in why)
        assert about == len({term.get("@id") or term["id"] for term in stated.get("about", [])})


def test_strings_are_never_split_and_about_teaches_nothing():
    found = one(teaches="Sets, lists or maps; C++", about="x", assesses="y", duration="PT5M")
    assert (names(found.teaches), found.requires, found.minutes) == (["Sets, lists or maps; C++"], None, None)


@pytest.mark.parametrize("nothing", [[], "", "None", "n/a"])
def test_stating_no_requirements_is_not_silence(nothing):
    assert one(coursePrerequisites=nothing).requires == ()


def test_a_nameless_requirement_stays_a_gap():
    source = read(SCHEMA | {"@type": "Course", "competencyRequired": {"@type": "DefinedTerm"}})
    assert names(source.objects[0].requires)[0].startswith("urn:skillglue:unmet:")
    assert [finding.code for finding in source.findings] == ["unchecked-prerequisite"]


def test_alignments():
    kinds = ["teaches", "requires", "assesses", "educationalSubject", "educationalLevel", None]
    found = one(educationalAlignment=[{"alignmentType": k, "targetName": f"{k}!"} for k in kinds])
    assert (names(found.teaches), names(found.requires)) == (["teaches!"], ["requires!"])
    assert found.metadata.levels == ("educationalLevel!",)


def test_terms_that_share_their_frameworks_page_stay_distinct():
    found = one(
        teaches=[{"termCode": "1.1", "url": "http://x.org/all"}, {"name": "Own", "url": "http://x.org/own"}],
        competencyRequired={"termCode": "1.10", "url": "http://x.org/all"},
    )
    assert (names(found.teaches), names(found.requires)) == (["1.1", "http://x.org/own"], ["1.10"])


def test_a_graph_joins_references():
    graph = [
        {"@id": "ex:b", "@type": "Course", "coursePrerequisites": [{"@id": "ex:a"}, {"@id": "ex:t"}]},
        {"@id": "ex:a", "@type": "Course", "name": "A", "url": "http://a.org", "teaches": {"@id": "ex:t"}},
        {"@id": "ex:c", "@type": "Course", "coursePrerequisites": {"@type": "Course", "url": "http://a.org"}},
        {"@id": "ex:t", "@type": "DefinedTerm", "name": {"@value": "T", "@language": "en"}},
        {"@type": "WebSite"},
    ]
    source = read({"@context": ["http://schema.org/", {"ex": "http://x.org/"}], "@graph": graph})
    second, first, third = source.objects
    assert second.requires == ((Tag(COMPLETED + first.id, "A"),), (Tag("http://x.org/t", "T"),))
    assert names(third.requires) == [COMPLETED + "http://x.org/a"]
    assert source.skipped == {"entries that are not learning resources": 1}


@pytest.mark.parametrize(
    "value",
    [
        [{"@type": ["http://schema.org/Course"], "http://schema.org/competencyRequired": [{"@value": "x"}]}],
        {
            "@context": {"s": "https://schema.org/"},
            "@type": "s:Book",
            "s:competencyRequired": {"@list": ["x"]},
        },
        {"@context": {"needs": {"@id": "http://schema.org/competencyRequired"}}, "needs": "x"},
        SCHEMA | {"@type": "WebPage", "mainEntity": {"@type": "Course", "competencyRequired": "x"}},
    ],
)
def test_spellings_of_one_property(value):
    assert [names(found.requires) for found in read(value).objects] == [["x"]]


def test_positions_give_the_order():
    entries = [{"position": n, "item": {"@type": "Course", "name": f"c{n}"}} for n in (10, 2, 1)]
    found = read(SCHEMA | {"@type": "ItemList", "itemListElement": entries}).objects
    assert [course.id for course in found] == ["c1", "c2", "c10"]
    parts = one(hasPart=[{"@id": "b", "position": 2}, {"@id": "a", "position": 1}]).metadata.parts
    assert parts == (Part("a"), Part("b"))


@pytest.mark.parametrize(
    "value",
    [
        None,
        [],
        [{"id": "a", "teaches": ["x"], "requires": ["y"]}],
        {"@context": {"@vocab": "urn:skillglue:"}, "@type": "LearningObject", "teaches": "x"},
        SCHEMA | {"@graph": [{"@type": "CreativeWork"}, {"@type": "skos:Concept"}]},
        SCHEMA | {"@type": "DefinedTermSet"},
    ],
)
def test_other_json_is_left_to_other_readers(value):
    assert not schemaorg.holds_objects(value)
