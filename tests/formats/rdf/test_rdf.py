import gzip
import json

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS

from skillglue.formats import Document, read
from skillglue.model import InputError, LimitError, UnknownFormatError

EX = "http://example.org/"
NAMESPACES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "skos": SKOS, "sssom": "https://w3id.org/sssom/"}
PREFIXES = f"@prefix : <{EX}> . " + " ".join(f"@prefix {p}: <{iri}> ." for p, iri in NAMESPACES.items())
XML = "<rdf:RDF " + " ".join(f'xmlns:{p}="{iri}"' for p, iri in NAMESPACES.items()) + ">{}</rdf:RDF>"


def one(name, content):
    (source,) = read(Document(name, content.encode() if isinstance(content, str) else content))
    return source


def turtle(text):
    return one("t.ttl", PREFIXES + text)


def said(source):
    return sorted(" ".join((s.subject, s.relation, *s.objects)).replace(EX, "") for s in source.statements)


def classes(source):
    return [node.replace(EX, "") for taxonomy in source.taxonomies for node in taxonomy.classes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":a rdfs:subClassOf :b; skos:broader :b . :b skos:narrower :a .", ["a subclass b"]),
        (":a skos:broadMatch :b; skos:narrowMatch :c .", ["a broad b", "c broad a"]),
        (":a skos:exactMatch :b, :c; owl:equivalentClass :b .", ["a same b", "a same c"]),
        (":a skos:closeMatch :b; skos:relatedMatch :c .", ["a close b", "a related c"]),
        (":a owl:equivalentClass [ owl:unionOf (:b :c) ]; owl:disjointUnionOf (:c :b) .", ["a same b c"]),
        ("[ owl:unionOf (:b :c :b) ] owl:equivalentClass :a .", ["a same b c"]),
        (":a owl:unionOf (:b) .", ["a same b"]),
        (":a owl:equivalentClass [ owl:intersectionOf (:b [] :c) ] .", ["a subclass b", "a subclass c"]),
        (":a rdfs:subClassOf [ owl:intersectionOf (:b owl:Thing) ] .", ["a subclass b"]),
    ],
)
def test_statements(text, expected):
    assert said(turtle(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        ":a owl:equivalentClass [ owl:unionOf (:b :c 'd') ] .",
        ":a owl:unionOf () .",
        ":a owl:unionOf [ rdf:first :b; rdf:rest [ rdf:first :c ] ] .",
        ":a owl:unionOf [ rdf:first :b, :c; rdf:rest rdf:nil ] .",
        ":a owl:unionOf _:l . _:l rdf:first :b; rdf:rest _:l .",
        "[ owl:intersectionOf (:b :c) ] rdfs:subClassOf :a .",
        ":a rdfs:subClassOf owl:Thing, :a, [ owl:someValuesFrom :b ] .",
        ":p a owl:ObjectProperty; skos:exactMatch :q .",
        ":a skos:broader :s . :s a skos:ConceptScheme .",
        ":a skos:broader 'b' .",
        ":a a owl:Class; :says <<( :a rdfs:subClassOf :b )>> .",
    ],
)
def test_what_never_covers_is_counted(text):
    source = turtle(text)
    assert not source.statements
    assert source.skipped


def test_confidence_and_denial_are_kept():
    axiom = "[] owl:annotatedSource :a; owl:annotatedProperty skos:exactMatch; owl:annotatedTarget {} . "
    source = turtle(
        ":a skos:exactMatch :b, :c . "
        + axiom.format(":b; sssom:confidence 0.2")
        + axiom.format(":c; sssom:predicate_modifier 'Not'")
    )
    assert [(s.objects[0], s.confidence, s.negated) for s in source.statements] == [
        (EX + "b", 0.2, False),
        (EX + "c", None, True),
    ]


