import csv
import json
import shutil

import pytest

import skillglue
from skillglue.formats.answers.answer_log import read_answer_log
from skillglue.model import (
    Contributor,
    Course,
    Location,
    Metadata,
    ObjectRecord,
    Part,
    ReadOptions,
    Relation,
    Tag,
    UnreadError,
)
from skillglue.model.changes import (
    AddClass,
    DecideTag,
    PutObject,
    PutSource,
    RemoveObject,
    SaveCourse,
    StateMapping,
    Undo,
)
from skillglue.render.json.check import check_json
from skillglue.render.json.sources import info_json
from skillglue.store import Replica, Store, answers, export, importing, load_catalog, read_history, tables
from skillglue.store.answers import StoredAnswer

AWKWARD = ["ann", "ann ", "=1+1", "'quoted", ' Zoë, "Z"', "007", "-", "%41", "a\xa0%41\u200b", "a\r\nb"]
METADATA = Metadata(
    "text", contributors=(Contributor("A"),), ages=(7, None), parts=(Part("p"),), other=(("k", "v"),)
)
CHOICE = {
    "choice_id": "c",
    "seconds": 1.0,
    "skill": "1",
    "object": "new",
    "probability": 0.25,
    "context": {"of": ["a"]},
}


def bring(store, *paths, **options):
    return importing.deliver(Replica(store), importing.gather(paths, ReadOptions(**options)))


def rows(store):
    with store.reading() as connection:
        return [connection.execute(table.select()).all() for table in export.ROW_FILES.values()]


@pytest.fixture
def exported(store, tmp_path):
    replica = Replica(store)
    bring(store, *skillglue.demo_sources())
    outside = PutSource("../../outside.csv", b"id,gives\nfar,Ratios\n", ReadOptions({"gives": "teaches"}))
    replica.apply([outside, PutSource("art.csv", b"id,label,parent\n1,Colour,\n2,Line,\n3,Tone,\n")], "ann")
    first, second, *_ = replica.snapshot.catalog.objects
    new = ObjectRecord("new", "New", None, ((Tag("Ratios"),),), 1.5, Location(""), METADATA)
    replica.apply(
        [PutObject(new), PutObject(new._replace(id=first)), RemoveObject(second), AddClass("Hue", "1")]
    )
    course = SaveCourse("short", Course.from_order(["new"], ["1"]))
    replica.apply(
        [StateMapping("2", Relation.BROAD, ("Ratios",)), DecideTag("new", "teaches", "2", False), course]
    )
    given = [StoredAnswer(a, b, "123"[len(b) % 3], a < b, b, 1e9 + 1 / 3) for a in AWKWARD for b in AWKWARD]
    answers.record(store, given, replica.snapshot.class_keys)
    answers.correct(store, "ann", "007", True, "teacher")
    with store.writing() as connection:
        connection.execute(tables.choices.insert(), {"learner": "ann", **CHOICE})
        connection.execute(
            tables.tests.insert(), {"name": "t", "digest": "d", "seconds": 1.0, "notes": ["n"]}
        )
        connection.execute(
            tables.sittings.insert(), {"test": "t", "learner": "cy", "position": 0, "absent": True}
        )
        connection.execute(
            tables.questions.insert(), {"test": "t", "item": "q", "position": 0, "text": "?", "skills": ["1"]}
        )
    replica.apply([PutSource("art.csv", b"id,label,parent\n1,Line,\n2,Colour,\n3,Shape,\n")])
    assert list(export.export(store, tmp_path / "out").values()) == [6, 3, 1, 1, 1, 1, 100, 5]
    return tmp_path / "out"


def test_an_export_imports_again_to_the_same_store(store, exported, tmp_path):
    def contents(store):
        snapshot = Replica(store).snapshot
        catalog, made = snapshot.catalog, (snapshot.courses, snapshot.decisions, snapshot.mappings)
        logs = [answers.answers_of(store, learner, snapshot.class_keys) for learner in AWKWARD]
        report, history = check_json(catalog, catalog.check()), read_history(store, before=6)
        return dict(catalog.objects), report, info_json(catalog), logs, made, history, rows(store)

    with Store(tmp_path / "copy.db", create=True) as copy:
        for new_answers in (100, 0):
            receipt, count = bring(copy, exported)
            assert (receipt.snapshot.revision, count) == (6, new_answers)
            assert contents(copy) == contents(store)
        for each in (copy, store):
            assert Replica(each).apply([Undo(5)]).snapshot.catalog.resolve("Tone") == "3"
        assert contents(copy) == contents(store)
    assert not (tmp_path / "outside.csv").exists()


