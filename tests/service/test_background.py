"""What a server does between requests: building indexes ahead, and freeing what a build replaced."""

import gc
from weakref import ref

import pytest

from skillglue.model.changes import AddClass, DecideMapping, EditObject, PutSource
from skillglue.service import Service, Settings, state
from skillglue.store import Replica, Store

SOURCES = [
    PutSource("a.csv", b"id,label,parent\na1,Halves,\na2,Thirds,a1\n"),
    PutSource("b.csv", b"id,label,parent\nb1,Fractions,\n"),
    PutSource("units.csv", b"id,title,requires,teaches\none,One,b1,a1\n"),
]
MAPPING = PutSource("map.csv", b"from,relation,to\na1,includes,b1\n")


@pytest.fixture
def service(tmp_path):
    with Store(tmp_path / "store.db", create=True) as store:
        Replica(store).apply(SOURCES)
        loads = []
        service = Service(Replica(store), Settings(), lambda: loads.append(1))
        service.loads = loads
        yield service
        service.stop()


def take_turn(service):
    service._build_indexes()
    service._follow_builds()
    return len(service.loads)


def test_memory_is_settled_after_a_build_and_not_after_a_patch(service):
    assert take_turn(service) == 1
    for change, loads in ((MAPPING, 1), (AddClass("Tenths", "a1"), 2)):
        service.replica.apply([change])
        assert take_turn(service) == loads


def test_indexes_wait_for_a_rebuild_but_memory_is_still_settled_in_time(service, monkeypatch):
    index = service.replica.snapshot.base._index
    with service.replica._rebuilding:
        assert (take_turn(service), "teachers" in vars(index)) == (0, False)
        monkeypatch.setattr(state, "_MOST_UNSETTLED_SECONDS", 0)
        assert take_turn(service) == 1
    assert (take_turn(service), "teachers" in vars(index)) == (1, True)


@pytest.mark.parametrize(
    "change", [MAPPING, DecideMapping("a2", "same", ("b1",), True), AddClass("Tenths", "a1"), SOURCES[0]]
)
def test_a_replaced_catalog_is_freed_without_the_collector(service, change):
    service.replica.apply(
        [EditObject("one", {"title": "First"}), PutSource("a.csv", SOURCES[0].data + b"a3,,\n")]
    )
    take_turn(service)
    snapshot = service.replica.snapshot
    snapshot.catalog.search(teaches=["a2"], ready_for=["b1"])
    indexes = [snapshot.base._index, snapshot.catalog._index]
    parts = [ref(part) for index in indexes for part in (index, index.objects, index.names, index.knowledge)]
    del snapshot, indexes
    gc.disable()
    try:
        service.replica.apply([change])
        assert [part() for part in parts] == [None] * len(parts)
    finally:
        gc.enable()
