import sqlite3
from contextlib import closing

import pytest

import skillglue
from skillglue.model import (
    Course,
    InputError,
    Location,
    ObjectRecord,
    ReadOptions,
    Relation,
    Tag,
    UnreadError,
)
from skillglue.model.changes import (
    AddClass,
    ChangeKind,
    DecideMapping,
    Discard,
    EditObject,
    OrderSources,
    PutObject,
    PutSource,
    RemoveObject,
    RemoveSource,
    RenameClass,
    SaveCourse,
    SetReadOptions,
    StateMapping,
    Undo,
)
from skillglue.store import ConflictError, NamedFiles, Replica, Store, parsing, read_history, read_source

MATHS = PutSource("maths.csv", b"id,label,parent,requires\nf,Fractions,,\nd,Decimals,,f\nr,Ratios,,\n")
UNITS = PutSource("units.csv", b"id,title,requires,teaches,minutes\none,Frst,,f,5\ntwo,Second,f,d,5\n")


def tags(*names):
    return tuple((Tag(name),) for name in names)


def units(old, new):
    return PutSource("units.csv", UNITS.data.replace(old, new))


def gaps(receipt):
    return [(gap.object, *gap.any_of) for gap in receipt.snapshot.catalog.check().gaps]


def seen(snapshot):
    catalog = snapshot.catalog
    classes = [(catalog.describe(name), catalog.closure([name])) for name in catalog.classes]
    return list(catalog.objects.values()), classes, snapshot.findings, snapshot.courses, snapshot.decisions


@pytest.fixture
def replica(store):
    replica = Replica(store)
    replica.apply([MATHS, UNITS], "setup")
    return replica


EVERY_KIND = [
    units(b"Frst", b"First"),
    RemoveSource("units.csv"),
    SetReadOptions("units.csv", ReadOptions({"requires": "other"})),
    EditObject("two", {"minutes": 9, "metadata.url": "https://a.test", "addresses": tags("Ratios")}),
    PutObject(ObjectRecord("three", "", None, tags("r"), None, Location(""))),
    RemoveObject("one"),
    AddClass("Halves", "Fractions"),
    RenameClass("f", "Common fractions"),
    StateMapping("r", Relation.BROAD, ("Decimals",)),
    DecideMapping("r", "same", ("d",), False),
    SaveCourse("short", Course.from_order(["two"], ["Fractions"], "Short")),
]


def test_each_kind_of_change_is_previewed_logged_followed_and_undone(replica):
    follower, start = Replica(replica.store), seen(replica.snapshot)
    for change in EVERY_KIND:
        revision = follower.refresh().revision
        previewed = seen(replica.preview([change]).snapshot)
        assert follower.refresh().revision == revision
        made = replica.apply([change], "ann", against=revision).snapshot
        assert (
            start
            != previewed
            == seen(made)
            == seen(follower.refresh())
            == seen(Replica(replica.store).snapshot)
        )
        assert seen(follower.apply([Undo(made.revision)], "bob").snapshot) == start == seen(replica.refresh())
        undoing, doing = read_history(replica.store, limit=2)
        assert (doing.author, undoing.author, undoing.undoes) == ("ann", "bob", made.revision)
        assert doing.seconds <= undoing.seconds


def test_a_change_conflicts_only_with_later_changes_to_what_it_touches(replica):
    other = Replica(replica.store)
    other.apply([EditObject("one", {"minutes": 1})], "bob")
    replica.apply([EditObject("two", {"minutes": 2})], against=1)
    assert replica.apply([EditObject("two", {"minutes": 2})], against=1).unchanged == ["two"]
    with pytest.raises(ConflictError, match=r"“one” was changed by bob .* revision 2"):
        replica.apply([EditObject("one", {"minutes": 3})], against=1)
    other.apply([units(b"Frst", b"First")])
    for stale in (units(b"Second", b"2nd"), RemoveSource("units.csv"), EditObject("two", {"title": "2nd"})):
        with pytest.raises(ConflictError, match=r"units\.csv"):
            replica.apply([stale], against=3)
    with pytest.raises(ConflictError, match="no revision"):
        replica.apply([AddClass("Halves")], against=10**30)
    assert replica.apply([AddClass("Halves", "f")], against=3).snapshot.revision == 5


