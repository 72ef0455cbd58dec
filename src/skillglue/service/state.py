"""What all requests share, and the background work that keeps it current."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakSet

from skillglue.catalog import Catalog
from skillglue.model import Error
from skillglue.service import limits
from skillglue.service.failures import log, log_failure
from skillglue.service.mastery_states import MasteryStates
from skillglue.service.metrics import Metrics
from skillglue.service.review_jobs import ReviewJobs
from skillglue.service.suggesters import Suggesters
from skillglue.store import Replica, StoreUnavailableError
from skillglue.store.credentials import Credential, valid_credentials

if TYPE_CHECKING:
    from skillglue.learners import BktModel, DinaModel
    from skillglue.suggest import SentenceModel

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 5.0  # after a load that failed
_MOST_UNSETTLED_SECONDS = 15.0  # while one build follows another
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Settings:
    private: bool = False  # every call needs a token, as it must beyond loopback
    hosts: Sequence[str] = ()  # names that a request may call the server, besides localhost and addresses
    upload_mib: int = limits.UPLOAD_MIB
    access_log: bool = False
    bkt: "BktModel | None" = None
    dina: "DinaModel | None" = None
    embeddings: "SentenceModel | None" = None  # without one, suggestions use words alone


class Lane(ThreadPoolExecutor):
    """Threads for one kind of work, so that a queue for it holds up no other kind."""

    async def run(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self, work)


class Service:
    def __init__(
        self, replica: Replica, settings: Settings, on_load: Callable[[], object] = lambda: None
    ) -> None:
        """`on_load` runs in the background once a catalog that is built, not patched, has its indexes."""
        self.replica, self.store, self.settings = replica, replica.store, settings
        self.cookie = f"skillglue_{self.store.id}"  # browsers share cookies between ports
        self.questions, self.solver = Lane(16), Lane(4)
        self.database, self.edits, self.imports = Lane(8), Lane(4), Lane(1)
        self.mastery = MasteryStates(self.store, settings.bkt)
        self.suggesters = Suggesters(settings.embeddings)
        self.reviews = ReviewJobs(self.suggesters)
        self.store_is_up = True
        self.is_behind = False  # the store's sources do not load here
        self._indexed: WeakSet[Catalog] = WeakSet()  # those whose lazy indexes have been built
        self._settled: WeakSet[object] = WeakSet()  # the builds for which `on_load` has been called
        self._settled_at = time.monotonic()
        self.credentials: dict[str, Credential] = {}
        self.metrics = Metrics(replica, lambda: self.store_is_up)
        self._on_load = on_load
        self._stopping = threading.Event()
        self.read_credentials()
        replica.refresh()

    def start(self) -> None:
        for task in (
            self._follow_catalog,
            self._follow_credentials,
            self._build_indexes,
            self._follow_builds,
            self._follow_erasures,
        ):
            threading.Thread(target=self._repeat, args=(task,), daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.reviews.close()
        for lane in (self.questions, self.solver, self.database, self.edits, self.imports):
            lane.shutdown(wait=False, cancel_futures=True)

    def read_credentials(self) -> dict[str, Credential]:
        """By digest. The copy lets catalog reads go on while the database is down."""
        self.credentials = found = {c.digest: c for c in valid_credentials(self.store)}
        return found

    def _repeat(self, task: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            try:
                task()
            except Exception as error:
                log_failure("background work", error)
                time.sleep(_RETRY_SECONDS)
            self._stopping.wait(_POLL_SECONDS)

    def _follow_credentials(self) -> None:
        try:
            self.read_credentials()
        except StoreUnavailableError as error:
            if self.store_is_up:
                log.warning("%s Catalog reads go on.", error)
            self.store_is_up = False
        else:
            if not self.store_is_up:
                log.warning("The store is back.")
            self.store_is_up = True

    def _follow_erasures(self) -> None:
        with suppress(StoreUnavailableError):  # `_follow_credentials` reports it
            self.mastery.forget_erased()

    def _follow_catalog(self) -> None:
        try:
            self.replica.refresh()
            self.is_behind = False
        except StoreUnavailableError:
            pass  # `_follow_credentials` reports it
        except Error as error:
            if not self.is_behind:
                log.error("The store's newest revision does not load here, so the last is kept: %s", error)
            self.is_behind = True
            self._stopping.wait(_RETRY_SECONDS)

    def _build_indexes(self) -> None:
        """It gives way to work that someone waits for. A change may also make these indexes useless."""
        snapshot = self.replica.snapshot
        if snapshot.base not in self._indexed:
            for catalog in dict.fromkeys((snapshot.catalog, snapshot.base)):
                for step in catalog.internals.index_builders():
                    is_busy = self.replica.is_rebuilding or self.suggesters.is_building
                    if is_busy or self.replica.snapshot.base is not snapshot.base:
                        return
                    step()
            self._indexed.add(snapshot.base)

    def _follow_builds(self) -> None:
        base = self.replica.snapshot.base
        is_overdue = time.monotonic() > self._settled_at + _MOST_UNSETTLED_SECONDS
        if (build := base.internals.build) not in self._settled and (base in self._indexed or is_overdue):
            self._on_load()
            self._settled.add(build)
            self._settled_at = time.monotonic()
