import pytest

import skillglue
from skillglue import InputError, LearningObject, Metadata
from skillglue.suggest import TagDecision, TagSuggester, matcher, suggest_tags
from skillglue.suggest.examples import choose_examples
from skillglue.suggest.levels import Levels


def lesson(name, title, **metadata):
    return LearningObject(name, title, metadata=Metadata(**metadata))


def classes(rows, name="x"):
    return [row.class_id for row in rows if row.object == name]


@pytest.mark.parametrize(
    "item",
    [
        lesson("x", "Mitosis"),
        lesson("x", "Week 3", description="<p>How a <b>cell</b> is dividing</p>"),
        lesson("x", "Week 3", keywords=("mitosis",)),
    ],
)
def test_each_part_of_the_text_counts(biology, item):
    rows = suggest_tags(biology(item), limit=3)
    assert (rows[0].class_id, rows[0].kind, len(rows)) == ("B.1.b", "addresses", 3)
    assert rows[0].why.startswith("words: ")
    assert 1 >= rows[0].confidence > rows[1].confidence >= rows[2].confidence >= 0


@pytest.mark.parametrize(("level", "best"), [("Grade 4", "B.3.a"), ("9", "B.3.b"), ("10th-12th", "B.3.b")])
def test_the_level_chooses_between_like_classes(biology, level, best):
    assert classes(suggest_tags(biology(lesson("x", "Food webs", levels=(level,)))))[0] == best


@pytest.mark.parametrize(
    ("label", "other"),
    [
        ("Care for type 1 diabetes", "Care for type 2 diabetes"),
        ("Describe cells", "Describe the French Revolution"),
        ("Química orgánica", "Química inorgánica"),
        ("分数の足し算", "分数の引き算"),
    ],
)
def test_some_words_of_a_name_do_not_confidently_teach_it(file, label, other):
    framework = file("a.csv", f"id,label\na,{label}\nb,Volcanoes\nc,Tax law\n")
    catalog = skillglue.load(framework, lesson("x", other), lesson("y", f"Week 3: {label}"))
    rows = suggest_tags(catalog, kind="teaches", limit=1)
    assert [(row.class_id, row.confidence >= 0.5) for row in rows] == [("a", False), ("a", True)]


@pytest.fixture(params=["addresses", "teaches"])
def teaching(file, request):
    """The confidence of a tag that would cover, among classes that the lesson has nothing to do with."""

    def teaching(label, title, body):
        framework = file("a.csv", f'id,label\na,"{label}"\nb,Volcanoes\nc,Tax law\nd,Baroque music\n')
        page = file("lessons/x.md", f"---\ntitle: {title}\n---\n{body}\n")
        (row,) = suggest_tags(skillglue.load(framework, page), kind=request.param, limit=1)
        assert row.class_id == "a"
        return row.confidence

    return teaching


LONG = "Use place value understanding to round decimals to any place within thousandths"


@pytest.mark.parametrize(
    ("label", "title", "body"),
    [
        ("Data types", "Installing Python", "Run the installer. Data types come afterwards."),
        ("Recursion", "Merge sort", "# Merge sort\n\n## Prerequisites\n- Recursion"),
        ("Recursion", "Merge sort", "**Before you start**\n\n- Recursion"),
        ("Recursion", "Merge sort", "You should already know recursion."),
        ("Rekursion", "Mergesort", "Voraussetzung ist Rekursion."),
        ("Describe the water cycle", "The carbon cycle", "Describe how carbon moves through air and water."),
        ("Assess pain in adults", "Pain in children", "Assess pain by faces. They are unlike adults."),
        ("Insert a catheter", "Catheters", "They come in many sizes."),
        ("Photography", "Photosynthesis", "Plants make sugar."),
        ("DNA transcription", "DNA translation", "Ribosomes read codons."),
        ("Describe electronics", "Electrons", "They carry a charge."),
        ("Silicon", "Week 3 – Silicone", "It seals joints."),
        ("Markets", "Marketing", "Find your audience."),
        ("Describe cells", "Fuel cells", "Hydrogen gives power."),
        ("Interpret an ECG", "Recording an ECG", "Place the electrodes. A doctor will interpret it."),
        (LONG, "Money", f"Count coins.\n\n## Builds on\n- {LONG}"),
    ],
)
def test_a_passing_mention_is_not_confidently_taught(teaching, label, title, body):
    assert teaching(label, title, body) < 0.5


