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
from skillglue.model import HARMLESS, Finding, InputError, Severity

_OUT_OF = re.compile(r"(.*\S)(?: / ?|/(?=\d+[.,]\d))(\d+(?:[.,]\d+)?)")  # "Q. 2 /2.00", "Grade/10.00"
_UNMARKED = (*EMPTY, "not yet graded", "requires grading")


def recognises(table: Table) -> bool:
    return any(map(_OUT_OF.fullmatch, table.header))


def as_scores(table: Table, items: Collection[str]) -> tuple[Table, list[Finding]]:
    """Marks become 1, 0 or nothing. "Q. 2 /2.00" is the item "Q. 2", unless `items` has it."""
    partial_marks = 0
    header, columns, roles = list(table.header), list(table.columns), dict(table.roles)
    for column, heading in enumerate(table.header):
        match = _OUT_OF.fullmatch(heading)
        if match is None:
            continue
        is_item = heading in items or match[1] in items or re.search(r"\d", match[1])
        if roles.setdefault(column, "item" if is_item else HARMLESS) == "item":
            header[column] = heading if heading in items else match[1]
            shares = table.parse(column, partial(_share, full=_marks(match[2])))
            columns[column] = list(map(_score, shares))
            partial_marks += sum(share is not None and 0 < share < 1 for share in shares)
    message = (
        f"partial marks, {partial_marks:,} in all, are never taken as right: half marks or less count as "
        "wrong, and more than half as unanswered."
    )
    finding = Finding("partial-marks", Severity.WARNING, message, table.location()._replace(row=None))
    return replace(table, header=tuple(header), columns=columns, roles=roles), [finding] * bool(partial_marks)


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


def _share(cell: str, full: float) -> float | None:
    if cell.lower() in _UNMARKED:
        return None
    if (marks := _marks(cell)) > full:
        raise InputError(f"{cell} is more than the {full:g} marks that the heading allows. Mend one of them.")
    return marks / full if full else None


def _score(share: float | None) -> str:
    """Nearly right shows neither that the skill is there nor that it is lacking."""
    return "" if share is None or 0.5 < share < 1 else str(int(share == 1))
