"""One review queue on this server: filling it, and keeping its next items current, both in the background."""

from __future__ import annotations

import hashlib
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from skillglue.model import Error, InputError
from skillglue.model.cancellation import Cancelled, run_cancellable
from skillglue.model.changes import ChangeKind, DecideMapping, DecideTag
from skillglue.model.reviews import ReviewRow, ReviewScope
from skillglue.service import limits
from skillglue.service.failures import log_failure
from skillglue.service.suggesters import Suggesters, has_only_new_decisions
from skillglue.store import ConflictError, Snapshot

if TYPE_CHECKING:
    from skillglue.catalog.impact import Impact
    from skillglue.suggest.queue import QueueItem, Suggester

_AHEAD = 20  # items that are kept ready beyond those shown
_PATIENCE_SECONDS = 0.5  # how long a reader waits for background work that has been quick so far
_MOST_REVISED = 2_000  # items that are ranked again before they are accepted or downloaded together


class JobState(StrEnum):
    RUNNING = "running"
    STOPPED = "stopped"
    FINISHED = "finished"
    FAILED = "failed"


class Outlook(NamedTuple):
    """What is known of an item's rows. It may be some revisions old."""

    revision: int
    impacts: dict[tuple[str, str, tuple[str, ...]], Impact]  # by row's key; empty while input is unread


class Selection(NamedTuple):
    """Rows to accept together."""

    rows: list[ReviewRow]
    token: str  # names just these rows


def as_decision(row: ReviewRow, accepted: bool) -> DecideTag | DecideMapping:
    if row.is_tag:
        return DecideTag(row.item, row.relation, row.classes[0], accepted, row.confidence, row.why)
    return DecideMapping(row.item, row.relation, row.classes, accepted, row.confidence, row.why)


