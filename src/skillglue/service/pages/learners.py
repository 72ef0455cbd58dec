"""Learners: who has answers, and one learner's mastery and next objects."""

from typing import Annotated

from fastapi import Query, Request, Response

from skillglue.learners import what_next
from skillglue.service.api import bodies
from skillglue.service.api.learners import trace_of
from skillglue.service.http import limits
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.store import answers

router = page_router(Access.LEARNERS)

_LEARNERS = 100
_NEXT_OBJECTS = 10

Learner = Annotated[str, Query(max_length=limits.ID_LENGTH, pattern=bodies.PRINTABLE)]


@router.get("/learners")
async def learners(context: Context, request: Request, after: Learner = "") -> Response:
    service = context.service
    found = await service.database.run(lambda: answers.learners(service.store, after, _LEARNERS + 1))
    values = {"learners": found[:_LEARNERS], "more": len(found) > _LEARNERS}
    return await page(request, "learners.html", lambda: values)


@router.get("/learner")
async def learner(context: Context, request: Request, id: Learner) -> Response:
    trace, findings = await trace_of(context, id)

    def values() -> Values:
        offers = what_next(trace, context.catalog, limit=_NEXT_OBJECTS).objects
        return {"id": id, "trace": trace, "findings": findings, "offers": offers}

    return await page(request, "learner.html", values)
