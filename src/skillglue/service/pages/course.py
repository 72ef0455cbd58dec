"""The course builder, and its downloads."""

from typing import Literal
from urllib.parse import unquote

from fastapi import Request, Response

from skillglue.model import Error, InputError
from skillglue.render.html import check_page
from skillglue.render.html.sequence import Layout
from skillglue.service.api.bodies import FileFormat
from skillglue.service.api.course import as_file, with_objects
from skillglue.service.http.access import visit_of
from skillglue.service.pages.course_edits import Change, changed, opened
from skillglue.service.pages.responses import Values, page, page_router, refusal_of

router = page_router()


@router.get("/")
async def builder(
    request: Request, order: str | None = None, knows: str = "[]", do: str = "", name: str = ""
) -> Response:
    """The stated course, after one change. A change that fails leaves the course as it was."""
    visit = visit_of(request)
    catalog, service = visit.catalog, visit.service
    action, _, quoted = do.partition(" ")  # a button sends one field, so it may bring the name along

    def built() -> Values:
        change = before = opened(catalog, order, knows)
        failure: Values = {"refusal": ""}
        try:
            change = changed(catalog, before.course, action, unquote(quoted) or name) if do else before
        except Error as error:
            change, failure = Change(before.course), refusal_of(error)
        course = change.course
        times = [catalog.objects[item].minutes for item in course.order]
        return {
            **failure,
            "course": course,
            "change": change,
            "before": before.course,
            "loss": before.said if do else "",
            "is_default": order is None and not do and not course.knows,
            "layout": Layout(catalog.check(course.order, course.knows)),
            "times": times,
            "whole_fits": bool(course.order or opened(catalog, None, "[]").course.order),
            "typed": {do: name} if failure["refusal"] else {},
        }

    return await page(
        request, "course.html", built, service.solver if action in ("mend", "plan", "extend") else None
    )


@router.get("/download")
async def download(
    request: Request,
    format: Literal["html", FileFormat],
    order: str | None = None,
    knows: str = "[]",
    title: str = "",
    id: str = "",
    allow_gaps: bool = False,
) -> Response:
    """The course's metadata, or its report. With no order, that of every object."""
    visit = visit_of(request)
    catalog = with_objects(visit)

    def written() -> Response:
        catalog.require_requirements()
        stated = opened(catalog, order, knows)
        if stated.said:
            raise InputError("the catalog has changed since this course was shown. Go back and reload it.")
        sequence, known = None if order is None else stated.course.order, stated.course.knows
        if format == "html":
            attachment = {"Content-Disposition": 'attachment; filename="course-check.html"'}
            return Response(check_page(catalog, catalog.check(sequence, known)), 200, attachment, "text/html")
        whole = catalog.assemble(sequence, id.strip() or "course", title.strip(), known, allow_gaps)
        return as_file(whole, format)

    return await visit.service.questions.run(written)
