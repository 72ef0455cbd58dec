"""The objects table: `id, title, requires, teaches, minutes`, then any metadata."""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat

from skillglue.formats.tables import headings, study_time
from skillglue.formats.tables.metadata_columns import read_metadata
from skillglue.formats.tables.table import Table
from skillglue.formats.tables.tag_columns import ROLES, doubts_about_columns, tag_cells, tag_columns
from skillglue.model import NO_METADATA, NO_SCHEDULE, Finding, InputError, ObjectRecord, Severity, Source

_TOTALS = ("total", "totals", "grand total", "sum")


def recognises(table: Table) -> bool:
    if table.has(*headings.OBJECT_ID, *headings.OBJECT, *headings.TITLE):
        return any(tag_columns(table, role) for role in ROLES)
    return table.has(*headings.SESSION) and bool(tag_columns(table, "teaches"))


def read(table: Table) -> Source:
    id_column, title_column = _name_columns(table)
    tags = {role: tag_columns(table, role) for role in ROLES}
    time_column = study_time.find_column(table)
    used = {id_column, title_column, time_column, *tags["requires"], *tags["teaches"]}
    rest = [column for column in range(len(table.header)) if column not in used]
    findings = doubts_about_columns(table, rest, tags)
    minutes: Iterable[float | None] = repeat(None)
    if time_column is not None:
        minutes, unreadable = study_time.read_column(table, time_column)
        findings += unreadable
    titles = [""] * len(table) if title_column is None else table.columns[title_column]
    ids = [typed or title for typed, title in zip(table.columns[id_column], titles, strict=True)]
    taught = tag_cells(table, tags["teaches"]) if tags["teaches"] else [""] * len(table)
    fields = zip(
        ids,
        titles,
        tag_cells(table, tags["requires"], taught) if tags["requires"] else repeat(None),
        taught,
        minutes,
        table.locations(),
        read_metadata(table, rest),
        repeat(NO_SCHEDULE),
        repeat(()),
        strict=False,
    )
    objects = list(map(ObjectRecord._make, fields))
    skipped: Counter[str] = Counter()
    if objects and objects[-1].id.lower().rstrip(":") in _TOTALS and not any(objects[-1][2:4]):
        skipped["rows of totals"] = 1
        objects.pop()
    if not all(ids) or len(set(ids)) < len(ids):
        objects = _one_for_each_id(objects, skipped, findings)
    return Source(table.name, "objects table", objects=objects, skipped=dict(skipped), findings=findings)


def _name_columns(table: Table) -> tuple[int, int | None]:
    """Of "course", "module" and "lesson", the one whose cells all differ names the row."""
    id_column, title_column = table.find(*headings.OBJECT_ID), table.find(*headings.TITLE)
    if id_column is not None and title_column is not None:
        return id_column, title_column
    names = (*headings.OBJECT, *(headings.SESSION if id_column is None and title_column is None else ()))
    nouns = [column for noun in names if (column := table.find(noun)) is not None]
    own = next((column for column in nouns if len(set(table.columns[column]) - {""}) == len(table)), None)
    if id_column is not None:
        return id_column, own
    if title_column is not None:
        return title_column if own is None else own, title_column
    return nouns[0] if own is None else own, None


def _one_for_each_id(
    rows: list[ObjectRecord], skipped: Counter[str], findings: list[Finding]
) -> list[ObjectRecord]:
    """An object may go on in the next row. A later one is never joined, since it would teach too early."""
    groups: dict[str, list[ObjectRecord]] = {}
    for row in rows:
        if not row.id:
            if row.requires or row.teaches:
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
            raise InputError(
                f'"{row.id}" is already the id of row {first.location.row}, and the two rows differ. '
                "Give each object its own id, and list all its classes in one row.",
                row.location,
            )
    return list(map(_joined, groups.values()))


def _continues(row: ObjectRecord, first: ObjectRecord) -> bool:
    return (
        row.title in ("", first.title)
        and row.minutes in (None, first.minutes)
        and row.metadata in (NO_METADATA, first.metadata)
    )


def _joined(rows: list[ObjectRecord]) -> ObjectRecord:
    requires = "\n".join(str(row.requires) for row in rows if row.requires)
    teaches = "\n".join(str(row.teaches) for row in rows if row.teaches)
    return rows[0]._replace(requires=None if rows[0].requires is None else requires, teaches=teaches)
