"""A curriculum matrix: courses by outcomes, or outcomes by courses, with marks such as I, R, M and A."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, compress

from skillglue.formats import headings
from skillglue.formats.spreadsheet_writer import unprotect
from skillglue.formats.tables.column_hints import Hint, hint_of
from skillglue.formats.tables.metadata_columns import FIELDS
from skillglue.formats.tables.objects import object_table
from skillglue.formats.tables.objects.matrix_marks import (
    ABOUT_COURSES,
    SUMMARIES,
    Legend,
    definitions,
    tokens,
    usual_kind,
)
from skillglue.formats.tables.objects.object_columns import COLUMN_ROLES, find_columns
from skillglue.formats.tables.table import Table
from skillglue.model import (
    HARMLESS,
    Aspect,
    Finding,
    InputError,
    ObjectRecord,
    Severity,
    Source,
    Tag,
    TagKind,
)
from skillglue.model.object_fields import get_field, with_fields
from skillglue.model.source import Matrix
from skillglue.model.text import quoted

_LEGEND_ROWS = 12  # at the foot
_COURSE = (*headings.OBJECT, "courses", "modules", "units", "coursenumber", "courseno", "requiredcourses")
_NAMING = (*headings.OBJECT_ID, *_COURSE, *headings.TITLE)
_OUTCOME = re.compile(r".*(outcome|objective|competenc|standard|skill|goal|criteri|attribute).*|[psci]l?os?")
_NO_OUTCOME = frozenset(
    chain(headings.KNOWN, FIELDS, COLUMN_ROLES, *(role.headings for role in COLUMN_ROLES.values()))
)
_CODE = r"[^\W\d_]{0,8}[ -]?\d[\w.]*?"
_OUTCOME_CODE = re.compile(r"(?!(week|day|term|sem|year|q|lesson|session|unit|room|group))\D{1,12}\d.*", re.I)
_CODED = re.compile(rf"({_CODE})(?:\s*[:)–—]\s*|\.\s+|\s+-\s+|\s*\n\s*)(\S.*)", re.DOTALL)
_TOTAL = re.compile(r"(total|count)\b", re.I)
_ASIDE = re.compile(r"(legend|key|notes?)(:.*)?|(total|count)\b.*|year \d|\w+ year|(term|semester) \d+", re.I)


def read(table: Table, roles: Mapping[str, str]) -> Source | None:
    """None if the table is no matrix. `roles` may give marks their kinds, as it gives columns theirs."""
    table = _under_lower_header(table).with_roles(roles)
    if table.has(*headings.LEARNER) or len(table.header) < 2:
        return None
    foot = map(_line, zip(*(column[-_LEGEND_ROWS:] for column in table.columns), strict=True))
    legend = Legend([*table.preamble, *filter(_is_legend, foot)], roles)
    if not (marked := _marked_columns(table, legend)) or not _is_matrix(table, marked, legend):
        return None
    table, remarks = _without_remarks(table, marked)
    legend = Legend([*table.preamble, *remarks], roles)
    marked = _marked_columns(table, legend)
    columns = _outcome_columns(table, marked, legend)
    for column in columns:
        table.refuse_errors(column)
    rest = [column for column in range(len(table.header)) if column not in columns]
    if not rest:
        raise InputError("no column names the matrix's courses. Add one, headed “course”.", table.location())
    cells = [table.columns[column] for column in columns]
    names = [table.header[column] for column in columns]
    if _has_outcomes_as_rows(table, rest):
        outcomes, courses = _row_outcomes(table, rest), _courses_in_headings(table, names)
        return _source(courses, outcomes, cells, legend)
    rows = list(zip(*cells, strict=True))
    return _source(
        _course_table(table, rest), [_outcome(name, legend.is_written) for name in names], rows, legend
    )


def _under_lower_header(table: Table) -> Table:
    """A heading such as "Programme outcomes" often spans the row that names them."""
    spanned = [at for at, heading in enumerate(table.header) if at and heading in ("", table.header[at - 1])]
    lower = next(table.rows(), ())
    if not (spanned and lower) or not all(
        lower[at] and not Legend((), {}).are_marks(lower[at]) for at in spanned
    ):
        return table
    return replace(
        table,
        header=tuple(below or above for above, below in zip(table.header, lower, strict=True)),
        columns=[column[1:] for column in table.columns],
        row_numbers=table.row_numbers[1:],
        header_row=table.row_numbers[0],
    )


def _marked_columns(table: Table, legend: Legend) -> list[int]:
    """Those in which at least half of the distinct cells is nothing but marks."""

    def is_marked(column: int) -> bool:
        cells = [cell for cell in set(table.columns[column][:2_000]) if tokens(cell[:80])]
        if headings.strip_number(table.header[column]) in headings.REQUIRES:
            return False
        return bool(cells) and 2 * sum(map(legend.are_marks, cells)) >= len(cells)

    free = [at for at in range(len(table.header)) if at not in table.roles and (at or _is_coded(table, 0))]
    if legend.is_written:
        return [column for column in free if table.header[column] not in (*ABOUT_COURSES, *TagKind)]
    return [column for column in free if table.names[column] not in _NO_OUTCOME and is_marked(column)]


def _line(cells: Sequence[str]) -> str:
    return " ; ".join(cell[:400] for cell in cells if cell)


def _is_legend(line: str) -> bool:
    defined = definitions(line)
    return (line[:1].casefold() in defined or len(defined) > 1) and any(map(usual_kind, defined.values()))


def _without_remarks(table: Table, marked: Sequence[int]) -> tuple[Table, list[str]]:
    """The table less its legend, totals and subheadings, and the legend's lines."""
    kept, remarks = [], []
    for cells in table.rows():
        line, first = _line(cells), cells[0]
        has_marks = any(0 < len(cells[at]) < 8 and not cells[at].isdecimal() for at in marked)
        is_legend = not has_marks and _is_legend(line)
        is_aside = not has_marks and _ASIDE.fullmatch(first) and (line == first or _TOTAL.match(first))
        kept.append(not (is_legend or is_aside or first in SUMMARIES))
        remarks += [line] * is_legend
    columns = [list(compress(column, kept)) for column in table.columns]
    return replace(table, columns=columns, row_numbers=list(compress(table.row_numbers, kept))), remarks


