"""A catalog that is patched for mappings and decisions is the one that a fresh load gives."""

import random
from collections import Counter

import pytest

import skillglue.store.base
from skillglue.model import Relation
from skillglue.model.changes import (
    AddClass,
    ChangeKind,
    DecideMapping,
    DecideTag,
    Discard,
    EditObject,
    PutSource,
    RemoveSource,
    StateMapping,
)
from skillglue.store import Replica, Store
from skillglue.store.parsing import Parser

SIZE = 9
CLASSES = [f"{letter}{number}" for letter in "abc" for number in range(SIZE)]
OBJECTS = [f"o{number}" for number in range(12)]


def table(name, header, rows):
    return PutSource(name, "\n".join([header, *map(",".join, rows), ""]).encode())


def some(rng, most):
    return "; ".join(rng.sample(CLASSES, rng.randint(0, most)))


def mapping(rng):
    one, other = rng.sample("abc", 2)
    relation = rng.choice(["same", "same", "same", "includes", "part of", "close"])
    parts = rng.sample(range(1, SIZE), rng.choice([1, 1, 2]) if relation == "same" else 1)
    return f"{one}{rng.randrange(SIZE)}", relation, tuple(f"{other}{part}" for part in parts)


def mapping_table(rng, name, count):
    rows = (mapping(rng) for _ in range(count))
    return table(name, "from,relation,to", [(one, how, "; ".join(others)) for one, how, others in rows])


def prerequisites(rng):
    return table("before.csv", "before,after", [rng.sample(CLASSES, 2) for _ in range(4)])


def world(rng):
    for letter in "abc":
        parents = ["", *(f"{letter}{rng.randrange(min(n, 3))}" for n in range(1, SIZE))]
        rows = [(f"{letter}{n}", f"Topic {letter} {n}", parent) for n, parent in enumerate(parents)]
        yield table(f"{letter}.csv", "id,label,parent", rows)
    yield mapping_table(rng, "map0.csv", rng.randrange(6))
    rows = [(name, some(rng, 2), some(rng, 3), some(rng, 1), rng.choice(CLASSES)) for name in OBJECTS[:8]]
    rows[0] = (OBJECTS[0], "o1; nowhere", *rows[0][2:])
    yield table("stated.csv", "id,requires,teaches,addresses,strand", rows)
    yield table("inferred.csv", "id,teaches", [(name, f"a1; {some(rng, 3)}") for name in OBJECTS[8:]])
    yield prerequisites(rng)


def change(rng, snapshot):
    uploaded = [name for name in snapshot.stored if name.startswith(("map", "before"))]
    made = [
        (kind, key) for kind in (ChangeKind.MAPPING, ChangeKind.DECISION) for key in snapshot.contents[kind]
    ]
    one, other = rng.sample(CLASSES, 2)
    kind = rng.choice(["teaches", "addresses", "requires", "introduces"])
    choices = [
        (5, DecideMapping(*mapping(rng), rng.random() < 0.9)),
        (3, DecideTag(rng.choice(OBJECTS), kind, one, rng.random() < 0.8)),
        (1, StateMapping(one, rng.choice([Relation.SAME, Relation.BROAD]), (other,), rng.random() < 0.5)),
        (3, mapping_table(rng, f"map{rng.randrange(3)}.csv", rng.randint(1, 3))),
        (0.3, table("map3.csv", "from,relation,to", [(one, "same", "a class of no taxonomy")])),
        (0.5, prerequisites(rng)),
        (1, EditObject(rng.choice(OBJECTS), {"teaches": one})),
        *([(2, RemoveSource(rng.choice(uploaded)))] if uploaded else []),
        *([(3, Discard(*rng.choice(made)))] if made else []),
    ]
    weights, changes = zip(*choices, strict=True)
    return rng.choices(changes, weights)[0]


def everything(catalog):
    index = catalog._index
    knowledge, rules, objects = index.knowledge, index.rules, index.objects
    edges = [(high, low) for high, lows in rules.down.items() for low in lows]
    return {
        "names": index.names.ids,
        "statements": (knowledge.statements, list(rules.statements), knowledge.loose),
        "doubts": (knowledge.doubts, list(knowledge.rows_of.items())),
        "edges": (dict(rules.up), dict(rules.down), {edge: rules.statement_of(*edge) for edge in edges}),
        "splits": {n: [split.statement for split in splits] for n, splits in rules.part_of.items()},
        "tags": (objects.requires, objects.teaches, objects.stated, objects.accepted),
        "teachers": [
            (index.teachers.any_of([n]), index.part_teachers.any_of([n])) for n in range(len(CLASSES))
        ],
        "findings": (catalog.findings, index.unread),
        "decisions": list(catalog.decisions),
        "lint": catalog.lint().findings,
    }


