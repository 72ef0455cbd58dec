"""Edits of single objects, field by field: making one, and merging it with what the source now says."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from skillglue.catalog.revising import match_tags, pin_object
from skillglue.model import (
    COMPLETED,
    Aspect,
    Finding,
    InputError,
    Location,
    ObjectRecord,
    Severity,
    Tag,
    Tags,
)
from skillglue.model.object_fields import field_types, get_field, tag_fields, with_fields
from skillglue.model.text import is_iri, listing
from skillglue.model.values import from_json, to_json
from skillglue.store.base import Base
from skillglue.store.contents import ObjectEdit

_REQUIRING = ("requires", "schedule.corequisites", "schedule.strict_corequisites")
_PREFIX = re.compile(r"^.*[:/#](?=.)")  # of an id
_REMEDY = "Make the edit again, or discard it."


class Merged(NamedTuple):
    """What an edit comes to, with the sources as they now are."""

    id: str
    record: ObjectRecord | None = None  # None if it puts no object in the catalog
    removes: bool = False
    findings: tuple[Finding, ...] = ()


def location_of(name: str) -> Location:
    return Location(f"object “{name}”")


def blank_record(name: str) -> ObjectRecord:
    return ObjectRecord(name, "", None, (), None, location_of(name))


def source_record(base: Base, key: str) -> ObjectRecord | None:
    return base.catalog.record_of(base.object_keys.id_of(key)) if base.object_keys.is_live(key) else None


def encode(base: Base, path: str, value: Any) -> Any:
    """A field's value as an edit holds it: JSON, in which tags name classes by their keys."""
    if path not in tag_fields() or value is None:
        return to_json(value)
    choices = match_tags(base.catalog, value)
    if path in _REQUIRING:
        choices = [[pin_object(base.catalog, tag) for tag in choice] for choice in choices]
    return [[[base.key_of_tag(tag.name), *tag[1:]] for tag in choice] for choice in choices]


def meaning(path: str, encoded: Any) -> Any:
    """Equal for two encoded values just when they say the same, however their tags were typed."""
    if path not in tag_fields() or encoded is None:
        return encoded
    return [frozenset(tag[0] for tag in choice) for choice in encoded]


def set_fields(base: Base, key: str, edit: ObjectEdit, fields: Mapping[str, Any]) -> ObjectEdit:
    """The edit with these fields set. One that is set to what the source says leaves the edit."""
    stated = source_record(base, key) or blank_record(edit.id)
    values, before = dict(edit.values), dict(edit.before)
    for path, value in fields.items():
        values[path], before[path] = encode(base, path, value), encode(base, path, get_field(stated, path))
        if meaning(path, values[path]) == meaning(path, before[path]):
            del values[path], before[path]
    return replace(edit, values=values, before=before)


