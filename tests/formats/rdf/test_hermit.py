import pytest

from skillglue import load
from skillglue.formats import Document
from skillglue.formats.rdf import hermit
from skillglue.model import Error, InputError, LimitError

PREFIXES = """@prefix : <http://x/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
BOTH = ":both owl:equivalentClass [ a owl:Class; owl:intersectionOf (:a :b) ] ."
BOTH += " :a a owl:Class . :b a owl:Class ."


def inferred(*texts, **options):
    documents = [Document(f"{number}.ttl", (PREFIXES + text).encode()) for number, text in enumerate(texts)]
    source = load(*documents, reason=True, **options).sources[-1]
    assert source.name == "HermiT"
    return [" ".join((s.subject, s.relation, *s.objects)).replace("http://x/", "") for s in source.statements]


def test_files_are_classified_together_and_imports_are_not_fetched(java):
    header = ":o a owl:Ontology; owl:imports <file:///absent/ontology.owl> ."
    assert inferred(header + BOTH, "<http://x/c é> rdfs:subClassOf :a, :b .") == ["c é subclass both"]


@pytest.mark.parametrize(
    "cycle",
    [
        ":a rdfs:subClassOf :b . :b rdfs:subClassOf :a .",
        ":a rdfs:subClassOf :b . :b skos:broader :a .",
        ":a owl:equivalentClass :b . :b rdfs:subClassOf :a .",
        ":a rdfs:subClassOf [ a owl:Class; owl:intersectionOf (:b :z) ] . :b rdfs:subClassOf :a .",
    ],
)
def test_no_conclusion_rests_on_a_doubtful_statement(java, cycle):
    assert not [line for line in inferred(BOTH, cycle + ":c rdfs:subClassOf :a .") if line[0] in "ac"]


def test_trust_gives_the_reasoner_everything(java):
    assert "a same both" in inferred(BOTH, ":a rdfs:subClassOf :b . :b rdfs:subClassOf :a .", trust=True)


def test_contradictions_are_refused(java):
    clash = BOTH + ":a owl:disjointWith :b . :both rdfs:label 'Both' ."
    with pytest.raises(InputError, match=r"unsatisfiable.*Both <http://x/both>"):
        inferred(clash)
    with pytest.raises(InputError, match="inconsistent"):
        inferred(clash + ":i a :both .")


def test_owl_xml_restrictions_reach_the_reasoner(java, data):
    statements = load(data / "owl/owl2-primer.owx", reason=True).sources[-1].statements
    pairs = {(s.subject.rpartition("/")[2], s.objects[0].rpartition("/")[2]) for s in statements}
    assert {("Grandfather", "Father"), ("Teenager", "Human")} <= pairs


def test_the_time_limit(java, monkeypatch):
    monkeypatch.setattr(hermit, "MAX_SECONDS", 0.01)
    with pytest.raises(LimitError, match="did not finish"):
        inferred(BOTH)


def test_missing_java(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Error, match="needs Java"):
        inferred(BOTH)


def test_a_row_that_names_classes_by_label_can_make_an_axiom_doubtful(java):
    axioms = ':c rdfs:subClassOf :a, :d . :d owl:equivalentClass :b; rdfs:label "Dee" . :b rdfs:label "Bee" .'
    documents = [Document("o.ttl", (PREFIXES + BOTH + axioms).encode())]
    assert load(*documents, reason=True).covers(["both"], "c")
    documents.append(Document("m.csv", b"from,relation,to\nDee,part of,Bee\n"))
    assert not load(*documents, reason=True).covers(["both"], "c")


def test_reasoning_never_loses_what_was_covered_without_it(java):
    catalog = load(Document("o.ttl", (PREFIXES + BOTH + ":a owl:equivalentClass :b .").encode()), reason=True)
    assert catalog.covers(["a"], "b")
    assert catalog.covers(["b"], "both")
    assert catalog.explain("a", ["both"]).gap.cause == "doubtful"
