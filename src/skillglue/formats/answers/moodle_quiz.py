"""Moodle's quiz grades: marks out of what each heading says, a row for each attempt, and averages last."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial

import numpy as np

from skillglue.formats import numerals
from skillglue.formats.answers.coded_columns import table_rows
from skillglue.formats.answers.log_order import holds_dates, stated_seconds
from skillglue.formats.answers.scores import EMPTY
from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, InputError

_OUT_OF = re.compile(r"(.*\S)(?: / ?|/(?=\d+[.,]\d))(\d+(?:[.,]\d+)?)")  # "Q. 2 /2.00", "Grade/10.00"
_UNMARKED = (*EMPTY, "not yet graded", "requires grading")


def recognises(table: Table) -> bool:
    return any(map(_OUT_OF.fullmatch, table.header))


def as_scores(table: Table, items: Collection[str]) -> Table:
    """Full marks become 1, and none 0. "Q. 2 /2.00" is the item "Q. 2", unless `items` has it."""
    header, columns, roles = list(table.header), list(table.columns), dict(table.roles)
    for column, heading in enumerate(table.header):
        match = _OUT_OF.fullmatch(heading)
        if match is None:
            continue
        is_item = heading in items or match[1] in items or re.search(r"\d", match[1])
        if roles.setdefault(column, "item" if is_item else HARMLESS) == "item":
            header[column] = heading if heading in items else match[1]
            columns[column] = table.parse(column, partial(_score, full=_marks(match[2])))
    return replace(table, header=tuple(header), columns=columns, roles=roles)


def first_attempts(table: Table, names: int) -> Table:
    """Each learner's earliest row, by the first column of dates. Later attempts follow feedback."""
    learners, order = list(table.columns[names]), np.arange(len(table))
    if len(set(learners)) == len(learners) or "" in learners:
        return table
    started = next((column for column in range(len(table.header)) if holds_dates(table, column)), None)
    if started is None:  # nothing shows that these are attempts, and not namesakes
        return table
    first: dict[str, int] = {}
    for row in np.argsort(stated_seconds(table, started), kind="stable").tolist():
        first.setdefault(learners[row], row)
    return table_rows(table, order[sorted(first.values())])


def _marks(text: str) -> float:
    return numerals.number(text, "," if "," in text else ".")


def _score(cell: str, full: float) -> str:
    if cell.lower() in _UNMARKED:
        return ""
    if 0 < (marks := _marks(cell)) != full:
        raise InputError(f"{cell} of {full:g} marks is neither right nor wrong. Write {full:g} or 0.")
    return "1" if marks > 0 else "0"
