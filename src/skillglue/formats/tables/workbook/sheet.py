"""A sheet of text cells, and the limits on how much a workbook may unfold into."""

from collections.abc import Iterable, Iterator, Mapping, Set
from types import MappingProxyType
from typing import NamedTuple

from skillglue.formats.document import Document
from skillglue.model import InputError, LimitError, Location

MAX_CELLS = 30_000_000  # over all sheets, each from A1 to its last value
MAX_TEXT = 1 << 29  # characters, counting a shared or repeated text once for each cell that shows it
_SMALL_FILE_CELLS = 10_000_000  # and ten more for each byte of the file
_CELLS_TO_A_ROW = 5  # a row costs this much, however narrow it is


class Merge(NamedTuple):
    """A cell that is merged downwards. Rows and columns count from 0."""

    top: int
    bottom: int
    column: int


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Iterator[list[str]]  # from row 1
    merged: Mapping[int, Set[int]] = MappingProxyType({})  # column -> the rows, from 1, that a merge filled


class Budget:
    """A few bytes can name a far cell or repeat a long text, so both are counted before they are made."""

    def __init__(self, document: Document) -> None:
        self._location = document.location
        self.cell_limit = min(MAX_CELLS, _SMALL_FILE_CELLS + 10 * len(document.data))
        self.text_limit = min(MAX_TEXT, document.unpacked_limit)
        self.cells = self.characters = 0

    @staticmethod
    def span(height: int, width: int) -> int:
        return height * max(width, _CELLS_TO_A_ROW)

    def add_sheet(self, height: int, width: int) -> None:
        self.add_cells(self.span(height, width))

    def add_cells(self, count: int) -> None:
        self.cells += count
        if self.cells > self.cell_limit:
            raise LimitError(
                f"its sheets span {self.cells:,} cells or more, and the limit for a file of its size is "
                f"{self.cell_limit:,}. Delete stray cells far below or beside the table, or save it as CSV.",
                self._location,
            )

    def add_text(self, characters: int) -> None:
        self.characters += characters
        if self.characters > self.text_limit:
            raise LimitError(
                f"its cells hold more than {self.text_limit:,} characters, the limit for a file of its size. "
                "Shorten the text that many cells repeat, or save it as CSV.",
                self._location,
            )


def make_sheet(
    name: str, hidden: bool, rows: list[list[str]], merges: Iterable[Merge], budget: Budget
) -> Sheet:
    """A cell that is merged downwards holds for each of its rows."""
    merged: dict[int, set[int]] = {}
    for top, bottom, column in merges:
        below = range(top + 1, min(bottom + 1, len(rows)))
        if not below or column >= len(rows[top]) or not (text := rows[top][column]):
            continue
        budget.add_cells(len(below) * _CELLS_TO_A_ROW)
        budget.add_text(len(below) * len(text))
        for at in below:
            rows[at] += [""] * (column + 1 - len(rows[at]))
            rows[at][column] = text
        merged.setdefault(column, set()).update(at + 1 for at in below)
    width = max(map(len, rows), default=0)
    padded = (row + [""] * (width - len(row)) if 0 < len(row) < width else row for row in rows)
    return Sheet(name, hidden, padded, merged)


def password_error(location: Location) -> InputError:
    return InputError("the workbook has a password. Save a copy without one.", location)
