"""When each answer of a log was given: its time, its turn, and other columns that may order it."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillglue.formats import numerals
from skillglue.formats.answers import timestamps
from skillglue.formats.answers.coded_columns import (
    Coded,
    TypedColumn,
    encode_cells,
    parse_distinct,
    take_cells,
    typed_numbers,
    typed_seconds,
)
from skillglue.formats.answers.scores import EMPTY
from skillglue.formats.tables.table import Table
from skillglue.model import Aspect, Finding, InputError, Severity

TIME = (
    *("timestamp", "timestamp_ms", "time_ms", "datetime", "first transaction time", "step start time"),
    *("start_time", "answered_at", "submitted_at", "created_at", "end_time", "ts", "date", "day", "time"),
)
ORDER = ("order_id", "log_id", "order", "sequence", "seq")
_ANSWERED = re.compile("submi|answer|attempt|complet|finish|start|taken|record|logged|when|time|datum|zeit")
_OTHER_EVENT = re.compile(
    "birth|dob|^due|due(date|at|on)?$|deadline|enrol|regist|export|joined|expir|publish"
)
_COUNTER = re.compile(
    "(attempt|try|trial|turn|round|sitting|opportunity|session|week|order|seq(uence)?|"
    "versuch|tentative|intento|tentativo|poging)(no|nr|num(ber)?)?"
)
_SIMPLE_NUMBER = re.compile(r"\d{1,30}(?:\.\d*)?")
_SAMPLE = 20  # cells that show whether a column holds dates


class Clocks(NamedTuple):
    seconds: NDArray[np.float64] | None  # NaN until a learner's first stated time
    turns: NDArray[np.float64] | None  # an order column, which breaks ties in time

    def sort(self, groups: NDArray[np.intp]) -> NDArray[np.intp]:
        """Rows by group, then by time, then by turn, then as given."""
        rows = stable_order(groups)
        clocks = [np.nan_to_num(c, nan=-np.inf) for c in (self.turns, self.seconds) if c is not None]
        if clocks:
            within = np.diff(groups[rows]) == 0
            if any((within & (times[1:] < times[:-1])).any() for times in (c[rows] for c in clocks)):
                by_time = np.lexsort(clocks)
                return by_time[stable_order(groups[by_time])]
        return rows

    def ties(self, groups: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The neighbours in a group that only the file's order puts first and second."""
        rows = self.sort(groups)
        tied = np.diff(groups[rows]) == 0
        for clock in (clock for clock in self if clock is not None):
            tied &= np.diff(np.nan_to_num(clock[rows])) == 0
        return rows[:-1][tied], rows[1:][tied]


def read_clocks(
    table: Table, learners: Coded, skills: Coded, correct: NDArray[np.int8], others: list[int]
) -> tuple[Clocks, list[Finding]]:
    """The log's order, and the findings for what may order it differently. `others` are not yet read."""
    time, order = table.find(*TIME), table.find(*ORDER)
    dated = [column for column in others if column != time and holds_dates(table, column)]
    if time is None:
        time = next((column for column in dated if _ANSWERED.search(table.names[column])), None)
    seconds = None if time is None else _seconds(table, time, learners)
    clocks = Clocks(seconds, None if order is None else _turns(table, order))
    counters = [column for column in others if column != order and _COUNTER.fullmatch(table.names[column])]
    if seconds is None and not dated and not counters:
        return clocks, []
    first, second = clocks.ties(learners.codes * len(skills.names) + skills.codes)
    if not (correct[first] != correct[second]).any():
        return clocks, []
    unread = []
    for column in (column for column in (*dated, *counters) if column != time):
        values = _any_dates(table, column) if column in dated else _numbers(table, column)
        if values is not None and _runs_backward(table.names[column], values[second] - values[first]):
            role = "time" if column in dated else "order"
            unread.append(
                table.unread(column, "it puts the answers in another order", role, Aspect.ANSWER_ORDER)
            )
    if seconds is not None and _is_newest_first(seconds, learners):
        message = (
            "the rows run from the newest to the oldest, and some share a time, so their order is unclear. "
            "Add an order column, or --ignore tied-times to take those from the top down."
        )
        place = table.location(int(second[0]))
        unread.append(Finding("tied-times", Severity.WARNING, message, place, (Aspect.ANSWER_ORDER,)))
    return clocks, unread


