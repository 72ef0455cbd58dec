"""Ids, edits, courses and answers keep their meaning while sources come, go and are renumbered."""

import json
import random

import pytest

from skillglue.model import Course, Tag, UnknownNameError, UnreadError
from skillglue.model.changes import DecideTag, EditObject, PutSource, RemoveSource, SaveCourse
from skillglue.store import NamedFiles, Replica, Store, answers

LABELS = {
    "maths.csv": ["Fractions", "Decimals", "Ratios", "Angles"],
    "art.csv": ["Colour", "Line", "Tone", "Shape"],
    "music.csv": ["Pitch", "Rhythm", "Harmony", "Timbre"],
}
TITLES = {
    "first.csv": ["Welcome", "Outing", "Quiz", "Project"],
    "second.csv": ["Lecture", "Lab", "Essay", "Exam"],
}


def table(name, texts):
    header = "id,title,teaches\n" if name in TITLES else "id,label,parent\n"
    rows = (f"{n},{text},{'about ' + text if name in TITLES else ''}\n" for n, text in enumerate(texts, 1))
    return PutSource(name, (header + "".join(rows)).encode())


def label(catalog, name):
    try:
        return catalog.describe(name).label or None
    except UnknownNameError:
        return None


@pytest.fixture
def replica(tmp_path):
    with Store(tmp_path / "store.db", create=True) as store:
        yield Replica(store)


@pytest.mark.parametrize("seed", range(6))
def test_nothing_stored_ever_moves(seed, tmp_path, monkeypatch):
    """Every label and title is unique, so they are the oracle for what a name means."""
    monkeypatch.chdir(tmp_path)
    chance, everything = random.Random(seed), LABELS | TITLES
    named, loaded, last = chance.sample(sorted(everything), seed % 3), {}, {}
    meant, answered, courses, edits = {}, {}, {}, {}
    with Store("store.db", create=True) as store:
        replica = Replica(store)
        for step in range(40):
            name = chance.choice(sorted(everything))
            if name in loaded and chance.random() < 0.4:
                del loaded[name]
            else:
                if name not in last or chance.random() < 0.5:
                    last[name] = chance.sample(everything[name], chance.randint(2, 4))
                    meant = {key: text for key, text in meant.items() if text not in everything[name]}
                loaded[name] = last[name]
            if name in named:
                (tmp_path / name).write_bytes(table(name, last[name]).data)
                replica = Replica(store, NamedFiles([each for each in named if each in loaded]))
            else:
                replica.apply([table(name, loaded[name]) if name in loaded else RemoveSource(name)])
            snapshot, present = replica.snapshot, {text for texts in loaded.values() for text in texts}
            catalog = snapshot.catalog
            classes = {id: label(catalog, id) for t in catalog.taxonomies.values() for id in t.classes}
            titles = {id: each.title for id, each in catalog.objects.items()}
            assert sorted([*classes.values(), *titles.values()]) == sorted(present)

            def expect(text):
                return text if text in present else None  # noqa: B023

            for (kind, id), text in meant.items():
                assert (label(catalog, id) if kind == "class" else titles.get(id)) == expect(text)
            meant |= {("class", id): text for id, text in classes.items()}
            meant |= {("object", id): text for id, text in titles.items()}
            for answer in answers.answers_of(store, "ann", snapshot.class_keys):
                assert label(catalog, answer.skill) == expect(answered[answer.event_id])
            for key, (title, known) in courses.items():
                course = snapshot.courses[key].course
                assert (titles.get(*course.order), label(catalog, *course.knows)) == (
                    expect(title),
                    expect(known),
                )
            for each in catalog.objects.values():
                required = [label(catalog, id) for (id,) in each.requires]
                assert required == ([expect(edits[each.title])] if each.title in edits else [])
            assert dict(Replica(store, replica.files).snapshot.catalog.objects) == dict(catalog.objects)

            if classes and titles:
                skill, lesson = chance.choice(sorted(classes)), chance.choice(sorted(titles))
                answers.record(
                    store, [answers.StoredAnswer("ann", str(step), skill, True, "", 0)], snapshot.class_keys
                )
                course = SaveCourse(str(step), Course.from_order([lesson], [skill]))
                replica.apply([course, EditObject(lesson, {"requires": ((Tag(skill),),)})])
                answered[str(step)] = edits[titles[lesson]] = classes[skill]
                courses[str(step)] = titles[lesson], classes[skill]
    assert len(answered) > 10


