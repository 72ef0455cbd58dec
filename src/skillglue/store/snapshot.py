"""The catalog at one revision."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from skillglue.catalog import Catalog
from skillglue.catalog.revising import match_tags, with_findings, with_places
from skillglue.model import Finding, ObjectRecord
from skillglue.model.changes import ChangeKind, DecideMapping, DecideTag, SaveCourse, StateMapping
from skillglue.model.object_fields import get_field, tag_fields
from skillglue.store.base import Base
from skillglue.store.contents import Entry, ObjectEdit, StoreContents
from skillglue.store.edits import Merged, merge
from skillglue.store.keys import KeyMap
from skillglue.store.old_edits import upgrade_edits
from skillglue.store.served import Origin
from skillglue.store.statements import translate


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Immutable. It depends only on what the store holds, never on the steps that led there."""

    contents: StoreContents
    catalog: Catalog
    loaded: Base
    merged: Mapping[str, Merged] = field(default_factory=dict)  # what each edit comes to, by its key

    @property
    def revision(self) -> int:
        return self.contents.head.revision

    @property
    def base(self) -> Catalog:
        """Without the edits of objects."""
        return self.loaded.catalog

    @property
    def class_keys(self) -> KeyMap:
        return self.loaded.class_keys

    @property
    def stored(self) -> tuple[str, ...]:
        """The names of the store's sources."""
        return tuple(self.contents.sources)

    @property
    def origins(self) -> dict[str, Origin]:
        """Where each source is kept, by its name."""
        served = self.loaded.served
        unserved: dict[str, Origin] = {name: "store" for name in self.stored if name not in served}
        return unserved | {each.document.name: each.origin for each in served.values()}

    @property
    def demo(self) -> bool:
        return "demo" in self.origins.values()

    @property
    def findings(self) -> list[Finding]:
        return self.catalog.findings

    @property
    def edits(self) -> Mapping[str, ObjectEdit]:
        return self.contents[ChangeKind.OBJECT]

    @property
    def lapsed(self) -> tuple[str, ...]:
        """The ids of the objects whose edits no longer apply, in whole or in part."""
        return tuple(
            sorted(m.id for m in self.merged.values() if any(f.code == "lapsed-edit" for f in m.findings))
        )

    @property
    def mappings(self) -> dict[str, StateMapping]:
        return self._with_ids(ChangeKind.MAPPING)

    @property
    def decisions(self) -> dict[str, DecideTag | DecideMapping]:
        return self._with_ids(ChangeKind.DECISION)

    @property
    def courses(self) -> dict[str, SaveCourse]:
        return self._with_ids(ChangeKind.COURSE)

    def key_of_object(self, id: str) -> str:
        if id not in self.base.objects:
            for key in (id, f"{id}~added"):
                if key in self.merged and self.merged[key].id == id:
                    return key
        return self.loaded.key_of_object(id)

    def id_of_object(self, key: str) -> str:
        """An object that has been lost gets a description that names no object."""
        merged = self.merged.get(key)
        return merged.id if merged and merged.record else self.loaded.object_keys.id_of(key)

    def _with_ids(self, kind: ChangeKind) -> dict[str, Any]:
        """By the key that `Discard` takes, and with today's ids for classes and objects."""
        stored = sorted(self.contents[kind].items())
        return {key: translate(change, self.class_keys.id_of, self.id_of_object) for key, change in stored}


def build_snapshot(
    contents: StoreContents, base: Base, previous: Snapshot | None, ignore: Collection[str]
) -> Snapshot:
    """On the same base, the previous catalog is patched with only the edits that differ."""
    if previous is None or previous.loaded is not base:
        previous = Snapshot(StoreContents(), base.catalog, base)
    changed = _changed_edits(contents, previous)
    if upgraded := upgrade_edits(
        base, {key: edit for _, key, edit in changed if edit}, not contents.registry
    ):
        contents = contents.with_entries(Entry(ChangeKind.OBJECT, *pair) for pair in upgraded.items())
        changed = _changed_edits(contents, previous)
    if not changed:
        return Snapshot(contents, previous.catalog, base, previous.merged)
    edits = contents[ChangeKind.OBJECT]

    def in_order(keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=lambda key: (edits[key].turn, key))

    fresh = {key: merge(base, key, edits[key]) for key in in_order(key for _, key, edit in changed if edit)}
    merged = {key: each for key, each in previous.merged.items() if key in edits} | fresh
    # A removed object keeps its position, so objects that come and go would fill the memory.
    is_bloated = previous.catalog.internals.records_held > len(base.catalog.objects) + 2 * len(edits)
    if is_bloated or not all(
        _can_patch(previous, key, edits.get(key), fresh.get(key)) for _, key, _ in changed
    ):
        catalog = _patch(base.catalog, [merged[key] for key in in_order(merged)])
    else:
        dropped = (previous.merged[key] for _, key, edit in changed if not edit)
        catalog = _patch(previous.catalog, [*(Merged(m.id, removes=True) for m in dropped), *fresh.values()])
    findings = [
        f for key in in_order(k for k, m in merged.items() if m.findings) for f in merged[key].findings
    ]
    snapshot = Snapshot(contents, with_findings(catalog, base.catalog, findings, ignore), base, merged)
    if not any(edit.precedes for edit in chain(edits.values(), previous.edits.values())):
        return snapshot
    placed = in_order(key for key, edit in edits.items() if edit.precedes)
    places = [(merged[key].id, snapshot.id_of_object(edits[key].precedes)) for key in placed]
    return replace(snapshot, catalog=with_places(snapshot.catalog, places))


def _changed_edits(contents: StoreContents, previous: Snapshot) -> list[Entry]:
    return [entry for entry in contents.entries_since(previous.contents) if entry.kind is ChangeKind.OBJECT]


def _patch(catalog: Catalog, edits: Collection[Merged]) -> Catalog:
    records, removed = [m.record for m in edits if m.record], [m.id for m in edits if m.removes]
    return catalog.with_objects(records, removed) if records or removed else catalog


def _can_patch(previous: Snapshot, key: str, edit: ObjectEdit | None, new: Merged | None) -> bool:
    """Whether patching gives what applying all the edits afresh would."""
    old, base = previous.merged.get(key), previous.base
    if old is None:
        assert edit
        return all(other.turn < edit.turn for other in previous.edits.values())
    if not old.record or (edit is None and old.id in base.objects):
        return False
    if edit and not (new and edit.turn == previous.edits[key].turn and (new.record or new.removes)):
        return False
    if new and new.record and all(get_field(old.record, p) == get_field(new.record, p) for p in tag_fields()):
        return True
    return not (
        _has_own_classes(base, old.record) or (new and new.record and _has_own_classes(base, new.record))
    )


def _has_own_classes(base: Catalog, record: ObjectRecord) -> bool:
    """A tag that the sources lack is a class while an edit has it, as the first one spells it."""
    choices = chain.from_iterable(match_tags(base, get_field(record, path) or ()) for path in tag_fields())
    return any(tag.name not in base.classes for choice in choices for tag in choice)
