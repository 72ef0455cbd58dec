import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import skillglue
from skillglue.model import COMPLETED, InputError, Location, ObjectRecord, Tag, UnknownNameError
from skillglue.render.json.check import check_json
from skillglue.render.json.sources import info_json
from skillglue.store import (
    ConflictError,
    NamedFiles,
    Replica,
    Store,
    StoredSource,
    export,
    load_catalog,
    tables,
)

TOPICS = StoredSource(
    "topics.ttl",
    b"""@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :Halves rdfs:subClassOf :Fractions . :Thirds rdfs:subClassOf :Fractions .
    :Fractions a rdfs:Class .""",
)
UNITS = StoredSource("units.csv", b"id,requires,teaches\none,,Fractions\ntwo,Halves,\nthree,Thirds,\n")


def record(name, requires=(), teaches=()):
    requires, teaches = (tuple((Tag(tag),) for tag in tags) for tags in (requires, teaches))
    return ObjectRecord(name, "", requires, teaches, None, Location("test"))


def everything(catalog):
    return check_json(catalog, catalog.check()), info_json(catalog), catalog._index.names.ids


def gaps(replica):
    return [gap.object for gap in replica.snapshot.catalog.check().gaps]


@pytest.fixture
def replica(store):
    replica = Replica(store)
    replica.change_sources([TOPICS, UNITS])
    return replica


def test_repeating_a_write_changes_nothing(replica):
    assert replica.change_sources([UNITS, TOPICS]).unchanged == ["topics.ttl", "units.csv"]
    assert replica.change_objects([record("four")]).added == ["four"]
    assert replica.change_objects([record("four")]).unchanged == ["four"]
    assert Replica(replica.store).snapshot.revision == 2


def test_an_import_with_one_bad_file_leaves_nothing(replica):
    good, bad = StoredSource("more.csv", b"id,teaches\nfour,Halves\n"), StoredSource("bad.owl", b"<rdf:RDF")
    with pytest.raises(InputError, match=r"bad\.owl"):
        replica.change_sources([good, bad], removed=["units.csv"])
    for snapshot in (replica.snapshot, Replica(replica.store).snapshot):
        assert (snapshot.revision, snapshot.stored) == (1, ("topics.ttl", "units.csv"))


def test_a_removal_that_would_leave_the_catalog_unloadable_is_refused(replica):
    rolled = Replica(replica.store, roll_up=["topics.ttl"])
    with pytest.raises(UnknownNameError, match="no taxonomy"):
        rolled.change_sources(removed=["topics.ttl"])
    assert Replica(replica.store).snapshot.revision == 1


def test_a_store_that_no_longer_loads_can_be_mended(replica):
    with replica.store.writing() as connection:
        connection.execute(tables.sources.update().filter_by(name="topics.ttl").values(data=b"<damaged"))
    with pytest.raises(InputError):
        Replica(replica.store).refresh()
    assert len(Replica(replica.store).change_sources(removed=["topics.ttl"]).snapshot.catalog.objects) == 3


def test_changing_an_object_shares_the_index(replica):
    other = Replica(replica.store)
    rules = [each.snapshot.catalog._index.rules for each in (replica, other)]
    replica.change_objects([record("one", teaches=["Halves"])])
    other.refresh()
    assert gaps(replica) == gaps(other) == ["three"]
    assert [each.snapshot.catalog._index.rules for each in (replica, other)] == rules


def test_a_revision_is_the_same_however_it_was_reached(replica):
    chance, replicas = random.Random(6), [replica, Replica(replica.store)]
    tags = ["Fractions", "Halves", "own tag", "Own Tag", "other"]
    for _ in range(60):
        writer, name = chance.choice(replicas), chance.choice(["one", "two", "new", "newer", "nul\0"])
        if name in writer.refresh().catalog.objects and chance.random() < 0.4:
            writer.change_objects(removed=[name])
        else:
            writer.change_objects([record(name, chance.sample(tags, 1), chance.sample(tags, 1))])
        assert everything(writer.snapshot.catalog) == everything(Replica(replica.store).snapshot.catalog)


