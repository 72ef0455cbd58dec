"""The order that lessons state, each among its siblings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import inf

from skillglue.index.lessons.paths import Parts
from skillglue.model import COMPLETED, Aspect, Finding, Location, ObjectRecord, Severity, Source, Tags
from skillglue.model.source import Lesson
from skillglue.model.text import fold

ENTRIES = re.compile(r"[;,|\n]")  # parts the tags in a cell
_REQUIRED = (Aspect.REQUIREMENTS,)


def lessons_of(source: Source) -> Iterator[tuple[ObjectRecord, Lesson]]:
    by_location = {lesson.location: lesson for lesson in source.lessons}
    return ((record, by_location[record.location]) for record in source.objects if source.lessons)


def in_stated_order(sources: list[Source], paths: Sequence[Parts], tagged: Sequence[bool]) -> list[Source]:
    """Lessons with a file each are ordered together, and those of a list or a mapping within their file.

    `paths` and `tagged` are by lesson, of those with a file. One that is not tagged need not state its place.
    """
    linked = [pair for source in sources for pair in lessons_of(source) if pair[1].path]
    ranks, findings = _ranks(linked, paths, tagged)
    for at, source in enumerate(sources):
        listed = [pair for pair in lessons_of(source) if not pair[1].path]
        own, more = _ranks(listed, [(f"{n:09}",) for n in range(len(listed))], [True] * len(listed))
        places = own or ranks
        if more := [f for f in (*findings, *more) if f.location.file == source.name]:
            source = sources[at] = replace(source, findings=[*source.findings, *more])
        if source.objects and all(record.location in places for record in source.objects):
            records = sorted(source.objects, key=lambda record: places[record.location])
            ordered = [r._replace(schedule=replace(r.schedule, ordered=True)) for r in records]
            sources[at] = replace(source, objects=ordered)
    slots = [
        at for at, source in enumerate(sources) if source.objects and source.objects[0].location in ranks
    ]
    moved = sorted((sources[at] for at in slots), key=lambda source: ranks[source.objects[0].location])
    for at, source in zip(slots, moved, strict=True):
        sources[at] = source
    return sources


def _ranks(
    pairs: Sequence[tuple[ObjectRecord, Lesson]], paths: Sequence[Parts], tagged: Sequence[bool]
) -> tuple[dict[Location, int], list[Finding]]:
    """Each lesson's place in the stated order. Nothing if none is stated, and a finding if only part is."""
    lessons = [lesson for _, lesson in pairs]
    stating = next((lesson for lesson in lessons if lesson.order is not None), None)
    if stating is None:
        return {}, []
    if (order := _stated_order(paths, [lesson.order for lesson in lessons], tagged)) is not None:
        return {lessons[at].location: rank for rank, at in enumerate(order)}, []
    message = (
        "this lesson states its place in an order, but other lessons or folders do not, so that order is "
        "not checked. Give each a number, or list the lessons in a file for --path."
    )
    finding = Finding("partial-order", Severity.WARNING, message, stating.location)
    if early := _first_too_early(pairs, paths):
        message = (
            "by its number this lesson comes before one that it needs, but other lessons or folders have "
            "no number, so that order cannot be checked. Give each a number."
        )
        finding = Finding(finding.code, finding.severity, message, early.location, _REQUIRED, (early.id,))
    return {}, [finding]


def _first_too_early(
    pairs: Sequence[tuple[ObjectRecord, Lesson]], paths: Sequence[Parts]
) -> ObjectRecord | None:
    """A numbered lesson that needs what, of the numbered lessons beside it, only a later one gives."""
    numbered = [
        (record, lesson.order, path[:-1])
        for (record, lesson), path in zip(pairs, paths, strict=True)
        if lesson.order is not None and not record.metadata.status
    ]
    earliest: dict[tuple[Parts, str], float] = {}
    for record, order, folder in numbered:
        for name in (*_names(record.teaches), fold(record.id), fold(COMPLETED + record.id)):
            earliest[folder, name] = min(order, earliest.get((folder, name), order))
    for record, order, folder in numbered:
        if any(earliest.get((folder, name), order) > order for name in _names(record.requires or ())):
            return record
    return None


def _names(tags: Tags) -> list[str]:
    typed = ENTRIES.split(tags) if isinstance(tags, str) else [tag.name for tag in chain(*tags)]
    return [fold(name.strip()) for name in typed]


def _stated_order(
    paths: Sequence[Parts], orders: Sequence[float | None], tagged: Sequence[bool]
) -> list[int] | None:
    """The lessons in order, or None if that leaves the place of a tagged one open.

    A folder's place is that of its index. Lessons with the same number go by name, as on a site.
    """
    stated = {path: order for path, order in zip(paths, orders, strict=True) if order is not None}
    placing = [path for path, is_tagged in zip(paths, tagged, strict=True) if is_tagged]
    children: dict[Parts, set[Parts]] = defaultdict(set)
    for path in placing:
        for size in range(len(path)):
            children[path[:size]].add(path[: size + 1])

    def among_siblings(at: int) -> list[tuple[float, str]]:
        return [(stated.get(paths[at][: size + 1], inf), name) for size, name in enumerate(paths[at])]

    if all(len(siblings) == 1 or siblings <= stated.keys() for siblings in children.values()):
        return sorted(range(len(paths)), key=among_siblings)
    if len({stated[path] for path in placing if path in stated}) == len(placing):  # numbered throughout
        return sorted(range(len(paths)), key=lambda at: stated.get(paths[at], inf))
    return None
