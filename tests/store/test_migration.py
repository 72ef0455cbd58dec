"""Version 0.1.0 wrote `formats/school-1`. Never make those files again: they stand for users' stores."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from skillglue.model import Contributor, InputError, Metadata, Part, UnreadError
from skillglue.model.changes import PutSource, RemoveObject, RemoveSource, Undo
from skillglue.store import Replica, Store, answers, credentials, importing, load_catalog, read_source

KEPT = Path(__file__).with_name("formats") / "school-1"
# As version 0.1.0 served them.
OBJECTS = [
    ("halves", "Halvs", (("3",),), ("maths:1",), 10.0),
    ("tenths", "Tenths", (("maths:1",),), ("maths:2",), 20.0),
    ("mixing", "Mixing paint", (), ("art:1",), 15.0),
    ("more:halves", "Half tones, edited", (("art:1",),), ("art:2",), None),
    ("own", "Own lesson", (("maths:2",),), ("3",), 7.5),
]


@pytest.fixture(params=["sqlite", "postgresql", "export"])
def old(request, tmp_path):
    """Where the migrated store is."""
    if request.param == "sqlite":
        return shutil.copy(KEPT / "store.db", tmp_path)
    if request.param == "export":
        with Store(tmp_path / "new.db", create=True) as store:
            importing.deliver(Replica(store), importing.gather([KEPT / "export"]))
            credentials.create_token(store, "lms", read_only=True)
        return tmp_path / "new.db"
    url = request.getfixturevalue("postgres").new_database()
    with psycopg.connect(url) as connection:
        connection.execute((KEPT / "postgresql.sql").read_text())
    return url


def objects(catalog):
    return [(o.id, o.title, o.requires, o.teaches, o.minutes) for o in catalog.objects.values()]


def skills(replica, learner):
    return [
        answer.skill for answer in answers.answers_of(replica.store, learner, replica.snapshot.class_keys)
    ]


def test_everything_is_still_there(old):
    assert objects(load_catalog(old)) == OBJECTS
    with Store(old) as store:
        for replica in (Replica(store), Replica(store)):
            snapshot = replica.snapshot
            assert (objects(snapshot.catalog), snapshot.lapsed) == (OBJECTS, ("mixing",))
            assert snapshot.stored == ("maths.csv", "art.csv", "units.csv", "more.csv")
            assert snapshot.catalog.objects["own"].metadata == Metadata(
                "Text",
                contributors=(Contributor("A"),),
                ages=(7, None),
                parts=(Part("p"),),
                other=(("k", "v"),),
            )
            assert (skills(replica, "ann"), skills(replica, "bob")) == (["maths:1"] * 4, ["art:1"] * 4)
        assert [(each.name, each.read_only) for each in credentials.valid_credentials(store)] == [
            ("lms", True)
        ]
        again = [answers.StoredAnswer("ann", event, "3", True, "", 0) for event in ("e0", "new")]
        assert answers.record(store, again, snapshot.class_keys) == 1


def test_the_edit_that_had_lapsed_stops_a_check_of_its_object(old):
    with Store(old) as store:
        replica = Replica(store)
        with pytest.raises(UnreadError, match="mixing"):
            replica.snapshot.catalog.check()
        catalog = replica.apply([RemoveObject("mixing")]).snapshot.catalog
        assert [(gap.object, gap.any_of) for gap in catalog.check().gaps] == [
            ("halves", ("3",)),
            ("more:halves", ("art:1",)),
        ]


def test_old_edits_are_by_field_and_old_ids_keep_their_meaning(old):
    with Store(old) as store:
        replica = Replica(store)
        units = read_source(store, "units.csv", replica.snapshot.revision).data
        receipt = replica.apply(
            [PutSource("units.csv", units.replace(b"Halvs", b"Halves")), RemoveSource("art.csv")]
        )
        for each in (replica, Replica(store)):
            assert objects(each.snapshot.catalog)[0] == ("halves", "Halves", (("3",),), ("maths:1",), 10.0)
            assert skills(each, "ann")[0] == "maths:1"
            assert "formerly “colour”" in skills(each, "bob")[0]
        assert objects(replica.apply([Undo(receipt.snapshot.revision)]).snapshot.catalog) == OBJECTS
        # This learner's class 1 was already ambiguous, and must not become Colour.
        with pytest.raises(InputError):
            replica.apply([RemoveSource("maths.csv")]).snapshot.catalog.resolve(skills(replica, "early")[0])


def test_an_old_export_that_ends_in_the_middle_of_a_row_is_refused(tmp_path):
    folder = shutil.copytree(KEPT / "export", tmp_path / "export")
    assert "12 answers" in importing.gather([folder]).findings[0].message
    (folder / "answers.csv").write_bytes((KEPT / "export/answers.csv").read_bytes()[:-8])
    with pytest.raises(InputError, match="cut off"):
        importing.gather([folder])


def test_ids_are_registered_before_the_first_import_can_clash_with_them(tmp_path):
    path = shutil.copy(KEPT / "store.db", tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM skillglue_sources WHERE name = 'art.csv'")
    with Store(path) as store:
        replica = Replica(store)
        catalog = replica.apply([PutSource("music.csv", b"id,label,parent\n1,Pitch,\n")]).snapshot.catalog
        assert [catalog.describe(skills(replica, who)[0]).label for who in ("early", "ann")] == [
            "Fractions"
        ] * 2