@pytest.mark.parametrize(
    ("label", "title", "body"),
    [
        ("Recursion", "Recursion in Python", "You should already know functions."),
        ("Hash tables", "Dictionaries", "# Dictionaries\n\nThey are hash\ntables. We look at collisions."),
        ("Measure vital signs", "Vital signs", "Measure the pulse and the temperature."),
        ("Describe the water cycle", "The water cycle", "Rain falls, and the sun lifts it again."),
        ("Multiply fractions", "Multiplying a fraction", "Start with halves."),
        ("Lineare Gleichungen lösen", "Lösen linearer Gleichungen", "Wir formen um."),
        ("Unit testing", "Week 3", "# Unit testing\nWe use pytest."),
        ("Insert a catheter", "Week 3", "Welcome.\n\n## Learning objectives\n\n1. Insert a catheter"),
        (LONG, "Rounding decimals", "Use place value."),
    ],
)
def test_what_a_lesson_announces_is_confidently_taught(teaching, label, title, body):
    assert teaching(label, title, body) >= 0.5


@pytest.mark.parametrize(("title", "label"), [("Reflection", "Refraction"), ("Abduction", "Adduction")])
def test_a_class_found_by_meaning_is_doubted_if_it_is_spelt_like_the_title(file, title, label):
    others = "b,Volcanoes\nc,Baroque music\nd,Tax law\ne,Knitting socks\nf,Football tactics\n"
    catalog = skillglue.load(file("a.csv", f"id,label\na,{label}\n{others}"), lesson("x", title))
    (row,) = suggest_tags(catalog, kind="teaches", limit=1, embeddings=True)
    assert row.class_id == "a"
    assert row.confidence < 0.5


@pytest.mark.parametrize(("languages", "is_confident"), [(("it",), True), ((), False)])
def test_a_lessons_language_tells_the_forms_of_its_words(file, languages, is_confident):
    framework = file("a.csv", "id,label\na,Molecole organiche\nb,Vulcani\nc,Diritto tributario\n")
    catalog = skillglue.load(framework, lesson("x", "La molecola organica", languages=languages))
    (row,) = suggest_tags(catalog, kind="teaches", limit=1)
    assert (row.class_id, row.confidence >= 0.5) == ("a", is_confident)


def test_doubted_rows_keep_their_order(file):
    framework = file("a.csv", "id,label\na,Care for plants\nb,Care for type 1 diabetes\nc,Tax law\n")
    (doubted,) = suggest_tags(skillglue.load(framework, lesson("x", "Care for type 2 diabetes")), limit=1)
    assert doubted.class_id == "b"
    assert 0.5 > doubted.confidence > 0.45


def test_a_row_that_would_not_cover_needs_no_announcing(file):
    rows = "a,Plate tectonics and volcanoes,\na1,Subduction,a\nb,Tax law,\nc,Baroque music,\n"
    catalog = skillglue.load(file("a.csv", f"id,label,parent\n{rows}"), lesson("x", "Plate tectonics"))
    (part,), (whole,) = (suggest_tags(catalog, kind=kind, limit=1) for kind in ("addresses", "teaches"))
    assert part.class_id == whole.class_id == "a"
    assert part.confidence > 0.5 > whole.confidence


@pytest.mark.parametrize("kind", ["addresses", "teaches"])
@pytest.mark.parametrize(
    ("label", "without", "with_it"),
    [
        ("Recursion", "Loops without recursion", "No loops: use recursion"),
        ("Rekursion", "Schleifen ohne Rekursion", "Rekursion ohne Schleifen"),
    ],
)
def test_what_a_text_rules_out_is_not_confidently_its_tag(file, kind, label, without, with_it):
    framework = file("a.csv", f"id,label\na,{label}\nb,Volcanoes\nc,Tax law\n")
    rows = suggest_tags(
        skillglue.load(framework, lesson("x", without), lesson("y", with_it)), kind=kind, limit=1
    )
    assert [(row.class_id, row.confidence >= 0.5) for row in rows] == [("a", False), ("a", True)]


def test_a_class_may_itself_be_negated(file):
    framework = file("a.csv", "id,label\na,Subtract without regrouping\nb,Volcanoes\nc,Tax law\n")
    (row,) = suggest_tags(skillglue.load(framework, lesson("x", "Subtracting without regrouping")), limit=1)
    assert row.class_id == "a" and row.confidence >= 0.5


def test_a_markdown_lessons_text_counts(biology, file):
    page = file("lessons/x.md", "---\ntitle: Week 3\n---\nToday we watch mitosis under the microscope.\n")
    assert suggest_tags(biology(page))[0].class_id == "B.1.b"


