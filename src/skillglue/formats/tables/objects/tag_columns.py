"""The cells of an objects table that list classes."""

import re
from collections.abc import Sequence

from skillglue.formats.fields import says_none
from skillglue.formats.tables.packed_cells import BETWEEN, joined
from skillglue.formats.tables.table import Table

INFERRED = "(inferred)"  # as a cell of requirements: none are stated, as if there were no such column
_NOTHING = frozenset({"-", "--", "–", "—", "n/a", "N/A"})
# It opens with the line break, and not with ^, since `re` can skip ahead to a character.
_BULLET = re.compile(r"\n[ \t]*(?:[•◦▪●·\uf0b7][ \t]*|[-–*][ \t]+)")


def tag_cells(table: Table, columns: list[int], taught: Sequence[str] | None = None) -> Sequence[str]:
    """The columns as one, without bullets and marks for nothing. Requirements come with what is `taught`."""
    for column in columns:
        table.refuse_errors(column)
    tidy = [_tidy(table.columns[column], taught) for column in columns]
    return tidy[0] if len(tidy) == 1 else ["\n".join(filter(None, row)) for row in zip(*tidy, strict=True)]


def _tidy(cells: Sequence[str], taught: Sequence[str] | None) -> Sequence[str]:
    meant = dict.fromkeys(_NOTHING.intersection(cells), "")
    # Python's None is a class, so the word means nothing only if no cell is empty and no row teaches it.
    if taught is not None and all(cells) and (words := list(filter(says_none, set(cells)))):
        classes = set(map(str.strip, re.split("[;,|\n]", "\n".join(taught).lower())))
        meant |= {word: "" for word in words if word.lower() not in classes}
    if any(_BULLET.search("\n" + text.replace(BETWEEN, "\n")) for text in joined(cells)):
        meant = {cell: _BULLET.sub("\n", "\n" + cell)[1:] for cell in set(cells)} | meant
    return [meant.get(cell, cell) for cell in cells] if meant else cells
