"""An answer sheet from a wide table, such as a mark book, which has a row for each learner."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from skillglue.formats import headings
from skillglue.formats.answers import answer_log, moodle_quiz
from skillglue.formats.answers.answer_sheet import AnswerSheet, repeat_findings
from skillglue.formats.answers.coded_columns import (
    encode_cells,
    lookalikes,
    plain_name,
    table_rows,
)
from skillglue.formats.answers.scores import UNSCORED, column_scores, has_a_score, holds_scores
from skillglue.formats.headings import normalise
from skillglue.formats.tables.learners.learner_table import with_whole_names
from skillglue.formats.tables.learners.verdict_columns import verdict_of
from skillglue.formats.tables.table import Table
from skillglue.model import (
    Finding,
    InputError,
    Severity,
)

LEARNER_HEADINGS = (*answer_log.LEARNER, "id", *answer_log.PERSON)
# Columns about the learner or the whole test, which may well hold nothing but 0 and 1.
_BACKGROUND = (
    *(*LEARNER_HEADINGS, "", "first name", "last name", "surname", "no", "nr", "number", "#", "index", "row"),
    *("group", "class", "section", "cohort", "school", "teacher", "gender", "sex", "age", "grade", "total"),
    *("total score", "sum", "score", "points", "percent", "percentage", "%", "mean", "average", "passed"),
    *("absent", "date", "time", "timestamp", "notes", "comment", "comments", "state", "status", "started"),
    *("started on", "completed", "time taken", "duration", "id number", "institution", "department", "room"),
    *("attendance", "present"),
)
_NOT_ITEMS = frozenset(map(normalise, _BACKGROUND))
_TOTALS = re.compile(
    "(class|group|overall|gesamt)?(totals?|average|mean|durchschnitt)|(moyenne|promedio)(general|globale)?e?"
)


def sheet_from_table(table: Table, wanted: Collection[str]) -> AnswerSheet:
    place, findings = table.location()._replace(row=None), list[Finding]()
    turned = table.names[0] in headings.ITEM and not holds_scores(table.columns[0])
    table = table if turned else with_whole_names(table)
    names = 0 if turned else _name_column(table, wanted)
    table = table if names is None else _without_totals(table, names)
    if moodle_quiz.recognises(table):
        attempts = len(table)
        table, findings = moodle_quiz.as_scores(
            table if names is None else moodle_quiz.first_attempts(table, names), wanted
        )
        what = "attempts repeat a learner's quiz, and only the first counts"
        findings += repeat_findings(attempts - len(table), what, place)
    columns, skipped = _item_columns(table, names, () if turned else wanted)
    if not columns:
        message = f"no column holds answers, of {table.describe_header()}. Write 1 for right and 0 for wrong."
        raise InputError(message, table.location())
    header = tuple(table.header[column] for column in columns)
    if len(set(header)) < len(header):
        message = f'several columns are called "{Counter(header).most_common(1)[0][0]}".'
        raise InputError(f"{message} Start with a header row that names each item once.", table.location())
    if skipped:
        shown = ", ".join(f'"{table.header[column]}"' for column in skipped)
        message = f"these columns hold no 1 or 0, and were left out: {shown}."
        findings.append(Finding("column-without-answers", Severity.WARNING, message, table.location()))
    rows, scores = _row_names(table, names), item_scores(table, columns)
    _unscore_absent(table, scores)
    if turned:
        rows, header, scores = header, rows, np.ascontiguousarray(scores.T)
    return AnswerSheet(
        rows, header, scores, place, findings=(*findings, *lookalikes(rows, "learners", place))
    )


def _item_columns(table: Table, names: int | None, wanted: Collection[str]) -> tuple[list[int], list[int]]:
    """The columns of answers, and those that were left out though nothing says that they are harmless."""
    asked = set(map(plain_name, wanted))
    named = not asked.isdisjoint(map(plain_name, table.header))
    columns, skipped = list[int](), list[int]()
    for column, heading in enumerate(table.header):
        role = table.roles.get(column)
        if column == names or role not in (None, "item"):
            continue
        if role or heading in wanted:
            columns.append(column)
        elif table.names[column] not in _NOT_ITEMS:
            # Where the items are named, a further column need not be all 1s and 0s.
            is_further = named and plain_name(heading) not in asked
            is_item = holds_scores(table.columns[column]) if is_further else _is_item(table, column)
            (columns if is_item else skipped).append(column)
    return columns, skipped


def _unscore_absent(table: Table, scores: NDArray[np.int8]) -> None:
    """Mark books fill an absent learner's row with 0s, which are not wrong answers."""
    absent = np.array([verdict_of(cell) is True for cell in table.cells("absent")], bool)
    scores[absent & (scores != 1).all(axis=1)] = UNSCORED


def _without_totals(table: Table, names: int) -> Table:
    """The rows that sum up a mark book come last."""
    end = len(table)
    while end > 1 and any(_TOTALS.fullmatch(normalise(cell)) for cell in _labels(table, names, end - 1)):
        end -= 1
    return table if end == len(table) else table_rows(table, np.arange(end))


def _labels(table: Table, names: int, row: int) -> list[str]:
    """The row's name. Where it has none, a label such as "Average" may stand in any column."""
    return [table.columns[names][row]] if table.columns[names][row] else [c[row] for c in table.columns]


def _name_column(table: Table, wanted: Collection[str]) -> int | None:
    column = table.find(*LEARNER_HEADINGS)
    if column is not None and table.header[column] not in wanted:
        return column
    if table.header[0] in wanted:
        return None
    # An item's column, even with a slip of the pen in it, repeats its values.
    distinct = len(encode_cells(table.columns[0]).names) == len(table)
    return 0 if distinct and (len(table) > 4 or not table.header[0] or not _is_item(table, 0)) else None


def _row_names(table: Table, column: int | None) -> tuple[str, ...]:
    if column is None:
        return tuple(map(str, range(1, len(table) + 1)))
    names, first = tuple(table.columns[column]), dict[str, int]()
    for row, name in enumerate(names):
        if not name:
            raise table.error(row, column, "the name is missing. Fill it in, or remove the row.")
        if first.setdefault(name, row) != row:
            message = f'"{name}" is also in row {table.row_numbers[first[name]]}. Give each row its own name.'
            raise table.error(row, column, message)
    return names


def _is_item(table: Table, column: int) -> bool:
    """An empty column is an item that nobody answered. Scores among other cells are a mistake to report."""
    return holds_scores(table.columns[column]) or has_a_score(table.columns[column])


def item_scores(table: Table, columns: Sequence[int]) -> NDArray[np.int8]:
    return np.ascontiguousarray(np.array([column_scores(table, column) for column in columns]).T)
