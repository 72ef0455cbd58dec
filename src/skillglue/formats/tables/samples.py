"""The first rows of a file's tables, to show someone who is asked what a column means."""

from itertools import islice
from typing import NamedTuple

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.tables.table import read_tables

_SHEETS, _ROWS, _COLUMNS, _CHARACTERS = 10, 5, 100, 120


class TableSample(NamedTuple):
    sheet: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    row_count: int


def sample_tables(document: Document) -> list[TableSample]:
    """Empty unless the file is a table or a workbook."""
    if Content(document.name, document.unpacked().data).syntax != "table":
        return []
    return [
        TableSample(
            table.sheet,
            table.header[:_COLUMNS],
            tuple(
                tuple(cell[:_CHARACTERS] for cell in row[:_COLUMNS]) for row in islice(table.rows(), _ROWS)
            ),
            len(table),
        )
        for table in read_tables(document)[:_SHEETS]
    ]