@pytest.mark.parametrize(
    ("new", "follows"),
    [
        ("Fractoins", True),
        ("Common fractions", True),
        ("FRACTIONS", True),
        ("Colour", False),
        ("Fractions 2", False),
    ],
)
def test_a_mended_label_is_the_same_class_and_another_label_is_not(replica, new, follows):
    key = replica.apply([table("maths.csv", ["Fractions", "Decimals"])]).snapshot.class_keys.key_of("1")
    assert (
        replica.apply([table("maths.csv", [new, "Decimals"])]).snapshot.class_keys.id_of(key) == "1"
    ) is follows


def test_a_table_under_a_new_name_takes_over_the_old_ones_ids(replica):
    replica.apply([table("maths.csv", ["Fractions", "Decimals", "Ratios"])])
    snapshot = replica.apply(
        [RemoveSource("maths.csv"), table("v2.csv", ["Decimals", "Fractions", "Angles"])]
    ).snapshot
    assert (snapshot.class_keys.id_of("1"), snapshot.catalog.resolve("Angles")) == ("2", "3")
    assert snapshot.class_keys.is_lost("3")


def test_a_files_tag_keeps_the_class_that_it_first_meant(replica):
    def taught(name, *changes):
        catalog = replica.apply(changes).snapshot.catalog
        return [label(catalog, id) for id in catalog.objects[name].teaches]

    sums, paint = (
        PutSource(f"{name}.csv", f"id,teaches\n{name},1; 2\n".encode()) for name in ("sums", "paint")
    )
    replica.apply([table("maths.csv", ["Fractions", "Decimals"]), sums])
    assert taught("sums", table("art.csv", ["Colour", "Line"])) == ["Fractions", "Decimals"]
    assert replica.snapshot.catalog.resolve("maths:1") == "1"
    with pytest.raises(UnreadError, match="“maths:1” or “art:1”"):
        replica.preview([paint]).snapshot.catalog.check()
    assert taught("sums", RemoveSource("maths.csv")) == [None, None]
    assert (
        taught("paint", paint)
        == taught("paint", table("maths.csv", ["Fractions", "Decimals"]))
        == ["Colour", "Line"]
    )
    assert taught("sums") == ["Fractions", "Decimals"]


def test_a_table_that_comes_back_has_its_ids_and_its_place(replica):
    first, second = (table(name, titles) for name, titles in TITLES.items())
    before = list(replica.apply([first, second]).snapshot.catalog.objects.items())
    assert list(replica.apply([RemoveSource("first.csv")]).snapshot.catalog.objects.items()) == before[4:]
    assert list(replica.apply([first]).snapshot.catalog.objects.items()) == before


def test_relative_iris_stay_with_their_file(replica):
    turtle = (
        "<#A> a <http://www.w3.org/2002/07/owl#Class>; <http://www.w3.org/2000/01/rdf-schema#label> '{}' ."
    )
    files = [PutSource(f"{name}/t.ttl", turtle.format(name).encode()) for name in ("one", "two")]
    second = replica.apply(files).snapshot.catalog.resolve("two")
    assert replica.apply([RemoveSource("one/t.ttl")]).snapshot.catalog.resolve("two") == second


@pytest.mark.parametrize("seed", [0, 2, 23, 52])
def test_nothing_moves_between_tables_that_overlap(seed, replica):
    """Tables here are copies and near copies of each other, so they share some classes and objects."""
    chance, pools = random.Random(seed), [*LABELS.values(), *TITLES.values()][2:4]
    stored, previous = {}, {}
    for _ in range(40):
        kind = chance.randrange(2)
        name = f"{chance.choice('abc')}{kind}.csv"
        if name in replica.snapshot.stored and chance.random() < 0.4:
            change = RemoveSource(name)
        else:
            texts = chance.choice([pools[kind], pools[kind][:2], chance.sample(pools[kind], 3)])
            change = PutSource(name, table("first.csv" if kind else "maths.csv", texts).data)
        is_new_version = isinstance(change, PutSource) and (name in replica.snapshot.loaded.registry)
        snapshot = replica.apply([change]).snapshot
        catalog = snapshot.catalog

        def meanings(catalog):
            classes = {(0, id): label(catalog, id) for t in catalog.taxonomies.values() for id in t.classes}
            return classes | {(1, id): each.title for id, each in catalog.objects.items()}

        now = meanings(catalog)
        assert now == meanings(Replica(replica.store).snapshot.catalog)
        if not is_new_version:
            assert all(now.get(id, text) == text for id, text in previous.items())
        for (is_object, key), text in stored.items():
            id = snapshot.id_of_object(key) if is_object else snapshot.class_keys.id_of(key)
            assert now.get((is_object, id), text) == text
        for (is_object, id), text in now.items():
            key = snapshot.key_of_object(id) if is_object else snapshot.class_keys.key_of(id)
            assert stored.setdefault((is_object, key), text) == text
        previous = now


