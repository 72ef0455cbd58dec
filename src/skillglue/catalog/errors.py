"""Questions that the catalog must refuse, and why."""

from collections.abc import Iterable

from skillglue.catalog.gaps import Gap
from skillglue.model import Error


class GapsError(Error):
    """A sequence that needs more than its first part and the entry knowledge account for."""

    def __init__(self, message: str, gaps: Iterable[Gap] = ()) -> None:
        super().__init__(message)
        self.gaps = tuple(gaps)


class UnreachableError(Error):
    """No course reaches `goals`. `blocking` holds the classes that are taught nowhere or deadlocked."""

    def __init__(self, message: str, goals: Iterable[str] = (), blocking: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.goals = tuple(goals)
        self.blocking = tuple(blocking)