def test_the_answers_are_a_log_in_which_text_stays_text(exported):
    with (exported / "answers.csv").open(encoding="utf-8-sig") as stream:
        assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith(("=", "-"))]
    assert len(read_answer_log(exported / "answers.csv")) == 100


def test_an_export_overwrites_nothing(store, exported):
    with pytest.raises(skillglue.InputError, match="new or empty"):
        export.export(store, exported)


def test_any_file_that_is_cut_off_altered_or_missing_is_refused(exported):
    files = [path for path in exported.rglob("*") if path.is_file()]
    assert len(files) == 16
    for path in files:
        data = path.read_bytes()
        half = b"".join(data.splitlines(keepends=True)[: data.count(b"\n") // 2])
        for damaged in (half, data.replace(b"e", b"o", 1), *([None] if path.name != export.MANIFEST else [])):
            if damaged == data:  # an empty file
                continue
            path.unlink() if damaged is None else path.write_bytes(damaged)
            with pytest.raises(skillglue.InputError, match=path.name):
                importing.gather([exported])
        path.write_bytes(data)


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda manifest: manifest.update(version=3), "Upgrade"),
        (lambda manifest: manifest["counts"].update(answers=99), "export again"),
        (lambda manifest: manifest["files"].pop("answers.csv"), "export again"),
        (lambda manifest: manifest["files"].popitem(), "export again"),
        (lambda manifest: manifest["files"].update({"../elsewhere": {}}), "lacks"),
    ],
)
def test_an_altered_manifest_is_refused(exported, alter, message):
    alter(manifest := json.loads((exported / export.MANIFEST).read_text()))
    (exported / export.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(skillglue.InputError, match=message):
        importing.gather([exported])


def test_an_export_joins_a_store_only_if_their_ids_agree(exported, tmp_path, file):
    with Store(tmp_path / "other.db", create=True) as other:
        bring(other, file("music.csv", "id,label,parent\nm1,Pitch,\n"))
        assert bring(other, exported)[0].snapshot.courses["short"].course.knows == ("2",)
    with Store(tmp_path / "clashing.db", create=True) as other:
        bring(other, file("music.csv", "id,label,parent\n1,Pitch,\n"))
        with pytest.raises(skillglue.InputError, match="new store"):
            bring(other, exported)
        assert answers.learners(other) == []


def test_an_empty_store_exports_and_imports(store, tmp_path):
    export.export(store, tmp_path / "out")
    assert bring(store, tmp_path / "out")[0].snapshot.revision == 0


def test_erasure_takes_corrections_and_choices_too(store, exported, tmp_path):
    assert [len(some) for some in rows(store)] == [1, 1, 1, 1, 1]
    answers.erase(store, "ann")
    assert [len(some) for some in rows(store)] == [0, 1, 1, 1, 0]


def test_options_are_kept_with_their_source(store, address, file):
    path = file("units.csv", "id,teaches,Vorwissen\none,a,b\ntwo,b,\n")
    with pytest.raises(skillglue.InputError, match="Did you mean"):
        bring(store, path, columns={"Vorwisen": "requires"})
    bring(store, path, columns={"Vorwissen": "requires"})
    path.write_text(path.read_text() + "three,c,d\n")
    bring(store, path)
    assert [gap.object for gap in load_catalog(address).check().gaps] == ["one", "three"]


def test_a_store_refuses_what_the_imported_folder_refuses(store, address, file):
    folder = file("course/units.csv", "id,requires,teaches\none,,a\n").parent
    shutil.copy(folder / "units.csv", folder / "more.numbers")
    bring(store, folder)
    for catalog in (skillglue.load(folder), load_catalog(address)):
        with pytest.raises(UnreadError, match=r"more\.numbers"):
            catalog.check()
