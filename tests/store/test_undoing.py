"""Changes of every kind, undone in any order, leave a store that reloads and exports as it stands."""

import random
from contextlib import suppress

import pytest

from skillglue.model import Course, InputError, ObjectRecord, Relation, Tag
from skillglue.model.changes import (
    AddClass,
    DecideMapping,
    DecideTag,
    EditObject,
    OrderSources,
    PutObject,
    PutSource,
    RemoveObject,
    RemoveSource,
    RenameClass,
    SaveCourse,
    StateMapping,
    Undo,
)
from skillglue.store import ConflictError, Replica, Store, answers, export, importing
from skillglue.store.edits import location_of

TEXTS = {
    "maths.csv": ["Fractions", "Decimals", "Ratios", "Angles"],
    "art.csv": ["Colour", "Line", "Tone", "Shape"],
    "units.csv": ["Welcome", "Outing", "Quiz", "Project"],
}


def source(rng, name):
    header, last = ("id,title,teaches", "Ratios") if name == "units.csv" else ("id,label,parent", "")
    rows = (f"{n},{text},{last}" for n, text in enumerate(rng.sample(TEXTS[name], 3), 1))
    return PutSource(name, "\n".join([header, *rows, ""]).encode())


def some_change(rng, snapshot):
    catalog, name, word = snapshot.catalog, rng.choice(sorted(TEXTS)), f"new {rng.randrange(3)}"
    classes = sorted(id for taxonomy in catalog.taxonomies.values() for id in taxonomy.classes)
    if len(classes) < 2 or not catalog.objects:
        return source(rng, name)
    (one, other), unit = rng.sample(classes, 2), rng.choice(sorted(catalog.objects))
    return rng.choice(
        [
            source(rng, name),
            RemoveSource(name),
            OrderSources(tuple(reversed(snapshot.stored))),
            PutObject(ObjectRecord(f"own{rng.randrange(2)}", word, (), ((Tag(one),),), 5, location_of(""))),
            EditObject(unit, {"requires": ((Tag(one),),)}),
            RemoveObject(unit),
            AddClass(word, one),
            RenameClass(one, word),
            StateMapping(one, Relation.BROAD, (other,)),
            DecideTag(unit, "requires", one, True),
            DecideMapping(one, "same", (other,), True),
            SaveCourse(word, Course.from_order([unit], [one])),
        ]
    )


def served(replica):
    snapshot = replica.snapshot
    catalog = snapshot.catalog
    return (
        dict(catalog.objects),
        [catalog.describe(id) for taxonomy in catalog.taxonomies.values() for id in taxonomy.classes],
        (snapshot.courses, snapshot.mappings, snapshot.decisions, snapshot.stored, snapshot.findings),
        answers.answers_of(replica.store, "ann", snapshot.class_keys),
    )


@pytest.mark.parametrize("seed", [0, 3, 16, 23])
def test_undoing_in_any_order(seed, tmp_path):
    rng = random.Random(seed)
    with Store(tmp_path / "store.db", create=True) as store, Store(tmp_path / "new.db", create=True) as new:
        replica = Replica(store)
        replica.apply([source(rng, name) for name in TEXTS])
        for step in range(30):
            before, snapshot = served(replica), replica.snapshot
            is_undo = rng.random() < 0.35
            change = Undo(rng.randint(1, snapshot.revision)) if is_undo else some_change(rng, snapshot)
            try:
                made = replica.apply([change], against=snapshot.revision).made
            except (ConflictError, InputError):
                made = None
            if made and rng.random() < 0.3:
                made = replica.apply([Undo(made)]).made and None
            if not made:
                assert served(replica) == before, (step, change)
            assert served(Replica(store)) == served(replica), (step, change)
            with suppress(InputError):
                answer = answers.StoredAnswer(
                    "ann", str(step), replica.snapshot.catalog.resolve("Ratios"), True, "", 0
                )
                answers.record(store, [answer], replica.snapshot.class_keys)
        export.export(store, tmp_path / "export")
        importing.deliver(Replica(new), importing.gather([tmp_path / "export"]))
        assert served(Replica(new)) == served(replica)
