import gzip
import json
import re

import pytest

import skillglue
from skillglue.formats import Document, read
from skillglue.model import InputError


def said(source):
    return [" ".join((s.subject, s.relation, *s.objects)) for s in source.statements]


def test_real_case_packages(data):
    paths = sorted((data / "case").rglob("*.json*"))
    assert len(paths) == 9
    for path in paths:
        package = json.loads(
            gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        )
        items = [item["identifier"] for item in package.get("CFItems", [])]
        associations = package.get("CFAssociations", [])
        edges = {
            (a["originNodeURI"]["identifier"], a["destinationNodeURI"]["identifier"])
            for a in associations
            if a["associationType"] == "isChildOf" and a["destinationNodeURI"]["identifier"] in items
        }
        (source,) = read(path)
        assert [node for taxonomy in source.taxonomies for node in taxonomy.classes] == items
        assert {(s.subject, *s.objects) for s in source.statements if s.relation == "subclass"} == edges
        skipped = sum(count for reason, count in source.skipped.items() if reason.startswith("associations"))
        assert len(source.statements) + skipped == len(associations)


def test_case_associations():
    def link(origin, kind, **destination):
        return {
            "originNodeURI": {"identifier": origin},
            "associationType": kind,
            "destinationNodeURI": destination,
        }

    package = {
        "CFDocument": {"identifier": "doc", "title": "T"},
        "CFItems": [
            {"identifier": "a", "uri": "u:a", "fullStatement": "A", "humanCodingScheme": ""},
            {"identifier": "b", "uri": "u:b", "fullStatement": "B", "humanCodingScheme": 7},
            {"identifier": "b", "fullStatement": "Another"},
        ],
        "CFAssociations": [
            link("a", "isChildOf", identifier="doc"),
            link("b", "isChildOf", identifier="a", uri="u:b"),
            link("b", "isPartOf", uri="u:a"),
            link("a", "precedes", identifier="b"),
            link("a", "exactMatchOf", identifier="far", uri="u:far"),
            link("b", "replacedBy", uri="u:new"),
            link("a", "ext:likes", identifier="b"),
        ],
    }
    (source,) = read(Document("c.json", json.dumps(package).encode()))
    assert said(source) == ["b subclass a", "a precedes b", "a same far", "b replaced_by u:new"]
    assert (source.codes, source.aliases, source.deprecated) == (
        [("b", "7")],
        {"u:a": "a", "u:b": "b"},
        {"b"},
    )
    assert source.skipped["associations of the type 'ext:likes', which is not used"] == 1
    assert [finding.code for finding in source.findings] == ["duplicate-id"]


@pytest.mark.parametrize("name", ["reference.rdf", "LogMapBio-system.rdf"])
def test_real_alignments(data, name):
    path = data / "alignment/anatomy" / name
    pattern = r'entity1 [^"]*"([^"]+)".*?entity2 [^"]*"([^"]+)".*?>([\d.]+)</measure>\s*<relation>(.*?)<'
    cells = re.findall(pattern, path.read_text(), re.DOTALL)
    expected = {
        (*((b, a) if sign in (">", "&gt;") else (a, b)), "same" if sign == "=" else "broad", float(measure))
        for a, b, measure, sign in cells
        if a != b
    }
    (source,) = read(path)
    assert {(s.subject, *s.objects, s.relation, s.confidence) for s in source.statements} == expected
    assert len(source.statements) + sum(source.skipped.values()) == len(cells)


def alignment(*cells):
    def entity(number, value):
        attribute, content = ("", value) if "<" in value else (f' rdf:resource="x:{value}"', "")
        return f"<entity{number}{attribute}>{content}</entity{number}>"

    body = "".join(
        f"\n<Cell>{entity(1, a)}{entity(2, b)}<relation>{sign}</relation><measure>{measure}</measure></Cell>"
        for a, sign, b, measure in cells
    )
    text = f'<Alignment xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{body}</Alignment>'
    return Document("a.rdf", text.encode())


def test_alignment_cells():
    union = '<Class><or><Class rdf:about="x:p"/><Class rdf:about="x:q"/></or></Class>'
    (source,) = read(
        alignment(
            ("a", "&gt;", "b", "0.3"),
            ("b", "&lt;", "a", "0.9"),
            (union, "=", "c", ""),
            ("c", "&lt;", union, "1"),
            ("a", "%", "c", "1"),
            ('<Relation rdf:about="x:r"/>', "=", '<Relation rdf:about="x:s"/>', "1"),
        )
    )
    assert said(source) == ["x:b broad x:a", "x:c same x:p x:q", "x:c broad x:p x:q", "x:a same x:c"]
    assert [statement.negated for statement in source.statements] == [False, False, False, True]
    assert [(s.confidence, s.location.line) for s in source.statements[:2]] == [(0.9, 3), (None, 4)]
    assert sum(source.skipped.values()) == 1
    with pytest.raises(InputError, match='line 2: "low" is not a confidence'):
        read(alignment(("a", "=", "b", "low")))


def test_cells_that_map_another_files_properties_are_skipped():
    owl = "http://www.w3.org/2002/07/owl#"
    ontology = Document("o.ttl", f"<x:a> a <{owl}Class> . <x:p> a <{owl}ObjectProperty> .".encode())
    source, _ = read(alignment(("a", "=", "b", "1"), ("p", "=", "q", "1")), ontology)
    assert (said(source), sum(source.skipped.values())) == (["x:a same x:b"], 1)


def case_package(*associations):
    items = [{"identifier": name, "fullStatement": name} for name in ("a", "b")]
    items[0] |= {"notes": "As in sharing", "educationLevel": ["03", "04"], "CFItemType": "Standard"}
    links = [
        {"identifier": f"link{at}", "associationType": kind, "originNodeURI": origin, **rest}
        | {"destinationNodeURI": {"identifier": destination}}
        for at, (origin, kind, destination, rest) in enumerate(associations)
    ]
    package = {"CFDocument": {"identifier": "doc"}, "CFItems": items, "CFAssociations": links}
    return skillglue.load(Document("case.json", json.dumps(package).encode()))


def test_case_keeps_details_and_the_order_of_siblings():
    catalog = case_package(
        ("a", "isChildOf", "doc", {"sequenceNumber": "10"}),
        ("b", "isChildOf", "doc", {"sequenceNumber": 2}),
        ("a", "isRelatedTo", "b", {"sequenceNumber": 1}),
    )
    (source,) = catalog.sources
    assert (source.descriptions, source.types) == ([("a", "As in sharing", "")], [("a", "Standard")])
    assert source.levels == [("a", "03"), ("a", "04")]
    assert [statement.id for statement in source.statements] == ["link2"]
    assert [row.id for row in catalog.overview().rows] == ["b", "a"]


def test_an_outside_address_at_the_origin_is_kept():
    catalog = case_package(({"identifier": "made-up", "uri": "http://o.org/x"}, "isPartOf", "a", {}))
    assert "http://o.org/x" in catalog.closure(["a"])


def test_an_association_that_may_be_a_prerequisite_is_unread():
    (source,) = case_package(("a", "ext:isPrerequisiteOf", "b", {})).sources
    assert [finding.bears_on for finding in source.findings] == [("requirements",)]
