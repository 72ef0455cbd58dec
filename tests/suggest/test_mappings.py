import csv
import gzip
import random

import pytest

import skillglue
from skillglue import InputError, LearningObject
from skillglue.suggest import CONFIDENT, MappingDecision, MappingSuggester, suggest_mappings


@pytest.fixture
def pair(file):
    def pair(ours, theirs, *sources):
        files = (file(f"{n}.csv", f"id,label,parent\n{rows}") for n, rows in (("a", ours), ("b", theirs)))
        return skillglue.load(*files, *sources)

    return pair


def confident(rows):
    return {(row.source, row.relation, *row.targets) for row in rows if row.confidence >= CONFIDENT}


OURS = "a1,Fractions,\na2,Adding fractions,a1\na3,Volcanoes,\na4,Linear equations,\n"
THEIRS = "b1,fraction,\nb2,Equations (linear),\nb3,Poetry,\n"


def test_equal_names_are_the_same_and_a_class_may_have_no_match(pair):
    rows = suggest_mappings(pair(OURS, THEIRS), "a", "b")
    assert confident(rows) == {("a1", "same", "b1"), ("a2", "part of", "b1"), ("a4", "same", "b2")}
    assert rows[0].why == "they have a name in common"


def test_a_qualifier_or_a_hyphen_does_not_hide_a_name(pair):
    ours = "a1,Video (Material),\na2,Fore-brain,\na3,Stage 1 2,\n"
    rows = suggest_mappings(pair(ours, "b1,Video,\nb2,Forebrain,\nb3,Stage 12,\n"), "a", "b")
    assert {row.source for row in rows if "a name in common" in row.why} == {"a1", "a2"}
    assert {("a1", "same", "b1"), ("a2", "same", "b2")} <= confident(rows)


@pytest.mark.parametrize("embeddings", [False, True])
def test_a_prefix_a_number_or_a_negation_makes_another_thing(pair, embeddings):
    names = [
        ("Lineare Ungleichungen lösen", "Lineare Gleichungen lösen"),
        ("Name inorganic chemical compounds", "Name organic chemical compounds"),
        ("Add and subtract whole numbers within 100", "Add and subtract whole numbers within 1000"),
        ("Describe non-renewable sources of energy", "Describe renewable sources of energy"),
    ]
    ours, theirs = (
        "".join(f"{side}{at},{both[side == 'b']},\n" for at, both in enumerate(names)) for side in "ab"
    )
    rows = suggest_mappings(pair(ours, theirs), "a", "b", limit=1, embeddings=embeddings)
    assert [row.targets for row in rows] == [("b0",), ("b1",), ("b2",), ("b3",)]
    assert not [row for row in confident(rows) if row[1] == "same"]


@pytest.mark.parametrize("embeddings", [False, True])
def test_a_letter_a_character_or_an_ending_makes_another_thing(pair, embeddings):
    ours = "a1,World War I,\na2,Vitamin A,\na3,C++ programming,\na4,分数的加法,\na5,Plane,\na6,Meaning,\n"
    theirs = "b1,World War II,\nb2,Vitamin,\nb3,C programming,\nb4,分数的减法,\nb5,Plan,\nb6,Mean,\n"
    rows = suggest_mappings(pair(ours, theirs), "a", "b", limit=1, embeddings=embeddings)
    assert [row.targets for row in rows] == [(f"b{at}",) for at in range(1, 7)]
    assert not [row for row in confident(rows) if row[1] == "same"]


def test_a_plural_does_not_hide_a_name_in_other_languages(pair):
    ours, theirs = "a1,Brüche,\na2,Übungen,\na3,Ecuaciones,\n", "b1,Bruch,\nb2,Übung,\nb3,Ecuación,\n"
    found = confident(suggest_mappings(pair(ours, theirs), "a", "b"))
    assert found == {(f"a{at}", "same", f"b{at}") for at in (1, 2, 3)}


