"""Joining the lessons of several files: their ids, their references to each other, and their order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from skillglue.index.lessons.order import stated_order
from skillglue.index.lessons.paths import LessonPaths, Parts
from skillglue.model import COMPLETED, Aspect, Finding, Location, ObjectRecord, Severity, Source, Tag, Tags
from skillglue.model.source import Lesson
from skillglue.model.text import fold

_ENTRIES = re.compile(r"[;,|\n]")
_CHOICE = re.compile(r"\s+or\s+")
_REQUIRED = (Aspect.REQUIREMENTS,)


def with_linked_lessons(sources: Sequence[Source]) -> Sequence[Source]:
    if not any(source.lessons for source in sources):
        return sources
    linker = _Linker(sources)
    return _in_stated_order([linker.link(source) if source.lessons else source for source in sources], linker)


def with_lesson_ids(sources: Sequence[Source]) -> Sequence[Source]:
    """The sources with the ids that their lessons' paths give them, as if each file stated its own."""
    if not any(source.lessons for source in sources):
        return sources
    linker = _Linker(sources)
    return [linker.with_ids(source) if source.lessons else source for source in sources]


def _lessons_of(source: Source) -> Iterator[tuple[ObjectRecord, Lesson]]:
    by_location = {lesson.location: lesson for lesson in source.lessons}
    return ((record, by_location[record.location]) for record in source.objects if source.lessons)


class _Linker:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self.filed = [pair for source in sources for pair in _lessons_of(source) if pair[1].path]
        self.paths = LessonPaths(
            [lesson for _, lesson in self.filed], [record.id for record, _ in self.filed]
        )
        self._number = {lesson.location: at for at, (_, lesson) in enumerate(self.filed)}
        self.required: set[int] = set()  # the lessons that others refer to

    def with_ids(self, source: Source) -> Source:
        ids = {
            record.id: self.paths.ids[at]
            for record in source.objects
            if (at := self._number.get(record.location)) is not None
        }

        def renamed(finding: Finding) -> Finding:
            return replace(finding, objects=finding.objects and tuple(ids.get(n, n) for n in finding.objects))

        unknown = [
            replace(f, finding=renamed(f.finding), values=[(ids.get(n, n), text) for n, text in f.values])
            for f in source.unknown_fields
        ]
        return replace(
            source,
            objects=[record._replace(id=ids.get(record.id, record.id)) for record in source.objects],
            lessons=[lesson._replace(has_id=True) for lesson in source.lessons],
            findings=list(map(renamed, source.findings)),
            unknown_fields=unknown,
        )

    def link(self, source: Source) -> Source:
        source, records, lessons, folders = self.with_ids(source), [], [], {}
        for record, lesson in _lessons_of(source):
            at, lines = self._number.get(lesson.location), dict(lesson.lines)
            folder = folders[record.id] = () if at is None else self.paths.folders[at]
            schedule = replace(
                record.schedule,
                corequisites=self._linked(record.schedule.corequisites, folder, lines),
                strict_corequisites=self._linked(record.schedule.strict_corequisites, folder, lines),
            )
            requires = record.requires and self._linked(record.requires, folder, lines)
            records.append(record._replace(requires=requires, schedule=schedule))
            lessons.append(lesson._replace(lines=lines))

        def meant(name: str, text: str) -> tuple[str, str]:
            at = self.paths.find(text, folders.get(name, ()))
            return name, text if at is None else self.paths.ids[at]

        unknown = [replace(f, values=[meant(*value) for value in f.values]) for f in source.unknown_fields]
        return replace(source, objects=records, lessons=lessons, unknown_fields=unknown)

    def _linked(self, tags: Tags, folder: Parts, lines: dict[str, int]) -> Tags:
        """Requirements, with each path turned into its lesson. `lines` gains the new tags."""
        if isinstance(tags, str):
            entries = [entry.strip() for entry in _ENTRIES.split(tags) if entry.strip()]
            if all(self._lesson(name, folder) is None for entry in entries for name in _CHOICE.split(entry)):
                return tags
            tags = tuple((Tag(entry),) for entry in entries)

        def alternatives(typed: str) -> Iterator[Tag]:
            names = _CHOICE.split(typed)
            for name in [typed] if len(names) > 1 and fold(typed) in self._class_names else names:
                if (at := self._lesson(name, folder)) is not None:
                    self.required.add(at)
                tag = Tag(name if at is None else COMPLETED + self.paths.ids[at])
                if line := lines.get(name) or lines.get(typed):
                    lines.setdefault(tag.name, line)
                yield tag

        return tuple(tuple(chain.from_iterable(alternatives(t.name) for t in choice)) for choice in tags)

    def _lesson(self, name: str, folder: Parts) -> int | None:
        """A name that is also a class's means the class."""
        at = self.paths.find(name, folder)
        return None if at is None or fold(name) in self._class_names else at

    @cached_property
    def _class_names(self) -> set[str]:
        names: set[str] = set()
        for source in self._sources:
            names.update(chain.from_iterable(taxonomy.classes for taxonomy in source.taxonomies))
            names.update(fact[1] for fact in chain(source.labels, source.codes))
            for record in source.objects:
                for tags in (record.teaches, *(tags for _, tags in record.contributions)):
                    is_cell = isinstance(tags, str)
                    names.update(_ENTRIES.split(str(tags)) if is_cell else (t.name for t in chain(*tags)))
        return set(map(fold, names))


def _in_stated_order(sources: list[Source], linker: _Linker) -> list[Source]:
    """Lessons with a file each are ordered together, and those of a list or a mapping within their file."""
    tagged = [
        not record.metadata.status and bool(record.requires or record.teaches or at in linker.required)
        for at, (record, _) in enumerate(linker.filed)
    ]
    linked = [pair for source in sources for pair in _lessons_of(source) if pair[1].path]
    ranks, findings = _ranks(linked, linker.paths.paths, tagged)
    for at, source in enumerate(sources):
        listed = [pair for pair in _lessons_of(source) if not pair[1].path]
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
    if (order := stated_order(paths, [lesson.order for lesson in lessons], tagged)) is not None:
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
    typed = _ENTRIES.split(tags) if isinstance(tags, str) else [tag.name for tag in chain(*tags)]
    return [fold(name.strip()) for name in typed]
