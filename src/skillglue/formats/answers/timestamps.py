"""Moments as logs spell them, in seconds since 1970. A time without a zone counts as UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from skillglue.formats import numerals
from skillglue.formats.tables.headings import normalise
from skillglue.model import InputError

DAY = 86_400.0
_LATEST = 7e9  # the year 2191
_SPREADSHEET_1970 = 25_569  # spreadsheets count days from the end of 1899
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_CLOCK = re.compile(
    r"(?:[T\s,]|at)+(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_DAY_NAME = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?"
_NAMED = [
    re.compile(rf"{_DAY_NAME}{first}[- ]+{second}[-, ]+(?P<year>\d{{4}}|\d\d)", re.IGNORECASE)
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]


def from_numbers(numbers: NDArray[np.float64], heading: str = "") -> NDArray[np.float64]:
    """Seconds, with infinity for a number that is no time. The heading or else the size gives the unit."""
    if re.search(r"(?<![a-z])ms\b|[a-z]Ms\b|[Mm]illi", heading):
        seconds = numbers / 1000
    elif normalise(heading) in ("day", "days"):
        seconds = numbers * DAY
    elif heading and _are_spreadsheet_days(numbers, heading):
        seconds = ((numbers - _SPREADSHEET_1970) * DAY).round(3)
    else:
        seconds = numbers
    for _ in ("milliseconds", "microseconds", "nanoseconds"):
        if (finer := seconds > 1e11).any():
            seconds = np.where(finer, seconds / 1000, seconds)
    return np.where(np.abs(seconds) > _LATEST, np.inf, seconds)


def _are_spreadsheet_days(numbers: NDArray[np.float64], heading: str) -> bool:
    """As in 45365.378472. Seconds hardly ever stay in this range and are finer than a thousandth."""
    if ((numbers < 30_000) | (numbers > 60_000)).any():
        return False
    return "date" in normalise(heading) or bool((np.abs(numbers - numbers.round(3)) > 1e-7).any())


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Whether dates such as 01/02/2024 put the day first, if the column's other dates settle it."""
    dates = [(int(match[1]), int(match[3])) for cell in cells if (match := _YEAR_LAST.match(cell))]
    day_first, month_first = any(a > 12 for a, _ in dates), any(b > 12 for _, b in dates)
    return None if day_first == month_first else day_first


def from_date(text: str, day_first: bool | None = None) -> float:
    """A date, with or without a time of day."""
    try:
        return _seconds(datetime.fromisoformat(text))
    except ValueError:
        clock = _CLOCK.search(text[:80])
    try:
        day = _date(text[: clock.start()] if clock else text, day_first)
        return _seconds(_at(day, clock) if clock else day)
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise not_a_time(text) from None


def moment(value: object) -> float:
    """One moment, given as a number, a date or text."""
    if isinstance(value, date | np.datetime64):
        value = str(value)
    if isinstance(value, str):
        try:
            value = numerals.number(value)
        except InputError:
            return from_date(str(value).strip())
    if isinstance(value, Real) and not isinstance(value, bool) and -1e30 < float(value) < 1e30:
        seconds = float(from_numbers(np.array([float(value)]))[0])
        if seconds != np.inf:
            return seconds
    raise not_a_time(str(value))


def not_a_time(text: str) -> InputError:
    return InputError(
        f'"{text[:60]}" is not a time. Write one such as 2024-03-31 14:05, or seconds since 1970.'
    )


def _seconds(when: datetime) -> float:
    return (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp()


def _date(text: str, day_first: bool | None) -> datetime:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime(int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), _year(match[4])
        if day_first is None and first != second and max(first, second) <= 12:
            either = f"{year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}"
            raise InputError(f'the date "{text}" is ambiguous. Write the year first: {either}.')
        day, month = (first, second) if day_first or first > 12 else (second, first)
        return datetime(year, month, day)
    if match := _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text):
        month = [name.startswith(match["month"].lower()) for name in _MONTHS].index(True) + 1
        return datetime(_year(match["year"]), month, int(match["day"]))
    raise ValueError(text)


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _at(day: datetime, clock: re.Match[str]) -> datetime:
    hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups("")
    hours = int(hour) % 12 + (12 if half.lower() == "p" else 0) if half else int(hour)
    zone = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
    seconds = timedelta(seconds=float(second.replace(",", ".") or 0))
    return day.replace(hour=hours, minute=int(minute)) + seconds + (zone if sign == "-" else -zone)
