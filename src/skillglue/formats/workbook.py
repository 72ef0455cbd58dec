"""xlsx, ods and xls: bytes to sheets of text cells."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.parsers import expat

from skillglue.formats.document import Document, refuse_oversize
from skillglue.model import Error, InputError, LimitError, Location, UnknownFormatError

MAX_CELLS = 30_000_000  # in the rectangle from A1 to a sheet's last value, which is held in memory whole

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_UNCOMPUTED = re.compile(
    rb"""<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>"""
)


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Iterator[list[str]]  # from row 1


def is_workbook(document: Document) -> bool:
    return document.data.startswith((_ZIP, _COMPOUND))


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it: 6 and not 6.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(getattr(value, "value", value) if type(value).__name__ == "CellError" else value)


def read_sheets(document: Document) -> list[Sheet]:
    import python_calamine as calamine

    try:
        if document.data.startswith(_ZIP):
            _refuse_unreadable(document)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(document.data))
        merges = b"mimetype" not in document.data[:100]  # calamine knows none in ods
        return [
            Sheet(
                about.name,
                about.visible != calamine.SheetVisibleEnum.Visible,
                _rows(book.get_sheet_by_name(about.name, load_merged_cells=merges), merges),
            )
            for about in book.sheets_metadata
            if about.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except calamine.PasswordError as error:
        raise InputError(
            "the workbook has a password. Save a copy without one.", document.location
        ) from error
    except (Error, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        damaged = isinstance(error, zipfile.BadZipFile | zlib.error) or document.suffix in (
            ".xlsx",
            ".ods",
            ".xls",
        )
        message = f"it cannot be opened as a workbook ({error}). Save it again as xlsx, ods or CSV."
        raise (InputError if damaged else UnknownFormatError)(message, document.location) from error


def _rows(sheet: Any, merges: bool) -> Iterator[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:  # a cell merged downwards holds for each of its rows
            row[left : left + 1] = rows[top][left : left + 1]
    return (list(map(cell_text, row)) for row in rows)


def _refuse_unreadable(document: Document) -> None:
    with zipfile.ZipFile(io.BytesIO(document.data)) as archive:
        refuse_oversize(sum(member.file_size for member in archive.infolist()), document.location)
        names = archive.namelist()
        if "xl/workbook.xml" not in names and "content.xml" not in names:
            message = "it is a zip archive, but no xlsx or ods workbook. Save the table as xlsx, ods or CSV."
            raise UnknownFormatError(message, document.location)
        for name in names:
            if name == "content.xml":
                _refuse_sparse(_ods_cells(archive.read(name)), document.location)
            elif name.lower().startswith("xl/") and name.lower().endswith(".xml"):
                xml = archive.read(name)
                _refuse_sparse(_xlsx_cells(xml), document.location)
                if b"<f" in xml and (formula := _UNCOMPUTED.search(xml)):
                    raise InputError(
                        f"the formula in cell {formula[1].decode()} has no stored result. "
                        "Open the workbook in a spreadsheet and save it again.",
                        document.location,
                    )


def _refuse_sparse(cells: int, location: Location) -> None:
    if cells > MAX_CELLS:
        raise LimitError(
            f"a sheet spans {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Delete stray cells far below or beside the table, or save it as CSV.",
            location,
        )


def _xlsx_cells(xml: bytes) -> int:
    height, columns = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (sum((letter & 31) * 26**place for place, letter in enumerate(name[::-1])) for name in columns)
    return height * max(widths, default=0)


def _ods_cells(xml: bytes) -> int:
    """Of all sheets together, since calamine loads them at once."""
    total = row = column = height = width = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal total, row, column, height, width
        if tag == "table:table":
            total += height * width
            row = height = width = 0
        elif tag == "table:table-row":
            row += int(attributes.get("table:number-rows-repeated", 1))
            column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                height, width = row, max(width, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return total + height * width
