"""The one table reader: CSV, TSV, workbooks and data frames, as columns of text."""

import os
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import chain, compress, count, islice, repeat, zip_longest
from typing import Any, TypeAlias, TypeVar

from skillglue.formats import numerals
from skillglue.formats.document import Document, open_document
from skillglue.formats.headings import count_known, normalise
from skillglue.formats.tables import delimited, error_cells, workbook
from skillglue.formats.tables.packed_cells import PackedCells
from skillglue.model import (
    HARMLESS,
    NO_OPTIONS,
    Aspect,
    Finding,
    InputError,
    LimitError,
    Location,
    ReadOptions,
    Severity,
)
from skillglue.model.text import fold

T = TypeVar("T")
TableSource: TypeAlias = str | os.PathLike[str] | Document | Any  # or a data frame

MAX_CELLS = 200_000_000  # rows times columns
_CHUNK = 256  # rows turned into columns at a time; so few die before the garbage collector looks at them
_SHARED_CELLS = 20_000  # equal cells share a string, but a column with more that mostly differ is packed
_INVISIBLE = {"\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "\0": "", "\x1a": "", "\r": ""}
_BLANKS = " \t\n" + "".join(_INVISIBLE)
_MARKS = {"1": True, "true": True, "yes": True, "y": True, "x": True, "✓": True, "✔": True}
_MARKS |= {"0": False, "false": False, "no": False, "n": False, "-": False, "": False}


@dataclass(frozen=True, slots=True)
class Table:
    """Stripped text cells under a header. Empty rows, and empty columns without a heading, are gone.

    Rows and columns are addressed from 0. `row_numbers` has the number that a spreadsheet shows.
    """

    name: str
    header: tuple[str, ...]  # as typed; a heading may be empty or repeated
    columns: Sequence[Sequence[str]] = field(repr=False)
    row_numbers: Sequence[int] = field(repr=False)
    header_row: int = 1
    sheet: str = ""
    hidden: bool = False
    preamble: tuple[str, ...] = ()  # the titles and comments above the header
    decimal_mark: str = "."  # empty where semicolons separate cells, as they do where 1.234 is over 1000
    roles: Mapping[int, str] = field(default_factory=dict)  # by column, where the user has named one
    merged: Mapping[int, Set[int]] = field(default_factory=dict, repr=False)  # see `is_merged`
    findings: tuple[Finding, ...] = ()  # about how the file's text was decoded
    # What each column is found by: the user's role for it, or else its heading, normalised.
    names: list[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        names = [normalise(self.roles.get(at, heading)) for at, heading in enumerate(self.header)]
        object.__setattr__(self, "names", names)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*self.columns, strict=True)

    def is_merged(self, row: int, column: int) -> bool:
        """Whether the cell is merged with the one above it, whose text it therefore repeats."""
        return self.row_numbers[row] in self.merged.get(column, ())

    def refuse_errors(self, column: int) -> None:
        """For a column that is read, unless it only describes. `find` does this for the column it gives."""
        cells, is_decisive = self.columns[column], not error_cells.describes_only(self.names[column])
        if is_decisive and (row := error_cells.first_error(cells)) is not None:
            raise self.error(row, column, error_cells.explain(cells[row]))

    def location(self, row: int | None = None) -> Location:
        """Of a row, or else of the header."""
        return Location(
            self.name, self.header_row if row is None else self.row_numbers[row], None, self.sheet
        )

    def locations(self) -> Iterator[Location]:
        fields = zip(repeat(self.name), self.row_numbers, repeat(None), repeat(self.sheet))
        return map(tuple.__new__, repeat(Location), fields)  # three times as fast as calling Location

    def with_roles(self, columns: Mapping[str, str]) -> "Table":
        """The table with the user's roles, by heading. Case and spacing are forgiven."""
        alike = {fold(heading): role for heading, role in columns.items()}
        roles = (
            (at, columns.get(heading) or alike.get(fold(heading))) for at, heading in enumerate(self.header)
        )
        return replace(self, roles={at: role for at, role in roles if role})

    def has(self, *names: str) -> bool:
        return not set(self.names).isdisjoint(map(normalise, names))

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that occurs. Case, spacing and punctuation are ignored.

        A column that the user gave one of them as its role comes before any that is merely headed so.
        """
        own, wanted = self.names, list(map(normalise, names))
        among = [column for column in self.roles if own[column] in wanted] or range(len(own))
        for name in wanted:
            if found := [column for column in among if own[column] == name]:
                if any(self.columns[other] != self.columns[found[0]] for other in found[1:]):
                    both = " and ".join(f'"{self.header[column]}"' for column in found)
                    message = f"the columns {both} have the same name. Rename or remove one."
                    raise InputError(message, self.location())
                self.refuse_errors(found[0])
                return found[0]
        return None

    def require(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            message = f'there is no "{names[0]}" column, only {self.describe_header()}. Add or rename one.'
            raise InputError(message, self.location())
        return column

    def cells(self, *names: str) -> Sequence[str]:
        """The cells of the column that `find` gives, all empty if there is none."""
        column = self.find(*names)
        return [""] * len(self) if column is None else self.columns[column]

    def describe_header(self) -> str:
        shown = ", ".join(f'"{heading[:40]}"' for heading in self.header[:12])
        return shown + (f" and {len(self.header) - 12:,} more" if len(self.header) > 12 else "")

    def error(self, row: int, column: int, message: str) -> InputError:
        return InputError(f'in the column "{self.header[column]}", {message}', self.location(row))

    def unread(self, column: int, why: str, role: str, *bears_on: Aspect) -> Finding:
        """The finding for a column that was not read, and that may have this role."""
        heading = self.header[column]
        message = (
            f'the column "{heading}" was not read, and {why}. Say what it is: '
            f'--column "{heading}={role}", or --column "{heading}={HARMLESS}" if it is harmless.'
        )
        return Finding("unread-column", Severity.WARNING, message, self.location(), bears_on)

    def parse(self, column: int, parse: Callable[[str], T]) -> list[T]:
        """Call `parse` once for each distinct cell. Its InputError gains the row and the column."""
        cells, values = self.columns[column], {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = parse(cell)
            except InputError as error:
                raise self.error(cells.index(cell), column, error.message) from None
        return list(map(values.__getitem__, cells))

    def decimal_mark_of(self, column: int) -> str:
        return numerals.decimal_mark(set(self.columns[column]), self.decimal_mark)

    def numbers(self, column: int) -> list[float | None]:
        """None for an empty cell. 1,234 is refused unless the column's other cells show what it means."""
        mark = self.decimal_mark_of(column)
        return self.parse(column, lambda cell: numerals.number(cell, mark) if cell else None)

    def is_ticked(self, column: int) -> bool:
        """Whether `ticks` can read the column."""
        return all(_tick(cell) is not None for cell in set(self.columns[column]))

    def ticks(self, column: int) -> list[bool]:
        """1, x, yes and true, against 0, no, false and an empty cell."""

        def tick(cell: str) -> bool:
            if (value := _tick(cell)) is None:
                raise InputError(f'"{cell[:60]}" is neither 1 nor 0. Write 1 for yes and 0 for no.')
            return value

        return self.parse(column, tick)


def _tick(cell: str) -> bool | None:
    return _MARKS.get(re.sub(r"(?<=^[01])([.,]0{0,20})?(e[+-]?0+)?$", "", cell.lower()))


def read_tables(document: Document) -> list[Table]:
    """A table for each sheet that is not empty."""
    document = document.unpacked()
    if workbook.is_workbook(document):
        tables = [_table(document.name, sheet, "") for sheet in workbook.read_sheets(document)]
    else:
        rows, delimiter, findings = delimited.read_rows(document)
        table = _table(document.name, workbook.Sheet("", False, rows), delimiter)
        tables = [None if table is None else replace(table, findings=findings)]
    return [table.with_roles(document.options.columns) for table in tables if table is not None]


def read_table(source: TableSource, options: ReadOptions = NO_OPTIONS) -> Table:
    """The one table in a file or a data frame. Of several sheets, only one may look like a table."""
    if hasattr(source, "columns"):
        return _from_frame(source).with_roles(options.columns)
    if not isinstance(source, str | os.PathLike | Document):
        raise InputError(f"a {type(source).__name__} is not a table. Give a path or a data frame.")
    document = source if isinstance(source, Document) else open_document(source)
    tables = read_tables(replace(document, options=options | document.options))
    if not tables:
        raise InputError("it is empty. Give a table with a header row.", document.location)
    likely = [table for table in tables if len(table) and len(table.header) > 1 and not table.hidden]
    likely = likely or [table for table in tables if not table.hidden] or tables
    if len(likely) > 1:
        sheets = ", ".join(f'"{table.sheet}"' for table in likely)
        message = f"it has several tables, on the sheets {sheets}. Save the one that you mean by itself."
        raise InputError(message, document.location)
    return likely[0]


def _table(name: str, sheet: workbook.Sheet, delimiter: str) -> Table | None:
    preamble: list[str] = []
    head: list[tuple[int, list[str]]] = []
    for number, cells in enumerate(sheet.rows, 1):
        if not head and cells and delimited.is_comment(line := "\t".join(cells).rstrip()):
            preamble.append(line)
        elif any(stripped := _tidy(cells)):
            head.append((number, stripped))
            if len(head) == delimited.HEADER_ROWS:
                break
    if not head:
        return None
    top = _header_index([cells for _, cells in head])
    header_row, header = head[top]
    if (at := error_cells.first_error(header)) is not None:
        place = Location(name, header_row, None, sheet.name)
        raise InputError(f"among the headings, {error_cells.explain(header[at])}", place)
    preamble += (" ".join(filter(None, cells)) for _, cells in head[:top])
    body = chain(head[top + 1 :], zip(count(number + 1), sheet.rows))
    columns, numbers = _columns(body, header, Location(name, within=sheet.name))
    kept = [bool(heading) or any(column) for heading, column in zip(header, columns, strict=True)]
    return Table(
        name,
        tuple(compress(header, kept)),
        list(compress(columns, kept)),
        numbers,
        header_row,
        sheet.name,
        sheet.hidden,
        tuple(preamble),
        "" if delimiter == ";" else ".",
        merged={
            at: sheet.merged[old] for at, old in enumerate(compress(count(), kept)) if old in sheet.merged
        },
    )


def _tidy(cells: Sequence[str]) -> list[str]:
    text = "".join(cells)
    for character in filter(text.__contains__, _INVISIBLE):  # `translate` is slow on long cells
        cells = [cell.replace(character, _INVISIBLE[character]) for cell in cells]
    return list(map(str.strip, cells))


def _header_index(rows: list[list[str]]) -> int:
    """The first row with the most known headings or, without two, the first that is as wide as the table."""
    known = list(map(count_known, rows))
    if max(known) > 1:
        best = known.index(max(known))
        *above, filled = (sum(map(bool, row)) for row in rows[: best + 1])
        # Under a header in another language, a row of data may well hold "Time" and "Subject".
        if 2 * known[best] >= filled or max(above, default=0) < filled:
            return best
    margin = min(next(compress(count(), row)) for row in rows)
    widths = [max(compress(count(1), row)) - margin for row in rows]
    usual = sorted(widths)[len(widths) // 2]
    # R leaves out the heading over its row names. That row is still the header, and not a title.
    least = usual - 1 if usual > 2 and not any(known[:5]) else usual
    return next(index for index, width in enumerate(widths) if width >= least or (known[index] and width > 1))


def _columns(
    rows: Iterator[tuple[int, list[str]]], header: list[str], place: Location
) -> tuple[Sequence[Sequence[str]], Sequence[int]]:
    width = len(header)
    columns: list[list[str] | PackedCells] = [[] for _ in header]
    pools: dict[int, dict[str, str]] = {index: {} for index in range(width)}
    numbers = array("L")
    repeated = header if count_known(header) > 1 else None  # as in files that were joined end to end
    runs_on = header[-1] == "ratings" and "vendor_guid" in header  # as Canvas's ratings do
    while chunk := list(islice(rows, _CHUNK)):
        chunk = [row for row in chunk if "".join(row[1]).strip(_BLANKS) and row[1] != repeated]
        if not chunk:
            continue
        chunk_numbers, chunk_rows = zip(*chunk, strict=True)
        if max(map(len, chunk_rows)) > width and not runs_on:
            _refuse_overflow(chunk, width, place)
        numbers.extend(chunk_numbers)
        if len(numbers) * width > MAX_CELLS:
            raise LimitError(f"it has more than the limit of {MAX_CELLS:,} cells. Split it.", place)
        turned = zip_longest(header, *chunk_rows, fillvalue="")
        for index, cells in zip(range(width), turned, strict=False):
            tidy, pool = _tidy(cells[1:]), pools.get(index)
            columns[index].extend(tidy if pool is None else map(pool.setdefault, tidy, tidy))
            if pool and len(pool) > max(_SHARED_CELLS, len(numbers) / 2):
                columns[index] = PackedCells(columns[index])
                del pools[index]
    return columns, numbers


def _refuse_overflow(rows: list[tuple[int, list[str]]], width: int, place: Location) -> None:
    for number, cells in rows:
        if extra := next(filter(str.strip, cells[width:]), ""):
            raise InputError(
                f'the row has more cells than the header\'s {width}, so "{extra[:40]}" is in no column. '
                "Put quotes around a cell that holds the separator, or give every column a heading.",
                place._replace(row=number),
            )


def _from_frame(frame: Any) -> Table:
    """Rows are numbered as if the frame were saved with a header. An index that names rows is a column."""
    named = (
        list(frame.items()) if hasattr(frame, "items") else [(name, frame[name]) for name in frame.columns]
    )
    index = getattr(frame, "index", None)
    for level in reversed(range(getattr(index, "nlevels", 0))):
        labels = frame.index.get_level_values(level)
        if labels.name not in list(frame.columns) and (labels.name or labels.dtype.kind not in "iu"):
            named.insert(0, (labels.name or "", labels))
    columns = [_frame_cells(values) for _, values in named]
    header = tuple(str(name).strip() for name, _ in named)
    return Table("the data frame", header, columns, range(2, 2 + len(columns[0]) if columns else 2))


def _frame_cells(series: Any) -> list[str]:
    values: Iterable[object] = series.tolist() if hasattr(series, "tolist") else series
    missing = series.isna() if hasattr(series, "isna") else (cell is None or cell != cell for cell in series)
    pool: dict[str, str] = {}
    cells = (
        "" if gone else workbook.cell_text(cell).strip() for cell, gone in zip(values, missing, strict=True)
    )
    return [pool.setdefault(cell, cell) for cell in cells]


def unread_columns(table: Table, read: Iterable[int | None]) -> dict[str, int]:
    """For `Source.skipped`: how many cells are filled in each of the other columns."""
    others = sorted(set(range(len(table.header))).difference(read))
    filled = ((table.header[column], len(table) - table.columns[column].count("")) for column in others)
    return {
        f'cells of the column "{heading}", which is not used': cells for heading, cells in filled if cells
    }
