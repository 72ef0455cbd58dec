"""A typed cell as text: what the spreadsheet displays, unless that hides part of the value or is ambiguous.

So 1.10, 007, 85% and 45 min are read as shown. Digits that a format rounds away are kept, thousands are
not grouped, and a whole date is written as in ISO 8601. Format codes are those of ECMA-376, 18.8.30-31.
"""

import datetime
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

# The codes that a workbook may use by number alone, and that change how a cell is read.
BUILT_IN_FORMATS = {
    2: "0.00", 4: "#,##0.00", 9: "0%", 10: "0.00%", 16: "d-mmm", 17: "mmm-yy", 20: "h:mm",
    39: "#,##0.00", 40: "#,##0.00",
}  # fmt: skip
_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|(?i:general|d+|m+|y+)|.', re.DOTALL)
_DIGITS = ("0", "#", "?")
_MONTHS = "January February March April May June July August September October November December"
# A spreadsheet takes the id 1.2.10 for a date. Dates that people mean have zeros in front, or a whole year.
_DOTTED_ID = re.compile(r"([1-9]\.[1-9]\d?|[1-9]\d\.[1-9])\.\d\d?")


def cell_text(value: object, code: str = "") -> str:
    """`code` is the cell's number format. Without one, the number 6 is 6 and not 6.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and code and 0 <= abs(value) < 1e15:
        return _formatted_number(value, code)
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime.time) and not value.second and _is_clock(code):
        return f"{value.hour:0{2 if 'hh' in code.lower() else 1}}:{value.minute:02}"
    if isinstance(value, datetime.date) and code:
        return date_text(value, _formatted_date(value, code))
    return str(value)


def date_text(value: datetime.date, shown: str) -> str:
    """A cell that shows less than a whole date, such as 3-4, is usually an id or a range that was typed."""
    has_time = isinstance(value, datetime.datetime) and value.time() != datetime.time()
    is_partial = 0 < len(re.findall(r"\d+|[^\W\d]+", shown)) < 3 and not re.fullmatch(r"\d{6,}", shown)
    return shown if not has_time and (is_partial or _DOTTED_ID.fullmatch(shown)) else str(value)


def changes_text(code: str) -> bool:
    """Whether any cell with this format can be read otherwise than with none."""
    if _is_date(code):
        samples: tuple[object, ...] = (datetime.date(2001, 2, 3), datetime.time(1, 30))
    else:
        samples = (0.0, 1.0, -1.0, 0.5)
    return any(cell_text(sample, code) != cell_text(sample) for sample in samples)


def _is_clock(code: str) -> bool:
    return bool(re.fullmatch(r"(\[\$[^\]]*\])?hh?:mm(;@)?", code.lower()))


def _is_date(code: str) -> bool:
    return any(token[0] in "dmyhs" for token in _TOKEN.findall(code.lower()))


def _literal(token: str) -> str:
    if token[0] in "_*[":  # padding, a colour, a locale or a currency
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


def _formatted_date(value: datetime.date, code: str) -> str:
    """Empty for a format with a time of day."""
    tokens = _TOKEN.findall(code.partition(";")[0])
    if any(token.lower() in ("h", "s") for token in tokens):
        return ""
    month = _MONTHS.split()[value.month - 1]
    fields = {"d": str(value.day), "dd": f"{value.day:02}", "m": str(value.month), "mm": f"{value.month:02}"}
    fields |= {"mmm": month[:3], "mmmm": month, "yy": f"{value.year % 100:02}", "yyyy": str(value.year)}
    return "".join(fields.get(token.lower()) or _literal(token) for token in tokens)


class _Pattern(NamedTuple):
    whole: tuple[str, ...]  # the tokens before the decimal point
    decimals: int  # the least that are shown
    suffix: str
    scale: int  # 100 for a percentage


@lru_cache(maxsize=1024)
def _patterns(code: str) -> tuple[_Pattern | None, ...]:
    """For positive numbers, negative ones and zero. None where the plain number is read."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if re.match(r"\[[<>=]", token):  # a condition
            return None, None, None
        if token == ";":
            sections.append([])
        else:
            sections[-1].append("#" if token.lower() == "general" else token)
    positive = _pattern(sections[0])
    return positive, positive, _pattern(sections[2]) if len(sections) > 2 else positive


def _pattern(tokens: list[str]) -> _Pattern | None:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        word = "".join(map(_literal, tokens)).strip()  # as in "yes";;"no". A dash for zero stays 0.
        return _Pattern((), 0, word, 1) if word.isalpha() and not _is_date("".join(tokens)) else None
    end = places[-1] + 1
    if {"E", "e", "/", "@"} & set(tokens) or tokens[end : end + 1] == [","] or _is_date("".join(tokens)):
        return None  # scientific, a fraction, text, or in thousands
    point = tokens.index(".") if "." in tokens[:end] else end
    whole = [token for token in tokens[:point] if token != ","]
    suffix = "".join(map(_literal, tokens[end:]))
    whole += [] if places[0] < point else ["#"]
    return _Pattern(tuple(whole), tokens[point:end].count("0"), suffix, 100 if "%" in tokens else 1)


def _formatted_number(value: float, code: str) -> str:
    pattern = _patterns(code)[0 if value > 0 else 1 if value < 0 else 2]
    if pattern is None:
        return cell_text(value)
    if not pattern.whole:
        return pattern.suffix if value >= 0 else cell_text(value)
    digits, _, fraction = f"{Decimal(f'{abs(value) * pattern.scale:.15g}'):f}".partition(".")
    first = next(at for at, token in enumerate(pattern.whole) if token in _DIGITS)
    shown = ""
    for at, token in reversed(list(enumerate(pattern.whole))):  # places are filled from the right
        if token in _DIGITS:
            taken = digits if at == first else digits[-1:]
            digits = digits[: len(digits) - len(taken)]
            shown = (taken or ("0" if token == "0" else "")) + shown
        else:
            shown = _literal(token) + shown
    fraction = fraction.ljust(pattern.decimals, "0")
    return ("-" if value < 0 else "") + shown + (f".{fraction}" if fraction else "") + pattern.suffix
