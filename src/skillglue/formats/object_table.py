"""The objects table: `id, title, requires, teaches, minutes`, then any metadata."""

from collections.abc import Iterable, Sequence
from itertools import repeat

from skillglue.formats import headings, study_time
from skillglue.formats.headings import normalise, resembles, unnumbered
from skillglue.formats.metadata_columns import FIELDS, read_metadata
from skillglue.formats.table import Table
from skillglue.model import Finding, InputError, ObjectRecord, Severity, Source

_TOTALS = ("total", "totals", "grand total", "sum")
_NOTHING = frozenset({"-", "--", "–", "—", "n/a", "N/A"})
# Without the column itself, a heading that holds one of these may well be meant as it.
_HINTS = {
    "requires": ("requi", "prereq", "depend", "prior", "needs", "needed", "assume", "before"),
    "teaches": ("teaches", "taught", "outcome", "objective", "skill", "competenc"),
}
_NAMES = {"requires": headings.REQUIRES, "teaches": headings.TEACHES}


def recognises(table: Table) -> bool:
    return table.has(*headings.OBJECT_ID, *headings.OBJECT, *headings.TITLE) and any(
        _tag_columns(table, role) for role in _NAMES
    )


def read(table: Table) -> Source:
    id_column, title_column = _name_columns(table)
    tags = {role: _tag_columns(table, role) for role in _NAMES}
    time_column = study_time.find_column(table)
    used = {id_column, title_column, time_column, *tags["requires"], *tags["teaches"]}
    rest = [column for column in range(len(table.header)) if column not in used]
    findings = _doubts_about_columns(table, rest, tags)
    minutes: Iterable[float | None] = repeat(None)
    if time_column is not None:
        minutes, unreadable = study_time.read_column(table, time_column)
        findings += unreadable
    titles = [""] * len(table) if title_column is None else table.columns[title_column]
    ids = [typed or title for typed, title in zip(table.columns[id_column], titles, strict=True)]
    skipped: dict[str, int] = {}
    dropped = _rows_to_drop(table, ids, [*tags["requires"], *tags["teaches"]], skipped)
    fields = zip(
        ids,
        titles,
        _joined(table, tags["requires"]) if tags["requires"] else repeat(None),
        _joined(table, tags["teaches"]) if tags["teaches"] else repeat(""),
        minutes,
        table.locations(),
        read_metadata(table, rest),
        strict=False,
    )
    objects = list(map(ObjectRecord._make, fields))
    if objects and objects[-1].id.lower().rstrip(":") in _TOTALS and not any(objects[-1][2:4]):
        skipped["rows of totals"] = 1
        dropped.add(len(objects) - 1)
    if dropped:
        objects = [record for row, record in enumerate(objects) if row not in dropped]
    return Source(table.name, "objects table", objects=objects, skipped=skipped, findings=findings)


def _name_columns(table: Table) -> tuple[int, int | None]:
    """Of "course", "module" and "lesson", the one whose cells all differ names the row."""
    id_column, title_column = table.find(*headings.OBJECT_ID), table.find(*headings.TITLE)
    if id_column is not None and title_column is not None:
        return id_column, title_column
    nouns = [column for noun in headings.OBJECT if (column := table.find(noun)) is not None]
    own = next((column for column in nouns if len(set(table.columns[column]) - {""}) == len(table)), None)
    if id_column is not None:
        return id_column, own
    if title_column is not None:
        return title_column if own is None else own, title_column
    return nouns[0] if own is None else own, None


def _tag_columns(table: Table, role: str) -> list[int]:
    """The columns under the best name, numbered or repeated."""
    names = list(map(unnumbered, table.header))
    for name in _NAMES[role]:
        columns = [column for column, heading in enumerate(names) if heading == name]
        if columns and not _is_flag(table, columns[0]):
            return columns
    return []


def _is_flag(table: Table, column: int) -> bool:
    """As in "Required: yes", which says that the object is compulsory."""
    words = {"yes", "no", "y", "n", "true", "false", ""}
    cells = table.columns[column]
    return (
        any(cells) and normalise(table.header[column]) == "required" and words >= set(map(str.lower, cells))
    )


def _doubts_about_columns(table: Table, rest: list[int], tags: dict[str, list[int]]) -> list[Finding]:
    """A column of requirements that passed for metadata would hide every gap."""
    findings = []
    unknown = [
        table.header[column]
        for column in rest
        if normalise(table.header[column]) not in FIELDS and any(table.columns[column])
        if not _is_flag(table, column)
    ]
    for role, names in _NAMES.items():
        for heading in unknown:
            name = unnumbered(heading)
            misspelt = name not in headings.KNOWN and resembles(name, names)
            numbered = name != normalise(heading)
            if not tags[role] and (misspelt or any(hint in name for hint in _HINTS[role])):
                message = f'there is no "{role}" column, and "{heading}" may be meant as one. '
                raise InputError(message + f'Rename it "{role}", or add that column.', table.location())
            if tags[role] and (misspelt or name in names):
                chosen = table.header[tags[role][0]]
                message = f'"{heading}" looks like a second "{chosen}" column, but is not read as one. '
                message += f'To join them, call them "{role} 1" and "{role} 2".'
                if numbered or resembles(name, (unnumbered(chosen),)):
                    raise InputError(message, table.location())
                findings.append(Finding("ambiguous-column", Severity.WARNING, message, table.location()))
    if unknown and not tags["requires"]:
        kept = ", ".join(f'"{heading}"' for heading in unknown[:12])
        message = f'there is no "requires" column. If one of {kept} holds the requirements, rename it.'
        findings.append(Finding("ambiguous-column", Severity.WARNING, message, table.location()))
    return findings


def _joined(table: Table, columns: list[int]) -> Sequence[str]:
    if len(columns) == 1 and _NOTHING.isdisjoint(table.columns[columns[0]]):
        return table.columns[columns[0]]
    rows = zip(*(table.columns[column] for column in columns), strict=True)
    return ["\n".join(cell for cell in cells if cell and cell not in _NOTHING) for cells in rows]


def _rows_to_drop(table: Table, ids: list[str], tag_columns: list[int], skipped: dict[str, int]) -> set[int]:
    if all(ids) and len(set(ids)) == len(ids):
        return set()
    first: dict[str, int] = {}
    dropped = set()
    for row, name in enumerate(ids):
        if not name:
            if any(table.columns[column][row] for column in tag_columns):
                message = (
                    "the row has no id or title. Name it, or move its classes to the row they belong to."
                )
                raise InputError(message, table.location(row))
            reason = "rows that name no object"
        elif (earlier := first.setdefault(name, row)) == row:
            continue
        elif all(cells[row] == cells[earlier] for cells in table.columns):
            reason = "rows that repeat an earlier row"
        else:
            raise InputError(
                f'"{name}" is already the id of row {table.row_numbers[earlier]}, and the two rows differ. '
                "Give each object its own id, and list all its classes in one row.",
                table.location(row),
            )
        dropped.add(row)
        skipped[reason] = skipped.get(reason, 0) + 1
    return dropped
