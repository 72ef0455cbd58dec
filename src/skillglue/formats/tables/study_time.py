"""A table's column of study times, as people type them."""

import re

from skillglue.formats import numerals
from skillglue.formats.objects import durations
from skillglue.formats.tables.headings import HOURS, MINUTES, STUDY_TIME, normalise
from skillglue.formats.tables.table import Table
from skillglue.model import Finding, InputError, Severity

_UNITS = {
    **dict.fromkeys((*MINUTES, "m", "mn"), 1.0),
    **dict.fromkeys((*HOURS, "h", "hh", "hr", "std", "stunde", "heure", "hora"), 60.0),
    **dict.fromkeys(("seconds", "second", "secs", "sec", "s"), 1 / 60),
}
_STEM = "|".join((*STUDY_TIME, "length", "estimated", "est", "study", "total", "learning", "effort"))
_HEADING = re.compile(f"(?:{_STEM})+(?:in)?({'|'.join(_UNITS)})")
_ASIDE = re.compile(r"[(\[](?:in )?(.*?)[)\]]")
_AMOUNT = re.compile(
    r"([\d.,]+(?:[ \xa0\u202f'’]\d{3})*(?:[.,]\d+)?(?:e[+-]?\d+)?)\s*([a-z]*)\.?(?:[\s,]|and)*"
)
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)\s*(h|hrs?|hours?)?")
_NOT_GIVEN = frozenset({"", "-", "–", "—", "?", "n/a", "na", "nan", "null", "none", "tbd"})


def find_column(table: Table) -> int | None:
    with_unit = (heading for heading in table.header if _HEADING.fullmatch(normalise(heading)))
    lengths = (heading for heading in table.header if normalise(heading) == "length" and _unit(heading))
    return table.find(*MINUTES, *with_unit, *HOURS, *STUDY_TIME, *lengths)


def read_column(table: Table, column: int) -> tuple[list[float | None], list[Finding]]:
    """Minutes for each row. A cell that cannot be read gives None and a finding."""
    heading, mark = table.header[column], table.decimal_mark_of(column)
    faults: dict[str, str] = {}

    def read(cell: str) -> float | None:
        try:
            return None if cell.lower() in _NOT_GIVEN else _minutes(cell, heading, mark)
        except InputError as error:
            faults[cell] = f'in the column "{heading}", {error.message} Until then the study time is unknown.'
            return None

    minutes = table.parse(column, read)
    cells = enumerate(table.columns[column]) if faults else ()
    return minutes, [
        Finding("unreadable-duration", Severity.WARNING, faults[cell], table.location(row))
        for row, cell in cells
        if cell in faults
    ]


def _unit(heading: str) -> float | None:
    """Minutes to a bare number under this heading. None if it names a unit such as weeks or credits."""
    name = normalise(heading)
    if named := _HEADING.fullmatch(name):
        return _UNITS[named[1]]
    aside = _ASIDE.search(heading.lower())
    if name in _UNITS or not aside:
        return _UNITS.get(name, 1.0 if name in STUDY_TIME else None)
    return next((_UNITS[word] for word in re.findall("[a-z]+", aside[1]) if word in _UNITS), None)


def _minutes(cell: str, heading: str, mark: str) -> float:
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