def test_names_and_what_counts_as_a_class():
    source = turtle("""
        :o a owl:Ontology; owl:imports :other; owl:versionIRI :o1; rdfs:label "Titel"@de, "Title"@en .
        :a a owl:Class; rdfs:label "plain"; skos:prefLabel "best"@en; skos:altLabel "also";
           skos:notation "007"; owl:deprecated true; skos:exactMatch :bare .
        :b rdfs:label "untyped"; rdfs:subClassOf :a; owl:deprecated false .
        :c a skos:Concept; <http://www.w3.org/2008/05/skos-xl#prefLabel>
           [ <http://www.w3.org/2008/05/skos-xl#literalForm> "xl"@fr ] .
        :p a owl:ObjectProperty; rdfs:label "p" . :i a :a; rdfs:label "i" . owl:Thing a owl:Class .""")
    assert classes(source) == ["a", "c", "b"]
    assert (source.taxonomies[0].id, source.taxonomies[0].title) == (EX + "o", "Title")
    assert [label[1:] for label in source.labels] == [
        ("best", "en"),
        ("xl", "fr"),
        ("plain", ""),
        ("untyped", ""),
    ]
    assert (source.synonyms, source.codes) == ([(EX + "a", "also")], [(EX + "a", "007")])
    assert source.deprecated == {EX + "a"}
    assert (source.imports, source.ontology_ids) == ([EX + "other"], [EX + "o", EX + "o1"])
    assert source.prefixes[""] == EX


def test_each_scheme_is_a_taxonomy():
    source = turtle("""
        :s a skos:ConceptScheme; skos:hasTopConcept :a . :t a skos:ConceptScheme .
        :a a skos:Concept . :b a skos:Concept; skos:broader :a . :c a skos:Concept; skos:inScheme :t .""")
    assert {t.id: t.classes for t in source.taxonomies} == {
        EX + "s": [EX + "a", EX + "b"],
        EX + "t": [EX + "c"],
    }


def test_a_misspelled_property_is_a_finding():
    (finding,) = turtle(":a a owl:Class; rdfs:subclassOf :b .").findings
    assert finding.code == "unknown-property"
    assert "subClassOf" in finding.message


def test_asn():
    source = turtle("""
        @prefix asn: <http://purl.org/ASN/schema/core/> . @prefix gem: <http://purl.org/gem/qualifiers/> .
        @prefix dct: <http://purl.org/dc/terms/> .
        :doc dct:title "Maths"; gem:hasChild :a .
        :a a asn:Statement; dct:isPartOf :doc; gem:isChildOf :doc; dct:description "Count"; gem:hasChild :b .
        :b a asn:Statement; asn:statementNotation "K.1" .""")
    assert (said(source), classes(source), source.taxonomies[0].title) == (
        ["b subclass a"],
        ["a", "b"],
        "Maths",
    )
    assert (source.labels, source.codes) == ([(EX + "a", "Count", "")], [(EX + "b", "K.1")])


def test_ctdl_asn_with_its_remote_context():
    competency = {"@type": "ceasn:Competency", "ceasn:isPartOf": EX + "f"}
    graph = [
        {"@id": EX + "f", "@type": "ceasn:CompetencyFramework", "ceasn:name": {"en": "Frame"}},
        {"@id": EX + "a", **competency, "ceasn:competencyText": {"en-US": "Add"}, "ceasn:codedNotation": "1"},
        {"@id": EX + "b", **competency, "ceasn:isChildOf": [EX + "a"], "ceasn:exactAlignment": EX + "x"},
    ]
    source = one(
        "c.json", json.dumps({"@context": "https://credreg.net/ctdlasn/schema/context/json", "@graph": graph})
    )
    assert (said(source), source.taxonomies[0].title) == (["b same x", "b subclass a"], "Frame")
    assert (source.labels, source.codes, source.findings) == (
        [(EX + "a", "Add", "en-US")],
        [(EX + "a", "1")],
        [],
    )


