"""The extension that carries the descriptive values which LOM or AMB can only approximate.

Each entry pairs the value that the standard field states with the exact one, and applies only while the
field still states that value. So an edit made by a tool that ignores the extension always wins.
"""

import json
from dataclasses import fields
from operator import attrgetter
from typing import Any

from skillglue.formats.objects.notes import Notes
from skillglue.model import (
    DIFFICULTIES,
    STATUSES,
    LearningObject,
    Metadata,
    ObjectRecord,
)
from skillglue.model.object_fields import field_types, get_field, with_fields
from skillglue.model.values import from_json

# By name, each one's path in a record. A LearningObject has the schedule's fields as its own.
_PATHS = {
    path.rpartition(".")[2]: path
    for path in ("title", *(f"metadata.{field.name}" for field in fields(Metadata)))
} | {name: f"schedule.{name}" for name in ("term", "credits", "ordered")}
_CHOICES = {"difficulty": DIFFICULTIES, "status": STATUSES}


def differences(meant: LearningObject, stated: ObjectRecord) -> dict[str, Any]:
    """The extension's entries, given what the standard fields read back as."""
    pairs = {
        name: (get_field(stated, path), attrgetter(path.removeprefix("schedule."))(meant))
        for name, path in _PATHS.items()
    }
    return {name: {"stated": old, "exact": new} for name, (old, new) in pairs.items() if old != new}


def with_exact_values(record: ObjectRecord, entries: Any, notes: Notes) -> ObjectRecord:
    """The record with its exact values. `entries` is parsed JSON, or its text."""
    exact = {}
    try:
        for name, entry in (json.loads(entries) if isinstance(entries, str) else entries).items():
            if _read(name, entry["stated"]) == get_field(record, _PATHS[name]):
                exact[_PATHS[name]] = _read(name, entry["exact"])
            else:
                notes.skipped["exact values whose standard field was edited since"] += 1
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        message = "its skillglue extension is damaged, so only the standard fields are read. Write it again."
        notes.warn("damaged-extension", message, record.location)
        return record
    return with_fields(record, exact)


def _read(name: str, stated: Any) -> Any:
    """A value of the field's declared type. Any other raises ValueError."""
    json.dumps(stated, ensure_ascii=False).encode()  # refuses half a surrogate pair
    value = from_json(field_types()[_PATHS[name]], stated)
    if value and (value not in _CHOICES.get(name, [value]) or (name == "credits" and value < 0)):
        raise ValueError(value)
    return value
