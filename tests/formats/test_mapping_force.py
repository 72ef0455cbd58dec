"""Mappings that are rejected, unsure or incomplete must not cover, in any format."""

import json

import pytest

import skillglue
from skillglue import InputError, LimitError

PREFIXES = """
@prefix : <http://x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix sssom: <https://w3id.org/sssom/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
"""
COURSE = "id,requires,teaches\nfirst,,http://x/p\nsecond,http://x/q,other\n"
AXIOM = "[ owl:annotatedSource :p ; owl:annotatedProperty skos:exactMatch ; owl:annotatedTarget :q ; %s ] ."
SSSOM = "#curie_map:\n#  x: http://x/\nsubject_id\tpredicate_id\tobject_id\t%s\nx:p\tskos:exactMatch\tx:q\t%s"


@pytest.fixture
def verdict(file):
    """Whether p covers q: yes, no, or the code of what was not read."""

    def verdict(name, text, *others, **options):
        catalog = skillglue.load(file(name, text), *others, file("course.csv", COURSE), **options)
        try:
            return "yes" if catalog.check().ok else "no"
        except skillglue.UnreadError as error:
            return error.findings[0].code

    return verdict


def table(heading, cell, other=""):
    return f'from,relation,to,{heading}\nhttp://x/p,same,http://x/q,"{cell}"\nr,same,s,"{other}"\n'


@pytest.mark.parametrize(
    ("expected", "columns"),
    [
        (
            "no",
            "Status=Rejected|Review status=pending|decision=|decision=no|approved=FALSE|valid=0|rejected=x|"
            "Entscheidung=abgelehnt|statut=rejeté|estado=rechazado|статус=отклонено|状态=拒绝|modifier=NOT|"
            "probability=1%|checked=no|deprecated=true|status==accepted",
        ),
        (
            "unread-column",
            "status=on hold|Bewertung=abgelehnt|Gilt=nein|Gilt=ja|p=0.02|weight=10%|keep?=hmm|strength=low|"
            "comment=Wrong: too broad|rejected by=AB|flag=0=1|match level=wrong",
        ),
        (
            "yes",
            "status=Accepted=rejected|status==rejected|decision=yes|rejected=no|checked=2026-03-01|"
            "checked by=N|date=1.3.2026|comment=No issues found|notes=not sure about the label|id=1=2|"
            "version=1.0|strand=Number|to label=Negative|grade=1|source=Smith 2020|teacher=Ann|page=1|"
            "Bemerkung=gleicher Wortlaut|seq=1=2",
        ),
    ],
)
def test_a_further_column_is_judged_by_heading_and_cells(verdict, expected, columns):
    for column in columns.split("|"):
        assert verdict("m.csv", table(*column.split("="))) == expected, column


def test_the_user_says_what_a_column_is(verdict):
    assert verdict("m.csv", table("Gilt", "nein"), columns={"Gilt": "status"}) == "no"
    assert verdict("m.csv", table("p", "0.02"), columns={"p": "confidence"}) == "no"
    assert verdict("m.csv", table("status", "rejected"), columns={"status": "other"}) == "yes"
    with pytest.raises(InputError, match=r"row 2.*on hold"):
        verdict("m.csv", table("s", "on hold"), columns={"s": "status"})


def test_a_decision_overrules_the_confidence(verdict):
    assert (
        verdict("m.csv", "from,relation,to,confidence,decision\nhttp://x/p,same,http://x/q,0.1,yes") == "yes"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from,relation,to\nQ,same,P\n,,r", "continued-row"),
        ("from,relation,to\nQ,same,P\n,same,r", "continued-row"),
        ("from,relation,to\nP,same,Q\nr,same,", "continued-row"),
        ("from,relation,to\nQ,same,P\nQ,,r", "unknown-relation"),
        ("from,relation,to\nQ,same,P\nQ,ungleich,P", "unknown-relation"),
        ("from,relation,to 1,to 2\nQ,same,P,r", "no"),
        ("from,relation,to,to\nQ,same,P,r", "no"),
        ("from,from 2,relation,to\nP,r,same,Q", "no"),
        ("from,relation,to,\nQ,same,P,r", "unread-column"),
        ("from,relation,to,and\nQ,same,P,r", "unread-column"),
        ("from,relation,to,sowie\nQ,same,P,r\ns,same,r,", "unread-column"),
        ("from,relation,to\nQ,same,P\nr,,\n,none,s\nt,overlaps,u", "yes"),
        ("from,relation,to,to label,to 2\nQ,same,P,Pea,", "yes"),
    ],
)
def test_a_split_never_loses_a_part(verdict, text, expected):
    assert (
        verdict(
            "m.csv", text.replace(",P,Pea", ",P,pea").replace("P", "http://x/p").replace("Q", "http://x/q")
        )
        == expected
    )


def test_a_role_adds_a_column_of_parts(verdict):
    assert (
        verdict("m.csv", "from,relation,to,and\nhttp://x/q,same,http://x/p,r", columns={"and": "to"}) == "no"
    )


