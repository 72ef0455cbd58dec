"""The time left for a call."""

from time import monotonic

from skillglue.model import InputError


class OutOfTime(Exception):
    """Ends the improvement of a plan. It never leaves this package."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
            raise InputError(f"time_limit is a number of seconds, 0 or more, not {seconds!r}.")
        self._end = monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - monotonic())

    def check(self) -> None:
        if monotonic() >= self._end:
            raise OutOfTime


NEVER = Deadline(float("inf"))
