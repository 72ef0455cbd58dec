"""Curricula and degree plans as CurricularAnalytics writes them: facts about the plan, and then sections."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from skillglue.formats import numerals
from skillglue.formats.fields import NO_VALUE
from skillglue.formats.headings import normalise
from skillglue.formats.tables.objects import object_table
from skillglue.formats.tables.table import Table
from skillglue.model import COMPLETED, HARMLESS, InputError, ObjectRecord, Source, Tag, Tags
from skillglue.model.text import fold

_SECTIONS = {"additionalcourses": True, "courselearningoutcomes": False, "curriculumlearningoutcomes": False}
_METRICS = ("complexity", "blocking", "delay", "centrality")
_DESCRIPTIVE = frozenset({"prefix", "number", "institution", "canonicalname", *_METRICS})
_NO_COURSE = NO_VALUE | {"0", "nothing", "missing"}
_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:\.0+)?")  # as a data frame or a sheet may write it
_TOTAL = re.compile(r"totals?( credits?)?( hours)?:?", re.IGNORECASE)
_NUMBERS = re.compile(r"\d+(?:[\s:]+\d+)+")


def recognises(table: Table) -> bool:
    is_headed = all(map(table.has, ("Course ID", "Course Name", "Prerequisites")))
    is_whole = all(map(table.has, ("Prefix", "Number", "Strict-Corequisites", "Credit Hours")))
    is_announced = "courses" in map(normalise, table.preamble)
    return is_headed and (is_announced or (is_whole and not table.has("teaches", "outcomes")))


def read(table: Table) -> Source:
    skipped: Counter[str] = Counter()
    rows = list(_course_rows(table, skipped))
    ids = table.require("Course ID", "id")
    for number, cells in rows:  # an elective needs no id, since nothing requires it
        cells[ids] = numerals.without_point(cells[ids]) or f"row {number}"
    courses = replace(
        table,
        columns=[[cells[column] for _, cells in rows] for column in range(len(table.header))],
        row_numbers=[number for number, _ in rows],
        roles={at: HARMLESS for at, name in enumerate(table.names) if name in _DESCRIPTIVE}
        | dict(table.roles),
    )
    source = object_table.read(courses)
    spellings = _spellings(source.objects)
    return replace(
        source,
        format="CurricularAnalytics " + ("degree plan" if table.has("term") else "curriculum"),
        objects=[_with_completions(record, spellings) for record in source.objects],
        skipped={**source.skipped, **skipped},
    )


def _course_rows(table: Table, skipped: Counter[str]) -> Iterator[tuple[int, list[str]]]:
    """The rows of both sections of courses, with their cells in the order of the first header."""
    headings = own = list(map(normalise, table.header))
    lists_courses = True
    for number, cells in zip(table.row_numbers, table.rows(), strict=True):
        first, location = normalise(cells[0]), table.location()._replace(row=number)
        if first in _SECTIONS:
            lists_courses, own = _SECTIONS[first], headings
        elif first in ("curriculum", "curriculumname") and any(cells[1:]):
            raise InputError("a second curriculum begins here. Save each in a file of its own.", location)
        elif not lists_courses:
            skipped["rows of learning outcomes, which no requisite of a course names"] += 1
        elif "courseid" in map(normalise, cells):
            own = list(map(normalise, cells))
            if extra := next((cell for cell in cells if cell and normalise(cell) not in headings), ""):
                message = f'the first section has no column "{extra}". Give both sections the same columns.'
                raise InputError(message, location)
        elif cells[0].startswith("#") or (" " in cells[0] and not any(cells[1:])):
            skipped["rows of remarks"] += 1
        elif _TOTAL.fullmatch(cells[0] or cells[1]):
            skipped["rows of totals"] += 1
        elif own == headings:
            yield number, list(cells)
        else:
            yield number, [cells[own.index(name)] if name in own else "" for name in headings]


def _key(name: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(name)
    return whole[1] if whole else fold(name)


def _spellings(records: Sequence[ObjectRecord]) -> dict[str, str]:
    """Each course's id by its key, and by its prefix and number or its name where those fit no other."""
    found: dict[str, str] = {}
    for names in ([r.title for r in records], [r.catalog_code for r in records], [r.id for r in records]):
        keys = list(map(_key, names))
        uses = Counter(keys)
        found = {key: name for key, name in found.items() if key not in uses}
        found |= {key: r.id for key, r in zip(keys, records, strict=True) if key and uses[key] == 1}
    return found


def _with_completions(record: ObjectRecord, spellings: Mapping[str, str]) -> ObjectRecord:
    """A requisite is always a course, even where a loaded taxonomy has a class of the same name."""

    def course(name: str) -> Tag:
        return Tag(COMPLETED + spellings.get(_key(name), name))

    def choices(entry: str) -> list[tuple[Tag, ...]]:
        if _key(entry) in spellings:
            return [(course(entry),)]
        if _NUMBERS.fullmatch(entry):
            return [(course(name),) for name in re.findall(r"\d+", entry)]
        return [] if _key(entry) in _NO_COURSE else [tuple(map(course, entry.split(" or ")))]

    def completions(cell: Tags | None) -> Tags:
        entries = (entry.strip(" []\"'") for entry in re.split("[;,\n]", str(cell or "")))
        return tuple(choice for entry in entries for choice in choices(entry))

    schedule = record.schedule
    by_term, in_term = completions(schedule.corequisites), completions(schedule.strict_corequisites)
    schedule = replace(schedule, corequisites=by_term, strict_corequisites=in_term)
    return record._replace(requires=completions(record.requires), schedule=schedule)
