"""Version 0.1.0 wrote `formats/school-1`. Never make those files again: they stand for users' stores."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from skillglue.model import Contributor, InputError, LimitError, Metadata, Part, UnreadError
from skillglue.model.changes import PutSource, RemoveObject, RemoveSource, Undo
from skillglue.store import Replica, Store, answers, credentials, export, importing, load_catalog, read_source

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


def format_1_store(folder, sources, edit=None, revision=0):
    """The kept store, with these sources and this edit of "a" in place of its own."""
    path = shutil.copy(KEPT / "store.db", folder)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM skillglue_sources")
        connection.execute("DELETE FROM skillglue_edits")
        rows = [(name, at, text.encode()) for at, (name, text) in enumerate(sources.items())]
        connection.executemany("INSERT INTO skillglue_sources VALUES (?, ?, '', ?)", rows)
        if edit:
            read, fields = edit
            basis = hashlib.sha256(json.dumps(read).encode()).hexdigest()
            text = json.dumps({"id": "a", "basis": basis, "turn": 1, "object": fields})
            connection.execute("INSERT INTO skillglue_edits VALUES ('a', ?, ?)", (revision, text))
    return path


@pytest.mark.parametrize(
    ("read", "revision", "expected"),
    [
        (["A", None, "t", None], 0, ((("r",), ("added",)), 10)),  # it missed both columns
        (["A", "added", "t", 0.0], 0, ((("r",),), 10)),  # the edit kept what it misread
        (["A", "", "t", 10.0], 0, ((("r",), ("added",)), None)),  # the edit took the time away
        (["A", "other", "t", 3.0], 0, ((("r",),), 10)),  # the source may have changed
        (["A", "other", "t", 3.0], 999, ((("added",),), None)),  # it cannot have
    ],
)
def test_an_edit_holds_though_its_object_is_now_read_differently(tmp_path, read, revision, expected):
    fields = {"title": "B", "requires": [[["added", ""]]], "teaches": [[["t", ""]]], "minutes": None}
    sources = {"units.csv": "id,title,requires,teaches,minutes\na,A,r,t,10\n"}
    with Store(format_1_store(tmp_path, sources, (read, fields), revision)) as store:
        for snapshot in (Replica(store).snapshot, Replica(store).snapshot):
            edited, holds = snapshot.catalog.objects["a"], read[1] != "other" or revision
            assert (edited.requires, edited.minutes) == expected
            assert (edited.title, snapshot.lapsed) == (("B", ()) if holds else ("A", ("a",)))


@pytest.mark.parametrize(
    "text",
    [
        "from,relation,to,confidence,why\nt,same,u,0.9,alike\n",
        "from,relation,to\n{0},includes,{0}\n".format(";".join(f"c{n}" for n in range(150))),
    ],
    ids=["by its reader", "by the index"],
)
def test_a_source_that_is_now_refused_can_be_fetched_exported_and_removed(tmp_path, text):
    path = format_1_store(tmp_path, {"units.csv": "id,requires,teaches\na,,t\n", "map.csv": text})
    with Store(path) as store, Store(tmp_path / "new.db", create=True) as new:
        export.export(store, tmp_path / "export")
        importing.deliver(Replica(new), importing.gather([tmp_path / "export"]))
        for replica in (Replica(store), Replica(new)):
            replica.apply([PutSource("more.csv", b"id,requires,teaches\nb,t,v\n")])
            with pytest.raises(UnreadError, match=r"map\.csv.*can no longer be read"):
                replica.snapshot.catalog.check()
            assert read_source(replica.store, "map.csv", replica.snapshot.revision).data == text.encode()
            with pytest.raises((InputError, LimitError)):
                replica.apply([PutSource("map.csv", text.encode())])
            assert not replica.apply([RemoveSource("map.csv")]).snapshot.catalog.check().gaps


def test_an_edit_waits_for_its_refused_source_to_be_mended(tmp_path):
    edit = ["A", None, "t", None], {"title": "B", "requires": None, "teaches": [[["t", ""]]], "minutes": None}
    with Store(format_1_store(tmp_path, {"units.csv": "\0damaged"}, edit)) as store:
        replica = Replica(store)
        assert "keep the edit" in replica.snapshot.merged["a"].findings[0].message
        snapshot = replica.apply([PutSource("units.csv", b"id,title,teaches\na,A,t\n")]).snapshot
        assert (snapshot.catalog.objects["a"].title, snapshot.lapsed) == ("B", ())


def test_a_failed_migration_leaves_the_store_as_it_was(tmp_path):
    path = shutil.copy(KEPT / "store.db", tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        with connection:
            connection.execute("INSERT INTO skillglue_edits VALUES ('damaged', 1, '{')")
        before = list(connection.iterdump())
        with pytest.raises(InputError, match="left as it was"):
            Store(path)
        assert list(connection.iterdump()) == before


@pytest.mark.parametrize("row", ["p:a,Other", "b,B"])
def test_an_edit_whose_object_has_another_id_today_stops_a_check_of_that_object(tmp_path, row):
    fields = {"title": "B", "requires": [[["added", ""]]], "teaches": [], "minutes": None}
    sources = {"units.csv": f"id,title,teaches\n{row},t\nz,Z,t\n"}
    with Store(format_1_store(tmp_path, sources, (["A", None, "t", None], fields))) as store:
        catalog = Replica(store).snapshot.catalog
        with pytest.raises(UnreadError, match="edit"):
            catalog.check()
        assert catalog.check(["z"]).ok
