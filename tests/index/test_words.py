"""Searching objects and classes by their words."""

import pickle
import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import skillglue
from skillglue import LearningObject, UnknownNameError
from skillglue.catalog.relevance import rank_once
from skillglue.model import Metadata


def item(id, title="", description="", language="", keywords=(), **fields):
    metadata = Metadata(description, languages=(language,) if language else (), keywords=keywords)
    return LearningObject(id, title, metadata=metadata, **fields)


@pytest.fixture
def load(file):
    return lambda **tables: skillglue.load(*(file(f"{name}.csv", text) for name, text in tables.items()))


def found(catalog, words, **options):
    return [hit.id for hit in catalog.search(words=words, **options).hits]


@pytest.mark.parametrize("is_stated", [True, False])
@pytest.mark.parametrize(
    ("language", "words", "title"),
    [
        ("en", "search", "Searching the web"),
        ("en", "searching", "Better searches"),
        ("en", "fractions", "A fraction"),
        ("en-GB", "studies", "How to study"),
        ("en", "running", "Run"),
        ("ger", "Bruch", "Brüche kürzen"),
        ("de", "Brüche", "Der Bruch"),
        ("de", "Brüche", "Bruchrechnung"),
        ("de", "Bruch", "Dezimalbrüche"),
        ("de", "strasse", "Straße"),
        ("fr", "equation", "Les Équations"),
        ("fr", "cheval", "Les chevaux"),
        ("es", "ecuaciones", "Una ecuación"),
        ("it", "frazione", "Le frazioni"),
        ("pl", "ulamki", "Ułamki"),
        ("ru", "дробь", "Сложение дробей"),
        ("el", "κλασμα", "Κλάσματα"),
        ("ar", "كسور", "الكسور"),
        ("hi", "भिन्न", "भिन्नों का जोड़"),
        ("zh", "分数", "学习分数的加法"),
        ("zh", "圆", "圆的面积"),
        ("zh", "python", "学习Python编程"),
        ("ja", "たし算", "分数のたし算とひき算"),
        ("ja", "ﾌﾟﾛｸﾞﾗﾑ", "はじめてのプログラム"),
        ("th", "เศษส่วน", "การบวกเศษส่วน"),
        ("ko", "분수", "분수의 덧셈"),
        ("en", "c++", "Templates in C++"),
        ("en", "java", "Java™ basics"),
        ("en", "cafe", "Cafe\u0301"),
        ("de", "bruchrechnung", "Bruch\xadrechnung"),
    ],
)
def test_forms_of_a_word_match(language, words, title, is_stated):
    catalog = skillglue.load(item("yes", title, language=language * is_stated), item("no", "Other 数学 บวก"))
    assert found(catalog, words) == ["yes"]


@pytest.mark.parametrize("language", ["en-GB", ""])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("colours", "coloring"),
        ("centimetre", "centimeters"),
        ("factorising", "factorization"),
        ("analysed", "analyze"),
        ("programme", "programs"),
        ("haemoglobin", "hemoglobin"),
        ("defence", "defense"),
    ],
)
def test_british_and_american_spellings_find_each_other_after_the_word_itself(language, one, other):
    catalog = skillglue.load(*(item(word, word, language=language) for word in (one, "maps", other)))
    assert found(catalog, one) == [one, other]
    assert found(catalog, other) == [other, one]


def test_another_language_has_no_british_spellings():
    catalog = skillglue.load(item("fr", "Les litres", language="fr"), item("en", "Litres", language="en"))
    assert found(catalog, "liter") == ["en"]


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("C", "C++ and C#"),
        ("C++", "C and C#"),
        ("C#", "C, C++"),
        ("search", "Research"),
        ("art", "Articles"),
        ("ratio", "Operations"),
        ("care", "Cars"),
        ("timbre", "Timber"),
        ("2024", "20245"),
        ("分数", "数学的部分"),
        ("??", "What??"),
        ("* _ -", "a * _ - b"),
        ("title:maps", "Maps"),
        ("maps OR globes", "Maps"),
        ("\ud800\0", "Maps"),
    ],
)
def test_other_words_do_not(words, title):
    assert found(skillglue.load(item("a", title)), words) == []


