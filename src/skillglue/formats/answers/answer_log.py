"""Long logs, with one answer a row: who, on which skill, right or wrong, and perhaps which item and when."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillglue.formats import numerals
from skillglue.formats.answers import timestamps
from skillglue.formats.answers.coded_columns import (
    Coded,
    TypedColumn,
    coded,
    lookalikes,
    parse_distinct,
    recoded,
    table_rows,
    typed_numbers,
    typed_seconds,
    typed_table,
)
from skillglue.formats.answers.scores import EMPTY, column_scores, holds_scores
from skillglue.formats.tables import headings
from skillglue.formats.tables.table import Table
from skillglue.model import Finding, InputError

# Each list has the names that ASSISTments and DataShop use, too. Better names come first.
LEARNER = ("user_id", "learner_id", "student_id", "anon student id", *headings.LEARNER, "uid", "username")
SKILL = ("skill_id", "skill", "skill_name", "kc_id", "kc_name", "knowledge component", *headings.SKILLS)
ITEM = ("item_id", *headings.ITEM, "problem name", "exercise_id", "exercise")
CORRECT = (
    *("correct", "is_correct", "correct first attempt", "first attempt", "correctness", "outcome"),
    *("answered_correctly", "success", "result", "score", "right", "response", "answer"),
)
TIME = (
    *("timestamp", "timestamp_ms", "time_ms", "datetime", "first transaction time", "step start time"),
    *("start_time", "answered_at", "submitted_at", "created_at", "end_time", "ts", "date", "day", "time"),
)
ORDER = ("order_id", "log_id")

_OTHER_HEADINGS = frozenset(map(headings.normalise, (*SKILL, *ITEM, *CORRECT, *TIME, *ORDER)))
_UNNAMED = {
    3: ("user_id", "skill_id", "correct"),
    4: ("user_id", "skill_id", "item_id", "correct"),
    5: ("user_id", "skill_id", "item_id", "correct", "timestamp"),
}
_SIMPLE_NUMBER = re.compile(r"\d{1,30}(?:\.\d*)?")


@dataclass(frozen=True)
class AnswerLog:
    """A row for each answer and skill, in the order given. A skill or an item named "" was left empty."""

    table: Table = field(repr=False)
    learners: Coded = field(repr=False)
    skills: Coded = field(repr=False)
    correct: NDArray[np.int8] = field(repr=False)  # 1, 0 or UNSCORED
    seconds: NDArray[np.float64] | None = field(repr=False)  # NaN until a learner's first stated time
    turns: NDArray[np.float64] | None = field(repr=False)  # an order column, which breaks ties in time
    given: NDArray[np.intp] = field(repr=False)  # the place of each row in the source; see `_one_skill_a_row`

    def __len__(self) -> int:
        return len(self.correct)

    @cached_property
    def items(self) -> Coded | None:
        column = self.table.find(*ITEM)
        if column is None:
            return None
        cells = self.table.columns[column]
        if self.table.has("step name"):  # DataShop scores the steps of a problem
            steps = self.table.cells("step name")
            cells = [
                f"{problem}: {step}" if step else problem for problem, step in zip(cells, steps, strict=True)
            ]
        items = coded(cells)
        return items if any(items.names) else None

    @property
    def findings(self) -> list[Finding]:
        place = self.table.location()
        return [
            *lookalikes(self.learners.names, "learners", place),
            *lookalikes(self.skills.names, "skills", place),
        ]

    def take(self, rows: NDArray[np.intp]) -> "AnswerLog":
        table = table_rows(self.table, rows)
        learners, skills = (Coded(c.codes[rows], c.names) for c in (self.learners, self.skills))
        seconds, turns = (None if clock is None else clock[rows] for clock in (self.seconds, self.turns))
        return AnswerLog(table, learners, skills, self.correct[rows], seconds, turns, self.given[rows])

    def column(self, name: str) -> Coded:
        """Any column of the log, such as a context or a group."""
        return coded(self.table.columns[self.table.require(name)])

    def sorted_by(self, groups: NDArray[np.intp]) -> NDArray[np.intp]:
        """Rows by group, then by time, then by the order column, then as given."""
        rows = _stable_order(groups)
        clocks = [np.nan_to_num(c, nan=-np.inf) for c in (self.turns, self.seconds) if c is not None]
        if clocks:
            within = np.diff(groups[rows]) == 0
            if any((within & (times[1:] < times[:-1])).any() for times in (c[rows] for c in clocks)):
                by_time = np.lexsort(clocks)
                return by_time[_stable_order(groups[by_time])]
        return rows


def _stable_order(keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """A stable argsort. Sorting keys that carry their row in their low bits is several times faster."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 62:
        return np.argsort(keys, kind="stable")
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def read_answer_log(source: Any, *, anonymous: bool = False) -> AnswerLog:
    """Read a path, a data frame, an array, a mapping of columns or a list of rows.

    `anonymous` admits a log with no learner column, as the answers of one learner named "".
    """
    if isinstance(source, AnswerLog):
        return source
    table = typed_table(source, _UNNAMED)
    if table.header == _UNNAMED[4] and holds_scores(table.columns[2]) and not holds_scores(table.columns[3]):
        table = replace(table, header=("user_id", "skill_id", "correct", "timestamp"))
    return log_in(table, anonymous)


