"""A sequence of objects: their ids one to a line, or in a table's `id` column."""

import os
from collections.abc import Callable

from skillglue.formats.saving import save
from skillglue.formats.spreadsheet_writer import csv_text, protect
from skillglue.formats.tables.table import TableSource, read_table
from skillglue.model import NO_OPTIONS, Course, Location, ReadOptions


def read(source: TableSource, options: ReadOptions = NO_OPTIONS) -> list[tuple[str, Location]]:
    table = read_table(source, options)
    column = table.find("id", "object", "title")
    if column is None and len(table.header) > 1:
        table.require("id")
    unheaded = [(table.header[0], table.location())] if column is None else []
    cells = zip(table.columns[column or 0], table.locations(), strict=True)
    return unheaded + [(name, place) for name, place in cells if name]


def read_terms(source: TableSource, options: ReadOptions = NO_OPTIONS) -> list[str] | None:
    """The term of each object that `read` gives, or None if the table has no such column."""
    table = read_table(source, options)
    if (column := table.find("id", "object", "title")) is None or not table.has("term", "semester"):
        return None
    return [
        term
        for name, term in zip(table.columns[column], table.cells("term", "semester"), strict=True)
        if name
    ]


def write(course: Course, path: str | os.PathLike[str], title_of: Callable[[str], str] = str) -> None:
    """Each id follows its place in the course, as in `3,fractions`. With terms come titles too."""
    placed = enumerate(((name, term.name) for term in course.terms for name in term.objects), 1)
    rows = [("place", "id", "term", "title")]
    rows += ((str(place), name, term, protect(title_of(name))) for place, (name, term) in placed)
    width = 4 if any(term.name for term in course.terms) else 2
    save(path, csv_text(row[:width] for row in rows).encode())
