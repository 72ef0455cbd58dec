"""The columns of an objects table that say when each object is taken: term, credits and co-requisites."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, repeat

from skillglue.formats import numerals
from skillglue.formats.fields import NO_VALUE
from skillglue.formats.tables.objects.tag_columns import tag_cells
from skillglue.formats.tables.table import Table
from skillglue.model import NO_SCHEDULE, InputError, Schedule

_YEARS = ("year", "year of study", "study year", "academic year", "school year", "year group", "grade")
# As in "3", "7.5 ECTS" or "3-4". Of a range, the most counts toward a term's load.
_CREDITS = re.compile(r"(?:[\d.,]+\s*(?:-|–|to|or)\s*)?(\d[\d.,]*)\s*[^\W\d]*\.?")
_NOTHING = NO_VALUE | {"–"}


def holds_credits(table: Table, column: int) -> bool:
    """A column headed so may as well thank a photographer."""
    cells = {cell for cell in table.columns[column] if cell.lower() not in _NOTHING}
    return column in table.roles or 2 * sum(bool(_CREDITS.fullmatch(cell)) for cell in cells) >= len(cells)


def read_schedules(
    table: Table, columns: Mapping[str, list[int]], taught: Sequence[str]
) -> Iterable[Schedule]:
    """`columns` gives those of each role."""
    has_corequisites = bool(columns["corequisites"] or columns["strict-corequisites"])
    is_degree_plan = has_corequisites or bool(columns["credits"])
    if not is_degree_plan and not columns["term"]:
        return repeat(NO_SCHEDULE)
    terms = _terms(table, columns["term"][0], is_degree_plan) if columns["term"] else _years(table)
    by_term, in_term = (
        tag_cells(table, columns[role], taught) if columns[role] else repeat("")
        for role in ("corequisites", "strict-corequisites")
    )
    credits = _credits(table, columns["credits"][0]) if columns["credits"] else repeat(None)
    # A curriculum lists its courses in no order. Credits alone do not show that a table is one.
    is_ordered = any(terms) or not has_corequisites
    return map(cache(Schedule), terms, credits, by_term, in_term, repeat(is_ordered), repeat(is_degree_plan))


def _terms(table: Table, column: int, is_degree_plan: bool) -> list[str]:
    def tidy(cell: str) -> str:
        return "" if cell.lower() in _NOTHING else numerals.without_point(cell)

    cells = table.parse(column, tidy)
    # Lessons often name their term only in its first row. A course with no term is not yet placed.
    terms = cells if is_degree_plan else _fill_down(cells)
    years = _fill_down(table.cells(*_YEARS))
    return [_in_year(year, term) if year and term else term for year, term in zip(years, terms, strict=True)]


def _years(table: Table) -> list[str]:
    """Where a degree plan has no terms, its years stand for them. One year throughout orders nothing."""
    years = list(map(_year_name, _fill_down(table.cells(*_YEARS))))
    return years if len(set(years) - {""}) > 1 else [""] * len(table)


def _fill_down(cells: Iterable[str]) -> Iterable[str]:
    return accumulate(cells, lambda above, cell: cell or above)


def _year_name(year: str) -> str:
    return f"Year {year}" if year.isdecimal() and len(year) < 3 else year


def _in_year(year: str, term: str) -> str:
    prefix = f"{_year_name(year)}, "
    return term if term.startswith(prefix) else f"{prefix}{'term ' * term.isdecimal()}{term}"


def _credits(table: Table, column: int) -> list[float | None]:
    mark = table.decimal_mark_of(column)

    def parse(cell: str) -> float | None:
        if cell.lower() in _NOTHING:
            return None
        if not (stated := _CREDITS.fullmatch(cell)):
            raise InputError(f'"{cell[:60]}" is not a number of credits. Write one such as 3, or nothing.')
        return numerals.number(stated[1], mark)

    return table.parse(column, parse)
