"""One request's view of the service, and how its questions are run."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request, Response
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from skillglue.catalog import Catalog
from skillglue.model.cancellation import run_cancellable
from skillglue.service.http import limits
from skillglue.service.state import Lane, Service
from skillglue.store import Snapshot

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
