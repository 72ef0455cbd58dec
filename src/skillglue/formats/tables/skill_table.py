"""A skill function or a Q-matrix. Each row is one way to solve an item: the skills that suffice together."""

import re
from collections.abc import Sequence

from skillglue.formats.tables import headings
from skillglue.formats.tables.headings import normalise
from skillglue.formats.tables.table import Table, TableSource, read_table
from skillglue.formats.tables.tick_sheet import ticked_headings
from skillglue.model import InputError
from skillglue.spaces import SkillMultiMap

_LISTS = (*headings.SKILLS, *headings.REQUIRES)


def read(source: TableSource) -> SkillMultiMap:
    """From a 0/1 column for each skill, or a column of lists. Unnamed rows are the items 1, 2 and so on."""
    table = read_table(source)
    if not len(table):
        raise InputError("it has a header and no rows. Give a row for each item.", table.location())
    item = _item_column(table)
    items = [str(row + 1) for row in range(len(table))] if item is None else table.columns[item]
    if item is not None and "" in items:
        raise table.error(items.index(""), item, "the cell is empty. Name the item in each of its rows.")
    lists = table.find(*_LISTS)
    if lists is not None and lists != item and (len(table.header) == 2 or not table.is_ticked(lists)):
        competencies = _listed(table, lists)
        if not normalise(table.header[lists]).endswith("s") and max(map(len, competencies)) == 1:
            _refuse_pairs(table, items)
        skills = list(dict.fromkeys(skill for competency in competencies for skill in competency))
    else:
        skills, competencies = ticked_headings(table, item)
        _refuse_holes(table, set(skills))
    alternatives: dict[str, list[Sequence[str]]] = {}
    for name, competency in zip(items, competencies, strict=True):
        alternatives.setdefault(name, []).append(competency)
    return SkillMultiMap(list(alternatives), skills, alternatives)


def _item_column(table: Table) -> int | None:
    """By name, or else the first column, unless that is a skill: mostly 0s and 1s under a heading."""
    if (named := table.find(*headings.ITEM)) is not None:
        return named
    first = table.columns[0]
    if normalise(table.header[0]) in ("", "id") and len(set(first) - {""}) == len(first) and first[-1] != "0":
        return 0
    binary = sum(cell in ("0", "1") for cell in first)
    return None if table.is_ticked(0) or ("0" in first and 2 * binary > len(first)) else 0


def _refuse_pairs(table: Table, items: Sequence[str]) -> None:
    """Rows of `item, skill` often mean that the item needs all of them, and not any one."""
    seen = set()
    for row, item in enumerate(items):
        if item in seen:
            raise InputError(
                f'"{item}" has several rows of one skill each. If it needs them together, list them in '
                'one cell. If any one will do, call the column "skills".',
                table.location(row),
            )
        seen.add(item)


def _refuse_holes(table: Table, skills: set[str]) -> None:
    """Where others say 0, an empty cell is a value left out, and as 0 it would make the item easier."""
    for column, cells in enumerate(table.columns):
        if table.header[column] in skills and "" in cells and "0" in cells:
            raise table.error(cells.index(""), column, "the cell is empty. Write 1 or 0.")


def _listed(table: Table, column: int) -> list[tuple[str, ...]]:
    """Commas separate only in a column that uses nothing else."""
    others = re.compile("[;|\n]")
    separator = others if any(map(others.search, table.columns[column])) else re.compile(",")

    def skills(cell: str) -> tuple[str, ...]:
        if " or " in cell:
            raise InputError(f'"{cell[:60]}" holds "or". Give each alternative a row of its own.')
        return tuple(dict.fromkeys(filter(None, map(str.strip, separator.split(cell)))))

    return table.parse(column, skills)
