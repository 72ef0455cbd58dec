"""A wide table whose headings are skills or classes, and whose cells say yes or no."""

from collections import Counter
from itertools import compress

from skillglue.formats import headings
from skillglue.formats.tables.learners.verdict_columns import is_background, is_judgement, rows_in_force
from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, InputError

# Columns about the row itself. The empty heading is that of the row numbers which R and pandas write.
_NOTES = ("", "notes", "note", "comment", "comments", "remark", "remarks", "description", "email")
_REMARKS = frozenset((*_NOTES, *headings.TITLE, *headings.LEARNER))


def ticked_headings(table: Table, name_column: int | None) -> tuple[list[str], list[tuple[str, ...]]]:
    """Every heading, and those that each row ticks."""
    columns = [
        column
        for column in range(len(table.header))
        if column != name_column and not _is_about_the_row(table, column)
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
    read = (table.ticks(at) if table.is_ticked(at) else rows_in_force(table, [at]) for at in columns)
    rows = zip(*read, strict=True)
    return names, [tuple(compress(names, ticks)) for ticks in rows]


def _is_about_the_row(table: Table, column: int) -> bool:
    """Such as a teacher, a strand or a question's text. In doubt it is a skill, and must hold ticks."""
    if column in table.roles:
        return table.roles[column] == HARMLESS
    cells = set(table.columns[column])
    if table.names[column] in _REMARKS:
        return not (any(cells) and table.is_ticked(column))
    if is_background(table, column):  # "points" may be a skill, or each item's single mark
        return not table.is_ticked(column) or cells == {"1"}
    is_mark = "" in cells and len(cells) <= 2 and max(map(len, cells)) <= 2  # such as ● or a blank
    is_marked = is_mark or (any(cells) and table.is_ticked(column))
    return not is_marked and not any(is_judgement(cell) or cell.isdecimal() for cell in cells)