def log_in(table: Table, anonymous: bool = False) -> AnswerLog:
    learners = _learners(table, anonymous)
    skills = coded(table.columns[_skill_column(table)])
    correct = column_scores(table, table.require(*CORRECT))
    clocks = _seconds(table, learners), _turns(table)
    return _one_skill_a_row(AnswerLog(table, learners, skills, correct, *clocks, np.arange(len(table))))


def _one_skill_a_row(log: AnswerLog) -> AnswerLog:
    """DataShop writes A~~B for an answer that needs two skills. It becomes a row for each."""
    if not any("~~" in name for name in log.skills.names):
        return log
    parts = [sorted({part.strip() for part in name.split("~~")} - {""}) or [""] for name in log.skills.names]
    sizes, codes = np.array(list(map(len, parts))), log.skills.codes
    rows = np.repeat(np.arange(len(log)), sizes[codes])
    within = np.arange(len(rows)) - np.searchsorted(rows, rows)
    skills = recoded((np.cumsum(sizes) - sizes)[codes[rows]] + within, [s for part in parts for s in part])
    return replace(log.take(rows), skills=skills)


def _learners(table: Table, anonymous: bool) -> Coded:
    # A column with an unknown heading may be the one that tells learners apart.
    if anonymous and _OTHER_HEADINGS.issuperset(map(headings.normalise, table.header)):
        return Coded(np.zeros(len(table), dtype=np.intp), ("",))
    column = table.require(*LEARNER)
    learners = coded(table.columns[column])
    if learners.names[:1] == ("",):
        raise table.error(
            learners.first_row(""), column, "the learner is missing. Fill it in, or remove the row."
        )
    return learners


def _skill_column(table: Table) -> int:
    # DataShop exports every skill model side by side.
    if "KC (Default)" in table.header and not table.has("skill_id", "skill"):
        return table.header.index("KC (Default)")
    return table.require(*SKILL)


def numbers_in(cells: Coded, mark: str = ".") -> NDArray[np.float64] | None:
    """The column as numbers, with NaN for empty cells, if it holds nothing else."""
    try:
        values = [np.nan if name.lower() in EMPTY else numerals.number(name, mark) for name in cells.names]
    except InputError:
        return None
    return np.array(values, dtype=float)[cells.codes]


