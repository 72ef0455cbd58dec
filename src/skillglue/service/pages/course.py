"""The course builder, and its downloads."""

from typing import Literal
from urllib.parse import unquote

from fastapi import Request, Response

from skillglue.model import Error, InputError
from skillglue.render.html import check_page
from skillglue.render.html.phrases import HtmlPhrases
from skillglue.render.html.sequence import Layout
from skillglue.service.api.bodies import AssemblyFormat
from skillglue.service.api.course import as_file
from skillglue.service.http.context import Context
from skillglue.service.pages.course_edits import DraftChange, apply_action, course_of, read_draft
from skillglue.service.pages.responses import Values, page, page_router, refusal_of

router = page_router()


@router.get("/")
async def builder(
    context: Context,
    request: Request,
    order: str | None = None,
    knows: str = "[]",
    do: str = "",
    name: str = "",
) -> Response:
    """The stated course, after one change. A change that fails leaves the course as it was."""
    catalog, service = context.catalog, context.service
    action, _, quoted = do.partition(" ")  # a button sends one field, so it may bring the name along

    def values() -> Values:
        change = before = read_draft(catalog, order, knows)
        failure: Values = {"refusal": ""}
        try:
            change = apply_action(catalog, before.course, action, unquote(quoted) or name) if do else before
        except Error as error:
            change, failure = DraftChange(before.course), refusal_of(error)
        course = change.course
        layout = None
        try:
            if course.order:
                layout = Layout(catalog.check(course_of(catalog, course), course.knows))
        except InputError as error:
            failure = refusal_of(error)
        times = [catalog.objects[item].minutes for item in course.order]
        return {
            **failure,
            "say": HtmlPhrases(catalog, is_served=True),
            "course": course,
            "change": change,
            "before": before.course,
            "loss": before.message if do else "",
            "is_default": order is None and not do and not course.knows,
            "layout": layout,
            "times": times,
            "whole_fits": bool(course.order or read_draft(catalog, None, "[]").course.order),
            "typed": {do: name} if failure["refusal"] else {},
        }

    return await page(
        request, "course.html", values, service.solver if action in ("mend", "plan", "extend") else None
    )


@router.get("/download")
async def download(
    context: Context,
    format: Literal["html", AssemblyFormat],
    order: str | None = None,
    knows: str = "[]",
    title: str = "",
    id: str = "",
    allow_gaps: bool = False,
    skip_unlinked: bool = False,
) -> Response:
    """The course's metadata, cartridge or report. With no order, that of every object."""
    catalog = context.catalog

    def write_file() -> Response:
        stated = read_draft(catalog, order, knows)
        if stated.message:
            raise InputError("the catalog has changed since this course was shown. Go back and reload it.")
        sequence, known = None if order is None else course_of(catalog, stated.course), stated.course.knows
        if format == "html":
            attachment = {"Content-Disposition": 'attachment; filename="course-check.html"'}
            return Response(check_page(catalog, catalog.check(sequence, known)), 200, attachment, "text/html")
        whole = catalog.assemble(
            sequence, id.strip() or "course", title.strip(), known, allow_gaps, skip_unlinked=skip_unlinked
        )
        return as_file(whole, format)

    return await context.ask(write_file)
