"""The extension that carries the descriptive values which LOM or AMB can only approximate.

Each entry pairs the value that the standard field states with the exact one, and applies only while the
field still states that value. So an edit made by a tool that ignores the extension always wins.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

from skillglue.formats.objects.notes import Notes
from skillglue.model import (
    DIFFICULTIES,
    STATUSES,
    Contributor,
    Finding,
    LearningObject,
    ObjectRecord,
    Part,
    Severity,
)


def _of(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(value)
    return value


def _text(value: Any) -> str:
    return str.encode(value).decode()  # refuses other types, and half a surrogate pair


def _each(read: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    return lambda values: tuple(map(read, _of(list, values)))


def _pair(read: Callable[[Any], Any], values: Any) -> tuple[Any, Any]:
    first, second = _each(read)(values)
    return first, second


def _credits(value: Any) -> float | None:
    if value is not None and (isinstance(value, bool) or not 0 <= value < inf):
        raise ValueError(value)
    return None if value is None else float(value)


_FIELDS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("title", "description", "url"), _text),
    **dict.fromkeys(("languages", "keywords", "formats", "levels", "licences"), _each(_text)),
    "contributors": _each(lambda row: Contributor(_text(row[0]), _text(row[1]), _of(bool, row[2]))),
    "difficulty": lambda value: {level: level for level in ("", *DIFFICULTIES)}[value],
    "ages": lambda ages: ages and _pair(lambda age: age if age is None else _of(int, age), ages),
    "parts": _each(lambda row: Part(*_each(_text)(row))),
    "minutes_incomplete": lambda value: _of(bool, value),
    "status": lambda value: {status: status for status in ("", *STATUSES)}[value],
    "other": _each(lambda row: _pair(_text, row)),
}
_SCHEDULE: dict[str, Callable[[Any], Any]] = {
    "term": _text,
    "credits": _credits,
    "ordered": lambda value: _of(bool, value),
}
_FIELDS |= _SCHEDULE


def _value(described: LearningObject | ObjectRecord, name: str) -> Any:
    if name in _SCHEDULE:
        return getattr(described.schedule if isinstance(described, ObjectRecord) else described, name)
    return described.title if name == "title" else getattr(described.metadata, name)


def differences(meant: LearningObject, stated: ObjectRecord) -> dict[str, Any]:
    """The extension's entries, given what the standard fields read back as."""
    pairs = {name: (_value(stated, name), _value(meant, name)) for name in _FIELDS}
    return {name: {"stated": old, "exact": new} for name, (old, new) in pairs.items() if old != new}


def with_exact_values(record: ObjectRecord, entries: Any, notes: Notes) -> ObjectRecord:
    """The record with its exact values. `entries` is parsed JSON, or its text."""
    exact = {}
    try:
        for name, entry in _of(dict, json.loads(entries) if isinstance(entries, str) else entries).items():
            if _FIELDS[name](entry["stated"]) == _value(record, name):
                exact[name] = _FIELDS[name](entry["exact"])
            else:
                notes.skipped["exact values whose standard field was edited since"] += 1
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        message = "its skillglue extension is damaged, so only the standard fields are read. Write it again."
        notes.findings.append(Finding("damaged-extension", Severity.WARNING, message, record.location))
        return record
    title = exact.pop("title", record.title)
    if scheduled := {name: exact.pop(name) for name in _SCHEDULE if name in exact}:
        record = record._replace(schedule=replace(record.schedule, **scheduled))
    return record._replace(title=title, metadata=replace(record.metadata, **exact))