def test_merged_cells_hold_one_split(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in ("from,relation,to", "a,same,b", ",,c", ",,d", "e,same,f"):
        book.active.append(row.split(","))
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "m.xlsx")
    catalog = skillglue.load(tmp_path / "m.xlsx")
    assert catalog.covers(["b", "c", "d"], "a") and not catalog.covers(["b", "c"], "a")
    assert catalog.covers(["f"], "e") and not catalog.findings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (AXIOM % "sssom:confidence 0.9", "yes"),
        (AXIOM % "sssom:reviewer_agreement -0.5", "no"),
        (":q skos:exactMatch :p ." + AXIOM % "sssom:confidence 0.2", "no"),
        (":p skos:exactMatch :q ." + AXIOM % "sssom:predicate_modifier sssom:NegatedPredicate", "no"),
        (":p skos:exactMatch :q ." + AXIOM % ":status :Rejected", "no"),
        (":p skos:exactMatch :q ." + AXIOM % ":trusted false", "unread-annotation"),
        (":p skos:exactMatch :q ." + AXIOM % ':note "same words" ; :date "2026-01-01"', "yes"),
        (":set sssom:mapping_set_confidence 0.2 ; sssom:mappings " + AXIOM % "a owl:Axiom", "no"),
        (":p skos:exactMatch :q {| sssom:confidence 0.1 |} .", "no"),
        ("<< :p skos:exactMatch :q >> :confidence 0.9 . :p a skos:Concept .", "no"),
        (
            ":p skos:exactMatch :q . "
            "[ rdf:subject :p ; rdf:predicate skos:exactMatch ; rdf:object :q ; :confidence 0.1 ] .",
            "no",
        ),
        (
            ":p skos:exactMatch :r . :r skos:exactMatch :q . [ owl:sourceIndividual :p ; "
            "owl:assertionProperty skos:exactMatch ; owl:targetIndividual :q ] .",
            "no",
        ),
        (":p skos:exactMatch sssom:NoTermFound . :q skos:exactMatch sssom:NoTermFound .", "no"),
    ],
)
def test_what_a_graph_says_of_a_mapping(verdict, text, expected):
    assert verdict("m.ttl", PREFIXES + text) == expected


@pytest.mark.parametrize(("confidence", "expected"), [(0.1, "no"), (0.9, "yes")])
def test_an_annotated_axiom_in_owl_xml(verdict, confidence, expected):
    text = f"""<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://x/o"><EquivalentClasses>
    <Annotation><AnnotationProperty IRI="https://w3id.org/sssom/confidence"/><Literal>{confidence}</Literal>
    </Annotation><Class IRI="http://x/p"/><Class IRI="http://x/q"/></EquivalentClasses></Ontology>"""
    assert verdict("m.owx", text) == expected


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("reviewer_agreement", "0.8", "yes"),
        ("reviewer_agreement", "0", "no"),
        ("reviewer_agreement", "-1", "no"),
        ("status", "rejected", "no"),
        ("mapping_status", "rejected", "no"),
        ("similarity_score", "0.3", "yes"),
        ("predicate_modifier", "Not", "no"),
        ("confidence", 0.3, "no"),
    ],
)
def test_sssom_as_a_table_and_as_json(verdict, key, value, expected):
    mapping = {"subject_id": "x:p", "predicate_id": "skos:exactMatch", "object_id": "x:q", key: value}
    assert verdict("m.tsv", SSSOM % (key, value)) == expected
    for prefixes in ("curie_map", "@context"):
        assert (
            verdict("m.json", json.dumps({prefixes: {"x": "http://x/"}, "mappings": [mapping]})) == expected
        )


def alignment(further):
    return f"""<Alignment xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><method>words</method>
    <map><Cell cid="m1"><entity1 rdf:resource="http://x/p"/><entity2 rdf:resource="http://x/q"/>
    <relation>=</relation>{further}</Cell></map></Alignment>"""


def test_a_rejected_cell_of_an_alignment(verdict):
    assert verdict("m.rdf", alignment("<status>incorrect</status>")) == "no"


def test_every_reader_keeps_id_author_and_justification(file):
    texts = {
        "m.csv": "id,from,relation,to,author,justification\nm1,p,same,q,AB,words",
        "m.tsv": SSSOM % ("record_id\tauthor_id\tmapping_justification", "m1\tAB\twords"),
        "m.rdf": alignment("<creator>AB</creator>"),
        "m.ttl": PREFIXES
        + ":m1 "
        + (AXIOM % 'sssom:author_id "AB" ; sssom:mapping_justification "words"')[1:-3]
        + ".",
    }
    for name, text in texts.items():
        (source,) = skillglue.formats.read(file(name, text))
        (stated,) = [*source.statements, *source.typed_statements]
        assert (stated.id[-2:], stated.author, stated.justification) == ("m1", "AB", "words"), name


LONG = "http://x/" + "a" * 100_000 + "/"
RDF_XML = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" %s>%s</r:RDF>'
SWOLLEN = {
    "wide.csv": "from,relation,to\n"
    + ",includes,".join(";".join(f"{c}{i}" for i in range(4000)) for c in "ab"),
    "prefix.ttl": f"@prefix : <{LONG}> . :a :b :c .",
    "base.ttl": f"@base <{LONG}> ." + "<a> <b> <c> ." * 20_000,
    "prefix.rdf": RDF_XML % (f'xmlns:x="{LONG}"', "<x:a/>"),
    "inner.rdf": RDF_XML % ("", f'<r:Description xmlns:x="{LONG}">{"<x:a>1</x:a>" * 20_000}</r:Description>'),
    "prefix.jsonld": json.dumps({"@context": {"x": LONG}, "@id": "x:a", "x:b": 1}),
    "prefix.owx": '<Ontology xmlns="http://www.w3.org/2002/07/owl#">'
    f'<Prefix name="x" IRI="{LONG}"/></Ontology>',
    "prefix.tsv": (SSSOM % ("comment", "")).replace("http://x/", LONG),
}


@pytest.mark.parametrize("name", SWOLLEN)
def test_a_small_file_that_would_swell_is_refused(file, name):
    with pytest.raises(LimitError, match=name):
        skillglue.load(file(name, SWOLLEN[name]))
