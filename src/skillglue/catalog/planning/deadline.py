"""The time left for a call."""

from time import monotonic

from skillglue.model import InputError
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.messages import argument


class OutOfTime(Exception):
    """Ends the improvement of a plan. It never leaves this package."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
            raise InputError(argument("time_limit") + f" is a number of seconds, 0 or more, not {seconds!r}.")
        self._end = monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - monotonic())

    def check(self) -> None:
        stop_if_cancelled()
        if monotonic() >= self._end:
            raise OutOfTime


NEVER = Deadline(float("inf"))
