"""The pairs here are model-labelled."""

import pytest

import skillglue
from skillglue.suggest import CONFIDENT, suggest_mappings
from skillglue.suggest.lookalikes import find_lookalike


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Gleichungen", "Gleichung"),
        ("Arbeitsblätter", "Arbeitsblatt"),
        ("Materialien", "Material"),
        ("Les chevaux", "Le cheval"),
        ("Matrices", "Matrix"),
        ("Vertebrae", "Vertebra"),
        ("Дробей", "Дроби"),
        ("Planning lessons", "Plan lessons"),
        ("Pelvis bones", "Pelvic bones"),
        ("Trachea wall", "Tracheal wall"),
        ("Heart muscle", "Cardiac muscle"),
    ],
)
def test_forms_of_one_word_and_unlike_words_raise_no_objection(one, other):
    assert find_lookalike(one, other) == find_lookalike(other, one) == ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Texteditor", "Text"),
        ("Videoschnitt", "Videos"),
        ("Farmer", "Farm"),
        ("Musical", "Music"),
        ("Adenine", "Adenosine"),
        ("Cerebellar", "Cerebral"),
    ],
)
@pytest.mark.parametrize("recurs", [False, True])
def test_other_like_words_are_two_however_often_they_recur(one, other, recurs):
    assert find_lookalike(one, other, recurs=recurs) == f"“{one}” is not “{other}”"
    assert find_lookalike(other, one, recurs=recurs) == f"“{other}” is not “{one}”"


def test_an_irregular_adjective_must_recur():
    assert find_lookalike("Spleen artery", "Splenic artery")
    assert not find_lookalike("Spleen artery", "Splenic artery", recurs=True)


def test_a_compound_may_be_a_part():
    assert not find_lookalike("Bruchrechnung", "Rechnung", same=False)
    assert find_lookalike("Silicone", "Silicon", same=False)


@pytest.mark.parametrize(("language", "relation"), [("it", "same"), ("en", "close")])
def test_a_stated_language_brings_its_own_endings(file, language, relation):
    def thesaurus(name, labels):
        concepts = (
            f'<urn:{name}:{at}> a skos:Concept; skos:prefLabel "{label}"@{language} .\n'
            for at, label in enumerate([*labels, "Opera", "Pizza", "Tennis"])
        )
        return file(
            f"{name}.ttl", f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n{''.join(concepts)}"
        )

    files = thesaurus("a", ["Date"]), thesaurus("b", ["Data"])
    row = suggest_mappings(skillglue.load(*files), *map(str, files))[0]
    assert (row.source, row.relation, row.targets) == ("urn:a:0", relation, ("urn:b:0",))
    assert ("“Date” is not “Data”" in row.why) == (relation == "close")


@pytest.mark.parametrize("embeddings", [False, True])
def test_a_whole_course_for_another_instrument_is_not_the_same(file, embeddings):
    topics = ["technique", "repertoire", "scales", "bowing", "tuning", "history", "care", "duets"]

    def course(name):
        return file(f"{name}.csv", "id,label\n" + "".join(f"{name}-{t},{name} {t}\n" for t in topics))

    rows = suggest_mappings(
        skillglue.load(course("Violin"), course("Viola")), "Violin", "Viola", embeddings=embeddings
    )
    assert {row.source for row in rows} == {f"Violin-{topic}" for topic in topics}
    assert not [row for row in rows if row.relation != "close" and row.confidence >= CONFIDENT]
