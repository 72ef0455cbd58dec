"""Finding the object that an edit of format 1 was made to, and the fields that it changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from skillglue.catalog.revising import id_prefixes
from skillglue.model import COMPLETED, ObjectRecord
from skillglue.model.changes import ChangeKind
from skillglue.model.object_fields import tag_fields
from skillglue.store.base import Base
from skillglue.store.contents import ObjectEdit
from skillglue.store.edits import check_fields, encode, meaning, set_fields, source_record
from skillglue.store.format_1 import find_old_reading


def upgrade_edits(
    base: Base, edits: Mapping[str, ObjectEdit], is_first_load: bool
) -> dict[str, ObjectEdit | None]:
    """The edits of format 1 as they now stand, by key. One that holds keeps the fields that it changed."""
    old = {key: edit for key, edit in edits.items() if edit.format_1_basis is not None}
    upgraded: dict[str, ObjectEdit | None] = dict.fromkeys(old)
    named = _objects_of_format_1(base) if old and is_first_load else {}
    meant = {key: _find_object(base, edit, named.get(edit.id, ())) for key, edit in old.items()}
    for key, edit in sorted(old.items(), key=lambda item: meant[item[0]] is None):
        new_key = meant[key] or key
        if upgraded.get(new_key):
            new_key = f"{edit.id}~former"  # another edit's object has this key now
        upgraded[new_key] = _upgrade(base, new_key, edit, edit.format_1_basis or "") or edit
    return upgraded


def _objects_of_format_1(base: Base) -> dict[str, list[str]]:
    """The keys of the objects that each id may have named, the likeliest first.

    Of files that shared an id, format 1 gave it to the first. Today one with tags comes first.
    """
    given, named = base.identified.given, dict[str, list[str]]()
    for label, prefix in zip(given, id_prefixes(list(given.values())), strict=True):
        for entry in base.registry[label].objects:
            for name in (entry.local, f"{prefix}:{entry.local}"):
                named.setdefault(name, []).append(entry.key)
    return named


def _find_object(base: Base, edit: ObjectEdit, keys: Sequence[str]) -> str | None:
    if not (edit.format_1_basis and keys):
        return None
    fields = check_fields(edit.id, edit.values)
    records = ((key, source_record(base, key)) for key in keys)
    fitting = (k for k, r in records if r and _old_reading(base, edit.format_1_basis, r, fields) is not None)
    return next(fitting, keys[0])


def _old_reading(
    base: Base, basis: str, stated: ObjectRecord, fields: Mapping[str, Any]
) -> dict[str, Any] | None:
    def label_of(name: str) -> str:
        required = name.removeprefix(COMPLETED)
        return (
            base.catalog.record_of(required).title
            if required in base.catalog.objects and name != required
            else ""
        )

    return find_old_reading(basis, stated, fields, label_of)


def _upgrade(base: Base, key: str, edit: ObjectEdit, basis: str) -> ObjectEdit | None:
    """Where today's reader reads the object otherwise, that counts as a later change of its source."""
    stated, fields = source_record(base, key), check_fields(edit.id, edit.values)
    plain = ObjectEdit(edit.id, turn=edit.turn, is_new=not basis, is_removed=edit.is_removed)
    if stated is None or not basis:
        return set_fields(base, key, plain, fields) if stated is None and not basis else None
    reading = _old_reading(base, basis, stated, fields)
    if reading is None:
        version = base.contents[ChangeKind.SOURCE].get(base.object_keys.source_of(key) or "")
        holds = edit.format_1_held and version and version.is_of_format_1
        return set_fields(base, key, plain, fields) if holds else None
    before = {path: encode(base, path, old) for path, old in reading.items() if path in fields}
    for path, old in before.items():
        if (meaning(path, old) or None) == (meaning(path, encode(base, path, fields[path])) or None):
            del fields[path]
    upgraded = set_fields(base, key, plain, fields)
    tags = {path: old for path, old in before.items() if path in tag_fields() and path in upgraded.values}
    return replace(upgraded, before=upgraded.before | tags)
