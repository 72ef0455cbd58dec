"""Who changed what, and undoing it."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Form, Query, Request, Response

from skillglue.model.changes import ChangeKind, Undo
from skillglue.service.history import summarise_history
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.service.pages.writing import write

reading = page_router(Access.LEARNERS)
writing = page_router(Access.WRITE)

_REVISIONS = 50


@reading.get("/history")
async def history(
    context: Context,
    request: Request,
    kind: ChangeKind | None = None,
    key: str = "",
    before: Annotated[int | None, Query(ge=0, le=10**9)] = None,
) -> Response:
    """Of the whole store, or of one thing."""

    def values() -> Values:
        about = (kind, key) if kind else None
        found = summarise_history(context.service.store, context.snapshot, about, before, _REVISIONS + 1)
        shown, query = found[:_REVISIONS], {"kind": kind, "key": key} if kind else {}
        older = found[_REVISIONS:] and urlencode({**query, "before": shown[-1].revision})
        return {"revisions": shown, "kind": kind, "older": older, "newest": before and f"?{urlencode(query)}"}

    return await page(request, "history.html", values)


@writing.post("/undo")
async def undo(request: Request, revision: Annotated[int, Form()]) -> Response:
    return await write(request, [Undo(revision)])
