"""Excel workbooks.

calamine gives the values quickly, but has no limits, and tells nothing of number formats or of formulas
without results. So each sheet's XML is surveyed for these first.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Mapping
from typing import Any
from xml.parsers import expat

from skillglue.formats.archive import unpack
from skillglue.formats.document import Document
from skillglue.formats.tables.error_cells import ERRORS, NO_RESULT
from skillglue.formats.tables.workbook.display import BUILT_IN_FORMATS, cell_text, changes_text
from skillglue.formats.tables.workbook.sheet import Budget, Merge, Sheet, make_sheet

_CELL = re.compile(rb"[<:]c[\s>/]")
_FORMULA = re.compile(rb"[<:]f[\s>/]")
_STYLE = re.compile(rb"""\ss\s*=\s*["'](\d+)""")
_PLAIN_ADDRESS = re.compile(rb'<c r="([A-Z]+)(\d+)"')
_ADDRESS = re.compile(r"([A-Za-z]+)(\d+)")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>/]")

_Attributes = Mapping[str, str]


def read(document: Document, archive: zipfile.ZipFile, budget: Budget) -> list[Sheet]:
    import python_calamine as calamine

    package = _Package(archive, document)
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(document.data))
    sheets = []
    for about in book.sheets_metadata:
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        survey = _Survey(package, budget)
        survey.run(package.part(package.sheet_parts[about.name]))
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
        rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        survey.amend(rows)
        for row in rows:
            row[:] = (cell if type(cell) is str else _text(cell) for cell in row)
        merges = (Merge(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges)
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        sheets.append(make_sheet(about.name, hidden, rows, merges, budget))
    return sheets


def _text(value: Any, code: str = "") -> str:
    if type(value).__name__ == "CellError":
        return str(value.value) if value.value in ERRORS else "#VALUE!"
    return cell_text(value, code)


def _parse(
    xml: bytes,
    start: Callable[[str, _Attributes], None],
    text: Callable[[str], None] | None = None,
) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler, parser.buffer_text = start, text, True
    parser.Parse(xml, True)


class _Package:
    """What the sheets share."""

    def __init__(self, archive: zipfile.ZipFile, document: Document) -> None:
        self._archive, self._location = archive, document.location
        self._members = {member.filename.lower().replace("\\", "/"): member for member in archive.infolist()}
        if len(self._members) < len(archive.infolist()):  # calamine might load another than was surveyed
            raise ValueError("two of its parts have one name")
        shared = (name for name in self._members if re.fullmatch(r".*sharedstrings.*\.xml", name))
        self.text_lengths = [len(text) for name in shared for text in _SHARED_TEXT.split(self.part(name))[1:]]
        self.longest_text = max(self.text_lengths, default=0)
        book = self._elements("xl/workbook.xml")
        links = self._elements("xl/_rels/workbook.xml.rels")
        targets = {link.get("Id"): link.get("Target", "") for _, link in links}
        self.sheet_parts = {
            sheet["name"]: posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/")
            for tag, sheet in book
            for name, link in sheet.items()
            if tag == "sheet" and name.endswith(":id")
        }
        # A library that computes nothing asks for this, and may store 0 as every formula's result.
        self.awaits_computing = any(about.get("fullCalcOnLoad") in ("1", "true") for _, about in book)
        self.formats = self._formats()

    def part(self, name: str) -> bytes:
        return unpack(self._archive, self._members[name.lower()], self._location)

    def _elements(self, name: str) -> list[tuple[str, _Attributes]]:
        elements: list[tuple[str, _Attributes]] = []
        if name in self._members:
            _parse(self.part(name), lambda tag, about: elements.append((tag.rpartition(":")[2], about)))
        return elements

    def _formats(self) -> dict[str, str]:
        """By the number of a cell's style, the format codes that change how it is read."""
        codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
        styles: list[str] = []
        section = ""
        for tag, about in self._elements("xl/styles.xml"):
            if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                section = tag
            elif (section, tag) == ("numFmts", "numFmt"):
                codes[about.get("numFmtId", "")] = about.get("formatCode", "")
            elif (section, tag) == ("cellXfs", "xf"):
                styles.append(codes.get(about.get("numFmtId", "0"), ""))
        changing = set(filter(changes_text, set(styles)))
        return {str(number): code for number, code in enumerate(styles) if code in changing}


class _Survey:
    """Counts one sheet against the budget, and notes the cells that calamine's values do not settle."""

    def __init__(self, package: _Package, budget: Budget) -> None:
        self._package, self._budget = package, budget
        self._formats: dict[tuple[int, int], str] = {}  # by row and column, from 1
        self._uncomputed: set[tuple[int, int]] = set()
        self._row = self._height = self._width = 0
        self._place = (0, 0)
        self._cell: _Attributes = {}
        self._tag = ""

    def run(self, xml: bytes) -> None:
        if not self._estimate(xml):
            _parse(xml, self._start, self._characters)
            self._budget.add_sheet(self._height, self._width)

    def amend(self, rows: list[list[Any]]) -> None:
        for (row, column), code in self._formats.items():
            if row <= len(rows) and column <= len(rows[row - 1]):
                rows[row - 1][column - 1] = _text(rows[row - 1][column - 1], code)
        for row, column in self._uncomputed:
            rows += ([] for _ in range(row - len(rows)))
            rows[row - 1] += [""] * (column - len(rows[row - 1]))
            rows[row - 1][column - 1] = NO_RESULT

    def _estimate(self, xml: bytes) -> bool:
        """A quick overestimate, for a sheet of plain cells with addresses that is far within the limits."""
        formats, budget = self._package.formats, self._budget
        styles = {style.decode() for style in set(_STYLE.findall(xml))} if formats else set()
        if _FORMULA.search(xml) or b"\0" in xml[:4] or "0" in formats or not styles.isdisjoint(formats):
            return False
        addresses = _PLAIN_ADDRESS.findall(xml)
        height = max(map(int, {row for _, row in addresses}), default=0)
        width = max((_column_number(name.decode()) for name in {name for name, _ in addresses}), default=0)
        cells, characters = Budget.span(height, width), len(addresses) * self._package.longest_text
        if (
            len(addresses) != len(_CELL.findall(xml))
            or 2 * (budget.cells + cells) > budget.cell_limit
            or 2 * (budget.characters + characters) > budget.text_limit
        ):
            return False
        budget.add_cells(cells)
        budget.add_text(characters)
        return True

    def _start(self, tag: str, attributes: _Attributes) -> None:
        """A row or a cell without an address follows the one before it (ECMA-376, 18.3.1)."""
        self._tag = tag = tag.rpartition(":")[2]
        if tag == "row":
            self._row = int(attributes.get("r", self._row + 1))
            self._place = (self._row, 0)
        elif tag == "c":
            address = _ADDRESS.match(attributes.get("r", ""))
            follows = self._row, self._place[1] + 1
            self._place = (int(address[2]), _column_number(address[1])) if address else follows
            self._cell = attributes
        elif tag == "sheetData" or tag == "extLst":  # an extension's formulas belong to no cell
            self._place = (0, 0)
        elif tag in ("v", "is", "f") and min(self._place) > 0:
            self._height, self._width = max(self._height, self._place[0]), max(self._width, self._place[1])
            if tag == "f":
                self._uncomputed.add(self._place)
            elif tag == "is" or (self._cell.get("t") == "str" and not self._package.awaits_computing):
                self._uncomputed.discard(self._place)  # its result may be an empty text
            elif code := self._package.formats.get(self._cell.get("s", "0")):
                self._formats[self._place] = code

    def _characters(self, text: str) -> None:
        if self._tag != "v" or not (value := text.strip()):
            return
        if value != "0" or not self._package.awaits_computing:
            self._uncomputed.discard(self._place)
        lengths = self._package.text_lengths
        if self._cell.get("t") == "s" and lengths:
            known = value.isdecimal() and int(value) < len(lengths)
            self._budget.add_text(lengths[int(value)] if known else self._package.longest_text)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8]:
        number = 26 * number + (ord(letter) & 31)
    return number
