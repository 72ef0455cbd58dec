"""A skill function or a Q-matrix. Each row is one way to solve an item: the skills that suffice together."""

import re
from collections.abc import Sequence
from itertools import chain, compress

from skillglue.formats import headings
from skillglue.formats.headings import normalise
from skillglue.formats.tables.column_groups import first_named, given_role, repeats_of
from skillglue.formats.tables.learners.tick_sheet import ticked_headings
from skillglue.formats.tables.learners.verdict_columns import is_background, rows_in_force, unread_verdicts
from skillglue.formats.tables.table import Table, TableSource, read_table
from skillglue.model import NO_OPTIONS, Aspect, Finding, InputError, ReadOptions
from skillglue.model.text import split_list
from skillglue.model.unread import refuse_unread
from skillglue.spaces import SkillMultiMap

_LISTS = (*headings.SKILLS, *headings.REQUIRES)


def read(source: TableSource, options: ReadOptions = NO_OPTIONS) -> SkillMultiMap:
    """From a 0/1 column for each skill, or a column of lists. Unnamed rows are the items 1, 2 and so on."""
    table = read_table(source, options)
    if not len(table):
        raise InputError("it has a header and no rows. Give a row for each item.", table.location())
    item = _item_column(table)
    items = [str(row + 1) for row in range(len(table))] if item is None else table.columns[item]
    if item is not None and "" in items:
        raise table.error(items.index(""), item, "the cell is empty. Name the item in each of its rows.")
    lists = first_named(table, _LISTS)
    if lists is not None and lists != item and (len(table.header) == 2 or not table.is_ticked(lists)):
        columns, verdicts = repeats_of(table, lists), given_role(table, "verdict")
        rows = zip(*(_split_lists(table, column) for column in columns), strict=True)
        competencies = [tuple(dict.fromkeys(chain(*row))) for row in rows]
        refuse_unread(_unread(table, [item, *columns, *verdicts], competencies), ignore=options.ignore)
        if not table.names[lists].endswith("s") and max(map(len, competencies)) == 1:
            _refuse_pairs(table, items)
        held = rows_in_force(table, verdicts)
        items, competencies = list(compress(items, held)), list(compress(competencies, held))
        skills = list(dict.fromkeys(skill for competency in competencies for skill in competency))
    else:
        skills, competencies = ticked_headings(table, item)
        _refuse_holes(table, set(skills))
    alternatives: dict[str, list[Sequence[str]]] = {}
    for name, competency in zip(items, competencies, strict=True):
        alternatives.setdefault(name, []).append(competency)
    return SkillMultiMap(list(alternatives), skills, alternatives)


def _unread(table: Table, read: list[int | None], competencies: list[tuple[str, ...]]) -> list[Finding]:
    """Columns that may deny a row, or that give an item a skill which other rows list."""
    findings, skills = unread_verdicts(table, read, "verdict"), set(chain(*competencies))
    for column, cells in enumerate(table.columns):
        if column in read or column in table.roles or is_background(table, column):
            continue
        more = any(cell in skills and cell not in own for cell, own in zip(cells, competencies, strict=True))
        if more and not all(map(str.isdecimal, filter(None, cells))):
            findings.append(table.unread(column, "its cells name skills", "skill", Aspect.VERDICTS))
    return findings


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


def _split_lists(table: Table, column: int) -> list[tuple[str, ...]]:
    """Commas separate only in a column that uses nothing else."""
    separators = ";|\n" if any(re.search("[;|\n]", cell) for cell in table.columns[column]) else ","

    def skills(cell: str) -> tuple[str, ...]:
        if " or " in cell:
            raise InputError(f'"{cell[:60]}" holds "or". Give each alternative a row of its own.')
        return tuple(dict.fromkeys(split_list(cell, separators)))

    return table.parse(column, skills)
