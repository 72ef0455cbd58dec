"""The objects table: `id, title, requires, teaches, minutes`, then any metadata."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat

from skillglue.formats import headings
from skillglue.formats.repeated_ids import say_other_repeats
from skillglue.formats.spreadsheet_writer import unprotect
from skillglue.formats.tables import further_columns
from skillglue.formats.tables.metadata_columns import read_metadata
from skillglue.formats.tables.objects import study_time
from skillglue.formats.tables.objects.object_columns import (
    COLUMN_ROLES,
    class_columns,
    class_text_column,
    find_columns,
)
from skillglue.formats.tables.objects.schedule_columns import read_schedules
from skillglue.formats.tables.objects.tag_columns import INFERRED, tag_cells
from skillglue.formats.tables.packed_cells import joined
from skillglue.formats.tables.table import Table
from skillglue.model import (
    CONTRIBUTIONS,
    NO_METADATA,
    NO_SCHEDULE,
    Finding,
    InputError,
    ObjectRecord,
    Severity,
    Source,
    TagKind,
)
from skillglue.model.record_columns import RecordColumns, as_column


def recognises(table: Table) -> bool:
    if class_text_column(table) is not None:
        return False
    if table.has(*headings.OBJECT_ID, *headings.OBJECT, *headings.TITLE):
        return any(class_columns(table, name) for name, role in COLUMN_ROLES.items() if role.lists_classes)
    return table.has(*headings.SESSION) and bool(class_columns(table, "teaches"))


def recognises_untagged(table: Table) -> bool:
    """A bare `id, name` may as well list people or rooms."""
    titles = [name for name in headings.TITLE if name not in ("name", "label")]
    is_named = table.has(*headings.OBJECT_ID, *headings.OBJECT, *headings.TITLE)
    is_described = table.has(*titles, "description", "summary", "abstract")
    return is_named and is_described and class_text_column(table) is None


def ids_and_titles(table: Table, columns: Mapping[str, list[int]]) -> tuple[Sequence[str], Sequence[str]]:
    titles = table.columns[columns["title"][0]] if columns["title"] else [""] * len(table)
    ids = table.columns[columns["id"][0]]
    if "" in ids:
        ids = [name or title for name, title in zip(ids, titles, strict=True)]
    return ids, titles


def read(table: Table) -> Source:
    table = _unprotect_table(table)
    columns = find_columns(table)
    times = study_time.find_columns(table)
    used = {*times, *chain.from_iterable(columns.values())}
    rest = [column for column in range(len(table.header)) if column not in used]
    ids, titles = ids_and_titles(table, columns)
    _refuse_second_header(table, columns["id"][0])
    minutes, findings = study_time.read_columns(table, times, rest, ids)
    taught = tag_cells(table, columns["teaches"]) if columns["teaches"] else [""] * len(table)
    fields: tuple[Iterable[object], ...] = (
        ids,
        titles,
        _requirements(table, columns["requires"], taught),
        taught,
        minutes,
        table.row_numbers,
        read_metadata(table, rest),
        read_schedules(table, columns, taught),
        _contributions(table, columns),
    )
    filled = [as_column(values, len(table)) for values in fields]
    objects: Sequence[ObjectRecord] = RecordColumns(filled, table.location())
    skipped: Counter[str] = Counter()
    if objects and headings.is_total(objects[-1].id) and not _has_tags(objects[-1]):
        skipped["rows of totals"] = 1
        objects = objects[:-1]
    if "" in ids or len(set(ids)) < len(ids):
        objects = _one_for_each_id(objects, skipped, findings)
    return Source(
        table.name,
        "objects table",
        objects=objects,
        skipped=dict(skipped),
        findings=findings,
        further_columns=list(further_columns.of_objects(table, rest, columns)),
    )


def _refuse_second_header(table: Table, naming: int) -> None:
    """A second table on a sheet would be read by the columns of the first."""
    heading, names = table.header[naming], table.columns[naming]
    for row in (at for at, name in enumerate(names) if name == heading) if heading in names else ():
        cells = [column[row] for column in table.columns]
        if any(
            headings.normalise(cell) in headings.REQUIRES and cell != own
            for cell, own in zip(cells, table.header, strict=True)
        ):
            message = "the row is the header of a table with other columns. Give that a sheet of its own."
            raise InputError(message, table.location(row))


def _unprotect_table(table: Table) -> Table:
    """Without the apostrophes that keep a spreadsheet from running text, or taking it for a number."""
    columns = [
        list(map(unprotect, cells)) if any("'" in text for text in joined(cells)) else cells
        for cells in table.columns
    ]
    return replace(table, header=tuple(map(unprotect, table.header)), columns=columns)


def _requirements(table: Table, columns: list[int], taught: Sequence[str]) -> Iterable[str | None]:
    if not columns:
        return repeat(None)
    cells = tag_cells(table, columns, taught)
    return [None if cell == INFERRED else cell for cell in cells] if INFERRED in cells else cells


def _contributions(
    table: Table, columns: Mapping[str, list[int]]
) -> Iterable[tuple[tuple[TagKind, str], ...]]:
    if not (kinds := [kind for kind in CONTRIBUTIONS if columns[kind]]):
        return repeat(())
    rows = zip(*(tag_cells(table, columns[kind]) for kind in kinds), strict=True)
    return (tuple([pair for pair in zip(kinds, cells, strict=True) if pair[1]]) for cells in rows)


def _has_tags(row: ObjectRecord) -> bool:
    return bool(row.requires or row.teaches or row.contributions)


def _one_for_each_id(
    rows: Sequence[ObjectRecord], skipped: Counter[str], findings: list[Finding]
) -> list[ObjectRecord]:
    """An object may go on in the next row. A later one is never joined, since it would teach too early."""
    groups: dict[str, list[ObjectRecord]] = {}
    clashes: list[tuple[ObjectRecord, ObjectRecord]] = []
    for row in rows:
        if not row.id:
            if _has_tags(row):
                message = "the row has no id or title. Name it, or move its classes to their own row."
                raise InputError(message, row.location)
            skipped["rows that name no object"] += 1
        elif (first := (group := groups.setdefault(row.id, [row]))[0]) is row:
            continue
        elif row._replace(location=first.location) == first:
            skipped["rows that repeat an earlier row"] += 1
        elif row.id == next(reversed(groups)) and _continues(row, first):
            group.append(row)
            if len(group) == 2 and row.title in ("", row.id):
                message = f'"{row.id}" is the id of the row above too, so they are read as one object. '
                message += "If they are two, give each its own id."
                findings.append(Finding("duplicate-id", Severity.WARNING, message, row.location))
        else:
            clashes.append((row, first))
    if clashes:
        raise _clash_error(clashes)
    return list(map(_join_rows, groups.values()))


def _clash_error(clashes: list[tuple[ObjectRecord, ObjectRecord]]) -> InputError:
    (row, first), *others = clashes
    message = f'"{row.id}" is already the id of row {first.location.row}, and the two rows differ. '
    message += say_other_repeats([(new.id, old.location.row, new.location.row) for new, old in others])
    return InputError(
        message + "Give each object its own id, and list all its classes in one row.", row.location
    )


def _continues(row: ObjectRecord, first: ObjectRecord) -> bool:
    return (
        row.title in ("", first.title)
        and row.minutes in (None, first.minutes)
        and row.metadata in (NO_METADATA, first.metadata)
        and row.schedule
        in (first.schedule, replace(NO_SCHEDULE, ordered=first.schedule.ordered, in_degree_plan=True))
    )


def _join_rows(rows: list[ObjectRecord]) -> ObjectRecord:
    requires = "\n".join(str(row.requires) for row in rows if row.requires)
    teaches = "\n".join(str(row.teaches) for row in rows if row.teaches)
    others = tuple(chain.from_iterable(row.contributions for row in rows))
    stated = requires or rows[0].requires
    return rows[0]._replace(requires=stated, teaches=teaches, contributions=others)