def test_an_edit_that_requires_an_object_by_its_id_follows_it(replica):
    replica.apply([table("first.csv", ["Welcome", "Outing", "Quiz"]), EditObject("2", {"requires": "1"})])
    assert replica.snapshot.catalog.check().gaps == ()
    catalog = replica.apply([table("first.csv", ["Quiz", "Outing", "Welcome"])]).snapshot.catalog
    (gap,) = catalog.check().gaps
    assert (gap.object, label(catalog, *gap.any_of)) == ("2", "completion of 3, Welcome")


@pytest.mark.parametrize(
    ("ids", "follows"),
    [
        ("1 1.1 1.2 1.3 2 2.1 3 3.1 3.2", True),
        ("fractions decimals", True),
        ("1 2 3 4", False),
        ("VIII XIII", False),
        ("1 1.1 1.2 2 2.1 2.2 3 3.1 3.2", False),
    ],
)
def test_translated_labels_keep_their_classes_unless_it_may_be_another_framework(replica, ids, follows):
    ids = ids.split()

    def framework(labels):
        rows = (f"{id},{text},{id.rpartition('.')[0]}\n" for id, text in zip(ids, labels.split()))  # noqa: B905
        return PutSource("maths.csv", ("id,label,parent\n" + "".join(rows)).encode())

    replica.apply([framework("Number Sums Parts Powers Shape Angles Data Charts Chance")])
    german = framework("Zahl Addieren Teile Potenzen Form Winkel Statistik Diagramme Zufall")
    keys = replica.apply([german]).snapshot.class_keys
    assert {keys.id_of(key) == key for key in ids} == {follows}


def test_a_lesson_is_followed_when_its_path_grows(replica):
    def lesson(path, title):
        return PutSource(f"site/{path}.md", f"---\ntitle: {title}\nteaches: [{title}]\n---\n".encode())

    replica.apply([lesson("a/intro", "Sums"), lesson("a/more", "Parts")])
    replica.apply([EditObject("intro", {"minutes": 5}), SaveCourse("c", Course.from_order(["intro"]))])
    replica.apply([lesson("b/intro", "Colour")])
    for snapshot in (replica.snapshot, Replica(replica.store).snapshot):
        minutes = {id: each.minutes for id, each in snapshot.catalog.objects.items()}
        assert minutes == {"a/intro": 5, "a/more": None, "b/intro": None}
        assert list(snapshot.courses["c"].course.order) == ["a/intro"]
    snapshot = replica.apply([EditObject("b/intro", {"minutes": 9}), RemoveSource("site/a/more.md")]).snapshot
    assert [each.minutes for each in snapshot.catalog.objects.values()] == [5, 9]


def test_a_code_stays_with_its_scheme(replica):
    def lesson(name, scheme, text):
        term = {"@type": "DefinedTerm", "termCode": "1", "name": text, "inDefinedTermSet": scheme}
        node = {"@context": "https://schema.org", "@type": "LearningResource", "name": name, "teaches": term}
        return PutSource(f"{name}.jsonld", json.dumps(node).encode())

    snapshot = replica.apply([lesson("sums", "Maths", "Fractions"), table("first.csv", ["Quiz"])]).snapshot
    answers.record(replica.store, [answers.StoredAnswer("ann", "e", "1", True, "", 0)], snapshot.class_keys)
    replica.apply([EditObject("1", {"requires": ((Tag("1"),),)})])
    for change, meant in [
        (lesson("paint", "Art", "Colour"), "Fractions"),
        (table("music.csv", ["Pitch"]), "Fractions"),
        (RemoveSource("sums.jsonld"), None),
    ]:
        snapshot = replica.apply([change]).snapshot
        (answer,) = answers.answers_of(replica.store, "ann", snapshot.class_keys)
        ((required,),) = snapshot.catalog.objects["1"].requires
        assert [label(snapshot.catalog, id) for id in (answer.skill, required)] == [meant, meant]


def test_an_accepted_requirement_whose_object_is_lost_bears_on_its_successors(replica):
    replica.apply([table("maths.csv", ["Fractions"]), table("first.csv", ["Welcome", "Quiz"])])
    assert replica.apply([DecideTag("2", "requires", "Fractions", True)]).snapshot.catalog.check().gaps
    catalog = replica.apply([table("first.csv", ["Welcome", "Test"])]).snapshot.catalog
    with pytest.raises(UnreadError, match="quiz"):
        catalog.check()
