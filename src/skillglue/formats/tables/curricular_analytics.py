"""Curricula and degree plans as CurricularAnalytics writes them: facts about the plan, and then sections."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from skillglue.formats.tables import object_table
from skillglue.formats.tables.headings import normalise
from skillglue.formats.tables.table import Table
from skillglue.model import COMPLETED, HARMLESS, InputError, ObjectRecord, Source, Tag, Tags

_SECTIONS = {"additionalcourses": True, "courselearningoutcomes": False, "curriculumlearningoutcomes": False}
_DESCRIPTIVE = frozenset({"prefix", "number", "institution", "canonicalname"})


def recognises(table: Table) -> bool:
    is_headed = all(map(table.has, ("Course ID", "Course Name", "Prerequisites")))
    return is_headed and "courses" in map(normalise, table.preamble[-1:])


def read(table: Table) -> Source:
    skipped: Counter[str] = Counter()
    rows = list(_course_rows(table, skipped))
    courses = replace(
        table,
        columns=[[cells[column] for _, cells in rows] for column in range(len(table.header))],
        row_numbers=[number for number, _ in rows],
        roles={at: HARMLESS for at, name in enumerate(table.names) if name in _DESCRIPTIVE}
        | dict(table.roles),
    )
    source = object_table.read(courses)
    return replace(
        source,
        format="CurricularAnalytics " + ("degree plan" if table.has("term") else "curriculum"),
        objects=list(map(_with_completions, source.objects)),
        skipped={**source.skipped, **skipped},
    )


def _course_rows(table: Table, skipped: Counter[str]) -> Iterator[tuple[int, list[str]]]:
    """The rows of both sections of courses, with their cells in the order of the first header."""
    headings = own = list(map(normalise, table.header))
    lists_courses = True
    for number, cells in zip(table.row_numbers, table.rows(), strict=True):
        first = normalise(cells[0])
        if first in _SECTIONS and not any(cells[1:]):
            lists_courses, own = _SECTIONS[first], headings
        elif not lists_courses:
            skipped["rows of learning outcomes, which no requisite of a course names"] += 1
        elif "courseid" in map(normalise, cells):
            own = list(map(normalise, cells))
            if extra := next((cell for cell in cells if cell and normalise(cell) not in headings), ""):
                raise InputError(
                    f'the first section has no column "{extra}". Give both sections the same columns.',
                    table.location()._replace(row=number),
                )
        elif not cells[0].startswith("#"):
            yield (
                number,
                list(cells)
                if own == headings
                else [cells[own.index(h)] if h in own else "" for h in headings],
            )


def _with_completions(record: ObjectRecord) -> ObjectRecord:
    """A requisite is always a course's id, even where a loaded taxonomy has a class with the same."""

    def completions(cell: Tags | None) -> Tags:
        ids = (name.strip() for name in re.split("[;,\n]", str(cell or "")))
        return tuple((Tag(COMPLETED + name),) for name in ids if name)

    schedule = record.schedule
    by_term, in_term = completions(schedule.corequisites), completions(schedule.strict_corequisites)
    schedule = replace(schedule, corequisites=by_term, strict_corequisites=in_term)
    return record._replace(requires=completions(record.requires), schedule=schedule)
