"""Rows as CSV or xlsx, such that a spreadsheet neither runs users' text nor turns it into numbers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeAlias

from skillglue.model import LimitError

Row: TypeAlias = Sequence[str | float]

MAX_ROWS = 1_048_576  # of a sheet
MAX_CELL = 32_767  # characters

_MATRIX_CELL = {"num_format": "@", "align": "center", "border": 1, "border_color": "#D0D0D0"}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july|august)"
# After any apostrophes, since reading takes one off. Small whole numbers come back as they were.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"'*(\s*[=+\-@＝＋－＠]|[\t\r]|#[a-z/0]+[!?]?$|(true|false)$"  # formulas, errors and truth values
    r"|(?![1-9]\d{0,9}$|0$)[($€£.,]?\d[\d.,:/e+%)€\s-]*(am|pm)?$"  # 1.10, 007, 3-4, 1e5, (2), 9 am
    rf"|\d+[ /-]?{_MONTH}([ /-]?\d+)?$|{_MONTH}[ /-]?\d+$)",  # 1-Mar, SEPT2
    re.IGNORECASE,
)


def protect(text: str) -> str:
    """The text with an apostrophe in front, where a spreadsheet would not take it as it is."""
    return f"'{text}" if _NOT_TAKEN_AS_TEXT.match(text) else text


def unprotect(cell: str) -> str:
    """The inverse of `protect`."""
    return cell[1:] if cell.startswith("'") and _NOT_TAKEN_AS_TEXT.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]], **dialect: Any) -> str:
    """The cells as they are, for a program to read."""
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def as_csv(rows: Iterable[Row]) -> bytes:
    """The byte-order mark tells Excel that it is UTF-8."""
    protected = ([protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return csv_text(protected, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig", errors="replace")


def by_heading(cells: Iterable[tuple[str, str]]) -> dict[tuple[str, int], str]:
    """A row's cells by heading and by which column of that heading, since headings may repeat or be empty."""
    seen: Counter[str] = Counter()
    found = {}
    for heading, cell in cells:
        seen[heading] += 1
        found[heading, seen[heading]] = cell
    return found


def as_xlsx(
    rows: Sequence[Row],
    sheet: str,
    choices: Mapping[str, Sequence[str]] | None = None,
    shade: Callable[[str], str | None] | None = None,
) -> bytes:
    """One sheet under a fixed header, which is the first row. `choices` gives columns a drop-down list.

    `shade` gives some texts a background colour. It makes the sheet a matrix, with narrow columns.
    """
    from xlsxwriter import Workbook

    if len(rows) > MAX_ROWS:
        raise LimitError(f"a sheet holds {MAX_ROWS:,} rows, and these are {len(rows):,}. Write CSV instead.")
    stream = io.BytesIO()
    with Workbook(stream, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(1980, 1, 1)})  # the same rows give the same bytes
        page = book.add_worksheet(sheet)
        # A column in the text format also keeps what is typed into it later.
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        number = book.add_format({"num_format": "General"})
        shaded = cache(lambda colour: book.add_format({**_MATRIX_CELL, "bg_color": colour}))
        if shade:
            bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
            page.set_landscape()
            page.fit_to_pages(1, 0)
            page.repeat_rows(0)
        for column, heading in enumerate(rows[0]):
            widest = max(len(str(row[column])) for row in rows[:200])
            if shade:  # headings wrap, and the legend runs on
                widest = max([11, *(len(str(row[column])) for row in rows[1:-1][:200])])
            page.set_column(column, column, min(widest + 4, 50), text)
            if offered := (choices or {}).get(str(heading)):
                rule = {"validate": "list", "source": list(offered), "show_error": False}
                page.data_validation(1, column, MAX_ROWS - 1, column, rule)
        page.freeze_panes(1, 1 if shade else 0)
        if not shade:
            page.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
        for at, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    page.write_number(at, column, cell, number)
                elif cell:
                    colour = shade and shade(cell)
                    style = bold if not at else shaded(colour) if colour else text
                    page.write_string(at, column, _sheet_text(cell), style)
    return stream.getvalue()


def _sheet_text(cell: str) -> str:
    if len(cell) >= MAX_CELL:
        raise LimitError(f"“{cell[:40]}…” is too long for a sheet's cell. Write CSV instead.")
    if cell.endswith("</r>"):  # XlsxWriter would take it for markup
        cell += " "
    # A sheet's text needs no apostrophe, unless it has one that reading would take off, or looks like #N/A.
    return (protect(cell) if cell.startswith(("'", "#")) else cell).encode(errors="replace").decode()