def test_a_thesaurus_matches_by_its_labels_in_any_language(file):
    def scheme(name, *concepts):
        rows = (
            f"<urn:{name}{at}> a skos:Concept; skos:prefLabel {labels} .\n"
            for at, labels in enumerate(concepts)
        )
        return file(f"{name}.ttl", "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n" + "".join(rows))

    ours = scheme("a", '"Karte"@de', '"Quelle"@de', '"Rätsel"@de')
    theirs = scheme("b", '"map"@en, "Karte"@de', '"reference"@en, "Original/Quelle"@de', '"tool"@en')
    rows = suggest_mappings(skillglue.load(ours, theirs), str(ours), str(theirs))
    assert confident(rows) == {("urn:a0", "same", "urn:b0"), ("urn:a1", "same", "urn:b1")}


def test_the_other_direction_includes(pair):
    rows = suggest_mappings(
        pair("a1,Heart valve,\na2,Lung,\n", "b1,Left heart valve,\nb2,Right heart valve,\nb3,Skin,\n"),
        "a",
        "b",
    )
    assert {(row.relation, *row.targets) for row in rows[:2]} == {("includes", "b1"), ("includes", "b2")}


def test_a_skill_is_not_confidently_the_same_as_its_topic(pair):
    ours = "a1,Measure and draw angles,\na2,Convert fractions to decimals,\na3,Read poems aloud,\n"
    rows = suggest_mappings(pair(ours, "b1,Angles,\nb2,Decimals,\nb3,Volcanoes,\n"), "a", "b")
    assert {("a1", "b1"), ("a2", "b2")} <= {(row.source, *row.targets) for row in rows}
    assert not [row for row in confident(rows) if row[1] in ("same", "includes")]


def test_the_nearest_of_unrelated_classes_is_no_match(pair):
    rows = suggest_mappings(pair("a1,Chess,\na2,Knitting,\n", "b1,Cells,\nb2,Mitosis,b1\n"), "a", "b")
    assert max((row.confidence for row in rows), default=0) < 0.2


def test_parents_tell_like_names_apart(pair):
    ours = "a1,Algebra,\na2,Word problems,a1\na3,Geometry,\na4,Word problems,a3\n"
    theirs = "b1,Geometry,\nb2,Word problems,b1\nb3,Algebra,\nb4,Word problems,b3\n"
    rows = suggest_mappings(pair(ours, theirs), "a", "b", limit=1)
    assert [(row.relation, *row.targets) for row in rows] == [("same", b) for b in ("b3", "b4", "b1", "b2")]


def test_namesakes_under_other_parents_say_so(pair):
    rows = suggest_mappings(pair("a1,Biology,\na2,Mitosis,a1\n", "b1,Cells,\nb2,Mitosis,b1\n"), "a", "b")
    (row,) = (row for row in rows if row.relation == "same" and row.confidence >= CONFIDENT)
    assert row.why == "they have a name in common; but they lie under “Biology” and “Cells”"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (
            "a1,French,\na2,Reading,a1\na3,Writing skills,a1\n",
            "b1,German,\nb2,Reading,b1\nb3,Writing skills,b1\n",
        ),
        ("a1,Python,\na2,Loops,a1\na3,Ruby,\na4,Loops,a3\n", "b1,Java,\nb2,Loops,b1\n"),
    ],
)
def test_a_name_that_needs_its_parent_covers_nothing_under_another(pair, ours, theirs):
    rows = suggest_mappings(pair(ours, theirs), "a", "b")
    assert any("says little by itself" in row.why for row in rows) and not confident(rows)


def test_a_class_that_lists_two_others_is_offered_as_their_split(pair):
    theirs = "b1,Add fractions,\nb2,Subtract fractions,\nb3,Multiply decimals,\n"
    rows = suggest_mappings(pair("a1,Add and subtract fractions,\na2,Poetry,\n", theirs), "a", "b")
    (split,) = (row for row in rows if len(row.targets) > 1)
    assert (split.relation, split.targets) == ("same", ("b1", "b2"))