def test_undo_goes_back_in_turn(replica):
    for minutes in (1, 2):
        replica.apply([EditObject("one", {"minutes": minutes})])
    with pytest.raises(ConflictError, match="Undo that first"):
        replica.apply([Undo(2)])
    assert [replica.apply([Undo(n)]).snapshot.catalog.objects["one"].minutes for n in (3, 2, 2, 5)] == [
        1,
        5,
        5,
        1,
    ]
    assert [each.number for each in read_history(replica.store, (ChangeKind.OBJECT, "one"), before=5)] == [
        4,
        3,
        2,
    ]


def test_sources_have_versions_and_an_order(replica):
    replica.apply([units(b"Frst", b"First"), PutSource("more.csv", b"id,teaches\nthree,r\n")])
    assert read_source(replica.store, "units.csv", 1).data == UNITS.data
    receipt = replica.apply([OrderSources(("more.csv", "units.csv"))])
    assert list(receipt.snapshot.catalog.objects) == ["three", "one", "two"]


def test_added_classes_and_mappings_take_part_in_the_closure(replica):
    lesson = EditObject("two", {"requires": tags("Halves", "r")})
    assert gaps(replica.apply([AddClass("Halves", "Fractions"), lesson])) == [("two", "r")]
    receipt = replica.apply([StateMapping("r", Relation.BROAD, ("f",)), RenameClass("f", "Parts")])
    catalog = receipt.snapshot.catalog
    assert (gaps(receipt), catalog.describe("Fractions").label, len(catalog.taxonomies)) == ([], "Parts", 1)
    assert gaps(replica.apply([Discard(ChangeKind.MAPPING, *receipt.snapshot.mappings)])) == [("two", "r")]
    with pytest.raises(InputError, match="already names"):
        replica.apply([RenameClass("r", "Decimals")])


def test_an_added_requirement_outlives_mending_the_source(replica):
    replica.apply([EditObject("two", {"requires": tags("f", "Ratios")})])
    assert gaps(replica.apply([units(b"Second", b"The next")])) == [("two", "r")]
    receipt = replica.apply([units(b"Second,f", b"The next,d")])
    assert (gaps(receipt), receipt.snapshot.catalog.objects["two"].title) == (
        [("two", "d"), ("two", "r")],
        "The next",
    )


def test_an_edit_that_cannot_apply_stops_just_the_questions_that_it_bears_on(replica):
    replica.apply([EditObject("two", {"minutes": 50, "requires": tags("r")})])
    receipt = replica.apply([units(b"d,5", b"d,7")])
    assert gaps(receipt) == [("two", "r")]
    with pytest.raises(UnreadError, match="minutes"):
        receipt.snapshot.catalog.plan(["d"], ["r"])
    with pytest.raises(UnreadError, match="requires"):
        gaps(replica.apply([units(b"Second,f", b"Second,")]))
    assert (
        Replica(replica.store, read_options=ReadOptions(ignore=("lapsed-edit",))).snapshot.catalog.check().ok
    )
    assert gaps(replica.apply([EditObject("two", {"requires": tags("r")})])) == [("two", "r")]


def test_editing_a_title_leaves_requirements_inferred(replica):
    replica.apply([PutSource("units.csv", b"id,teaches\ntwo,d\n")])
    sent_back = ObjectRecord("two", "Titled", tags("f"), tags("d"), None, Location(""))
    assert replica.apply([PutObject(sent_back)]).snapshot.catalog.objects["two"].inferred
    assert gaps(replica.apply([PutSource("maths.csv", MATHS.data.replace(b",,f\n", b",,r\n"))])) == [
        ("two", "r")
    ]


def test_editing_an_object_does_not_excuse_what_its_file_left_unread(replica):
    replica.apply([PutSource("units.csv", b"id,teaches,Vorwissen\none,f,d\n")])
    with pytest.raises(UnreadError, match="Vorwissen"):
        gaps(replica.apply([EditObject("one", {"title": "First"})]))


def test_a_change_parses_only_what_it_changes(replica, monkeypatch):
    parsed, parse = [], parsing.read_document
    monkeypatch.setattr(parsing, "read_document", lambda d, base: parsed.append(d.name) or parse(d, base))
    for change in (*EVERY_KIND[3:], units(b"Frst", b"First"), RemoveSource("units.csv")):
        replica.apply([change])
    assert parsed == ["units.csv"]