def test_a_form_matches_only_in_its_own_language():
    titles = {"en": "Gift", "de": "Gift", "fr": "Gift"}
    catalog = skillglue.load(*(item(code, title, language=code) for code, title in titles.items()))
    assert found(catalog, "gift") == ["en", "de", "fr"]
    assert found(catalog, "gifting") == ["en"]
    assert found(catalog, "giften") == ["de"]


def test_very_many_longer_words_all_match_and_rank_last():
    longer = [
        item(f"o{at}", f"Bruch{at}x" if at % 2 else f"Teil{at}bruch", language="de") for at in range(150)
    ]
    catalog = skillglue.load(
        *longer, item("en", "Teil0bruch", language="en"), item("de", "Brüche", language="de")
    )
    hits = found(catalog, "bruch", limit=200)
    assert (hits[0], set(hits[1:])) == ("de", {each.id for each in longer})


def test_hits_rank_by_field_then_form_then_length(tmp_path):
    (tmp_path / "lesson.md").write_text("---\nid: text\ntitle: Cake\nteaches: x\n---\nFraction.\n")
    catalog = skillglue.load(
        tmp_path / "lesson.md",
        item("description", "Pizza", "A fraction of it"),
        item("keyword", "Pie", keywords=("fraction",)),
        item("long", "A long title, which comes at last to the word fraction"),
        item("form", "Fractions"),
        item("title", "Fraction"),
        *(
            item(f"other {number}", "Sums of whole numbers", "How to add", "", ("sums",))
            for number in range(9)
        ),
    )
    assert found(catalog, "fraction") == ["title", "form", "long", "keyword", "description", "text"]
    assert catalog.search(words=" ").total == 15


def test_an_id_stands_in_for_a_title():
    assert found(skillglue.load(item("adding_fractions"), item("fractions", "Pie")), "fractions") == [
        "adding_fractions"
    ]


def test_the_kind_of_match_ranks_before_relevance(load):
    catalog = load(
        f="id,label,parent\nall,All,\nsome,Some,all\n",
        o="id,title,description,teaches\npart,Maps,,some\n"
        "weak,Sea,Old maps,all\nstrong,Maps,,all\nno,Sea,,all\n",
    )
    assert found(catalog, "map", teaches=["all"]) == ["strong", "weak", "part"]
    assert found(catalog, "map", teaches=["all"], offset=1, limit=1) == ["weak"]


def test_a_package_is_found_by_its_own_title(tmp_path):
    (tmp_path / "imsmanifest.xml").write_text(
        """<manifest identifier="m"><organizations><organization identifier="o"><title>Golf explained</title>
        <item identifier="a" identifierref="r"><title>Scoring</title></item>
        <item identifier="b" identifierref="r"><title>Manners</title></item></organization></organizations>
        <resources><resource identifier="r" type="webcontent" href="a.html"/></resources></manifest>"""
    )
    catalog = skillglue.load(tmp_path / "imsmanifest.xml", item("c", "Tennis"))
    assert found(catalog, "golf") == ["a", "b"]
    assert found(catalog, "golf manners") == ["b"]


WORDS = ["map", "globe", "river", "coast", "delta", "hill"]


def random_item(chance, id):
    title, description = (" ".join(chance.sample(WORDS, chance.randint(1, 3))) for _ in range(2))
    teaches, language = chance.choices("abcdefghij", range(1, 20, 2)), chance.choice(["en", "de", ""])
    requires = tuple((name,) for name in chance.sample("ab", chance.randint(0, 2)))
    minutes = chance.choice([None, 5, 10, 20])
    return item(id, title, description, language, teaches=tuple(teaches), requires=requires, minutes=minutes)


def having(catalog, words):
    texts = {id: f"{each.title} {each.metadata.description}".split() for id, each in catalog.objects.items()}
    return {id for id, text in texts.items() if set(words.split()) <= set(text)}


@pytest.mark.parametrize("size", [60, 4_000])
def test_words_combine_with_every_filter_and_page(size):
    chance = random.Random(size)
    catalog = skillglue.load(*(random_item(chance, f"o{number}") for number in range(size)))
    filters = {"teaches": ["j"], "ready_for": ["a"], "language": "de", "max_minutes": 5, "after": "o1"}
    for _ in range(12):
        options = dict(chance.sample(sorted(filters.items()), chance.randint(0, 3)))
        words = " ".join(chance.sample(WORDS, chance.randint(1, 2)))
        expected = having(catalog, words) & set(found(catalog, None, limit=size, **options))
        ranked = found(catalog, words, limit=10**20, **options)
        assert sorted(ranked) == sorted(expected)
        assert ranked == [id for id in found(catalog, words, limit=size) if id in expected]
        assert catalog.search(words=words, limit=0, **options).total == len(expected)
        assert found(catalog, words, offset=3, limit=4, **options) == ranked[3:7]
        assert set(found(catalog, words, limit=size, ranker=rank_once, **options)) == expected


