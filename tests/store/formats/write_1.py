"""Run by version 0.1.0: fill a store for each plan in a folder, export it, and note what it then serves."""

import json
import sys
from pathlib import Path

from skillglue.model import Error, Location, ObjectRecord, Tag
from skillglue.store import Replica, Store, answers, export
from skillglue.store.edits import basis_of
from skillglue.store.sources import StoredSource


def meaning(catalog, name):
    try:
        return catalog.describe(catalog.resolve(name)).label
    except Error:
        return None


def edit(replica, at, kind, pick):
    catalog = replica.snapshot.catalog
    item = list(catalog.objects.values())[at % len(catalog.objects)]
    if kind == "remove":
        return replica.change_objects(removed=[item.id])
    title, requires, teaches, minutes = item.title, item.requires, item.teaches, item.minutes
    title += " edited" * (kind == "title")
    requires += ((f"skill {pick % 5}",),) * (kind == "requires")
    teaches = teaches[1:] if kind == "teaches" else teaches
    tags = tuple(tuple(map(Tag, choice)) for choice in requires), tuple((Tag(name),) for name in teaches)
    record = ObjectRecord(item.id, title, *tags, 7.0 if kind == "minutes" else minutes, Location(""))
    return replica.change_objects([record])


def follow(plan, folder):
    with Store(folder / "store.db", create=True) as store:
        replica = Replica(store)
        replica.change_sources([StoredSource(name, text.encode()) for name, text in plan["sources"].items()])
        titles = {o.id: o.title for o in replica.snapshot.catalog.objects.values()}
        for step in plan["edits"]:
            edit(replica, *step)
        ids = list(replica.snapshot.catalog.index.names.ids)
        answers.record(store, [answers.Answer("ann", f"e{n}", id, True, "", n) for n, id in enumerate(ids)])
        later = [StoredSource(name, text.encode()) for name, text in plan["later"].items()]
        snapshot = replica.change_sources(later, plan["removed"]).snapshot
        export.export(store, folder / "export")
    catalog = snapshot.catalog
    lapsed = [titles[id] for id, each in snapshot.edits.items() if each.basis != basis_of(snapshot.base, id)]
    objects = [o for o in catalog.objects.values() if o.title not in lapsed]
    return {
        "objects": {o.title: [sorted(map(len, o.requires)), len(o.teaches), o.minutes] for o in objects},
        "lapsed": lapsed,
        "skills": [meaning(catalog, id) for id in ids],
    }


for path in Path(sys.argv[1]).glob("*/plan.json"):
    path.with_name("served.json").write_text(json.dumps(follow(json.loads(path.read_text()), path.parent)))
