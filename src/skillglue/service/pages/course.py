"""The course builder, and its downloads."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from fastapi import Request, Response

from skillglue.model import Error, InputError
from skillglue.model.changes import ChangeKind
from skillglue.render.html import check_page
from skillglue.render.html.sequence import MOST_ROWS, Layout
from skillglue.service.api.bodies import AssemblyFormat
from skillglue.service.api.downloads import as_file, attachment
from skillglue.service.http.context import Context
from skillglue.service.pages.course_actions import (
    SOLVING,
    ActionResult,
    apply_action,
    read_action,
    spell_action,
)
from skillglue.service.pages.course_draft import CourseLearner, read_draft, read_learner, saved_address
from skillglue.service.pages.responses import Values, causes_of, page, page_router, refusal_of
from skillglue.store import Snapshot

router = page_router()


@router.get("/")
async def builder(context: Context, request: Request, do: str = "") -> Response:
    """The stated course, after one change. A change that fails leaves the course as it was."""
    fields = request.query_params
    learner = await read_learner(request, fields)
    lane = context.service.solver if do.partition(" ")[0] in SOLVING else None
    return await page(request, "course.html", lambda: course_values(context.snapshot, fields, learner), lane)


def course_values(snapshot: Snapshot, fields: Mapping[str, str], learner: CourseLearner | None) -> Values:
    catalog, do, typed = snapshot.catalog, fields.get("do", ""), fields.get("name", "")
    before, stated, loss = read_draft(snapshot, fields, learner)
    outcome = ActionResult(before)
    refused: Values = {"refusal": ""}
    if "saved" in fields and "order" not in fields and not before.saved:
        refused = {
            "status": 404,
            "refusal": f"No course is saved as “{fields['saved']}”. It may have been deleted.",
        }
    elif do:
        try:
            outcome = apply_action(catalog, before, read_action(do, typed, stated))
        except Error as error:
            refused = refusal_of(error)
    draft, layout, obstacle = outcome.draft, None, None
    try:
        if draft.course.order:
            layout = Layout(catalog.check(draft.as_checked))
        elif not (do or "order" in fields or "saved" in fields) and len(catalog.objects) <= MOST_ROWS:
            catalog.course()  # for the reason, if the catalog's own course cannot be told
    except InputError as error:
        obstacle, refused = causes_of(error), {**refusal_of(error), "refusal": ""}
    own = read_draft(snapshot, {}).draft
    if draft.saved and draft.is_saved and not draft.learner:
        address = saved_address(draft.saved.name)
    else:  # the catalog's own course goes on following the catalog
        address = "/" if draft.fields == own.fields and "order" not in fields else f"/?{draft.query}"
    return {
        **refused,
        "draft": draft,
        "outcome": outcome,
        "before": before,
        "address": address,
        "loss": loss,
        "layout": layout,
        "obstacle": obstacle,
        "records": [catalog.record_of(item) for item in draft.course.order],
        "own_fits": bool(own.course.order),
        "saved_count": len(snapshot.contents[ChangeKind.COURSE]),
        "typed": {do: typed} if refused["refusal"] or outcome.choices else {},
        "action": spell_action,
    }


@router.get("/download")
async def download(
    context: Context,
    request: Request,
    format: Literal["html", AssemblyFormat],
    id: str = "",
    allow_gaps: bool = False,
    skip_unlinked: bool = False,
) -> Response:
    """The course's metadata, cartridge or report. With no course named, that of every object."""
    catalog, fields = context.catalog, request.query_params
    learner = await read_learner(request, fields)

    def write_file() -> Response:
        draft, _, loss = read_draft(context.snapshot, fields, learner)
        if loss:
            raise InputError("the catalog has changed since this course was shown. Go back and reload it.")
        course = draft.as_checked
        if "order" not in fields and "saved" not in fields:
            course = replace(course, terms=catalog.course().terms)
        elif not course.order:
            raise InputError("this course has no objects, so there is nothing to download.")
        if format == "html":
            report = check_page(catalog, catalog.check(course), account=draft.sentences(catalog))
            return attachment("course-check.html", report.encode(), "text/html")
        name = id.strip() or "course"
        whole = catalog.assemble(course, name, course.title, (), allow_gaps, skip_unlinked=skip_unlinked)
        return as_file(whole, format)

    return await context.ask(write_file)
