"""A wide table whose headings are skills or classes, and whose cells say yes or no."""

from collections import Counter
from itertools import compress

from skillglue.formats.tables import headings
from skillglue.formats.tables.headings import normalise
from skillglue.formats.tables.table import Table
from skillglue.model import InputError

# Columns about the row itself. The empty heading is that of the row numbers which R and pandas write.
_NOTES = ("", "notes", "note", "comment", "comments", "remark", "remarks", "description", "email")
_REMARKS = frozenset((*_NOTES, *headings.TITLE, *headings.LEARNER))


def ticked_headings(table: Table, name_column: int | None) -> tuple[list[str], list[tuple[str, ...]]]:
    """Every heading, and those that each row ticks."""
    columns = [
        column
        for column, heading in enumerate(table.header)
        if column != name_column and (normalise(heading) not in _REMARKS or _holds_ticks(table, column))
    ]
    names = [table.header[column] for column in columns]
    if not names:
        message = (
            f"it has only {table.describe_header()}. Add a column of lists, or a 0/1 column for each skill."
        )
        raise InputError(message, table.location())
    if "" in names:
        raise InputError("a column of 0s and 1s has no heading. Name it.", table.location())
    if len(set(names)) < len(names):
        message = f'several columns are called "{Counter(names).most_common(1)[0][0]}". Rename or remove one.'
        raise InputError(message, table.location())
    rows = zip(*map(table.ticks, columns), strict=True)
    return names, [tuple(compress(names, ticks)) for ticks in rows]


def _holds_ticks(table: Table, column: int) -> bool:
    return any(table.columns[column]) and table.is_ticked(column)
