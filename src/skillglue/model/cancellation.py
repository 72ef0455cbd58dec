"""Stopping a question whose answer nobody waits for any more."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

_Result = TypeVar("_Result")
_is_cancelled: ContextVar[Callable[[], bool]] = ContextVar("is_cancelled", default=lambda: False)


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it passes the handlers that are meant for failures."""


def run_cancellable(work: Callable[[], _Result], is_cancelled: Callable[[], bool]) -> _Result:
    """Once `is_cancelled` says so, the work raises Cancelled at its next `stop_if_cancelled`."""
    token = _is_cancelled.set(is_cancelled)
    try:
        return work()
    finally:
        _is_cancelled.reset(token)


def stop_if_cancelled() -> None:
    """For the steps that long questions repeat. Call it only where nothing shared is half changed."""
    if _is_cancelled.get()():
        raise Cancelled
