import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import skillglue
from skillglue.model import COMPLETED, InputError, Location, ObjectRecord, Tag, UnknownNameError, UnreadError
from skillglue.model.changes import PutObject, PutSource, RemoveObject, RemoveSource
from skillglue.render.json.check import check_json
from skillglue.render.json.sources import info_json
from skillglue.store import (
    ConflictError,
    NamedFiles,
    Replica,
    Store,
    importing,
    load_catalog,
    tables,
)

TOPICS = PutSource(
    "topics.ttl",
    b"""@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :Halves rdfs:subClassOf :Fractions . :Thirds rdfs:subClassOf :Fractions .
    :Fractions a rdfs:Class .""",
)
UNITS = PutSource("units.csv", b"id,requires,teaches\none,,Fractions\ntwo,Halves,\nthree,Thirds,\n")


def put(name, requires=(), teaches=()):
    requires, teaches = (tuple((Tag(tag),) for tag in tags) for tags in (requires, teaches))
    return PutObject(ObjectRecord(name, "", requires, teaches, None, Location("test")))


def everything(catalog):
    return (
        len(catalog.objects) and check_json(catalog, catalog.check()),
        info_json(catalog),
        catalog._index.names.ids,
    )


def gaps(replica):
    return [gap.object for gap in replica.snapshot.catalog.check().gaps]


@pytest.fixture
def replica(store):
    replica = Replica(store)
    replica.apply([TOPICS, UNITS])
    return replica


def test_repeating_a_write_changes_nothing(replica):
    assert replica.apply([UNITS, TOPICS]).unchanged == ["topics.ttl", "units.csv"]
    assert replica.apply([put("four")]).added == ["four"]
    assert replica.apply([put("four")]).unchanged == ["four"]
    assert Replica(replica.store).snapshot.revision == 2


def test_an_import_with_one_bad_file_leaves_nothing(replica):
    good, bad = PutSource("more.csv", b"id,teaches\nfour,Halves\n"), PutSource("bad.owl", b"<rdf:RDF")
    with pytest.raises(InputError, match=r"bad\.owl"):
        replica.apply([good, bad, RemoveSource("units.csv")])
    for snapshot in (replica.snapshot, Replica(replica.store).snapshot):
        assert (snapshot.revision, snapshot.stored) == (1, ("topics.ttl", "units.csv"))


def test_a_removal_that_would_leave_the_catalog_unloadable_is_refused(replica):
    rolled = Replica(replica.store, roll_up=["topics.ttl"])
    with pytest.raises(UnknownNameError, match="no taxonomy"):
        rolled.apply([RemoveSource("topics.ttl")])
    assert Replica(replica.store).snapshot.revision == 1


def test_a_store_that_no_longer_loads_can_be_mended(replica):
    with replica.store.writing() as connection:
        connection.execute(tables.blobs.update().filter_by(data=TOPICS.data).values(data=b"<damaged"))
    with pytest.raises(InputError):
        Replica(replica.store).refresh()
    assert len(Replica(replica.store).apply([RemoveSource("topics.ttl")]).snapshot.catalog.objects) == 3


def test_changing_an_object_shares_the_index(replica):
    other = Replica(replica.store)
    rules = [each.snapshot.catalog._index.rules for each in (replica, other)]
    replica.apply([put("one", teaches=["Halves"])])
    other.refresh()
    assert gaps(replica) == gaps(other) == ["three"]
    assert [each.snapshot.catalog._index.rules for each in (replica, other)] == rules


def test_a_revision_is_the_same_however_it_was_reached(replica):
    chance, replicas = random.Random(6), [replica, Replica(replica.store)]
    tags = ["Fractions", "Halves", "own tag", "Own Tag", "other"]
    for _ in range(60):
        writer, name = chance.choice(replicas), chance.choice(["one", "two", "new", "newer", "nul\0"])
        if name in writer.refresh().catalog.objects and chance.random() < 0.4:
            writer.apply([RemoveObject(name)])
        else:
            writer.apply([put(name, chance.sample(tags, 1), chance.sample(tags, 1))])
        assert everything(writer.snapshot.catalog) == everything(Replica(replica.store).snapshot.catalog)