def _is_matrix(table: Table, marked: Sequence[int], legend: Legend) -> bool:
    """Other tables have letters too: a section A, a day M, a tick for homework."""
    if table.has(*headings.PARENT, *headings.TO) and not legend.is_written:
        return False
    if legend.is_written:
        return True
    coded = [at for at in marked if _is_coded(table, at)]
    likely = [at for at in marked if _is_open(table, at)]
    marks = {mark for at in likely for cell in set(table.columns[at]) for mark in tokens(cell)}
    kinds = {legend.kind(mark, ()) for mark in marks}
    if TagKind.INTRODUCES in kinds and len(kinds - {None}) > 1:
        return len(likely) > 1 or bool(coded)
    if object_table.recognises(table):
        is_listing = any(headings.strip_number(table.header[at]) in headings.TEACHES for at in coded)
        capitals = {letter for at in coded for cell in set(table.columns[at]) for letter in cell}
        return not capitals.isdisjoint("IRM" + "X✓" * is_listing)
    is_headed = table.names[0] in (*_COURSE, "courseid", "coursecode") or _OUTCOME.fullmatch(table.names[0])
    return bool(is_headed and (coded or len(likely) > 1)) or (len(coded) > 1 and "i" in marks)


def _outcome_columns(table: Table, marked: Sequence[int], legend: Legend) -> list[int]:
    """With those that are empty, or hold other short marks, and stand among them or are headed alike."""
    shapes = {re.sub(r"\d.*", "0", table.names[at]) for at in marked}

    def is_outcome(column: int) -> bool:
        name, cells = table.names[column], set(table.columns[column])
        if column in table.roles or name in _NO_OUTCOME or _is_compulsion(table, column) or not name:
            return False
        if re.search(r"\d", name) and re.sub(r"\d.*", "0", name) in shapes:
            return True
        if column in marked:
            return _is_open(table, column) or (column > first and not _is_coded(table, first))
        return (
            column > 0
            and _is_open(table, column)
            and all(len(cell) < 4 and not cell.isdecimal() for cell in cells)
        )

    first = next((column for column in marked if _is_open(table, column)), 0)
    if unheaded := [column for column in marked if not table.header[column]]:
        message = f"column {unheaded[0] + 1} has marks, but no heading. Name each outcome in one header row."
        raise InputError(message, table.location())
    return list(marked) if legend.is_written else list(filter(is_outcome, range(len(table.header))))


def _is_compulsion(table: Table, column: int) -> bool:
    """Whether each course is required, elective or a selected elective."""
    is_headed = table.names[column] in ("required", "re", "rese", "requiredelective")
    return is_headed and set(table.columns[column]) <= {"R", "E", "SE", ""}


def _is_open(table: Table, column: int) -> bool:
    """Whether the heading suggests nothing but an outcome."""
    return hint_of(table.header[column]) in (Hint.NONE, Hint.TEACHING) or _is_coded(table, column)


def _is_coded(table: Table, column: int) -> bool:
    return bool(_OUTCOME_CODE.match(table.header[column]))


