"""Learners: who has answers, and one learner's mastery and next objects."""

from typing import Annotated

from fastapi import Query, Request, Response

from skillglue.service.api import bodies
from skillglue.service.api.learners import trace_of
from skillglue.service.http import limits
from skillglue.service.http.access import Access, visit_of
from skillglue.service.pages.course_edits import Course
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.store import answers

router = page_router(Access.LEARNERS)

_LEARNERS = 100
_NEXT_OBJECTS = 10

Learner = Annotated[str, Query(max_length=limits.ID_LENGTH, pattern=bodies.PRINTABLE)]


@router.get("/learners")
async def learners(request: Request, after: Learner = "") -> Response:
    service = visit_of(request).service
    found = await service.database.run(lambda: answers.learners(service.store, after, _LEARNERS + 1))
    listed = {"learners": found[:_LEARNERS], "more": len(found) > _LEARNERS}
    return await page(request, "learners.html", lambda: listed)


@router.get("/learner")
async def learner(request: Request, id: Learner) -> Response:
    visit = visit_of(request)
    trace, findings = await trace_of(visit, id)

    def shown() -> Values:
        offers = visit.catalog.next_objects(trace.knows, _NEXT_OBJECTS)
        course = Course(knows=trace.knows)
        return {"id": id, "trace": trace, "findings": findings, "offers": offers, "course": course}

    return await page(request, "learner.html", shown)