@pytest.fixture
def builds(monkeypatch):
    made, load_index = [], skillglue.store.base.load_index
    monkeypatch.setattr(
        skillglue.store.base, "load_index", lambda *a, **k: made.append(1) or load_index(*a, **k)
    )
    return made


@pytest.mark.parametrize(
    ("options", "seeds"),
    [({}, 12), ({"trust": True}, 1), ({"roll_up": ["a"]}, 1)],
)
def test_a_patched_catalog_is_the_one_that_loading_gives(tmp_path, builds, options, seeds):
    seen = Counter()
    for seed in range(seeds):
        rng = random.Random(seed)
        with Store(tmp_path / f"{seed}.db", create=True) as store:
            replica = Replica(store, **options)
            replica.apply(list(world(rng)))
            for step in range(20):
                everything(replica.snapshot.base)  # so that there are indexes to patch
                builds.clear()
                patched = replica.apply([change(rng, replica.snapshot)]).snapshot
                seen["rebuilt" if builds else "patched"] += 1
                seen.update(finding.code for finding in patched.findings if not builds)
                fresh = Replica(store, **options).build(patched.contents, Parser())
                assert everything(patched.catalog) == everything(fresh.catalog), (seed, step)
                assert patched.contents.registry == fresh.loaded.registry, (seed, step)
    assert seen["patched"] > 5 * seen["rebuilt"]
    assert options or all(seen[code] for code in ("mapping-cycle", "merged-classes", "matches-as-split"))


def test_the_readiness_index_and_the_words_are_carried_over(store, builds, monkeypatch):
    monkeypatch.setattr("skillglue.index.index._FEW_OBJECTS", 3)
    replica = Replica(store)
    classes = table("classes.csv", "id,label,parent", [(name, f"Topic {name}", "") for name in CLASSES])
    units = table("units.csv", "id,requires,teaches", [(name, "b1", "c1") for name in OBJECTS])
    before = replica.apply([classes, units]).snapshot.catalog
    for build in before.internals.index_builders():
        build()
    builds.clear()
    changes = [DecideMapping("a1", "includes", ("b1",), True), DecideTag("o3", "requires", "c2", True)]
    after = replica.apply(changes).snapshot.catalog
    assert {hit.id for hit in after.search(ready_for=["a1"]).hits} == set(OBJECTS) - {"o3"}
    assert not builds
    assert after._index._ready[0] is before._index._ready[0]
    assert after._index.word_searcher() is before._index.word_searcher()
    assert before.search(ready_for=["a1"]).total == 0


def test_a_change_builds_or_patches_once(store, builds, monkeypatch):
    replica, patches, patch = Replica(store), [], skillglue.store.base.with_sources
    replica.apply(list(world(random.Random(0))))
    monkeypatch.setattr(skillglue.store.base, "with_sources", lambda *a: patches.append(1) or patch(*a))
    builds.clear()
    replica.apply([DecideMapping("a1", "includes", ("b1",), True)])
    assert (len(patches), len(builds)) == (1, 0)
    replica.apply([AddClass("New", "a1")])
    assert len(builds) == 1


def test_decisions_do_not_sort_the_history_of_ids_again(store, monkeypatch):
    replica = Replica(store)
    replica.apply(list(world(random.Random(0))))
    replica.apply([DecideTag("o1", "teaches", "a1", True)])
    monkeypatch.setattr("skillglue.store.keys._by_turn", None)
    assert replica.apply([DecideTag("o2", "teaches", "a2", True)]).made == 3


def test_an_upload_that_declares_a_prefix_gives_its_meaning_to_earlier_tags(store):
    replica = Replica(store)
    classes = b"".join(b"<http://x.org/%c> a <http://www.w3.org/2002/07/owl#Class> ." % c for c in b"ab")
    replica.apply([PutSource("classes.ttl", classes), table("units.csv", "id,teaches", [("one", "x:a")])])
    link = b"@prefix x: <http://x.org/> . x:a <http://www.w3.org/2002/07/owl#equivalentClass> x:b ."
    for change, taught in ((PutSource("map.ttl", link), "http://x.org/a"), (RemoveSource("map.ttl"), "x:a")):
        assert replica.apply([change]).snapshot.catalog.objects["one"].teaches == (taught,)
