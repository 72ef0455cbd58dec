"""A table's column of study times, as people type them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isclose
from typing import TypeAlias

from skillglue.formats import durations, numerals
from skillglue.formats.fields import NO_VALUE
from skillglue.formats.headings import HOURS, MINUTES, SECONDS, STUDY_TIME, normalise
from skillglue.formats.tables.column_hints import CellShape, Hint, hint_of
from skillglue.formats.tables.table import Table
from skillglue.model import Aspect, Finding, InputError, Severity
from skillglue.model.text import quoted

ROLES = ("minutes", "hours", "seconds", "duration")
_Reading: TypeAlias = float | InputError | None

_UNITS = {
    **dict.fromkeys((*MINUTES, "m", "mn"), 1.0),
    **dict.fromkeys((*HOURS, "h", "hh", "hr", "std", "stunde", "heure", "hora"), 60.0),
    **dict.fromkeys((*SECONDS, "s"), 1 / 60),
}
_STEM = "|".join((*STUDY_TIME, "length", "estimated", "est", "study", "total", "learning", "effort"))
_HEADING = re.compile(f"(?:{_STEM})+(?:in)?({'|'.join(_UNITS)})")
_ASIDE = re.compile(r"[(\[](?:in )?(.*?)[)\]]")
_AMOUNT = re.compile(
    r"([\d.,]+(?:[ \xa0\u202f'’]\d{3})*(?:[.,]\d+)?(?:e[+-]?\d+)?)\s*([a-z]*)\.?(?:[\s,]|and)*"
)
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)\s*(h|hrs?|hours?)?")
_TIME_OF_DAY = re.compile(
    r"(?:(?:0?[7-9]|1\d|2[0-2]):[0-5][05](?::00)?|\d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?|\d\d?[:.]\d\d(?= ?[-–]))"
    r"(?: ?[-–] ?\d.{0,8})?",
    re.IGNORECASE,
)
_NOT_GIVEN = NO_VALUE | {"–", "—", "?", "tbd"}
_WHEN = re.compile(
    rf"{_TIME_OF_DAY.pattern}|(?-i:(?:[MTWRF]|Tu|Th)+)", _TIME_OF_DAY.flags
)  # "MWF" are weekdays


def find_columns(table: Table) -> list[int]:
    """The columns of study time, the best first. Hours and minutes may each have their own."""
    if given := [column for column, role in table.roles.items() if role in ROLES]:
        return given
    names = table.names
    with_unit = (name for name in names if _HEADING.fullmatch(name))
    found = [
        column
        for wanted in dict.fromkeys((*MINUTES, *with_unit, *HOURS, *SECONDS, *STUDY_TIME, "length"))
        for column, name in enumerate(names)
        if name == wanted
    ]
    return [column for column in found if _holds_durations(table, column)]


def _holds_durations(table: Table, column: int) -> bool:
    """ "Time" may say when a lesson starts, and "Length" may count pages or words."""
    heading = table.header[column]
    if normalise(heading) == "length":
        return bool(_unit(heading)) or CellShape(table.columns[column]).are_durations
    is_bare = normalise(heading) == "time" and "(" not in heading
    return not (is_bare and all(map(_TIME_OF_DAY.fullmatch, CellShape(table.columns[column]).sample)))


def read_columns(
    table: Table, columns: Sequence[int], rest: Collection[int], ids: Sequence[str]
) -> tuple[list[float | None], list[Finding]]:
    """Minutes for each row, and findings for those that are left unknown. `rest` are the unread columns."""
    readings = [_read_column(table, column) for column in columns]
    if len(readings) > 1:
        units = [_unit(_heading(table, column)) for column in columns]
        headings = quoted([table.header[column] for column in columns])
        readings = [[_join_readings(row, units, headings) for row in zip(*readings, strict=True)]]
    minutes: list[float | None] = []
    findings = []
    for row, reading in enumerate(readings[0] if readings else [None] * len(table)):
        if isinstance(reading, InputError):
            message, place = f"{reading.message} Until then the study time is unknown.", table.location(row)
            bears_on = (Aspect.STUDY_TIME,) if ids[row] else ()
            findings.append(
                Finding("unreadable-duration", Severity.WARNING, message, place, bears_on, (ids[row],))
            )
        minutes.append(None if isinstance(reading, InputError) else reading)
    return minutes, [*findings, *_unread_times(table, rest, ids, minutes)]


def _unread_times(
    table: Table, rest: Collection[int], ids: Sequence[str], minutes: Sequence[float | None]
) -> Iterator[Finding]:
    """Where a row has no study time, another column may give it."""
    if None not in minutes:
        return
    has_none = all(each is None for each in minutes)
    for column in rest:
        cells = table.columns[column]
        if column in table.roles or not (shape := CellShape(cells)).sample:
            continue
        hint = hint_of(table.header[column])
        if hint is Hint.TIME:
            is_suspect = not shape.are_flags and not all(map(_WHEN.fullmatch, shape.sample))
        else:
            is_suspect = hint is Hint.NONE and (shape.are_durations or (has_none and shape.are_amounts))
        rows = zip(ids, cells, minutes, strict=True)
        lacking = tuple(name for name, cell, known in rows if name and cell and known is None)
        if is_suspect and lacking:
            finding = table.unread(column, "it may hold study times", "minutes", Aspect.STUDY_TIME)
            yield replace(finding, objects=lacking)


def _heading(table: Table, column: int) -> str:
    """The user's role gives the unit, except that "duration" leaves it to the heading."""
    role, heading = table.roles.get(column), table.header[column]
    return heading if role is None or (role == "duration" and _ASIDE.search(heading)) else role