def test_a_corrected_copy_stands_in_for_a_named_file(store, file):
    path = file("course/units.csv", UNITS.data)
    replica = Replica(store, NamedFiles([file("course/maths.csv", MATHS.data), path]))
    receipt = replica.apply([units(b"Second,f", b"Second,r")])
    assert (gaps(receipt), len(receipt.replaced)) == ([("two", "r")], 1)
    assert seen(Replica(store, NamedFiles([path.with_name("maths.csv"), path])).snapshot) == seen(
        receipt.snapshot
    )
    path.write_bytes(UNITS.data + b"three,,r,,\n")
    restarted = Replica(store, NamedFiles([path.with_name("maths.csv"), path]))
    with pytest.raises(UnreadError, match="changed on disk"):
        restarted.snapshot.catalog.check()
    assert gaps(restarted.apply([RemoveSource("units.csv")])) == [("three", "r")]


def test_correcting_one_file_of_the_demo_keeps_the_others(store):
    replica = Replica(store, demo=skillglue.demo_sources())
    (course,) = [path for path in skillglue.demo_sources() if path.name == "course.csv"]
    before = [gap.any_of for gap in replica.snapshot.catalog.check().gaps]
    replica.apply([EditObject("ratios", {"minutes": 1})])
    receipt = replica.apply(
        [PutSource("course.csv", course.read_bytes().replace(b"Fair shares", b"Sharing"))]
    )
    catalog = receipt.snapshot.catalog
    assert (receipt.replaced, [gap.any_of for gap in catalog.check().gaps]) == (["course.csv"], before)
    assert (catalog.objects["fair-shares"].title, catalog.objects["ratios"].minutes) == ("Sharing", 1)
    assert replica.apply([Undo(2)]).snapshot.demo
    own = replica.apply([PutSource("course.csv", b"id,title,teaches\nratios,Mine,a\n")]).snapshot
    assert (own.stored, [(o.id, o.minutes) for o in own.catalog.objects.values()]) == (
        ("course.csv",),
        [("ratios", None)],
    )


def test_replicas_agree_after_a_backup_is_restored(tmp_path):
    def copy(source, target):
        with (
            closing(sqlite3.connect(tmp_path / source)) as one,
            closing(sqlite3.connect(tmp_path / target)) as two,
        ):
            one.backup(two)

    with Store(tmp_path / "store.db", create=True) as store:
        stale, aware = Replica(store), Replica(store)
        stale.apply([MATHS, UNITS])
        copy("store.db", "backup.db")
        assert stale.apply([RemoveObject("one")]).snapshot.revision == aware.refresh().revision == 2
        copy("backup.db", "store.db")
        restarted = Replica(store).apply([RemoveObject("two")]).snapshot
        assert (stale.refresh().revision, seen(stale.snapshot)) == (2, seen(restarted))
        copy("backup.db", "store.db")
        assert aware.apply([EditObject("one", {"minutes": 1})]).snapshot.revision == 3
        assert seen(stale.refresh()) == seen(aware.snapshot)


def test_an_edit_whose_object_was_replaced_stops_the_check_until_it_is_discarded(replica):
    replica.apply([EditObject("two", {"requires": tags("r")})])
    deleted = replica.preview([units(b"two,Second,f,d,5\n", b"")])
    assert (gaps(deleted), deleted.snapshot.lapsed) == ([], ("two",))
    with pytest.raises(UnreadError, match="left the sources"):
        gaps(replica.apply([units(b"two,Second", b"2,Tenths")]))
    assert gaps(replica.apply([RemoveObject("two")])) == []


def test_a_stated_prerequisite_that_has_gone_stops_the_check(replica):
    replica.apply([PutSource("units.csv", b"id,teaches\none,f\n")])
    assert gaps(replica.apply([StateMapping("r", Relation.BEFORE, ("f",))])) == [("one", "r")]
    with pytest.raises(UnreadError, match="ratios"):
        gaps(replica.apply([PutSource("maths.csv", MATHS.data.replace(b"r,Ratios,,\n", b""))]))
