"""OpenDocument spreadsheets, which store each cell's displayed text beside its value."""

import datetime
import re
import zipfile
from collections.abc import Mapping
from xml.parsers import expat

from skillglue.formats.archive import unpack
from skillglue.formats.document import Document
from skillglue.formats.tables.error_cells import ERRORS, NO_RESULT
from skillglue.formats.tables.workbook.display import cell_text, date_text
from skillglue.formats.tables.workbook.sheet import Budget, Merge, Sheet, make_sheet, password_error

_CELLS = ("table:table-cell", "table:covered-table-cell")
_ASIDES = ("office:annotation", "draw:", "table:shapes", "table:dde-links")  # their text is no cell's
_BREAKS = {"text:tab": "\t", "text:line-break": "\n"}
_DURATION = re.compile(r"P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


def read(document: Document, archive: zipfile.ZipFile, budget: Budget) -> list[Sheet]:
    def member(name: str) -> bytes:
        return (
            unpack(archive, archive.getinfo(name), document.location) if name in archive.namelist() else b""
        )

    if b"encryption-data" in member("META-INF/manifest.xml"):
        raise password_error(document.location)
    handler, parser = _Handler(budget), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = handler.start, handler.end
    parser.CharacterDataHandler, parser.buffer_text = handler.text, True
    parser.Parse(member("content.xml"), True)
    return handler.sheets


class _Handler:
    """Empty rows and cells repeat to the sheet's edge, so they are made only when a value follows them."""

    def __init__(self, budget: Budget) -> None:
        self.sheets: list[Sheet] = []
        self._budget = budget
        self._hidden_styles: set[str] = set()
        self._style = ""
        self._aside_depth = 0
        self._begin_sheet({})

    def _begin_sheet(self, attributes: Mapping[str, str]) -> None:
        self._sheet = attributes
        self._rows: list[list[str]] = []
        self._merges: list[Merge] = []
        self._row: list[str] = []
        self._row_number = self._column = self._width = self._counted = 0
        self._repeats = 1  # of the row
        self._cell: Mapping[str, str] = {}
        self._pieces: list[str] = []  # of the cell's text, with a line break before each paragraph
        self._in_paragraph = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._aside_depth or tag.startswith(_ASIDES):
            self._aside_depth += 1
        elif tag in _CELLS:
            self._cell, self._pieces = attributes, []
        elif tag == "text:p":
            self._in_paragraph = True
            self._pieces.append("\n")
        elif tag == "table:table-row":
            self._row, self._column = [], 0
            self._repeats = _count(attributes, "table:number-rows-repeated")
        elif tag == "text:s":
            self._budget.add_text(spaces := _count(attributes, "text:c"))
            self.text(" " * spaces)
        elif tag in _BREAKS:
            self.text(_BREAKS[tag])
        elif tag == "table:table":
            self._begin_sheet(attributes)
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style)

    def text(self, text: str) -> None:
        if self._in_paragraph and not self._aside_depth:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        if self._aside_depth:
            self._aside_depth -= 1
        elif tag == "text:p":
            self._in_paragraph = False
        elif tag in _CELLS:
            self._end_cell()
        elif tag == "table:table-row":
            if self._row:
                self._rows += ([] for _ in range(self._row_number - len(self._rows)))
                self._rows += (self._row.copy() for _ in range(self._repeats))
            self._row_number += self._repeats
        elif tag == "table:table":
            hidden = self._sheet.get("table:style-name") in self._hidden_styles
            name = self._sheet.get("table:name", "")
            self.sheets.append(make_sheet(name, hidden, self._rows, self._merges, self._budget))

    def _end_cell(self) -> None:
        repeats = _count(self._cell, "table:number-columns-repeated")
        if text := _cell_text(self._cell, "".join(self._pieces)[1:] if self._pieces else None):
            self._width = max(self._width, self._column + repeats)
            span = Budget.span(self._row_number + self._repeats, self._width)
            self._budget.add_cells(span - self._counted)
            self._counted = span
            self._budget.add_text(len(text) * repeats * self._repeats)
            self._row += [""] * (self._column - len(self._row)) + [text] * repeats
            if (rows := _count(self._cell, "table:number-rows-spanned")) > 1:
                self._merges.append(Merge(self._row_number, self._row_number + rows - 1, self._column))
        self._column += repeats


def _count(attributes: Mapping[str, str], name: str) -> int:
    return max(int(attributes[name]), 1) if name in attributes else 1


def _cell_text(cell: Mapping[str, str], shown: str | None) -> str:
    """`shown` is None for a cell with no paragraph."""
    if cell.get("calcext:value-type") == "error" or shown in ERRORS:
        return shown if shown in ERRORS else "#VALUE!"
    if cell.get("office:value"):
        return _number_text(float(cell["office:value"]), cell.get("office:value-type", ""), shown or "")
    if stated := cell.get("office:date-value"):
        moment = datetime.datetime.fromisoformat(stated)
        return date_text(moment.date() if moment.time() == datetime.time() else moment, shown or "")
    if duration := _DURATION.fullmatch(cell.get("office:time-value", "")):
        days, hours, minutes, seconds = map(float, duration.groups("0"))
        time = cell_text(datetime.timedelta(days, seconds, hours=hours, minutes=minutes))
        return shown if shown and hours < 24 and not days and f"{shown}:00" in (time, f"0{time}") else time
    if stated := cell.get("office:boolean-value"):
        return stated.upper()
    if shown is None and "table:formula" in cell and "office:string-value" not in cell:
        return NO_RESULT
    return cell.get("office:string-value") or shown or ""


def _number_text(value: float, kind: str, shown: str) -> str:
    """The displayed text with a decimal point and no grouping, if it has all of the value's digits."""
    is_percentage = kind == "percentage" or shown.endswith("%")
    plain = cell_text(value * 100) + "%" if is_percentage else cell_text(value)
    if shown == plain or shown.isalpha():
        return shown
    if (
        kind == "currency"
        or (value < 0 and not shown.startswith("-"))
        or re.search(r"\d[Ee][+-]?\d|\d/\d", shown)
    ):
        return plain
    if value >= 1000:
        shown = re.sub(r"(?<=\d)[,.\s'’](?=\d{3}(?!\d))", "", shown, count=(len(str(int(value))) - 1) // 3)
    shown = re.sub(r"(?<=\d),(?=\d)", ".", shown)
    if re.sub(r"\D", "", shown).strip("0") == re.sub(r"\D", "", plain).strip("0") and re.search(r"\d", shown):
        return shown
    # Rounded. Its unit, as in 1.3 h, still holds.
    return (
        re.sub(r"[\d.]*\d", plain.removesuffix("%"), shown)
        if re.fullmatch(r"\D*[\d.]*\d\D*", shown)
        else plain
    )
