"""Reading an answer sheet from a wide table, a long log or an array, whichever is given."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from skillglue.formats import headings
from skillglue.formats.answers import answer_log
from skillglue.formats.answers.answer_log import AnswerLog, log_in
from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.formats.answers.coded_columns import (
    TypedColumn,
    typed_table,
)
from skillglue.formats.answers.scores import holds_scores
from skillglue.formats.answers.sheet_from_log import sheet_from_log
from skillglue.formats.answers.sheet_from_table import LEARNER_HEADINGS, item_scores, sheet_from_table
from skillglue.formats.headings import normalise
from skillglue.formats.tables.column_groups import first_named, given_role
from skillglue.formats.tables.table import Table
from skillglue.model import (
    NO_OPTIONS,
    InputError,
    Location,
    ReadOptions,
)

_ROW_HEADINGS = frozenset(map(normalise, (*LEARNER_HEADINGS, *headings.ITEM)))


def read_answer_sheet(
    source: Any, items: Collection[str] = (), options: ReadOptions = NO_OPTIONS
) -> AnswerSheet:
    """Read a path, a data frame, an array, a list of rows, or each learner's mapping of items to answers.

    A column named in `items` is an item whatever its heading suggests.
    """
    if isinstance(source, AnswerSheet):
        return source
    if isinstance(source, AnswerLog):
        return sheet_from_log(source, options)
    if _has_no_headings(source):
        return _from_array(source)
    if isinstance(source, Mapping) and all(isinstance(row, Mapping) for row in source.values()):
        source = [{"learner_id": learner, **row} for learner, row in source.items()]
    table = typed_table(source, {0: ()}, options)
    if not len(table):
        raise InputError("it has no rows. Give a row for each learner.", table.location())
    if is_log(table):
        return sheet_from_log(log_in(table, needs_skills=False), options)  # a Q-matrix may give the skills
    return sheet_from_table(_with_row_names(table, source).with_roles(options.columns), items)


def is_log(table: Table) -> bool:
    """Whether it has a row for each answer, and not for each learner."""
    return table.has(*answer_log.CORRECT) and _has_subjects(table)


def _has_no_headings(source: Any) -> bool:
    if isinstance(source, np.ndarray):
        return not source.dtype.names
    return isinstance(source, list | tuple) and not any(
        isinstance(row, Mapping) or hasattr(row, "_asdict") for row in source[:1]
    )


def _from_array(source: Any) -> AnswerSheet:
    place = Location("the answers")
    try:
        cells = np.ma.filled(source.astype(float), np.nan) if np.ma.isMA(source) else np.asarray(source)
    except ValueError:
        raise InputError("the rows differ in length. Put None for a missing answer.", place) from None
    if cells.ndim != 2 or not cells.size:
        raise InputError(f"their shape is {cells.shape}. Give a row of answers for each learner.", place)
    items, rows = tuple(map(str, range(cells.shape[1]))), range(1, len(cells) + 1)
    if cells.dtype.kind in "biuf" and ((cells == 1) | (cells == 0) | (missing := np.isnan(cells))).all():
        scores = (cells == 1).astype(np.int8) - missing
    else:
        table = Table(place.file, items, [TypedColumn(column) for column in cells.T], rows, header_row=0)
        scores = item_scores(table, range(len(items)))
    return AnswerSheet(tuple(map(str, rows)), items, scores, place, "array")


def _with_row_names(table: Table, source: Any) -> Table:
    """A data frame's index holds no answers. It names the rows, unless it only counts them."""
    index = getattr(source, "index", None)
    if index is None or not hasattr(index, "nlevels"):
        return table
    own = slice(len(table.header) - len(source.columns), None)
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    counts = type(index).__name__ == "RangeIndex" and index.name is None
    names = [] if counts else [TypedColumn(level) for level in levels if level.is_unique][-1:]
    heading = str(index.name) if normalise(str(index.name)) in _ROW_HEADINGS else ""
    return replace(
        table, header=(heading,) * len(names) + table.header[own], columns=[*names, *table.columns[own]]
    )


def _has_subjects(table: Table) -> bool:
    """Whether a column says what each row is about, as in a log. A wide table has a row for each learner."""
    if any(holds_scores(table.columns[column]) for column in given_role(table, "item")):
        return False
    return (
        table.has(*answer_log.ITEM)
        or first_named(table, answer_log.SKILL) is not None
        or (table.has("correct", "is_correct") and table.has("class"))
    )
