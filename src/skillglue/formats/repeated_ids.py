"""An id that a file uses twice: renaming the later object, or naming every repeat in one error."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from skillglue.model import Finding, Location, ObjectRecord, Severity, Source
from skillglue.model.record_columns import RecordColumns
from skillglue.model.text import listing

_MOST_NAMED = 200


def with_distinct_ids(source: Source) -> Source:
    """Two sheets may both start at 1, and two records may share a title. Neither may replace the other."""
    objects = source.objects
    if isinstance(objects, RecordColumns) or len({record.id for record in objects}) == len(objects):
        return source
    kept: dict[str, ObjectRecord] = {}
    renamed: dict[str, list[str]] = {}
    findings = list(source.findings)
    for number, record in enumerate(source.objects, 1):
        name = record.id
        if name in kept and kept[name]._replace(location=record.location) == record:
            continue
        while name in kept:
            name = f"{name}#{number}"
        if name != record.id:
            findings.append(renamed_duplicate(record.id, name, record.location))
            renamed.setdefault(record.id, []).append(name)
        kept[name] = record._replace(id=name)
    findings = [_with_namesakes(finding, renamed) for finding in findings]
    fields = [replace(each, finding=_with_namesakes(each.finding, renamed)) for each in source.unknown_fields]
    repeats = len(source.objects) - len(kept)
    skipped = {**source.skipped, "objects that repeat an earlier one": repeats} if repeats else source.skipped
    return replace(
        source, objects=list(kept.values()), findings=findings, skipped=skipped, unknown_fields=fields
    )


def _with_namesakes(finding: Finding, renamed: Mapping[str, list[str]]) -> Finding:
    """A finding about an id may be about any of the objects that had it."""
    namesakes = [new for name in finding.objects or () for new in renamed.get(name, ())]
    return replace(finding, objects=(*(finding.objects or ()), *namesakes)) if namesakes else finding


def renamed_duplicate(stated: str, free: str, location: Location) -> Finding:
    message = f"an earlier object is {stated!r} too, so this one is read as {free!r}. Give it its own id."
    return Finding("duplicate-id", Severity.WARNING, message, location)


def say_other_repeats(repeats: Sequence[tuple[str, int | None, int | None]]) -> str:
    """A sentence about each id with its two rows, or nothing if there are none."""
    named = [f'"{id}" (rows {first} and {second})' for id, first, second in repeats]
    return f"The same goes for {listing(named, most=_MOST_NAMED)}. " if named else ""
