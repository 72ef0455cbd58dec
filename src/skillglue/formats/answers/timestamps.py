"""Moments as logs spell them, in seconds since 1970. A time without a zone counts as UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from numbers import Real

import numpy as np
from dateutil import parser  # type: ignore[import-untyped]
from numpy.typing import NDArray

from skillglue.formats import numerals
from skillglue.formats.headings import normalise
from skillglue.model import InputError

DAY = 86_400.0
_LATEST = 7e9  # the year 2191
_SPREADSHEET_1970 = 25_569  # spreadsheets count days from the end of 1899
_CLOCK = re.compile(r"(?:[T\s,]|at)+(?=\d\d?:\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_DATE_LIKE = re.compile(
    r"^(\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{2,4})(?![\d.])|^1\d{9}(\d{3}|\.\d+)?$|"
    r"^20\d\d[01]\d[0-3]\d$|^(\w+,? )?(\d\d?\w*\.?[- ][^\W\d]{3,}\.?|[^\W\d]{3,}\.? \d\d?\w*,?)[- ]\d{2,4}\b"
)
_EPOCH, _OTHER_DAY = datetime(1970, 1, 1), datetime(1971, 3, 2)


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
        day, *clock = _CLOCK.split(text[:80], maxsplit=1)
    try:
        return _day(day, day_first) + sum(map(_time_of_day, clock))
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise not_a_time(text) from None


def looks_like_a_date(text: str) -> bool:
    """Also a count of seconds or milliseconds from the years 2001 to 2033."""
    return bool(_DATE_LIKE.search(text[:80]))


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


# Days and times of day repeat in a log, though their pairs do not, and dateutil is slow.
@lru_cache(maxsize=10_000)
def _day(text: str, day_first: bool | None) -> float:
    text = re.sub("[年月日]", " ", text)
    year_last = _YEAR_LAST.match(text) is not None
    read = partial(parser.parse, text, ignoretz=True)
    day = read(default=_EPOCH, dayfirst=year_last and bool(day_first))
    if day != read(default=_OTHER_DAY, dayfirst=year_last and bool(day_first)):
        raise ValueError("the day, the month or the year is missing")
    if year_last and day_first is None and (other := read(dayfirst=True)) != day:
        either = f"{other:%Y-%m-%d} or {day:%Y-%m-%d}"
        raise InputError(f'the date "{text}" is ambiguous. Write the year first: {either}.')
    return _seconds(day)


@lru_cache(maxsize=100_000)
def _time_of_day(text: str) -> float:
    def zone(name: str | None, offset: int | None) -> int:
        if name and offset is None:
            raise ValueError("a zone's abbreviation may mean several")
        return offset or 0

    # dateutil would read GMT+2 as POSIX does, two hours behind.
    return _seconds(parser.parse(re.sub(r"(UTC|GMT) ?(?=[+-])", "", text), default=_EPOCH, tzinfos=zone))
