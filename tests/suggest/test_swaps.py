"""The pairs here are model-labelled."""

import pytest

import skillglue
from skillglue.suggest import CONFIDENT, MappingDecision, suggest_mappings
from skillglue.suggest.swaps import read_swap


def find_lookalike(one, other, recurs=False, compounds=True):
    return read_swap(one, other, recurs=recurs).lookalike(compounds=compounds)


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


def test_a_typographic_sign_is_no_accent():
    assert find_lookalike("The farmer’s year", "The farm’s year") == "“farmer” is not “farm”"


def test_an_irregular_adjective_must_recur():
    assert find_lookalike("Spleen artery", "Splenic artery")
    assert not find_lookalike("Spleen artery", "Splenic artery", recurs=True)


def test_a_compound_may_be_a_part():
    assert not find_lookalike("Bruchrechnung", "Rechnung", compounds=False)
    assert find_lookalike("Silicone", "Silicon", compounds=False)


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


TOPICS = [
    "engine repair",
    "fuel injection",
    "exhaust testing",
    "pump design",
    "storage safety",
    "filter care",
]
SHARED = ["Volcanoes", "Baroque music", "Tax law", "Knitting socks", "Football tactics"]


@pytest.fixture
def courses(file):
    """Two lists that name each topic in their own way, among classes that have their equals."""

    def course(side, form):
        labels = [*map(form.format, TOPICS), *SHARED]
        return file(
            f"{side}.csv", "id,label\n" + "".join(f"{side}{at},{label}\n" for at, label in enumerate(labels))
        )

    return lambda ours, theirs: skillglue.load(course("a", ours), course("b", theirs))


def covering(rows):
    return {row.source for row in rows if row.relation != "close" and row.confidence >= CONFIDENT}


EQUALS = {f"a{at}" for at in range(len(TOPICS), len(TOPICS + SHARED))}


@pytest.mark.parametrize("embeddings", [False, True])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Petrol {}", "Diesel {}"),
        ("Petrol {}", "{} for diesel"),
        ("Classic petrol {}", "Modern diesel {}"),
        ("Ethane {}", "Ethanol {}"),
        ("{}", "Diesel {}"),
        ("{} history", "{}"),
    ],
)
def test_a_parallel_course_on_another_thing_is_only_close(courses, ours, theirs, embeddings):
    rows = suggest_mappings(courses(ours, theirs), "a", "b", limit=1, embeddings=embeddings)
    assert [row.targets for row in rows] == [(f"b{at}",) for at in range(len(TOPICS + SHARED))]
    assert covering(rows) == EQUALS


def test_one_accepted_row_vouches_for_its_swap_in_the_others(courses):
    catalog = courses("Petrol {}", "Gasoline {}")
    rows = suggest_mappings(catalog, "a", "b")
    assert "“Petrol” may not be “Gasoline”" in rows[0].why
    accepted, rejected = ([MappingDecision("a0", "same", ("b0",), yes)] for yes in (True, False))
    assert covering(suggest_mappings(catalog, "a", "b", decisions=rejected)) == EQUALS
    assert covering(suggest_mappings(catalog, "a", "b", decisions=accepted)) == EQUALS | {
        f"a{at}" for at in range(1, 6)
    }


@pytest.mark.parametrize(("joined", "is_same"), [(5, False), (60, True)])
def test_taxonomies_whose_synonyms_show_that_their_names_vary_are_forgiven_a_word(file, joined, is_same):
    def ontology(side, form):
        rows = [f"{side}{at},{form.format(topic)}," for at, topic in enumerate(TOPICS)]
        rows += [f"{side}s{at},{side}{at}x,name{at}" for at in range(joined)]
        return file(f"{side}.csv", "\n".join(["id,label,synonyms", *rows]))

    catalog = skillglue.load(ontology("a", "{}"), ontology("b", "{} skills"))
    assert ("a0" in covering(suggest_mappings(catalog, "a", "b"))) == is_same


@pytest.mark.parametrize(
    ("one", "other", "parent"),
    [
        ("Cervical vertebra 4", "C4 vertebra", ""),
        ("Kinds of rock", "Types of rock", ""),
        ("Python loop syntax", "Loop syntax", "Python"),
    ],
)
def test_a_code_a_synonym_or_a_parent_explains_a_word(one, other, parent):
    assert not read_swap(one, other).unexplained("", parent)
    assert read_swap(f"Old {one}", f"New {other}").unexplained("", parent)


@pytest.mark.parametrize(
    ("parent", "theirs", "is_same"),
    [
        ("Diesel vehicles", "{}", True),
        ("Petrol and diesel vehicles", "{}", False),
        ("Petrol and diesel vehicles", "Petrol {}", False),
        ("Petrol vs diesel", "Petrol {}", False),
    ],
)
def test_a_parent_explains_a_word_unless_it_names_others_too(file, parent, theirs, is_same):
    def course(side, form):
        rows = [f"{side}{at},{form.format(topic)},{side}" for at, topic in enumerate(TOPICS)]
        rows += [f"{side}s{at},{label}," for at, label in enumerate(SHARED)]
        return file(f"{side}.csv", "\n".join(["id,label,parent", f"{side},{parent},", *rows]))

    rows = suggest_mappings(skillglue.load(course("a", "Diesel {}"), course("b", theirs)), "a", "b")
    assert (
        any(r.source == "a0" and r.relation == "same" and r.confidence >= CONFIDENT for r in rows) == is_same
    )