def _runs_backward(name: str, steps: NDArray[np.float64]) -> bool:
    """A count of tries starts again at each item, so it must fall step by step to be a sign."""
    if name.startswith(("attempt", "try")):
        return bool((steps < 0).sum() > (steps > 0).sum())
    return bool((steps < 0).any())


def _is_newest_first(seconds: NDArray[np.float64], learners: Coded) -> bool:
    steps = _steps(seconds, learners)
    return bool((steps < 0).any() and not (steps > 0).any())


def _steps(values: NDArray[np.float64], learners: Coded) -> NDArray[np.float64]:
    """From each row to the same learner's next."""
    rows = stable_order(learners.codes)
    return np.asarray(np.diff(values[rows])[np.diff(learners.codes[rows]) == 0])


def holds_dates(table: Table, column: int) -> bool:
    cells = table.columns[column]
    if _OTHER_EVENT.search(table.names[column]) or table.names[column].endswith("id"):
        return False
    rows = np.arange(0, len(cells), len(cells) // _SAMPLE + 1)
    sample = [cell for cell in take_cells(cells, rows) if cell.lower() not in EMPTY]
    return 2 * sum(map(timestamps.looks_like_a_date, sample)) > len(sample)


def _any_dates(table: Table, column: int) -> NDArray[np.float64]:
    """Dates that cannot be read may be in any order, so they count as falling."""
    try:
        return stated_seconds(table, column)
    except InputError:
        return -np.arange(len(table), dtype=float)


def stable_order(keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """A stable argsort. Sorting keys that carry their row in their low bits is several times faster."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 62:
        return np.argsort(keys, kind="stable")
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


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
    cells = encode_cells(texts)
    return numbers_in(cells, numerals.decimal_mark(cells.names, table.decimal_mark))


def _turns(table: Table, column: int) -> NDArray[np.float64] | None:
    turns = _numbers(table, column)
    if turns is not None and np.isnan(turns).all():
        return None
    if turns is None and column not in table.roles:  # ids such as digests have no order
        return None
    if turns is None or np.isnan(turns).any():
        row = 0 if turns is None else int(np.isnan(turns).argmax())
        raise table.error(row, column, "the order of the answers needs a number in every row.")
    return turns


def _seconds(table: Table, column: int, learners: Coded) -> NDArray[np.float64] | None:
    seconds = stated_seconds(table, column)
    _refuse_durations(table, column, seconds, learners)
    return _carried_forward(seconds, learners)


def stated_seconds(table: Table, column: int) -> NDArray[np.float64]:
    cells = table.columns[column]
    if table.names[column] in ("date", "day") and any(":" in t for t in table.cells("time")):
        days = (day.removesuffix(" 00:00:00") for day in cells)
        cells = TypedColumn([day and f"{day} {t}" for day, t in zip(days, table.cells("time"), strict=True)])
        seconds = _dates(table, column, encode_cells(cells))
    elif (typed := typed_seconds(cells)) is not None:
        seconds = typed
    elif (numbers := _numbers(table, column)) is not None and not _are_compact_dates(numbers):
        seconds = timestamps.from_numbers(numbers, table.header[column])
        if np.isinf(seconds).any():
            row = int(np.argmax(np.isinf(seconds)))
            raise table.error(row, column, timestamps.not_a_time(cells[row]).message)
    else:
        seconds = _dates(table, column, encode_cells(cells))
    return seconds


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
    if table.names[column] != "time" or column in table.roles or (seconds > 1e8).any():
        return
    steps = _steps(seconds, learners)
    if min((steps < 0).sum(), (steps > 0).sum()) > len(steps) / 10:
        message = f'the column "{table.header[column]}" rises and falls, as if it held how long answers took.'
        option = f'--column "{table.header[column]}'
        remedy = f'If so, add {option}=other". If it says when they were given, add {option}=time".'
        raise InputError(f"{message} {remedy}", table.location())


def _carried_forward(seconds: NDArray[np.float64], learners: Coded) -> NDArray[np.float64] | None:
    """A row without a time takes that of its learner's row above."""
    missing = np.isnan(seconds)
    if missing.all():
        return None
    if missing.any():
        rows = stable_order(learners.codes)
        stated = ~missing[rows] | (np.diff(learners.codes[rows], prepend=-1) != 0)
        seconds[rows] = seconds[rows[np.maximum.accumulate(np.where(stated, np.arange(len(rows)), 0))]]
    return seconds
