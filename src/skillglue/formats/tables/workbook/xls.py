"""Excel 97-2003 workbooks. xlrd keeps them sparse and shares their texts, so they can be measured first."""

import datetime
import io
from typing import Any

from skillglue.formats.document import Document
from skillglue.formats.tables.error_cells import NO_RESULT
from skillglue.formats.tables.workbook.display import cell_text, changes_text
from skillglue.formats.tables.workbook.sheet import Budget, Merge, Sheet, make_sheet, password_error

# The WRITEACCESS record of xlwt, which computes nothing and gives each formula an empty text as its result.
_XLWT_SIGNATURE = b"\x5c\x00\x70\x00None "
_LAST_DAY = 2_958_465  # the end of the year 9999


def read(document: Document, budget: Budget) -> list[Sheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=document.data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise password_error(document.location) from error
        raise
    cells = _CellReader(book, _XLWT_SIGNATURE in document.data)
    sheets = []
    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        rows = [cells.row(sheet, at) for at in range(sheet.nrows)]
        while rows and not rows[-1]:
            rows.pop()
        budget.add_sheet(sheet.nrows, max(map(len, rows), default=0))
        budget.add_text(sum(len(cell) for row in rows for cell in row))
        merges = (Merge(top, below - 1, left) for top, below, left, _ in sheet.merged_cells)
        sheets.append(make_sheet(sheet.name, bool(sheet.visibility), rows, merges, budget))
        book.unload_sheet(number)
    return sheets


class _CellReader:
    def __init__(self, book: Any, is_uncomputed: bool) -> None:
        import xlrd

        self._xlrd, self._book = xlrd, book
        codes = {key: entry.format_str or "" for key, entry in book.format_map.items()}
        self._codes = {key: code for key, code in codes.items() if changes_text(code)}
        self._empty_text = NO_RESULT if is_uncomputed else ""

    def row(self, sheet: Any, row: int) -> list[str]:
        """Up to the last cell with a value."""
        kinds = sheet.row_types(row)
        width = len(bytes(kinds).rstrip(bytes((self._xlrd.XL_CELL_EMPTY, self._xlrd.XL_CELL_BLANK))))
        return [
            self._text(sheet, row, column, kinds[column]) if kinds[column] else "" for column in range(width)
        ]

    def _text(self, sheet: Any, row: int, column: int, kind: int) -> str:
        xlrd, value = self._xlrd, sheet.cell_value(row, column)
        if kind == xlrd.XL_CELL_TEXT:
            return str(value) or self._empty_text
        if kind == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(value, "#VALUE!"))
        if kind == xlrd.XL_CELL_BOOLEAN:
            return cell_text(bool(value))
        key = self._book.xf_list[sheet.cell_xf_index(row, column)].format_key
        if kind == xlrd.XL_CELL_DATE and 0 <= value < _LAST_DAY:
            value = self._moment(value, self._book.format_map[key].format_str or "")
        return cell_text(value, self._codes.get(key, ""))

    def _moment(self, days: float, code: str) -> object:
        if any(elapsed in code.lower() for elapsed in ("[h", "[m]", "[mm]", "[s")):
            return datetime.timedelta(days)
        moment = self._xlrd.xldate_as_datetime(days, self._book.datemode)
        return moment.time() if days < 1 else moment.date() if days.is_integer() else moment
