"""Changes to objects, classes, mappings, decisions and courses, as log entries."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from skillglue.catalog.revising import match_tags
from skillglue.model import COMPLETED, NO_SCHEDULE, InputError, ObjectRecord, Relation, Tag, UnknownNameError
from skillglue.model.changes import (
    AddClass,
    ChangeKind,
    Discard,
    EditObject,
    ObjectChange,
    PutObject,
    RemoveObject,
    RenameClass,
    SaveCourse,
    StateMapping,
    StatementChange,
)
from skillglue.model.object_fields import field_types, get_field, tag_fields
from skillglue.model.text import fold
from skillglue.model.values import from_json, to_json
from skillglue.store import edits
from skillglue.store.contents import ClassEdit, Entry, ObjectEdit, digest_bytes
from skillglue.store.snapshot import Snapshot
from skillglue.store.sources import check_name
from skillglue.store.statements import subject_of, translate

_ADDED_CLASS = "urn:skillglue:class:"


class Changer:
    """It takes names to mean what they mean in one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._base = snapshot, snapshot.loaded
        self._turn = max((edit.turn for edit in snapshot.edits.values()), default=0)
        self.sources_used: set[str | None] = set()  # those whose classes and objects the changes name

    def entries_for(self, change: ObjectChange | StatementChange | SaveCourse | Discard) -> Iterator[Entry]:
        match change:
            case PutObject():
                yield from self._put_object(change.record, change.before)
            case EditObject():
                self._key_of_object(change.id)
                yield self._edit_object(change.id, change.fields)
            case RemoveObject():
                yield from self._remove_object(change.id)
            case AddClass() | RenameClass():
                yield self._change_class(change)
            case Discard():
                if change.kind is ChangeKind.SOURCE or change.key not in self._snapshot.contents[change.kind]:
                    raise UnknownNameError(
                        f"there is no such {change.kind} to discard. Reload the list.", change.key
                    )
                yield Entry(change.kind, change.key, None)
            case _:
                if isinstance(change, SaveCourse):
                    check_name(change.name, "course")
                elif isinstance(change, StateMapping):
                    _check_mapping(change)
                of_class = self._key_of_known if isinstance(change, SaveCourse) else self._key_of_class
                stored = translate(from_json(type(change), to_json(change)), of_class, self._key_of_object)
                yield Entry(*subject_of(stored), stored)

    def _put_object(self, record: ObjectRecord, before: str) -> Iterator[Entry]:
        """What a caller read and sent back unchanged is no edit, so inferred requirements stay inferred."""
        if not record.id.strip():
            raise InputError("an object's id cannot be blank.")
        fields = {path: get_field(record, path) for path in field_types()}
        if record.schedule == NO_SCHEDULE:
            fields = {path: value for path, value in fields.items() if not path.startswith("schedule.")}
        if not isinstance(record.teaches, str):
            fields["teaches"] = tuple(c for c in record.teaches if c != (Tag(COMPLETED + record.id),))
        key = self._snapshot.key_of_object(record.id)
        if record.id in self._snapshot.catalog.objects:
            merged = self._snapshot.merged.get(key)
            edited = self._snapshot.edits[key].values if merged and merged.record else {}
            fields = {p: v for p, v in fields.items() if p in edited or not self._shows(record.id, p, v)}
        yield from self._discard_lapsed(record.id, key)
        entry = self._edit_object(record.id, fields)
        if before and record.id not in self._snapshot.catalog.objects and entry.state and entry.state.is_new:
            entry = entry._replace(state=replace(entry.state, precedes=self._key_of_object(before)))
        yield entry

    def _shows(self, name: str, path: str, value: Any) -> bool:
        """Whether the catalog gives this value for the object's field, stated or not."""
        catalog = self._snapshot.catalog
        current = [get_field(catalog.record_of(name), path)]
        if path in tag_fields() and (shown := getattr(catalog.objects[name], path, None)) is not None:
            current.append([[Tag(c)] if isinstance(c, str) else list(map(Tag, c)) for c in shown])
        given, *known = (edits.meaning(path, edits.encode(self._base, path, v)) for v in (value, *current))
        return given in known

    def _edit_object(self, name: str, fields: Mapping[str, Any]) -> Entry:
        key = self._snapshot.key_of_object(name)
        old, merged = self._snapshot.edits.get(key), self._snapshot.merged.get(key)
        is_new = edits.source_record(self._base, key) is None
        start = (
            old
            if old and merged and merged.record
            else ObjectEdit(name, turn=self._next_turn(), is_new=is_new)
        )
        edit = edits.set_fields(self._base, key, start, edits.check_fields(name, fields))
        self.sources_used.add(self._base.object_keys.source_of(key))
        for choice in (
            choice for path in tag_fields() if path in fields for choice in edit.values.get(path) or ()
        ):
            self.sources_used.update(self._base.class_keys.source_of(tag[0]) for tag in choice)
        return Entry(ChangeKind.OBJECT, key, edit if edit.values or edit.is_new else None)

    def _remove_object(self, name: str) -> Iterator[Entry]:
        if name not in self._snapshot.catalog.objects and name in self._snapshot.lapsed:
            yield from self._discard_lapsed(name, None)
            return
        key = self._key_of_object(name)
        yield from self._discard_lapsed(name, key)
        old = self._snapshot.edits.get(key)
        removal = ObjectEdit(name, turn=old.turn if old else self._next_turn(), is_removed=True)
        yield Entry(ChangeKind.OBJECT, key, removal if name in self._base.catalog.objects else None)

    def _discard_lapsed(self, name: str, kept: str | None) -> Iterator[Entry]:
        """Writing to an id settles the edits of lost objects that had it."""
        for key, merged in self._snapshot.merged.items() if self._has_lapses else ():
            if merged.id == name and key != kept and merged.findings and not merged.record:
                yield Entry(ChangeKind.OBJECT, key, None)

    @cached_property
    def _has_lapses(self) -> bool:
        return bool(self._snapshot.lapsed)

    def _change_class(self, change: AddClass | RenameClass) -> Entry:
        label = " ".join(change.label.split())
        check_name(label, "class")
        if isinstance(change, AddClass):
            parent = None if change.parent is None else self._key_of_class(change.parent)
            # The key follows from the request, so that sending it twice adds one class.
            key = _ADDED_CLASS + digest_bytes(ascii((fold(label), parent)).encode())[:16]
            edit = ClassEdit(label, is_new=True, parent=parent)
            while self._snapshot.contents[ChangeKind.CLASS].get(key, edit) != edit:
                key += "+"  # one that was added under this label has been renamed
        else:
            key = self._key_of_class(change.name)
            edit = replace(
                self._snapshot.contents[ChangeKind.CLASS].get(key) or ClassEdit(label), label=label
            )
        self._refuse_taken(label, self._base.class_keys.id_of(key))
        return Entry(ChangeKind.CLASS, key, edit)

    def _refuse_taken(self, label: str, own: str) -> None:
        """Tags that name the other class by this label would become ambiguous."""
        catalog = self._base.catalog
        ((tag,),) = match_tags(catalog, ((Tag(label),),))  # `resolve` would index all words, to offer others
        if (
            (other := tag.name) != own
            and other in catalog.classes
            and catalog.classes.describe(other).taxonomy
        ):
            raise InputError(f"“{label}” already names the class {other}. Choose another label.")

    def _key_of_class(self, name: str) -> str:
        """For a statement. It is read before any tag, so it cannot name a code by its scheme."""
        key, id = self._key_of_known(name), self._snapshot.catalog.resolve(name)
        return key if id.startswith(COMPLETED) else self._base.identified.class_keys.key_of(id)

    def _key_of_known(self, name: str) -> str:
        key = self._base.key_of_tag(self._snapshot.catalog.resolve(name))
        self.sources_used.add(self._base.class_keys.source_of(key))
        return key

    def _key_of_object(self, name: str) -> str:
        if name not in self._snapshot.catalog.objects:
            raise UnknownNameError(f"no object has the id “{name}”. Check the spelling.", name)
        key = self._snapshot.key_of_object(name)
        self.sources_used.add(self._base.object_keys.source_of(key))
        return key

    def _next_turn(self) -> int:
        self._turn += 1
        return self._turn


def _check_mapping(mapping: StateMapping) -> None:
    if mapping.relation is Relation.NARROW:
        raise InputError("state it the other way round, with the relation “broad”.")
    if not mapping.objects or (len(mapping.objects) > 1 and mapping.relation != Relation.SAME):
        raise InputError("a mapping leads to one class, or with the relation “same” to the parts of a split.")
