"""Unions, thesauri, CTDL-ASN and schemes, as questions see them."""

import random

import pytest
from worlds import SAME, random_world

import skillglue

PREFIXES = """
@prefix : <http://x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix iso: <http://purl.org/iso25964/skos-thes#> . @prefix ceasn: <https://purl.org/ctdlasn/terms/> .
:a a owl:Class . :b a owl:Class . :c a owl:Class . :d a owl:Class .
"""


@pytest.mark.parametrize(
    ("text", "holds", "fails"),
    [
        (":a rdfs:subClassOf [ owl:unionOf (:b :c) ]", "bc>a", "b>a a>b"),
        (":a rdfs:subClassOf [ owl:unionOf (:b [ owl:unionOf (:c :d) ]) ]", "bcd>a", "bc>a"),
        (":a rdfs:subClassOf [ owl:unionOf (:b :c [ a owl:Restriction ]) ]", "", "bc>a a>b"),
        (":a owl:equivalentClass [ owl:unionOf (:b :c [ a owl:Restriction ]) ]", "a>b a>c", "bc>a"),
        (":a owl:equivalentClass [ owl:unionOf (:b owl:Thing) ]", "a>b", "b>a"),
        (":a owl:equivalentClass [ owl:unionOf (:b [ owl:intersectionOf (:c :d) ]) ]", "a>b", "b>a a>c"),
        ("[ owl:unionOf (:b :c [ a owl:Restriction ]) ] rdfs:subClassOf :a", "a>b a>c", "bc>a"),
        ("[ owl:unionOf (:a :b) ] rdfs:subClassOf [ owl:intersectionOf (:c :d) ]", "c>a d>b", "ab>c"),
        ("[ owl:intersectionOf (:b :c) ] rdfs:subClassOf :a", "", "a>b bc>a"),
        (":a iso:broaderPartitive :b ; iso:narrowerInstantial :c", "b>a a>c", "a>b c>a"),
        (":a ceasn:broadAlignment :b ; ceasn:narrowAlignment :c ; ceasn:majorAlignment :d", "b>c", "a>b d>a"),
    ],
)
def test_what_covers_what(file, text, holds, fails):
    catalog = skillglue.load(file("o.ttl", f"{PREFIXES}{text} ."))
    for question in f"{holds} {fails}".split():
        known, goal = question.split(">")
        assert catalog.covers(list(known), goal) == (question in holds.split()), question


@pytest.mark.parametrize("seed", range(20))
def test_turtle_and_owl_xml_give_the_closure_that_hermit_confirms(file, seed):
    world, turtle, xml = random_world(seed), PREFIXES, ""
    for subject, relation, objects, *_ in world.statements:
        axiom, link = (
            ("EquivalentClasses", "owl:equivalentClass")
            if relation is SAME
            else ("SubClassOf", "rdfs:subClassOf")
        )
        turtle += f":{subject} {link} [ owl:unionOf (:{' :'.join(objects)}) ] ."
        members = "".join(f'<Class IRI="{name}"/>' for name in objects)
        xml += f'<{axiom}><Class IRI="{subject}"/><ObjectUnionOf>{members}</ObjectUnionOf></{axiom}>'
    xml = f'<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://x/">{xml}</Ontology>'
    named = sorted({name for s in world.statements for name in (s.subject, *s.objects)})
    known = random.Random(seed).sample(named, 4)
    for path in (file("o.ttl", turtle), file("o.owx", xml)):
        catalog = skillglue.load(path, trust=True)
        assert {name for name in named if catalog.covers(known, name)} == world.closure(known)


def test_skipped_prerequisites_stop_only_a_check_that_would_infer_from_them(file):
    graph = file("o.ttl", PREFIXES + ":a ceasn:prerequisiteAlignment :b .")
    assert skillglue.load(graph, file("stated.csv", "id,requires,teaches\nu,,a\nv,a,b")).check().ok
    with pytest.raises(skillglue.UnreadError, match="prerequisiteAlignment"):
        skillglue.load(graph, file("inferred.csv", "id,teaches\nu,a")).check()


def test_a_concept_belongs_to_each_of_its_schemes(file):
    text = ":a skos:inScheme :full, :core . :b skos:broader :a . "
    text += ":c skos:inScheme :full . :d skos:inScheme :core ."
    catalog = skillglue.load(file("o.ttl", PREFIXES + text), file("u.csv", "id,requires,teaches\nu,,b"))
    for scheme, members in (("full", "abc"), ("core", "abd")):
        (taxonomy,) = catalog.coverage(f"http://x/{scheme}").taxonomies
        assert "".join(sorted(name[-1] for name in taxonomy.classes)) == members


def test_a_class_keeps_what_is_said_of_it(file):
    text = """:a skos:prefLabel "Add"@en, "Addieren"@de ; skos:definition "Sums"@en ; ceasn:listID "2" ;
    ceasn:competencyCategory "Cluster" ; ceasn:educationLevelType :k . :k rdfs:label "Kindergarten" ."""
    described = skillglue.load(file("o.ttl", PREFIXES + text)).describe("a")
    assert (described.description, described.order, described.type) == ("Sums", 2, "Cluster")
    assert (described.levels, len(described.labels)) == (("Kindergarten",), 2)