def test_levels_are_compared_only_on_one_scale():
    levels = Levels([("K",), ("3",), ("9-12",), ("Key stage 3",), ()])
    assert levels.gaps(["Klasse 3"]).tolist() == [3, 0, 6, 1, 0]
    assert levels.gaps(["key stage 3"]).tolist() == [1, 1, 1, 0, 0]
    assert not levels.gaps(["beginner"]).any()


def test_a_cited_code_comes_first(biology):
    first = suggest_tags(biology(lesson("x", "Water and dodos (NGS.B.3.c)")))[0]
    assert (first.class_id, first.why) == ("B.3.c", "cites B.3.c")


def test_a_tag_in_another_framework_counts_through_the_crosswalk(biology, file):
    other = file("other.csv", "id,label,parent\nleaf,Blattgrün,\nroot,Wurzel,\n")
    crosswalk = file("crosswalk.csv", "from,relation,to\nleaf,close,B.2.a\n")
    catalog = biology(other, crosswalk, LearningObject("x", "Woche 3", teaches=("leaf",)))
    first = suggest_tags(catalog, "biology")[0]
    assert first.class_id == "B.2.a"
    assert "Blattgrün" in first.why


def test_tagged_objects_are_examples_and_get_rows_only_when_asked(biology):
    example = LearningObject(
        "e", "The dodo and the mammoth", metadata=Metadata(keywords=("animal",)), addresses=("B.3.c",)
    )
    catalog = biology(example, lesson("x", "Dodo and mammoth quiz"))
    rows = suggest_tags(catalog)
    assert {row.object for row in rows} == {"x"}
    assert rows[0].class_id == "B.3.c"
    assert rows[0].why.startswith("like “The dodo and the mammoth")
    again = classes(suggest_tags(catalog, all=True), "e")
    assert len(again) == 5
    assert "B.3.c" not in again


def test_an_accepted_row_teaches_what_a_tag_does(biology):
    quiz = lesson("x", "Dodo and mammoth quiz")
    tagged = biology(LearningObject("e", "The dodo", addresses=("B.3.c",)), quiz)
    decisions = [TagDecision("e", "addresses", "B.3.c", True)]
    assert suggest_tags(biology(lesson("e", "The dodo"), quiz), decisions=decisions) == suggest_tags(tagged)
    assert suggest_tags(tagged, decisions=decisions) == suggest_tags(tagged)


def test_a_rejected_row_is_not_repeated_and_counts_against_like_objects(biology):
    suggester = TagSuggester(biology(lesson("x", "Roots and water"), lesson("y", "Roots and water quiz")))
    before = suggester.suggest(["y"], limit=11)
    rows = suggester.suggest(limit=11, decisions=[TagDecision("x", "addresses", "B.2.b", False)])
    assert len(classes(rows)) == 10
    assert "B.2.b" not in classes(rows)
    after = next(row for row in rows if row.class_id == "B.2.b")
    assert before[0].class_id == "B.2.b"
    assert after.confidence < 0.8 * before[0].confidence
    assert suggester.suggest(["y"], limit=11) == before


def test_deciding_one_at_a_time_gives_what_deciding_at_once_does(biology):
    catalog = biology(lesson("x", "Roots and water"), lesson("y", "Roots quiz"), lesson("z", "Water quiz"))
    verdicts = [("x", "B.2.b", True), ("y", "B.2.a", False), ("x", "B.2.b", False), ("y", "B.3.c", True)]
    decisions = [TagDecision(name, "addresses", *verdict) for name, *verdict in verdicts]
    suggester = TagSuggester(catalog)
    for count in range(5):
        assert suggester.suggest(decisions=decisions[:count]) == suggest_tags(
            catalog, decisions=decisions[:count]
        )


def test_requirements_follow_the_prerequisites_of_what_is_taught(biology, file):
    order = file("order.csv", "before,after\nB.1.a,B.2.a\n")
    rows = suggest_tags(biology(order, LearningObject("x", "Sunlight", teaches=("B.2.a",))), kind="requires")
    assert rows[0].class_id == "B.1.a"
    assert "a prerequisite" in rows[0].why
    assert "B.2.a" not in classes(rows)


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        (["一次方程式を解く", "分数のたし算", "三角形の面積"], "三角形の面積を求めよう"),
        (["Gleichungen lösen", "Brüche addieren", "Dreiecksfläche"], "Die Fläche von Dreiecken"),
        (["Решать уравнения", "Сложение дробей", "Площадь треугольника"], "Площади треугольников"),
        (["समीकरण हल करना", "भिन्नों का जोड़", "त्रिभुज का क्षेत्रफल"], "त्रिभुजों के क्षेत्रफल"),
    ],
)
def test_a_free_text_in_any_language_finds_its_class(file, labels, text):
    rows = "".join(f"c{at},{label},\n" for at, label in enumerate(labels))
    suggester = TagSuggester(skillglue.load(file("f.csv", f"id,label,parent\n{rows}")))
    assert suggester.near(text)[0].class_id == "c2"