def test_each_snapshot_keeps_its_own_words():
    chance = random.Random(1)
    snapshots = [skillglue.load(*(random_item(chance, f"o{number}") for number in range(20)))]

    def check(catalog):
        for words in WORDS:
            assert sorted(found(catalog, words, limit=99)) == sorted(having(catalog, words))

    for _ in range(25):
        parent = chance.choice(snapshots)
        added = [random_item(chance, f"o{number}") for number in chance.sample(range(30), 2)]
        snapshots.append(parent.with_objects(added, chance.sample(list(parent.objects), 1)))
        check(chance.choice(snapshots))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(check, snapshots))
    check(pickle.loads(pickle.dumps(snapshots[-1])))


def test_an_edit_indexes_only_what_it_changes(monkeypatch):
    from skillglue.index.fulltext import writer

    catalog = skillglue.load(item("a", "Maps"), item("b", "Globes"))
    assert found(catalog, "map") == ["a"]
    indexed, split = [], writer.split_terms
    monkeypatch.setattr(writer, "split_terms", lambda text: indexed.append(text) or split(text))
    assert found(catalog.with_objects([item("a", "Rivers")]), "river") == ["a"]
    assert indexed == ["Rivers"]


def test_every_whole_word_of_a_title_finds_it():
    chance = random.Random(2)
    letters = "ab1_ -+#'’.éßİıſﬁ²½™Ｃжй分のプｶ한กาب\xad"
    titles = ["".join(chance.choices(letters, k=12)) for _ in range(150)]
    catalog = skillglue.load(*(item(str(number), title) for number, title in enumerate(titles)))
    for number, title in enumerate(titles):
        for word in re.findall(r"\w+[+#]*", unicodedata.normalize("NFC", title)):
            assert not word.strip("_+#") or str(number) in found(catalog, word, limit=150), (word, title)


CLASSES = """id,label,description
add,Add fractions with unlike denominators,
frac,Fractions,
tri,Pythagorean theorem,Find the hypotenuse of a right triangle
zh,分数的加法,
cpp,C++,
c,C,
8.F.A,Functions,
"""


def test_classes_are_found_by_forms_beginnings_and_descriptions(load):
    catalog = load(f=CLASSES)

    def classes(words):
        return [each.id for each in catalog.find_classes(words)]

    assert classes("fraction") == classes("fr") == ["frac", "add"]
    assert classes("adding fract") == ["add"]
    assert classes("triangles") == ["tri"]
    assert classes("加法") == ["zh"]
    assert classes("c++") == ["cpp"]
    assert classes("f.a")[0] == "8.F.A"
    assert classes("??") == []


def test_a_goal_in_other_words_is_refused_with_the_nearest_classes(load):
    catalog = load(f=CLASSES, o="id,teaches\na,add\n")
    with pytest.raises(UnknownNameError, match="Did you mean “Add fractions with") as raised:
        catalog.plan(["adding two fractions"])
    assert raised.value.candidates == ("add", "frac")
    with pytest.raises(UnknownNameError, match="Did you mean “Fractions”"):
        catalog.resolve("fractoins")
    with pytest.raises(UnknownNameError, match="Check the spelling"):
        catalog.search(["the art of war"])


def test_a_word_that_a_class_has_is_not_taken_for_a_slip(load):
    with pytest.raises(UnknownNameError) as raised:
        load(f=CLASSES.replace("frac,Fractions,\n", "")).resolve("fractions")
    assert raised.value.candidates == ("add", "8.F.A")


def test_tags_are_offered_where_no_taxonomy_is_loaded():
    catalog = skillglue.load(item("a", teaches=("long division",)))
    assert catalog.find_classes("divisions")
    with pytest.raises(UnknownNameError) as raised:
        catalog.with_objects([item("b", teaches=("reading maps",))]).resolve("how to read a map")
    assert raised.value.candidates == ("reading maps",)
