"""The change log: who changed what, undoing it, and the edits that are in force."""

from typing import Annotated, Any

from fastapi import Path, Query, Response
from typing_extensions import TypedDict

from skillglue.model.changes import ChangeKind, Discard, Undo
from skillglue.model.values import JsonOf, to_json
from skillglue.service.api import shapes
from skillglue.service.api.writing import Against, InPath, RevisionNumber, write
from skillglue.service.history import ChangeSummary, RevisionSummary, summarise_edits, summarise_history
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import api_router

reading = api_router(Access.LEARNERS, "Changes")
writing = api_router(Access.WRITE, "Changes")


class HistoryJson(TypedDict):
    revisions: list[Annotated[dict[str, Any], JsonOf(RevisionSummary)]]
    more: bool


class EditsJson(TypedDict):
    edits: list[Annotated[dict[str, Any], JsonOf(ChangeSummary)]]


@reading.get("/history", response_model=HistoryJson)
async def history(
    context: Context,
    kind: ChangeKind | None = None,
    key: str = "",
    before: RevisionNumber = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Response:
    """Revisions, the newest first: of the whole store, or of one thing by its `kind` and `key`."""

    def describe() -> HistoryJson:
        about = (kind, key) if kind else None
        found = summarise_history(context.service.store, context.snapshot, about, before, limit + 1)
        return {"revisions": to_json(found[:limit]), "more": len(found) > limit}

    return await context.answer(describe)


@writing.post("/history/{revision}/undo")
async def undo(
    context: Context, revision: Annotated[int, Path()], against: Against = None
) -> shapes.WriteJson:
    """Put back what a revision changed. 409 if a later one changed the same thing."""
    with in_path(str(revision)):
        return await write(context, [Undo(revision)], against)


@reading.get("/edits", response_model=EditsJson)
async def list_edits(context: Context) -> Response:
    """Each way in which the store's objects and classes differ from the sources'."""
    return await context.answer(lambda: {"edits": to_json(summarise_edits(context.snapshot))})


@writing.delete("/edits/{kind}/{key:path}")
async def discard(
    context: Context, kind: ChangeKind, key: InPath, against: Against = None
) -> shapes.WriteJson:
    """Drop an edit of an object or a class, a mapping or a decision, by the key that it is listed by."""
    with in_path(key):
        return await write(context, [Discard(kind, key)], against)