def check_fields(name: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields, with values of their own types. Anything else is an error."""
    types, place = field_types(), location_of(name)
    if unknown := [path for path in fields if path not in types]:
        raise InputError(f"it has no field “{unknown[0]}”. Use {listing(list(types), 'or', 99)}.", place)
    checked = {path: from_json(types[path], to_json(value), place) for path, value in fields.items()}
    if (checked.get("minutes") or 0) < 0:
        raise InputError("its minutes are negative. Give a number from 0 up.", place)
    return checked


def merge(base: Base, key: str, edit: ObjectEdit) -> Merged:
    stated = source_record(base, key)
    if edit.format_1_basis is not None:
        return _lapse_whole(base, key, edit, stated)
    if stated is None and not edit.is_new:
        return Merged(edit.id) if edit.is_removed else _lapse_whole(base, key, edit, None)
    if stated is None:
        stated = blank_record(f"{edit.id}~added" if edit.id in base.catalog.objects else edit.id)
    if edit.is_removed:
        return Merged(stated.id, removes=True)
    merged, lapsed = {}, []
    for path, value in edit.values.items():
        now = encode(base, path, get_field(stated, path))
        try:
            merged[path] = _merge_field(path, edit.before[path], value, now)
        except _BothChangedError:
            lapsed.append(path)
    findings = list(_lost_tags(base, stated.id, merged))
    if lapsed:
        message = f"an edit changed its {listing(lapsed)}, and since then so has its source. {_REMEDY}"
        findings.append(_lapse_finding(stated.id, message, lapsed))
    record = with_fields(stated, {path: _decode(base, path, value) for path, value in merged.items()})
    return Merged(stated.id, record, findings=tuple(findings))


class _BothChangedError(Exception):
    pass


def _merge_field(path: str, before: Any, edited: Any, now: Any) -> Any:
    """Tags merge one by one, unless the edit and the source have each replaced the same tag."""
    was, wanted, stated = (meaning(path, value) for value in (before, edited, now))
    if stated in (was, wanted):
        return edited
    if path not in tag_fields() or wanted is None or stated is None:
        raise _BothChangedError
    dropped = set(was or ()).difference(wanted)
    added = [
        c for c, keys in zip(edited, wanted, strict=True) if keys not in (was or ()) and keys not in stated
    ]
    if added and not dropped.issubset(stated):
        raise _BothChangedError
    return [choice for choice, keys in zip(now, stated, strict=True) if keys not in dropped] + added


def _decode(base: Base, path: str, value: Any) -> Any:
    if path not in tag_fields() or value is None:
        return from_json(field_types()[path], value)
    # Beside any id but an IRI, a label would let the tag move to another class that has that label.
    tags: Tags = tuple(
        tuple(Tag(base.id_of_tag(key), label if is_iri(key) else "", *rest) for key, label, *rest in choice)
        for choice in value
    )
    return tags


def _lost_tags(base: Base, name: str, values: Mapping[str, Any]) -> Iterator[Finding]:
    tags = (tag for path in tag_fields() for choice in values.get(path) or () for tag in choice)
    for key in dict.fromkeys(key for key, *_ in tags if not key.startswith(COMPLETED)):
        if base.class_keys.is_lost(key):
            message = f"an edit tags it with {base.class_keys.id_of(key)}, which has gone. {_REMEDY}"
            yield Finding("lost-class", Severity.WARNING, message, location_of(name), objects=(name,))


def _lapse_whole(base: Base, key: str, edit: ObjectEdit, stated: ObjectRecord | None) -> Merged:
    """The edit bears on its object or, if that has gone, on whatever may have taken its place."""
    if stated is None and edit.is_removed:
        return Merged(edit.id)
    names = [stated.id] if stated else base.object_keys.successors(key)
    values = edit.values
    if edit.format_1_basis is not None:
        names = names or _akin(base, edit)
        values = {path: encode(base, path, value) for path, value in check_fields(edit.id, values).items()}
    lapsed = [
        path
        for path, value in values.items()
        if names
        if not stated or meaning(path, value) != meaning(path, encode(base, path, get_field(stated, path)))
    ]
    cause = "its source has changed" if stated else "it has left the sources"
    message = f"{cause} since it was edited, so the edit does not apply. {_REMEDY}"
    if not stated and any(finding.code == "refused-source" for finding in _unread_sources(base)):
        message = "its source may be the one that cannot be read. Mend that first, and keep the edit."
    finding = _lapse_finding(edit.id, message, ["teaches"] if edit.is_removed else lapsed)
    return Merged(
        stated.id if stated else edit.id, findings=(replace(finding, objects=tuple(names) or None),)
    )


def _akin(base: Base, edit: ObjectEdit) -> list[str]:
    """Format 1 kept no list of objects, so today's reader may have given this one another id."""
    catalog, title, ending = base.catalog, edit.values.get("title"), _PREFIX.sub("", edit.id)
    return [
        name
        for name in catalog.objects
        if (name.endswith(ending) and _PREFIX.sub("", name) == ending)
        or (title and catalog.record_of(name).title == title)
    ]


def _unread_sources(base: Base) -> Iterator[Finding]:
    return (f for source in base.identified.sources if not source.format for f in source.findings)


def _lapse_finding(name: str, message: str, paths: list[str]) -> Finding:
    aspects = tuple(dict.fromkeys(filter(None, map(_aspect_of, paths))))
    return Finding("lapsed-edit", Severity.WARNING, message, location_of(name), aspects, (name,))


def _aspect_of(path: str) -> Aspect | None:
    if path == "requires" or path.startswith("schedule."):
        return Aspect.REQUIREMENTS
    if path in tag_fields() or path == "metadata.status":
        return Aspect.TEACHING
    return Aspect.STUDY_TIME if path == "minutes" else None
