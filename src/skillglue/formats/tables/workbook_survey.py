"""A look at a zipped workbook's XML before calamine, which has no limits, loads every cell at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias
from xml.parsers import expat

from skillglue.formats.archive import open_archive, unpack
from skillglue.formats.document import Document, refuse_oversize
from skillglue.model import InputError, LimitError, Location, UnknownFormatError

MAX_CELLS = 30_000_000  # over all sheets, each from A1 to its last value
MAX_TEXT = 1 << 29  # characters, counting a shared or repeated text once for each cell that shows it

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # first and last cell, as row and column from 0

_CELL = re.compile(rb"[<:]c[\s>/]")
_PLAIN_ADDRESS = re.compile(rb'<c r="([A-Z]+)(\d+)"')
_ADDRESS = re.compile(r"([A-Za-z]+)(\d+)")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>/]")
_UNCOMPUTED = re.compile(
    rb"""<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>"""
)


@dataclass
class Survey:
    cells: int = 0
    characters: int = 0
    merges: dict[str, list[Merge]] | None = None  # by sheet, for ods only: calamine knows the others'
    _height: int = field(default=0, repr=False)
    _width: int = field(default=0, repr=False)

    def fill(self, row: int, column: int) -> None:
        self._height, self._width = max(self._height, row), max(self._width, column)

    def end_sheet(self) -> None:
        self.cells += self._height * self._width
        self._height = self._width = 0


def survey(document: Document) -> Survey:
    """Refuses a workbook that is too large, or that has formulas without results."""
    location, archive, found = document.location, open_archive(document), Survey()
    refuse_oversize(sum(member.file_size for member in archive.infolist()), location)

    def parts(pattern: str) -> Iterator[bytes]:
        members = (member for member in archive.infolist() if re.fullmatch(pattern, member.filename.lower()))
        return (unpack(archive, member, location) for member in members)

    if "xl/workbook.xml" in archive.namelist():
        texts = (text for xml in parts(r".*sharedstrings.*\.xml") for text in _SHARED_TEXT.split(xml)[1:])
        lengths = list(map(len, texts))
        longest = max(lengths, default=0)
        for xml in parts(r"xl/.*\.xml"):
            _refuse_uncomputed(xml, location)
            if not _add_xlsx_roughly(xml, longest, found):
                _add_xlsx(xml, lengths, found)
    elif "content.xml" in archive.namelist():
        for xml in parts(r"content\.xml"):
            _add_ods(xml, found)
    else:
        message = "it is a zip archive, but no xlsx or ods workbook. Save the table as xlsx, ods or CSV."
        raise UnknownFormatError(message, location)
    _refuse_past_limits(found, location)
    return found


def _refuse_past_limits(found: Survey, location: Location) -> None:
    if found.cells > MAX_CELLS:
        raise LimitError(
            f"its sheets span {found.cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Delete stray cells far below or beside the table, or save it as CSV.",
            location,
        )
    if found.characters > MAX_TEXT:
        message = f"its cells hold more than the limit of {MAX_TEXT:,} characters. Split it."
        raise LimitError(message, location)


def _refuse_uncomputed(xml: bytes, location: Location) -> None:
    if b"<f" in xml and (formula := _UNCOMPUTED.search(xml)):
        raise InputError(
            f"the formula in cell {formula[1].decode()} has no stored result. "
            "Open the workbook in a spreadsheet and save it again.",
            location,
        )


def _column_number(letters: str) -> int:
    return sum((ord(letter) & 31) * 26**place for place, letter in enumerate(letters[:8][::-1]))


def _add_xlsx_roughly(xml: bytes, longest_text: int, found: Survey) -> bool:
    """A quick overestimate. It counts only if it is far within the limits and every cell has an address."""
    addresses = _PLAIN_ADDRESS.findall(xml)
    height = max(map(int, {row for _, row in addresses}), default=0)
    width = max((_column_number(name.decode()) for name in {name for name, _ in addresses}), default=0)
    cells, characters = found.cells + height * width, found.characters + len(addresses) * longest_text
    if len(addresses) != len(_CELL.findall(xml)) or 2 * cells > MAX_CELLS or 2 * characters > MAX_TEXT:
        return False
    found.cells, found.characters = cells, characters
    return True


def _add_xlsx(xml: bytes, text_lengths: list[int], found: Survey) -> None:
    """A row or a cell without an address follows the one before it (ECMA-376, 18.3.1)."""
    row = cell_row = column = 0
    is_shared = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, cell_row, column, is_shared
        name = tag.rpartition(":")[2]
        if name == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif name == "c":
            address = _ADDRESS.match(attributes.get("r", ""))
            cell_row, column = (int(address[2]), _column_number(address[1])) if address else (row, column + 1)
            is_shared = attributes.get("t") == "s"
        elif name in ("v", "is", "f"):
            found.fill(cell_row, column)

    def text(value: str) -> None:
        if is_shared and value.strip().isdecimal() and int(value) < len(text_lengths):
            found.characters += text_lengths[int(value)]

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler, parser.buffer_text = start, text, True
    parser.Parse(xml, True)
    found.end_sheet()


def _add_ods(xml: bytes, found: Survey) -> None:
    row = column = 0
    rows = columns = 0  # how often the latest row and cell repeat
    merges: list[Merge] = []
    by_sheet = found.merges = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, rows, column, columns, merges
        if tag == "table:table":
            found.end_sheet()
            row, merges = 0, by_sheet.setdefault(attributes.get("table:name", ""), [])
        elif tag == "table:table-row":
            rows = abs(int(attributes.get("table:number-rows-repeated", 1)))
            row, column = row + rows, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
            if (span := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merges.append(((row - 1, column), (row + span - 2, column)))
            column += columns
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                found.fill(row, column)
                text(attributes.get("office:string-value", ""))
        elif tag == "text:s":  # a run of spaces
            found.characters += abs(int(attributes.get("text:c", 1))) * rows * columns

    def text(value: str) -> None:
        found.characters += 0 if value.isspace() and len(value) < 200 else len(value) * rows * columns

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler, parser.buffer_text = start, text, True
    parser.Parse(xml, True)
    found.end_sheet()
