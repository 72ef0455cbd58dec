"""Arguments that bound the work."""

from reprlib import repr as brief

from skillglue.model import InputError


def check_count(count: int, name: str) -> None:
    if not hasattr(count, "__index__") or isinstance(count, bool) or count < 1:
        raise InputError(f"{name} is {brief(count)}. Give a whole number of 1 or more.")