def test_a_follower_that_skips_revisions_agrees_with_a_fresh_load(tmp_path):
    chance, tags = random.Random(8), [*["Fractions", "Halves", "Thirds"] * 3, "own", "Own", f"{COMPLETED}one"]
    with Store(tmp_path / "store.db", create=True) as store:
        writer, follower = Replica(store), Replica(store)
        writer.apply([TOPICS, UNITS])
        for step in range(300):
            names = chance.sample(["one", "two", "a", "b", "c"], chance.randint(1, 2))
            gone = [
                name for name in names if name in writer.snapshot.catalog.objects and chance.random() < 0.3
            ]
            puts = [put(name, chance.sample(tags, 1), chance.sample(tags[:-1], 1)) for name in names]
            writer.apply([*map(RemoveObject, gone), *(each for each in puts if each.record.id not in gone)])
            if step % 50 == 49:
                writer.apply([PutSource("units.csv", UNITS.data + b"a,,Halves\n" * (step // 50 % 2))])
            fresh = Replica(store).snapshot
            for seen in (writer.snapshot, *([follower.refresh()] if chance.random() < 0.4 else [])):
                assert (everything(seen.catalog), seen.findings) == (
                    everything(fresh.catalog),
                    fresh.findings,
                )


def test_changing_an_edited_object_does_not_tag_the_other_edits_again(replica, monkeypatch):
    replica.apply([put(f"own-{number}", teaches=["Halves"]) for number in range(20)])
    sizes, patch = [], skillglue.Catalog.with_objects
    monkeypatch.setattr(
        skillglue.Catalog, "with_objects", lambda c, r, g: sizes.append(len(r + g)) or patch(c, r, g)
    )
    replica.apply([put("own-3", teaches=["Thirds"])])
    replica.apply([RemoveObject("own-3")])
    replica.apply([put("own-3")])
    assert sizes == [1, 1, 1]


def test_an_object_that_comes_and_goes_takes_no_more_room(replica):
    for _ in range(20):
        replica.apply([put("brief")])
        replica.apply([RemoveObject("brief")])
    assert len(replica.snapshot.catalog._index.objects.records) <= 5


def test_an_edit_outlives_other_changes_to_its_source_but_not_a_change_to_its_object(replica):
    replica.apply([put("one", teaches=["Halves"]), RemoveObject("two")])
    replica.apply([PutSource("units.csv", UNITS.data + b"four,,\n")])
    assert list(replica.snapshot.catalog.objects) == ["one", "three", "four"]
    assert gaps(replica) == ["three"]
    replica.apply([PutSource("units.csv", UNITS.data.replace(b",Fractions", b",Thirds"))])
    with pytest.raises(UnreadError, match="so has its source"):
        gaps(replica)
    assert [finding.code for finding in replica.snapshot.findings] == ["lapsed-edit"]


def test_named_files_are_read_afresh_and_never_stored(store, file):
    path = file("units.csv", UNITS.data)
    first = Replica(store, NamedFiles([path]))
    first.apply([put("one", teaches=["edited"])])
    with pytest.raises(ConflictError, match="started with"):
        first.apply([RemoveSource("units.csv")])
    path.write_text("id,teaches\none,fresh\n")
    assert Replica(store, NamedFiles([path])).snapshot.catalog.objects["one"].teaches == ("fresh",)
    assert not Replica(store).snapshot.catalog.objects


def test_a_named_file_stands_in_for_its_imported_copy(store, address, file):
    path = file("units.csv", UNITS.data)
    importing.deliver(Replica(store), importing.gather([path]))
    path.write_text("id,teaches\nfresh,a\n")
    assert list(load_catalog(address, path).objects) == ["fresh"]
    assert list(load_catalog(address).objects) == ["one", "two", "three"]


def test_the_demo_goes_for_good_with_the_first_source(store):
    replica = Replica(store, demo=skillglue.demo_sources())
    demo_object = next(iter(replica.snapshot.catalog.objects))
    replica.apply([put(demo_object), put("mine")])
    assert replica.snapshot.demo
    replica.apply([UNITS])
    assert list(replica.snapshot.catalog.objects) == ["one", "two", "three", "mine"]
    replica.apply([RemoveSource("units.csv")])
    assert list(Replica(store, demo=skillglue.demo_sources()).snapshot.catalog.objects) == ["mine"]


def test_concurrent_writers_lose_nothing(store, address):
    def write(writer):
        with Store(address) as own:
            replica = Replica(own)
            for number in range(8):
                replica.apply([put(f"{writer}-{number}")])
                if number % 4 == 0:
                    name = f"{writer}.{number}"
                    replica.apply([PutSource(f"{name}.csv", f"id,teaches\n{name},a\n".encode())])

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "abcd"))
    snapshot = Replica(store).snapshot
    assert (snapshot.revision, len(snapshot.catalog.objects), len(snapshot.stored)) == (40, 40, 8)


@pytest.mark.parametrize(
    "path", ["courses/common-core", "packages/scorm2004", "sssom/spec", "owl/owl2-primer.owx"]
)
def test_stored_files_give_the_catalog_that_the_files_do(path, data, tmp_path, monkeypatch):
    monkeypatch.chdir(data)
    with Store(tmp_path / "store.db", create=True) as store:
        importing.deliver(Replica(store), importing.gather([path]))
        assert not importing.deliver(Replica(store), importing.gather([path]))[0].replaced
    direct = skillglue.load(path)
    read = skillglue.load(*(source for source in direct.sources if source.format))
    monkeypatch.chdir(tmp_path)
    assert everything(load_catalog("store.db"))[::2] == everything(read)[::2]


def imported(store, *paths, removed=(), **options):
    return importing.deliver(Replica(store, **options), importing.gather(paths), removed)[0]


def test_a_file_that_left_an_imported_folder_is_neither_kept_nor_dropped_unasked(store, file, monkeypatch):
    old = file("course/sub/old.csv", "id,teaches\nold,a\n")
    folder = file("course/new.csv", "id,requires\nnew,a\n").parent
    monkeypatch.chdir(folder.parent)
    imported(store, "course", file("beside.csv", "id,teaches\nbeside,b\n"))
    old.unlink()
    monkeypatch.chdir(folder)
    assert list(Replica(store, NamedFiles(["."])).snapshot.catalog.objects) == ["new", "beside"]
    with pytest.raises(InputError, match=r"course/sub/old\.csv.*--remove"):
        imported(store, ".")
    assert list(imported(store, ".", removed=["course/sub/old.csv"]).snapshot.catalog.objects) == [
        "new",
        "beside",
    ]


def test_a_named_file_stands_in_for_an_upload_of_it(store, file, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Replica(store).apply([UNITS])
    replica = Replica(store, NamedFiles([file("units.csv", "id,teaches\nfresh,a\n")]))
    assert list(replica.snapshot.catalog.objects) == ["fresh"]
    assert replica.apply([RemoveSource("units.csv")]).snapshot.stored == ()


def test_named_and_stored_files_are_read_together(store, file, monkeypatch, tmp_path):
    """Read apart, two files with one name would share their relative IRIs, and the gap would close."""
    monkeypatch.chdir(tmp_path)
    turtle = "@prefix r: <http://www.w3.org/2000/01/rdf-schema#> . <#{}> r:subClassOf <#{}> ."
    first, second = file("a/t.ttl", turtle.format("Mid", "Top")), file("b/t.ttl", turtle.format("Low", "Mid"))
    imported(store, second)
    assert not Replica(store, NamedFiles([first])).snapshot.catalog.covers(["Top"], "Low")
    assert not skillglue.load(first, second).covers(["Top"], "Low")


@pytest.mark.parametrize("reason", [False, True])
def test_a_named_file_is_not_read_again_while_it_is_served(store, file, reason, request):
    if reason:
        request.getfixturevalue("java")
    path = file("units.csv", UNITS.data)
    replica = Replica(store, NamedFiles([path]), reason=reason)
    path.unlink()
    assert replica.apply([TOPICS]).snapshot.catalog.check().ok


def test_a_changed_side_file_is_imported(store, file):
    table = file("maps/m.sssom.tsv", "subject_id\tpredicate_id\tobject_id\nx:a\tskos:exactMatch\tx:b\n")
    for host in ("one", "two"):
        file("maps/m.sssom.yml", f"curie_map:\n  x: http://{host}.test/\n")
        assert not imported(store, table.parent).unchanged
        assert Replica(store).snapshot.catalog.resolve("x:a") == f"http://{host}.test/a"


def test_the_reasoner_runs_on_stored_files_for_whoever_asks(store, address, file, java):
    ontology = file(
        "t.ttl",
        """@prefix : <http://t.test/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :A a owl:Class . :B a owl:Class . :C a owl:Class ; rdfs:subClassOf :A, :B .
        :Both a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf (:A :B) ] .""",
    )
    assert [imported(store, ontology, reason=True).snapshot.revision for _ in range(2)] == [1, 1]
    assert load_catalog(address, reason=True).covers(["Both"], "C")
    assert not load_catalog(address).covers(["Both"], "C")
