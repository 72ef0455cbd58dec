"""Finding the several columns that share a heading or a role. `Table.find` gives only one."""

import re
from collections.abc import Sequence

from skillglue.formats import headings
from skillglue.formats.headings import normalise
from skillglue.formats.tables.table import Table

_COPY = re.compile(r"[ ._]?\d+$")  # as in "Skill 2", and in pandas' name for a repeated heading


def numbered_columns(table: Table, names: Sequence[str]) -> list[int]:
    """The columns with the best of these names, as heading or role, numbered or not: "to" and "to 2"."""
    own = list(map(headings.strip_number, table.names))
    best = next((name for name in names if name in own), None)
    return [column for column, name in enumerate(own) if name == best]


def given_role(table: Table, role: str) -> list[int]:
    """The columns that the user gave this role."""
    return [column for column, given in table.roles.items() if given == role]


def first_named(table: Table, names: Sequence[str]) -> int | None:
    """The best-named column. Unlike `Table.find`, it may be repeated or numbered."""
    wanted, own = list(map(normalise, names)), [name.rstrip("0123456789") for name in table.names]
    found = [column for column, name in enumerate(own) if name in wanted]
    # "Skill 1" over 0s and 1s is a skill's name.
    found = [c for c in found if own[c] == table.names[c] or not _holds_marks(table, c)]
    return min(found, key=lambda c: (c not in table.roles, wanted.index(own[c])), default=None)


def _holds_marks(table: Table, column: int) -> bool:
    return table.is_ticked(column) or {"0", "1"} <= set(table.columns[column])


def repeats_of(table: Table, column: int) -> list[int]:
    """The column and its copies, each of which gives an item one more skill."""
    keys = [table.roles.get(at) or _COPY.sub("", text).casefold() for at, text in enumerate(table.header)]
    return [at for at, key in enumerate(keys) if key == keys[column]]