@pytest.mark.parametrize("wrap", [dict, lambda node: [node]])
def test_an_unknown_context_is_reported(wrap):
    child = {"@context": "urn:context", "id": EX + "b", "prefLabel": {"@value": "B", "@language": "de"}}
    node = {"@context": "urn:context", "id": EX + "a", "type": "Concept", "narrower": [child]}
    source = one("c.jsonld", json.dumps(wrap(node)))
    assert (said(source), source.labels) == (["b subclass a"], [(EX + "b", "B", "de")])
    assert [finding.code for finding in source.findings] == ["missing-context"]
    with pytest.raises(UnknownFormatError, match="urn:context"):
        one("c.jsonld", json.dumps(wrap({"@context": "urn:context", "@id": EX + "a", "up": EX + "b"})))


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt", "json-ld", "trig"])
@pytest.mark.parametrize(
    "save", [str.encode, lambda t: t.encode("utf-8-sig"), lambda t: gzip.compress(t.encode())]
)
def test_content_tells_the_syntax(syntax, save):
    text = ":a a owl:Class; rdfs:label 'é'; rdfs:subClassOf :b; owl:equivalentClass [ owl:unionOf (:c :d) ] ."
    source = one("t.owl", save(rdflib.Graph().parse(data=PREFIXES + text).serialize(format=syntax)))
    assert (said(source), source.labels) == (["a same c d", "a subclass b"], [(EX + "a", "é", "")])


def test_graphs_in_memory(data, tmp_path):
    import owlready2

    path = data / "courses/common-core/standards.owl"
    ontology = owlready2.World().get_ontology(path.as_uri()).load()
    expected, *others = read(path, rdflib.Graph().parse(path), ontology)
    for source in others:
        assert (said(source), sorted(source.labels)) == (said(expected), sorted(expected.labels))
    with pytest.raises(InputError, match="not list"):
        read([path])