class ReviewJob:
    def __init__(self, scope: ReviewScope, snapshot: Snapshot, suggesters: Suggesters) -> None:
        from skillglue.suggest.queue import ReviewQueue

        self.scope, self.queue = scope, ReviewQueue(scope)
        self.state, self.error = JobState.STOPPED, ""
        self.done = self.total = 0  # items suggested for. Both are 0 while the texts are being read.
        self.outlooks: dict[str, Outlook] = {}
        self._snapshot, self._suggesters = snapshot, suggesters
        self._suggester: Suggester | None = None
        self._filling = threading.Lock()
        self._stopping, self._closed = threading.Event(), threading.Event()
        self._changed = threading.Condition()
        self._asked: tuple[Snapshot, Sequence[str]] | None = None  # the newest wish for outlooks
        self._is_looking = False
        self._look_seconds = 0.0

    def fits(self, snapshot: Snapshot) -> bool:
        """Under other sources, its ids could mean other things."""
        then = self._snapshot
        has_taxonomies = snapshot.catalog.taxonomies.keys() >= then.catalog.taxonomies.keys()
        return has_taxonomies and snapshot.contents[ChangeKind.SOURCE] == then.contents[ChangeKind.SOURCE]

    def is_outdated(self, snapshot: Snapshot) -> bool:
        return not (self.scope.uploaded or has_only_new_decisions(self._snapshot.contents, snapshot.contents))

    def start(self) -> None:
        """Or go on, if it was stopped."""
        with self._changed:
            if self.state is JobState.STOPPED:
                self.state, self._stopping = JobState.RUNNING, threading.Event()
                threading.Thread(target=self._fill, args=(self._stopping,), daemon=True).start()

    def stop(self) -> None:
        """What has been suggested so far can still be reviewed."""
        with self._changed:
            self._stopping.set()
            if self.state is JobState.RUNNING:
                self.state = JobState.STOPPED

    def close(self) -> None:
        self.stop()
        self._closed.set()

    def wait_briefly(self) -> None:
        """So that a small job's first page has its rows."""
        with self._changed:
            self._changed.wait_for(lambda: self.state is not JobState.RUNNING, _PATIENCE_SECONDS)

    def next_items(self, snapshot: Snapshot, at: str, count: int, *, pinned: bool = False) -> list[QueueItem]:
        """Those that wait, from `at` on. With `pinned`, that one comes first even if it waits no more."""

        def find(most: int) -> list[QueueItem]:
            first = self.queue.item(snapshot.catalog, at) if pinned else None
            rest = islice(self.queue.waiting(snapshot.catalog, at), most)
            return [first, *(item for item in rest if item.id != at)][:most] if first else list(rest)

        ids = [item.id for item in find(count + _AHEAD)]
        if not self.is_current(snapshot, ids[:count]):
            with self._changed:
                self._asked = snapshot, ids
                if not self._is_looking:
                    self._is_looking = True
                    threading.Thread(target=self._keep_looking, daemon=True).start()
                if self._look_seconds < _PATIENCE_SECONDS:
                    self._changed.wait_for(lambda: self.is_current(snapshot, ids[:count]), _PATIENCE_SECONDS)
        return find(count)

    def is_current(self, snapshot: Snapshot, ids: Sequence[str]) -> bool:
        return all(id in self.outlooks and self.outlooks[id].revision >= snapshot.revision for id in ids)

    def revise_all(self, snapshot: Snapshot) -> None:
        """Let the decisions so far bear on every waiting row, if that is quick."""
        if self._suggester and len(self.queue.order) <= _MOST_REVISED:
            ids = [item.id for item in self.queue.waiting(snapshot.catalog)]
            self.queue.revise(self._suggester, snapshot.catalog, ids)

    def select(self, snapshot: Snapshot, least: float, among: int | None = None) -> Selection:
        """The waiting rows with at least this confidence. The token keeps rows that come later out."""
        among = len(self.queue.order) if among is None else among
        self.revise_all(snapshot)
        rows = self.queue.confident(snapshot.catalog, least, among, limits.SUGGESTED_ITEMS)
        digest = hashlib.sha256(ascii(sorted(row.key for row in rows)).encode()).hexdigest()[:16]
        return Selection(rows, f"{among}-{digest}")

    def accept_selected(
        self, snapshot: Snapshot, least: float, token: str
    ) -> list[DecideTag | DecideMapping]:
        """The changes, unless they would be others than the reviewer was told of."""
        among = token.partition("-")[0][:9]
        selection = self.select(snapshot, least, int(among) if among.isdecimal() else 0)
        if selection.token != token:
            raise ConflictError("the waiting rows have changed since they were counted. Count them again.")
        return [as_decision(row, True) for row in selection.rows]

    def _fill(self, stopping: threading.Event) -> None:
        def work() -> None:
            if self.scope.uploaded:
                self.queue.fill_from_tables(self._snapshot.catalog)
                return
            self._suggester = self._suggester or self._suggesters.for_scope(self._snapshot, self.scope)
            self.queue.fill(self._suggester, self._snapshot.catalog, self._report)

        with self._filling:  # a run that was stopped may still be on its way out
            error = _attempt(work, stopping.is_set)
        with self._changed:
            if not stopping.is_set():
                self.state, self.error = JobState.FAILED if error else JobState.FINISHED, error
            self._changed.notify_all()

    def _report(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def _keep_looking(self) -> None:
        while True:
            with self._changed:
                self._changed.notify_all()
                asked, self._asked = self._asked, None
                if asked is None:
                    self._is_looking = False
                    return
            self._look(*asked)

    def _look(self, snapshot: Snapshot, ids: Sequence[str]) -> None:
        catalog, outlook, start = snapshot.catalog, Outlook(snapshot.revision, {}), time.monotonic()

        def work() -> None:
            if self._suggester:
                self.queue.revise(self._suggester, catalog, ids)
            rows = [row for id in ids if (item := self.queue.item(catalog, id)) for row in item.candidates]
            with suppress(InputError):  # unread input stops a check, but not a review
                outlook.impacts.update(
                    zip((row.key for row in rows), catalog.impact(rows, most_objects=3), strict=True)
                )

        if not self.is_current(snapshot, ids):
            _attempt(work, self._closed.is_set)
            self.outlooks.update(dict.fromkeys(ids, outlook))
            self._look_seconds = time.monotonic() - start


def _attempt(work: Callable[[], None], is_cancelled: Callable[[], bool]) -> str:
    """Why the work failed, or nothing."""
    try:
        run_cancellable(work, is_cancelled)
    except Cancelled:
        pass
    except Error as error:
        return str(error)
    except Exception as error:
        log_failure("a review queue", error)
        return "the server failed. Its log says where; please report it."
    return ""
