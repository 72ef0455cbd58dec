"""Numbers as people type them, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

from skillglue.model import InputError, Location

_SPACED = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234 is a fraction or over a thousand
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_FRACTION = re.compile(r"(?<![\d.,])(?![1-9]\d{0,2}[.,]\d{3}(?!\d))\d*([.,])\d+(?![\d.,])")


def decimal_mark(cells: Iterable[str], usual: str) -> str:
    """The mark that a column's unambiguous fractions use: `usual` if it has none, and "" if it has both."""
    marks = {fraction[1] for cell in cells if (fraction := _FRACTION.search(cell))}
    return usual if not marks else marks.pop() if len(marks) == 1 else ""


def number(text: str, mark: str = ".") -> float:
    """`mark` is the decimal mark where that is known. It matters only for the likes of 1,234 and 1.234."""
    digits = _SPACED.sub("", text.strip()).replace("−", "-")
    if digits.endswith("%") and _PLAIN.fullmatch(percent := digits[:-1].rstrip()):
        return number(percent, mark) / 100
    if either := _EITHER.fullmatch(digits):
        if either[1] != mark:
            whole, fraction = digits.replace(either[1], ""), digits.replace(",", ".")
            unambiguous = fraction.rstrip("0").rstrip(".") if fraction.endswith("0") else fraction + "0"
            raise InputError(f'"{text}" is ambiguous. Write {whole} or {unambiguous}.')
    elif grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    if (
        len(digits) < 400
        and _PLAIN.fullmatch(digits)
        and math.isfinite(value := float(digits.replace(",", ".")))
    ):
        return value
    raise InputError(f'"{text[:60]}" is not a number. Write one such as 12 or 0.5.')


def confidence(text: str, location: Location | None = None, most: float = 1) -> float | None:
    """A fraction or a percentage. A mapping whose confidence cannot be read must not pass for a sure one."""
    if (text := text.strip()).lower() in ("", "-", "na", "n/a", "null"):
        return None
    with suppress(InputError):  # no confidence is in the thousands, so 1,000 is 1
        value = number(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
        if 0 <= value <= most:
            return value
    message = f'"{text[:60]}" is not a confidence between 0 and 1. Write one such as 0.85 or 85%.'
    raise InputError(message, location)


def without_point(cell: str) -> str:
    """A data frame writes 2 as 2.0 in a column that has an empty cell."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell
