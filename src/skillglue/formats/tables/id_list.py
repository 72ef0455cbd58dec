"""A sequence of objects: their ids one to a line, or in a table's `id` column."""

import csv
import io
import os
from collections.abc import Iterable

from skillglue.formats.saving import save
from skillglue.formats.tables.table import TableSource, read_table
from skillglue.model import Location


def read(source: TableSource) -> list[tuple[str, Location]]:
    table = read_table(source)
    column = table.find("id", "object", "title")
    if column is None and len(table.header) > 1:
        table.require("id")
    unheaded = [(table.header[0], table.location())] if column is None else []
    cells = zip(table.columns[column or 0], table.locations(), strict=True)
    return unheaded + [(name, place) for name, place in cells if name]


def write(ids: Iterable[str], path: str | os.PathLike[str]) -> None:
    """Each id follows its place in the sequence, as in `3,fractions`."""
    stream = io.StringIO()
    csv.writer(stream).writerows([("place", "id"), *enumerate(ids, 1)])
    save(path, stream.getvalue().encode())