def test_objects_tagged_in_both_connect_classes_with_no_word_in_common(pair):
    objects = [LearningObject(f"o{at}", teaches=("a3", "b3")) for at in range(4)]
    (row,) = MappingSuggester(pair(OURS, THEIRS, *objects), "a", "b").suggest(["a3"], limit=1)
    assert (row.relation, row.targets, row.why) == ("close", ("b3",), "objects are tagged with both")
    assert row.confidence >= CONFIDENT


@pytest.mark.parametrize("accepted", [True, False])
def test_a_decided_or_stated_pair_is_not_repeated(pair, file, accepted):
    decisions = [MappingDecision("a1", "same", ("b1",), accepted)]
    stated = file("crosswalk.csv", "from,relation,to\na4,same,b2\n")
    rows = suggest_mappings(pair(OURS, THEIRS, stated), "a", "b", decisions=decisions)
    assert not {(row.source, *row.targets) for row in rows} & {("a1", "b1"), ("a4", "b2")}
    assert (("a2", "part of", "b1") in confident(rows)) >= accepted


def test_a_row_that_the_engine_would_set_aside_loses_its_confidence(pair, file):
    ours, theirs = "a1,Algebra,\na2,Equations,a1\n", "b1,Equations,\nb2,Algebra,b1\n"
    stated = file("crosswalk.csv", "from,relation,to\na1,same,b2\n")
    rows = suggest_mappings(pair(ours, theirs, stated), "a", "b")
    (row,) = (row for row in rows if (row.source, row.targets) == ("a2", ("b1",)))
    assert row.confidence < CONFIDENT
    assert row.why.endswith("conflicts with other mappings")


@pytest.mark.parametrize("seed", range(8))
def test_accepting_all_confident_rows_leaves_nothing_to_set_aside(pair, file, seed):
    draw = random.Random(seed)
    labels = [f"{a} {b}" for a in ("red", "tall", "wet", "") for b in ("birch", "heron", "salmon", "granite")]

    def tree(side):
        parents = ["", *(f"{side}{draw.randrange(at)}" for at in range(1, 12))]
        return "".join(
            f"{side}{at},{text},{parents[at]}\n" for at, text in enumerate(draw.sample(labels, 12))
        )

    ours, theirs = tree("a"), tree("b")
    accepted = sorted(confident(suggest_mappings(pair(ours, theirs), "a", "b")))
    crosswalk = file("crosswalk.csv", "from,relation,to\n" + "".join(f"{','.join(r)}\n" for r in accepted))
    assert accepted
    assert not pair(ours, theirs, crosswalk)._index.knowledge.doubts


def test_bad_arguments_are_named(pair):
    catalog = pair(OURS, THEIRS)
    with pytest.raises(InputError, match="two different taxonomies"):
        suggest_mappings(catalog, "a", "a")
    with pytest.raises(InputError, match="not in the taxonomy that is mapped from"):
        MappingSuggester(catalog, "a", "b").suggest(["b1"])
    with pytest.raises(InputError, match="no relation"):
        suggest_mappings(catalog, "a", "b", decisions=[MappingDecision("a1", "like", ("b1",), True)])


def test_one_class_on_each_side_is_enough(pair):
    assert confident(suggest_mappings(pair("a1,Sets,\n", "b1,Sets,\n"), "a", "b")) == {("a1", "same", "b1")}


def test_among_many_like_skills_few_are_taken_for_the_same(pair, data):
    with gzip.open(data / "suggest/esco-skills.csv.gz", "rt", encoding="utf-8") as file:
        labels = sorted(row["label"] for row in csv.DictReader(file))[1::2]
    sides = (
        "".join(f'{side}{at},"{label}",\n' for at, label in enumerate(labels[side == "b" :: 2]))
        for side in "ab"
    )
    rows = confident(suggest_mappings(pair(*sides), "a", "b"))
    assert sum(relation == "same" for _, relation, *_ in rows) < len(labels) / 200
