"""xlsx, ods and xls: bytes to sheets of text cells."""

import datetime
import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillglue.formats.document import ZIP_MAGIC, Document
from skillglue.model import Error, InputError, UnknownFormatError

_XLS_MAGIC = b"\xd0\xcf\x11\xe0"  # also that of an xlsx file with a password


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Iterator[list[str]]  # from row 1


def is_workbook(document: Document) -> bool:
    return document.data.startswith((ZIP_MAGIC, _XLS_MAGIC))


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

    from skillglue.formats.tables.workbook_survey import survey

    try:
        merges = survey(document).merges if document.data.startswith(ZIP_MAGIC) else None
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(document.data))
        sheets = []
        for about in book.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges is None)
                merged = sheet.merged_cell_ranges if merges is None else merges.get(about.name, [])
                hidden = about.visible != calamine.SheetVisibleEnum.Visible
                sheets.append(Sheet(about.name, hidden, _rows(sheet, merged)))
        return sheets
    except calamine.PasswordError as error:
        raise InputError(
            "the workbook has a password. Save a copy without one.", document.location
        ) from error
    except (Error, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        refusal = InputError if document.suffix in (".xlsx", ".xlsm", ".ods", ".xls") else UnknownFormatError
        message = f"it cannot be opened as a workbook ({error}). Save it again as xlsx, ods or CSV."
        raise refusal(message, document.location) from error


def _rows(sheet: Any, merges: list[Any]) -> Iterator[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:  # a cell merged downwards holds for each of its rows
            row[left : left + 1] = rows[top][left : left + 1]
    return (list(map(cell_text, row)) for row in rows)
