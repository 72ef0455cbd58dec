"""One request's view of the service, and how its questions are run."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request, Response
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from skillglue.catalog import Catalog
from skillglue.model.cancellation import run_cancellable
from skillglue.model.changes import Change
from skillglue.service import limits
from skillglue.service.state import Lane, Service
from skillglue.store import Receipt, Snapshot
from skillglue.store.consequences import Consequences, foresee
from skillglue.store.replica import are_quick

_Result = TypeVar("_Result")


@dataclass(slots=True)
class RequestContext:
    service: Service
    snapshot: Snapshot  # the response names its revision, so a write puts the one that it made here
    receive: Receive
    body_limit: int = limits.BODY_BYTES
    author: str = ""  # the name of its token or session, once it has been authorised

    @property
    def catalog(self) -> Catalog:
        return self.snapshot.catalog

    async def catch_up(self, revision: int) -> None:
        """See at least this revision, which another replica may only just have made."""
        if revision > self.snapshot.revision:
            self.snapshot = await self.service.edits.run(self.service.replica.refresh)

    async def apply(self, changes: Sequence[Change], against: int | None = None, stamp: str = "") -> Receipt:
        """Make the changes in the credential's name. From here on, the request sees what they leave."""
        service = self.service
        lane = service.edits if are_quick(changes) else service.imports
        receipt = await lane.run(lambda: service.replica.apply(changes, self.author, against, stamp=stamp))
        self.snapshot = receipt.snapshot
        return receipt

    def foresee(self, changes: Sequence[Change]) -> Consequences:
        """What the changes would do. It blocks, so call it on a lane."""
        return foresee(self.service.store, self.snapshot, self.service.replica.preview(changes).snapshot)

    async def ask(self, question: Callable[[], _Result], lane: Lane | None = None) -> _Result:
        """Run work that changes nothing on another thread, and stop it if the client leaves.

        Read the body first: waiting for the client to leave discards whatever else it sends.
        """
        lane = lane or self.service.questions
        finished = threading.Event()
        departure = asyncio.ensure_future(self._wait_for_departure())
        result = asyncio.ensure_future(lane.run(lambda: run_cancellable(question, finished.is_set)))
        try:
            await asyncio.wait((result, departure), return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise ClientDisconnect
            return result.result()
        finally:
            result.cancel()  # which also takes it out of the lane's queue
            departure.cancel()
            finished.set()

    async def answer(
        self, question: Callable[[], Mapping[str, object]], lane: Lane | None = None
    ) -> Response:
        """`ask`, for JSON. It may be large, so it is encoded on that thread and not validated again."""
        return await self.ask(lambda: Response(to_json(question()), media_type="application/json"), lane)

    async def _wait_for_departure(self) -> None:
        while (await self.receive())["type"] != "http.disconnect":
            pass


def context_of(request: Request) -> RequestContext:
    context: RequestContext = request.state.context
    return context


async def _context(request: Request) -> RequestContext:  # FastAPI would give a plain function a thread
    return context_of(request)


Context = Annotated[RequestContext, Depends(_context)]
