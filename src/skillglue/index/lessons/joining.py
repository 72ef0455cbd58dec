"""Giving lessons their ids, and turning their references to each other into those ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from skillglue.index.lessons.order import ENTRIES, in_stated_order, lessons_of
from skillglue.index.lessons.paths import LessonPaths, Parts
from skillglue.model import COMPLETED, Finding, Source, Tag, Tags
from skillglue.model.text import fold

_CHOICE = re.compile(r"\s+or\s+")


def with_linked_lessons(sources: Sequence[Source]) -> Sequence[Source]:
    if not any(source.lessons for source in sources):
        return sources
    linker = _Linker(sources)
    linked = [linker.link(source) if source.lessons else source for source in sources]
    tagged = [
        not record.metadata.status and bool(record.requires or record.teaches or at in linker.required)
        for at, (record, _) in enumerate(linker.filed)
    ]
    return in_stated_order(linked, linker.paths.paths, tagged)


def with_lesson_ids(sources: Sequence[Source]) -> Sequence[Source]:
    """The sources with the ids that their lessons' paths give them, as if each file stated its own."""
    if not any(source.lessons for source in sources):
        return sources
    linker = _Linker(sources)
    return [linker.with_ids(source) if source.lessons else source for source in sources]


class _Linker:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self.filed = [pair for source in sources for pair in lessons_of(source) if pair[1].path]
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
        for record, lesson in lessons_of(source):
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
            entries = [entry.strip() for entry in ENTRIES.split(tags) if entry.strip()]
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
                    names.update(ENTRIES.split(str(tags)) if is_cell else (t.name for t in chain(*tags)))
        return set(map(fold, names))