def _has_outcomes_as_rows(table: Table, rest: Sequence[int]) -> bool:
    """A corner such as "Course / Outcome" names the rows first."""
    names = [headings.normalise(re.split(r"[/\\|]", table.header[at])[0]) for at in rest]
    names = [table.roles.get(at, name) for at, name in zip(rest, names, strict=True)]
    if any(name.startswith(("course", "module")) or name in _COURSE for name in names):
        return False
    rows = table.columns[rest[0]]
    is_coded = all(re.match(r"(?i)(p|s|c|i|sl|pl|cl|il|l)o\W?\d", cell) for cell in rows if cell)
    return is_coded or any(map(_OUTCOME.fullmatch, names[:2]))


def _outcome(text: str, is_written: bool = False) -> Tag:
    text = unprotect(text)
    if is_written:
        return Tag(*text.split("\n", 1))
    coded = _CODED.fullmatch(text)
    return Tag(*(" ".join(part.split()) for part in (coded.groups() if coded else (text,))))


def _row_outcomes(table: Table, rest: Sequence[int]) -> list[Tag]:
    column = table.find(*headings.CLASS_ID, *headings.CODE)
    return list(map(_outcome, table.columns[rest[0] if column is None else column]))


def _courses_in_headings(table: Table, names: Sequence[str]) -> Table:
    courses = list(map(_outcome, names))
    columns = [[course.name for course in courses], [course.label for course in courses]]
    numbers = [table.header_row] * len(names)
    return replace(table, header=("id", "title"), columns=columns, row_numbers=numbers, roles={}, merged={})


def _course_table(table: Table, rest: Sequence[int]) -> Table:
    """The first column names the courses, unless another is headed so."""
    roles = {at: HARMLESS for at, column in enumerate(rest) if _is_compulsion(table, column)}
    roles |= {at: table.roles[column] for at, column in enumerate(rest) if column in table.roles}
    columns = [list(map(cache(unprotect), table.columns[column])) for column in rest]
    courses = replace(table, header=tuple(table.header[c] for c in rest), columns=columns, roles=roles)
    if courses.has(*headings.OBJECT_ID, *headings.OBJECT):
        return courses
    naming = next((at for at, name in enumerate(courses.names) if name in _NAMING), 0)
    return replace(courses, roles={naming: "id"} | roles)


def _source(courses: Table, outcomes: Sequence[Tag], rows: Sequence[Sequence[str]], legend: Legend) -> Source:
    """`rows` has a cell for each course and outcome."""
    stated = {cell: legend.stated(cell) for cell in set(chain.from_iterable(rows))}
    used = set(chain.from_iterable(stated.values()))
    kinds = {mark: legend.kind(mark, used) for mark in used}
    source = object_table.read(courses)
    ids, _ = object_table.ids_and_titles(courses, find_columns(courses))
    tags: dict[str, dict[TagKind, list[Tag]]] = {record.id: {} for record in source.objects}
    for row, (name, cells) in enumerate(zip(ids, rows, strict=True)):
        for outcome, cell in compress(zip(outcomes, cells, strict=True), cells):
            for kind in filter(None, map(kinds.get, stated[cell])):
                if name not in tags or not outcome.name:
                    message = f"the mark “{cell[:40]}” has no course or no outcome. Name both, or remove it."
                    raise InputError(message, courses.location(row))
                tags[name].setdefault(kind, []).append(outcome)
    unknown = sorted(mark for mark, kind in kinds.items() if not kind and not legend.is_harmless(mark))
    findings = [_unread_marks(courses, unknown)] if unknown else []
    matrix = Matrix(courses.location(), tuple(tag for tag in outcomes if tag.name), legend.is_written)
    return replace(
        source,
        format="curriculum matrix",
        objects=[_with_tags(record, tags[record.id]) for record in source.objects],
        findings=[*source.findings, *findings],
        headings=[*courses.header, *sorted(used)],
        matrices=[matrix],
    )


def _with_tags(record: ObjectRecord, tags: Mapping[TagKind, Sequence[Tag]]) -> ObjectRecord:
    """A cell that the row has too stays text, since only the catalog can split it."""
    fields = {}
    for kind, own in tags.items():
        cell = get_field(record, kind)
        listed = tuple((tag,) for tag in dict.fromkeys(own))
        fields[str(kind)] = "\n".join([cell, *(tag.name for tag in own)]) if cell else listed
    return with_fields(record, fields)


def _unread_marks(table: Table, marks: Sequence[str]) -> Finding:
    shown = [mark.upper() if len(mark) == 1 else mark[:40] for mark in marks]
    message = (
        f"the matrix has marks whose meaning cannot be told: {quoted(shown)}. Say what each means, as in "
        f'--column "{shown[0]}=addresses". The kinds are {", ".join(TagKind)}; "other" means nothing.'
    )
    return Finding("unread-mark", Severity.WARNING, message, table.location(), (Aspect.TEACHING,), ())