def _read_column(table: Table, column: int) -> list[_Reading]:
    heading, mark = _heading(table, column), table.decimal_mark_of(column)

    def read(cell: str) -> _Reading:
        try:
            return None if cell.lower() in _NOT_GIVEN else parse_minutes(cell, heading, mark)
        except InputError as error:
            return InputError(f'in the column "{table.header[column]}", {error.message}')

    return table.parse(column, read)


def _join_readings(row: Sequence[_Reading], units: Sequence[float | None], headings: str) -> _Reading:
    """Several columns may repeat one time, or give its parts: whole hours, and the minutes left over."""
    times = [
        (unit or 1, time) for unit, time in zip(units, row, strict=True) if isinstance(time, int | float)
    ]
    faults = [(unit, fault) for unit, fault in zip(units, row, strict=True) if isinstance(fault, InputError)]
    # Beside minutes, "Duration: 2 weeks" is a span. But nothing stands in for the best column or the hours.
    if faults and (not times or isinstance(row[0], InputError) or any(unit == 60 for unit, _ in faults)):
        return faults[0][1]
    if not times:
        return None
    if all(isclose(time, times[0][1], rel_tol=0.02) for _, time in times):
        return times[0][1]
    times.sort(reverse=True)
    pairs = pairwise(times)
    if all(
        unit > lower and isclose(time / unit, round(time / unit)) and rest < unit
        for (unit, time), (lower, rest) in pairs
    ):
        return sum(time for _, time in times)
    if len(stated := [time for _, time in times if time]) == 1:
        return stated[0]
    return InputError(f"the columns {headings} give different times. Name the right one with --column.")


def _unit(heading: str) -> float | None:
    """Minutes to a bare number under this heading. None if it names a unit such as weeks or credits."""
    name = normalise(heading)
    if named := _HEADING.fullmatch(name):
        return _UNITS[named[1]]
    aside = _ASIDE.search(heading.lower())
    if name in _UNITS or not aside:
        return _UNITS.get(name, 1.0 if name in STUDY_TIME else None)
    return next((_UNITS[word] for word in re.findall("[a-z]+", aside[1]) if word in _UNITS), None)


def parse_minutes(cell: str, heading: str, mark: str) -> float:
    text = re.sub(r"^(?:~|ca\.?|approx\.?|about|\+)\s*", "", cell[:100].lower())
    if text.startswith("p") or ":" in text:
        return _clock_minutes(cell, text, heading)
    total, position, larger = 0.0, 0, None
    while amount := _AMOUNT.match(text, position):
        unit = _UNITS.get(amount[2]) if amount[2] else larger / 60 if larger else _unit(heading)  # "1h30"
        if unit is None or (larger and unit >= larger):
            break
        total += numerals.number(amount[1], mark) * unit
        position, larger = amount.end(), unit
    if not text or position < len(text) or total > 1e12:
        raise InputError(f'"{cell[:60]}" is not a study time. Write one such as 45 min or 1.5 h.')
    return total


def _clock_minutes(cell: str, text: str, heading: str) -> float:
    if ":" in text and normalise(heading) == "time" and "(" not in heading:
        raise InputError(f'"{cell[:60]}" may be a time of day. If it is not, call the column "duration".')
    if not (clock := _CLOCK.fullmatch(text)):
        return durations.minutes(cell)
    if "mm:ss" in heading.lower() and "h:mm" not in heading.lower():
        return int(clock[1]) + int(clock[2]) / 60
    if int(clock[1]) >= 10 and not clock[3] and _unit(heading) != 60 and "h:mm" not in heading.lower():
        raise InputError(f'"{cell}" may be hours or minutes. Write {cell}:00 or 0:{cell}.')
    return 60.0 * int(clock[1]) + int(clock[2])