def test_a_lesson_in_british_spelling_is_tagged_as_one_in_american(file):
    framework = file("f.csv", "id,label,parent\nc0,Measure in meters,\nc1,Measure in liters,\nc2,Colors,\n")
    catalog = skillglue.load(framework, lesson("x", "Measure in litres"), lesson("y", "Colours"))
    rows = suggest_tags(catalog, kind="teaches", limit=1)
    assert [(row.class_id, row.why) for row in rows] == [
        ("c1", "words: liters, Measure"),
        ("c2", "words: Colors"),
    ]


def test_a_text_that_says_nothing_gets_no_rows_and_another_subject_little_confidence(biology):
    suggester = TagSuggester(biology())
    assert suggester.suggest() == suggester.near("") == suggester.near("?!") == suggester.near("猫") == []
    assert suggester.near("The French Revolution of 1789") == []
    assert suggester.near("The causes and the course of the French Revolution")[0].confidence < 0.3
    assert suggester.near("Photosynthesis: from light to sugar")[0].confidence > 0.5


def test_rows_do_not_depend_on_which_objects_are_scored_together(biology, monkeypatch):
    monkeypatch.setattr(matcher, "_SAMPLE", 40)
    titles = ["Mitosis", "Roots", "Food webs", "Extinct species", "Light and sugar"]
    suggester = TagSuggester(biology(*(lesson(f"o{at}", f"{titles[at % 5]} {at}") for at in range(300))))
    told = []
    rows = suggester.suggest(limit=1, progress=lambda *counts: told.append(counts))
    assert told == [(256, 300), (300, 300)]
    assert suggester.suggest(["o299", "o0", "o8"], limit=1) == [rows[299], rows[0], rows[8]]


def test_among_too_many_examples_each_class_keeps_its_latest():
    tags = {"rare": {1}} | {f"o{at}": {0} for at in range(4000)}
    chosen = choose_examples(tags)
    assert (len(chosen), chosen[0], chosen[-1]) == (3000, "rare", "o3999")


def test_without_a_taxonomy_the_objects_own_tags_are_the_classes():
    tagged = [LearningObject(name, name, teaches=(name,)) for name in ("loops", "strings")]
    assert classes(suggest_tags(skillglue.load(*tagged, lesson("x", "More loops"))))[0] == "loops"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"kind": "likes"}, "no kind of tag"), ({"limit": 0}, "from 1 up"), ({"taxonomy": "z"}, "no taxonomy")],
)
def test_bad_arguments_are_named(biology, options, message):
    with pytest.raises(InputError, match=message):
        suggest_tags(biology(), **options)


def test_no_classes_is_an_error():
    with pytest.raises(InputError, match="Add a taxonomy"):
        suggest_tags(skillglue.load(lesson("x", "Loops")))


def test_the_way_examples_are_written_tells_the_level_of_a_class_that_has_none(file):
    topics = ["Add numbers", "Measure length", "Compare shapes", "Read graphs", "Count money", "Tell time"]
    rows = "".join(f"{level}.{at},{topic},,{level}\n" for level in (1, 7) for at, topic in enumerate(topics))
    sums = {1: "{} + 3 = __ ? 4 + {} = __ ? ", 7: "-{}.25x + 1/2 < 3.75y ; (x-{})^2 > -0.5 ; "}
    objects = [
        LearningObject(
            f"o{level}.{at}.{copy}",
            topic,
            addresses=(f"{level}.{at}",) if at else (),
            metadata=Metadata(sums[level].format(at, copy) * 30),
        )
        for level in sums
        for at, topic in enumerate(topics)
        for copy in range(3)
    ]
    found = suggest_tags(
        skillglue.load(file("maths.csv", f"id,label,parent,level\n{rows}"), *objects), limit=1
    )
    assert [row.class_id for row in found] == ["1.0"] * 3 + ["7.0"] * 3


def test_the_reason_spells_words_as_the_class_does_and_a_links_target_is_no_text(file):
    plan = file("plan.csv", "id,label,parent\nm1,Brüche addieren,\nm2,Gleichungen lösen,\n")
    rows = suggest_tags(skillglue.load(plan, lesson("x", "Mit Brüchen rechnen, [weiter](gleichungen.md)")))
    assert [row.why for row in rows if row.why.startswith("words")] == ["words: Brüche"]