def _numbers(table: Table, column: int) -> NDArray[np.float64] | None:
    if (numbers := typed_numbers(table.columns[column])) is not None:
        return numbers.astype(float)
    texts = table.columns[column]
    if isinstance(texts, list) and all(map(_SIMPLE_NUMBER.fullmatch, texts)) and table.decimal_mark:
        return np.fromiter(map(float, texts), float, len(texts))
    cells = coded(texts)
    return numbers_in(cells, numerals.decimal_mark(cells.names, table.decimal_mark))


def _turns(table: Table) -> NDArray[np.float64] | None:
    column = table.find(*ORDER)
    turns = None if column is None else _numbers(table, column)
    return None if turns is None or np.isnan(turns).any() else turns


def _seconds(table: Table, learners: Coded) -> NDArray[np.float64] | None:
    column = table.find(*TIME)
    if column is None:
        return None
    cells = table.columns[column]
    if headings.normalise(table.header[column]) in ("date", "day") and any(
        ":" in t for t in table.cells("time")
    ):
        days = (day.removesuffix(" 00:00:00") for day in cells)
        cells = TypedColumn([day and f"{day} {t}" for day, t in zip(days, table.cells("time"), strict=True)])
        seconds = _dates(table, column, coded(cells))
    elif (typed := typed_seconds(cells)) is not None:
        seconds = typed
    elif (numbers := _numbers(table, column)) is not None and not _are_compact_dates(numbers):
        seconds = timestamps.from_numbers(numbers, table.header[column])
        if np.isinf(seconds).any():
            row = int(np.argmax(np.isinf(seconds)))
            raise table.error(row, column, timestamps.not_a_time(cells[row]).message)
        _refuse_durations(table, column, seconds, learners)
    else:
        seconds = _dates(table, column, coded(cells))
    return _carried_forward(seconds, learners)


def _are_compact_dates(numbers: NDArray[np.float64]) -> bool:
    """As in 20240331. Counts of seconds almost never all look so."""
    stated = numbers[~np.isnan(numbers)]
    if not len(stated) or not 19_700_101 <= stated.min() <= stated.max() <= 21_001_231:
        return False
    return bool((np.isin(stated // 100 % 100, range(1, 13)) & np.isin(stated % 100, range(1, 32))).all())


def _dates(table: Table, column: int, cells: Coded) -> NDArray[np.float64]:
    day_first = timestamps.day_comes_first(cells.names)

    def seconds(cell: str) -> float:
        if cell.lower() in EMPTY:
            return np.nan
        if len(cell) != 8 and cell.replace(".", "", 1).isdecimal():
            return timestamps.moment(cell)
        return timestamps.from_date(cell, day_first)

    return parse_distinct(table, column, cells, seconds)


def _refuse_durations(table: Table, column: int, seconds: NDArray[np.float64], learners: Coded) -> None:
    """A column called "time" often holds how long answers took. Sorting by that would scramble the log."""
    if headings.normalise(table.header[column]) != "time" or (seconds > 1e8).any():
        return
    rows = _stable_order(learners.codes)
    steps = np.diff(seconds[rows])[np.diff(learners.codes[rows]) == 0]
    if min((steps < 0).sum(), (steps > 0).sum()) > len(steps) / 10:
        message = f'the column "{table.header[column]}" rises and falls, as if it held how long answers took.'
        remedy = 'If so, rename it "duration". If it says when they were given, rename it "timestamp".'
        raise InputError(f"{message} {remedy}", table.location())


def _carried_forward(seconds: NDArray[np.float64], learners: Coded) -> NDArray[np.float64] | None:
    """A row without a time takes that of its learner's row above."""
    missing = np.isnan(seconds)
    if missing.all():
        return None
    if missing.any():
        rows = _stable_order(learners.codes)
        stated = ~missing[rows] | (np.diff(learners.codes[rows], prepend=-1) != 0)
        seconds[rows] = seconds[rows[np.maximum.accumulate(np.where(stated, np.arange(len(rows)), 0))]]
    return seconds