@pytest.mark.parametrize(
    ("head", "about", "label", "encoding"),
    [
        (f"<!DOCTYPE r [<!ENTITY h '{EX}'><!ENTITY e \"&h;\">]>", 'rdf:about="&e;a b"', "é", "utf-8"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>', f'rdf:about="{EX}a b"', "é", "latin-1"),
        ("", f'rdf:about="{EX}a b"', "é", "utf-16"),
        ('\n<?xml version="1.0"?>', f'about="{EX}a b"', "<![CDATA[é]]>", "utf-8"),
        ("", f'rdf:about="{EX}a b"', "<!-- c -->&#233;<![CDATA[ ]]>", "utf-8"),
    ],
)
def test_xml_as_it_is_published(head, about, label, encoding):
    text = head + XML.format(f"<owl:Class {about}><rdfs:label>{label}</rdfs:label></owl:Class>")
    assert one("t.rdf", text.encode(encoding)).labels == [(EX + "a b", "é", "")]


def test_relative_ids_stay_apart_and_hold_no_path(file, tmp_path):
    text = XML.format('<owl:Class rdf:ID="1"/><owl:Class rdf:about="A"/>')
    paths = [file("x/t.owl", text), file("x/u.owl", text + " "), file("y/t.owl", text + "  ")]
    ids = [node for source in read(*paths) for node in classes(source)]
    assert ids[:2] == ["local://t.owl/#1", "local://t.owl/A"]
    assert len(set(ids)) == 6


def test_a_file_cut_short_is_an_error():
    text = XML.format(f'\n<owl:Class rdf:about="{EX}a"/>\n').removesuffix("</rdf:RDF>")
    with pytest.raises(InputError, match=r"t\.owl, line 3"):
        one("t.owl", text)
    with pytest.raises(InputError, match=r"t\.ttl, line 2"):
        turtle("\n:a a nope:b .")


def test_external_entities_are_not_read(file):
    doctype = f'<!DOCTYPE r [<!ENTITY x SYSTEM "{file("other.txt", "private").as_uri()}">]>'
    with pytest.raises(InputError, match="External entities"):
        one(
            "t.owl", doctype + XML.format('<owl:Class rdf:about="a"><rdfs:label>&x;</rdfs:label></owl:Class>')
        )


def test_external_definitions_are_not_read(file):
    address = file("other.dtd", "<!ENTITY x 'private'>").as_uri()
    body = XML.format('<owl:Class rdf:about="a"><rdfs:label>&x;</rdfs:label></owl:Class>')
    for doctype in (
        f'<!DOCTYPE r SYSTEM "{address}">',
        f'<!DOCTYPE r [<!ENTITY % p SYSTEM "{address}"> %p;]>',
    ):
        with pytest.raises(InputError):
            one("t.owl", doctype + body)


BOMB = "<!ENTITY e0 'ha'>" + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
PAST_LIMITS = {
    "text.owl": f"<!DOCTYPE r [{BOMB}]>"
    + XML.format("<owl:Class><rdfs:label>&e12;</rdfs:label></owl:Class>"),
    "attribute.owl": f"<!DOCTYPE r [{BOMB}]>" + XML.format('<owl:Class rdf:about="&e12;"/>'),
    "deep.owl": XML.format("<owl:Class><owl:p>" * 200 + "</owl:p></owl:Class>" * 200),
    "long.owl": XML.format(f"<owl:Class><rdfs:label a='{'x' * 10_000_001}'/></owl:Class>"),
    "deep.json": '{"a":' * 257 + "1" + "}" * 257,
    "deeper.json": "[" * 100_000,
    "deep.ttl": "<a> <b> " + "<<( <a> <b> " * 50_000 + "1" + " )>> # c\n" * 50_000 + ".",
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_limits(name):
    with pytest.raises(LimitError, match="limit"):
        one(name, PAST_LIMITS[name])


@pytest.mark.parametrize(
    "name",
    [
        "courses/common-core/standards.owl",
        "owl/OntoMathPro_v2.owl.gz",
        "owl/competence-ontology.ttl",
        "alignment/anatomy/mouse.owl.gz",
        "skos/kim-educationalLevel.ttl",
        "skos/oeh-digitalCompetencies.ttl",
        "skos/oeh-educationalContext.ttl",
        "skos/oeh-escoKnowledge.ttl.gz",
        "skos/oeh-learningResourceType.ttl",
        "skos/oeh-new_lrt.ttl",
        "skos/physh.ttl.gz",
    ],
)
def test_real_files_agree_with_rdflib(data, name):
    with (gzip.open if name.endswith(".gz") else open)(data / name, "rb") as stream:
        graph = rdflib.Graph().parse(data=stream.read(), format="turtle" if ".ttl" in name else "xml")

    def named(*nodes):
        return all(type(node) is rdflib.URIRef and node != OWL.Thing for node in nodes)

    paths = {
        "subclass": RDFS.subClassOf | SKOS.broader | ~SKOS.narrower,
        "broad": SKOS.broadMatch | ~SKOS.narrowMatch,
        "same": OWL.equivalentClass | SKOS.exactMatch,
        "close": SKOS.closeMatch,
        "related": SKOS.relatedMatch,
    }
    pairs = {
        (a, r, b)
        for r, path in paths.items()
        for a, b in graph.subject_objects(path)
        if named(a, b) and a != b
    }
    typed = {
        node for kind in (OWL.Class, SKOS.Concept) for node in graph.subjects(RDF.type, kind) if named(node)
    }
    labels = {(str(n), str(t).strip()) for n in typed for t in graph.objects(n, RDFS.label | SKOS.prefLabel)}
    (source,) = read(data / name)
    assert said(source) == sorted(" ".join(pair) for pair in pairs)
    assert sorted(classes(source)) == sorted(map(str, typed))
    assert {label[:2] for label in source.labels} == {label for label in labels if label[1]}


def test_owl_xml_gives_what_rdf_xml_gives(data):
    rdf_xml, owl_xml = read(data / "owl/go-large.owl.gz", data / "owl/go-large.owx.gz")
    stated = gzip.decompress((data / "owl/go-large.owl.gz").read_bytes()).count(b'rdf-schema#" rdf:resource=')
    assert sum(s.relation == "subclass" for s in rdf_xml.statements) == stated
    assert (said(owl_xml), sorted(classes(owl_xml))) == (said(rdf_xml), sorted(classes(rdf_xml)))
    assert (sorted(owl_xml.labels), owl_xml.deprecated) == (sorted(rdf_xml.labels), rdf_xml.deprecated)


def test_the_primer_in_owl_xml(data):
    (source,) = read(data / "owl/owl2-primer.owx")
    stated = {line.replace("http://example.com/owl/families/", "") for line in said(source)}
    assert {"Parent same Mother Father", "Mother subclass Parent", "Person same Human"} <= stated


def test_owl_xml_names_the_line_of_a_mistake():
    axiom = '<SubClassOf><Class abbreviatedIRI="x:a"/><Class IRI="#b"/></SubClassOf>'
    with pytest.raises(InputError, match=r"line 2: .*prefix 'x'"):
        one("t.owl", f'<Ontology xmlns="{OWL}">\n{axiom}</Ontology>')
