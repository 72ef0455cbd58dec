"""Columns as arrays of codes. Data frames and arrays get there without a round trip through text."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillglue.formats.document import Document
from skillglue.formats.tables.table import Table, read_table
from skillglue.formats.tables.workbook import cell_text
from skillglue.model import Finding, InputError, Location, ReadOptions, Severity


class Coded(NamedTuple):
    """Row `r` holds `names[codes[r]]`. Names are sorted by length and then text, so "" comes first."""

    codes: NDArray[np.intp]
    names: tuple[str, ...]

    def first_row(self, name: str) -> int:
        return int(np.argmax(self.codes == self.names.index(name)))


class TypedColumn(Sequence[str]):
    """An array or a series that stands in a Table. A cell becomes text only when it is asked for."""

    def __init__(self, values: Any) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, row: Any) -> Any:
        return _text(np.asarray(self.values)[row])

    def __iter__(self) -> Iterator[str]:
        codes, names = encode_cells(self)
        return map(names.__getitem__, codes.tolist())


class TypedTable(Table):
    """A table of `TypedColumn`s."""

    def refuse_errors(self, column: int) -> None:
        """Numbers and dates hold no spreadsheet errors, and looking would turn each into text."""
        dtype = getattr(getattr(self.columns[column], "values", None), "dtype", None)
        if getattr(dtype, "kind", "O") not in "biufMm":
            super().refuse_errors(column)


def typed_table(source: Any, headings: Mapping[int, Sequence[str]], options: ReadOptions) -> Table:
    """A table from a file, a data frame, an array, a mapping of columns or a list of rows.

    `headings` names the columns of rows that have no names, by their width.
    """
    if isinstance(source, str | os.PathLike | Document):
        return read_table(source, options)
    named = _named_columns(source, headings)
    if len(lengths := {len(values) for _, values in named}) > 1:
        raise InputError("the columns differ in length. Give every column a value for every row.")
    header = tuple(str(name).strip() for name, _ in named)
    columns = [TypedColumn(values) for _, values in named]
    name, top = ("the data frame", 1) if hasattr(source, "columns") else ("the answers", 0)
    rows = range(top + 1, top + 1 + max(lengths, default=0))
    return TypedTable(name, header, columns, rows, header_row=top).with_roles(options.columns)


def _named_columns(source: Any, headings: Mapping[int, Sequence[str]]) -> list[tuple[Any, Any]]:
    if hasattr(source, "columns"):
        index = getattr(source, "index", None)
        levels = [name for name in getattr(index, "names", ()) if name and name not in source.columns]
        named = source.items() if hasattr(source, "items") else ((n, source[n]) for n in source.columns)
        return [*((name, source.index.get_level_values(name)) for name in levels), *named]
    if isinstance(source, Mapping) and all(map(_is_run, source.values())):
        return list(source.items())
    if isinstance(source, np.ndarray) and source.dtype.names and source.ndim == 1:
        return [(name, source[name]) for name in source.dtype.names]
    if isinstance(source, np.ndarray) and source.ndim == 2:
        columns = list(source.T)
    else:
        rows: list[Any] = list(source) if _is_run(source) or isinstance(source, Iterator) else [None]
        rows = [getattr(row, "_asdict", lambda row=row: row)() for row in rows]
        if all(isinstance(row, Mapping) for row in rows):
            names = dict.fromkeys(name for row in rows for name in row) or headings[min(headings)]
            return [(name, [row.get(name) for row in rows]) for name in names]
        if not all(map(_is_run, rows)) or len(set(map(len, rows))) > 1:
            raise InputError(
                f"this {type(source).__name__} is not a table. Give a path, a data frame or rows."
            )
        columns = list(zip(*rows, strict=True))
    if len(columns) not in headings:
        layouts = "; or ".join(", ".join(names) for names in headings.values())
        raise InputError(f"the rows have {len(columns)} columns and no headings. Give {layouts}.")
    return list(zip(headings[len(columns)], columns, strict=True))


def _is_run(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


def typed_numbers(cells: Sequence[str]) -> NDArray[Any] | None:
    """The column as it is, if it holds numbers or truth values. Missing ones are NaN."""
    values = getattr(cells, "values", None)
    if getattr(getattr(values, "dtype", None), "kind", "O") not in "biuf":
        return None
    return array if (array := np.asarray(values)).dtype.kind in "biuf" else None


def typed_seconds(cells: Sequence[str]) -> NDArray[np.float64] | None:
    """The column in seconds, if it holds date-times or time spans. Missing ones are NaN."""
    values: Any = getattr(cells, "values", None)
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    if kind not in "Mm":
        return None
    ticks = np.asarray(values, dtype=f"{kind}8[us]")
    return np.where(np.isnat(ticks), np.nan, ticks.astype(np.int64) / 1e6)


def encode_cells(cells: Sequence[str]) -> Coded:
    numbers = typed_numbers(cells)
    if numbers is not None and len(numbers) and (whole := _small_whole_numbers(numbers)) is not None:
        return whole
    values: Any = cells.values if isinstance(cells, TypedColumn) else cells
    if hasattr(values, "factorize"):
        try:
            codes, distinct = values.factorize(use_na_sentinel=False)
        except TypeError:  # cells that cannot be hashed, such as lists
            return encode_cells(TypedColumn(values.tolist()))
        return recode(codes, list(map(_text, distinct.tolist())))
    if numbers is not None:
        distinct, codes = np.unique(numbers, return_inverse=True)
        return recode(codes, list(map(_text, distinct.tolist())))
    texts = list(map(_text, values)) if isinstance(cells, TypedColumn) else cells
    places = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return recode(np.fromiter(map(places.__getitem__, texts), np.intp, len(texts)), list(places))


def _small_whole_numbers(numbers: NDArray[Any]) -> Coded | None:
    """The usual kind of id, which is coded by counting, without a sort."""
    if not 0 <= numbers.min() <= numbers.max() <= 4 * len(numbers) or numbers.dtype.kind == "b":
        return None
    whole = np.ascontiguousarray(numbers, dtype=np.intp)
    if numbers.dtype.kind == "f" and (whole != numbers).any():
        return None
    present = np.bincount(whole) > 0
    codes = whole.copy() if present.all() else (np.cumsum(present) - 1)[whole]
    return Coded(codes, tuple(map(str, np.flatnonzero(present).tolist())))


def recode(codes: NDArray[np.intp], texts: list[str]) -> Coded:
    """Equal texts become one name. Names have one order, so a file and a data frame fit alike."""
    if not all(map(str.isascii, texts)):  # é may be one character or two
        spelling = {unicodedata.normalize("NFC", text): text for text in sorted(texts)}
        texts = [spelling[unicodedata.normalize("NFC", text)] for text in texts]
    names = sorted(sorted(set(texts)), key=len)
    places = {name: code for code, name in enumerate(names)}
    return Coded(np.array([places[text] for text in texts], dtype=np.intp)[codes], tuple(names))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    text = cell_text(value.item() if isinstance(value, np.number | np.bool_) else value)
    return "" if text in ("None", "nan", "NaT", "<NA>") else text


def parse_distinct(
    table: Table, column: int, cells: Coded, parse: Callable[[str], float]
) -> NDArray[np.float64]:
    """Call `parse` once for each distinct cell. An error names the first row that has one."""
    values, errors = np.zeros(len(cells.names)), {}
    for code, name in enumerate(cells.names):
        try:
            values[code] = parse(name)
        except InputError as error:
            errors[code] = error.message
    if errors:
        row = int(np.argmax(np.isin(cells.codes, list(errors))))
        raise table.error(row, column, errors[int(cells.codes[row])])
    return values[cells.codes]


def lookalikes(names: Sequence[str], what: str, place: Location) -> list[Finding]:
    """Ids may differ by case alone, so such names stay apart. Typed ones seldom should."""
    if "".join(names).isdecimal():
        return []
    first: dict[str, str] = {}
    pairs = [(other, name) for name in names if (other := first.setdefault(plain_name(name), name)) != name]
    if not pairs:
        return []
    shown = "; ".join(f'"{one}" and "{other}"' for one, other in pairs[:3])
    more = f" (and {len(pairs) - 3:,} more)" if len(pairs) > 3 else ""
    message = f"{shown}{more} count as different {what}. If they are the same, spell them alike."
    return [Finding("lookalike-names", Severity.WARNING, message, place._replace(row=None))]


def plain_name(name: str) -> str:
    """Without the differences that come from typing: case, spacing, a full stop, or a letter's form."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def table_rows(table: Table, rows: NDArray[np.intp]) -> Table:
    numbers = np.asarray(table.row_numbers)[rows].tolist()
    return replace(table, columns=[take_cells(cells, rows) for cells in table.columns], row_numbers=numbers)


def take_cells(cells: Sequence[str], rows: NDArray[np.intp]) -> Sequence[str]:
    values: Any = cells.values if isinstance(cells, TypedColumn) else cells
    picked = values.take(rows) if hasattr(values, "take") else [values[row] for row in rows.tolist()]
    return TypedColumn(picked) if isinstance(cells, TypedColumn) else picked
