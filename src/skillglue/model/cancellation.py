"""Stopping a question whose answer nobody waits for any more."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

_Result = TypeVar("_Result")
_is_cancelled: ContextVar[Callable[[], bool] | None] = ContextVar("is_cancelled", default=None)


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
    if (is_cancelled := _is_cancelled.get()) and is_cancelled():
        raise Cancelled


def cancellation_test() -> Callable[[], bool] | None:
    """For a library that polls a callback of its own. None where the work cannot be cancelled."""
    return _is_cancelled.get()
