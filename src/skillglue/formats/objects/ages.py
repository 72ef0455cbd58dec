"""A range of ages in years, as tables, LOM and schema.org spell it."""

import re
from typing import TypeAlias

Ages: TypeAlias = tuple[int | None, int | None]  # None is an open end

_AGES = re.compile(
    r"(?:ages?d?:? ?|from |de |von )?"
    r"(?:(?P<low>[0-9]{1,3}) ?(?:[-–—]|to|à|a|bis|tot) ?(?P<high>[0-9]{1,3})"
    r"|(?P<least>[0-9]{1,3}) ?(?:[-–—]u?|\+|and (?:up|over|older))"
    r"|(?:u?[-–—]|up to) ?(?P<most>[0-9]{1,3})"
    r"|(?P<only>[0-9]{1,3}))"
    r"(?: ?(?:years?(?: old)?|ans|años|anni|jahren?|jaar))?",
    re.IGNORECASE,
)


def parse_ages(text: str) -> Ages | None:
    """None for anything else, and for a range that runs backwards."""
    if not (match := _AGES.fullmatch(" ".join(text.split()))):
        return None
    ends = match["low"] or match["least"] or match["only"], match["high"] or match["most"] or match["only"]
    youngest, oldest = (int(age) if age else None for age in ends)
    return None if youngest is not None and oldest is not None and youngest > oldest else (youngest, oldest)


def age_text(ages: Ages) -> str:
    return "-".join("" if age is None else str(age) for age in ages)