def test_a_follower_that_skips_revisions_agrees_with_a_fresh_load(tmp_path):
    chance, tags = random.Random(8), [*["Fractions", "Halves", "Thirds"] * 3, "own", "Own", f"{COMPLETED}one"]
    with Store(tmp_path / "store.db", create=True) as store:
        writer, follower = Replica(store), Replica(store)
        writer.change_sources([TOPICS, UNITS])
        for step in range(300):
            names = chance.sample(["one", "two", "a", "b", "c"], chance.randint(1, 2))
            gone = [
                name for name in names if name in writer.snapshot.catalog.objects and chance.random() < 0.3
            ]
            put = [record(name, chance.sample(tags, 1), chance.sample(tags[:-1], 1)) for name in names]
            writer.change_objects([each for each in put if each.id not in gone], gone)
            if step % 50 == 49:
                writer.change_sources(
                    [StoredSource("units.csv", UNITS.data + b"a,,Halves\n" * (step // 50 % 2))]
                )
            fresh = Replica(store).snapshot
            for seen in (writer.snapshot, *([follower.refresh()] if chance.random() < 0.4 else [])):
                assert (everything(seen.catalog), seen.findings) == (
                    everything(fresh.catalog),
                    fresh.findings,
                )


def test_changing_an_edited_object_does_not_tag_the_other_edits_again(replica, monkeypatch):
    replica.change_objects([record(f"own-{number}", teaches=["Halves"]) for number in range(20)])
    sizes, patch = [], skillglue.Catalog.with_objects
    monkeypatch.setattr(
        skillglue.Catalog, "with_objects", lambda c, r, g: sizes.append(len(r + g)) or patch(c, r, g)
    )
    replica.change_objects([record("own-3", teaches=["Thirds"])])
    replica.change_objects(removed=["own-3"])
    replica.change_objects([record("own-3")])
    assert sizes == [1, 1, 1]


def test_an_object_that_comes_and_goes_takes_no_more_room(replica):
    for _ in range(20):
        replica.change_objects([record("brief")])
        replica.change_objects(removed=["brief"])
    assert len(replica.snapshot.catalog._index.objects.records) <= 5


def test_an_edit_outlives_other_changes_to_its_source_but_not_a_change_to_its_object(replica):
    replica.change_objects([record("one", teaches=["Halves"])], removed=["two"])
    replica.change_sources([StoredSource("units.csv", UNITS.data + b"four,,\n")])
    assert list(replica.snapshot.catalog.objects) == ["one", "three", "four"]
    assert gaps(replica) == ["three"]
    replica.change_sources([StoredSource("units.csv", UNITS.data.replace(b",Fractions", b",Thirds"))])
    assert (gaps(replica), replica.snapshot.lapsed) == ([], ("one",))
    assert [finding.code for finding in replica.snapshot.findings] == ["lapsed-edit"]


def test_named_files_are_read_afresh_and_never_stored(store, file):
    path = file("units.csv", UNITS.data)
    first = Replica(store, NamedFiles([path]))
    first.change_objects([record("one", teaches=["edited"])])
    with pytest.raises(ConflictError, match="started with"):
        first.change_sources([UNITS])
    path.write_text("id,teaches\none,fresh\n")
    assert Replica(store, NamedFiles([path])).snapshot.catalog.objects["one"].teaches == ("fresh",)
    assert not Replica(store).snapshot.catalog.objects


def test_a_named_file_stands_in_for_its_imported_copy(store, address, file):
    path = file("units.csv", UNITS.data)
    export.deliver(Replica(store), export.gather([path]))
    path.write_text("id,teaches\nfresh,a\n")
    assert list(load_catalog(address, path).objects) == ["fresh"]
    assert list(load_catalog(address).objects) == ["one", "two", "three"]


def test_the_demo_goes_for_good_with_the_first_source(store):
    replica = Replica(store, demo=skillglue.demo_sources())
    demo_object = next(iter(replica.snapshot.catalog.objects))
    replica.change_objects([record(demo_object), record("mine")])
    assert replica.snapshot.demo
    replica.change_sources([UNITS])
    assert list(replica.snapshot.catalog.objects) == ["one", "two", "three", "mine"]
    replica.change_sources(removed=["units.csv"])
    assert list(Replica(store, demo=skillglue.demo_sources()).snapshot.catalog.objects) == ["mine"]


def test_concurrent_writers_lose_nothing(store, address):
    def write(writer):
        with Store(address) as own:
            replica = Replica(own)
            for number in range(8):
                replica.change_objects([record(f"{writer}-{number}")])
                if number % 4 == 0:
                    name = f"{writer}.{number}"
                    replica.change_sources([StoredSource(f"{name}.csv", f"id,teaches\n{name},a\n".encode())])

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
        export.deliver(Replica(store), export.gather([path]))
        assert not export.deliver(Replica(store), export.gather([path]))[0].replaced
    direct = skillglue.load(path)
    read = skillglue.load(*(source for source in direct.sources if source.format))
    monkeypatch.chdir(tmp_path)
    assert everything(load_catalog("store.db"))[::2] == everything(read)[::2]


def imported(store, *paths, removed=(), **options):
    return export.deliver(Replica(store, **options), export.gather(paths), removed)[0]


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
    Replica(store).change_sources([UNITS])
    replica = Replica(store, NamedFiles([file("units.csv", "id,teaches\nfresh,a\n")]))
    assert list(replica.snapshot.catalog.objects) == ["fresh"]
    with pytest.raises(ConflictError):
        replica.change_sources([UNITS])
    assert replica.change_sources(removed=["units.csv"]).snapshot.stored == ()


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
    assert replica.change_sources([TOPICS]).snapshot.catalog.check().ok


def test_a_changed_side_file_is_imported(store, file):
    table = file("maps/m.sssom.tsv", "subject_id\tpredicate_id\tobject_id\nx:a\tskos:exactMatch\tx:b\n")
    for host in ("one", "two"):
        file("maps/m.sssom.yml", f"curie_map:\n  x: http://{host}.test/\n")
        assert not imported(store, table.parent).unchanged
        assert Replica(store).snapshot.catalog.resolve("x:a") == f"http://{host}.test/a"


def test_a_database_that_was_made_again_is_noticed_at_the_same_revision(replica):
    with replica.store.writing() as connection:
        connection.execute(tables.state.update().values(id="another"))
        connection.execute(tables.sources.delete().filter_by(name="topics.ttl"))
    replica.refresh()
    assert gaps(replica) == ["two", "three"]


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
