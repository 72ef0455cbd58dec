"""Study time as ISO 8601 and IMS Meta-data spell it."""

import re
from decimal import Context, Decimal, localcontext
from functools import lru_cache

from skillglue.model import InputError

_NUMBER = r"([0-9]{1,30}(?:[.,][0-9]{1,400})?)"
_DESIGNATED = re.compile(
    r"P(?=T?[0-9])(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?".replace("#", _NUMBER)
)
# IMS Meta-data stores a duration in a date-time field, with or without a date of zeros.
_CLOCK = re.compile(r"P?(?:#-#-()#)?T?#:([0-5]?[0-9]):([0-5]?[0-9](?:[.,][0-9]+)?)".replace("#", _NUMBER))
_WITHOUT_T = re.compile(r"P(?=[0-9])(?:#H)?(?:#M)?(?:#S)?".replace("#", _NUMBER))
_SPANS = ("years", "months", "weeks", "days")
_EXACT = Context(prec=500)  # so that any float is written and read back unchanged


@lru_cache(maxsize=4096)
def minutes(text: str) -> float:
    """The minutes in `PT1H30M` or `01:30:00`. Days and longer units are a span, and are refused."""
    plain = text.strip().upper()
    match = _DESIGNATED.fullmatch(plain) or _CLOCK.fullmatch(plain)
    if not match:
        if _WITHOUT_T.fullmatch(plain):
            raise InputError(
                f"{text!r} lacks the T that ISO 8601 puts before a time; without it M means months. "
                f"Write PT{plain[1:]}."
            )
        raise InputError(f"{text[:80]!r} is not a duration. Write it as PT1H30M or 01:30:00.")
    *spans, hours, whole, seconds = (Decimal((part or "0").replace(",", ".")) for part in match.groups())
    if units := [unit for unit, count in zip(_SPANS, spans, strict=True) if count]:
        remedy = "Give the hours and minutes of work, as in PT1H30M."
        if _WITHOUT_T.fullmatch(plain):
            remedy = f"If you mean minutes, write PT{plain[1:]}."
        raise InputError(f"{text!r} counts {' and '.join(units)}, so it is a span, not study time. {remedy}")
    with localcontext(_EXACT):
        return float(hours * 60 + whole + seconds / 60)


def iso_duration(total_minutes: float) -> str:
    """An ISO 8601 duration in hours, minutes and seconds, which `minutes` reads back exactly."""
    with localcontext(_EXACT):
        whole, seconds = divmod(Decimal(str(abs(total_minutes))) * 60, 60)
        counts = zip((*divmod(whole, 60), seconds), "HMS", strict=True)
        return "PT" + ("".join(f"{count.normalize():f}{unit}" for count, unit in counts if count) or "0M")
