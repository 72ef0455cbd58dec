"""One gap of the course in hand, and the changes that close it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated
from urllib.parse import unquote, urlencode

from fastapi import Form, Request, Response

from skillglue.catalog import corrections, course_edits
from skillglue.model import InputError, ObjectRecord, Relation, Requirement, Tag, TagKind, Timing
from skillglue.model.changes import Change, PutObject, StateMapping
from skillglue.model.text import capitalised
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.pages.course_actions import spell_action
from skillglue.service.pages.course_draft import Draft, fields_in, read_draft, read_learner, require_fit
from skillglue.service.pages.objects import read_minutes
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.service.pages.writing import Text, read_form, write
from skillglue.store.edits import location_of

reading = page_router()
writing = page_router(Access.WRITE)


def _read_gap(name: str) -> tuple[str, Requirement]:
    """A gap goes by its timing, object and classes, which stay as they are when the course is reordered."""
    match list(map(unquote, name.split(" "))):
        case [timing, requirer, *any_of] if timing in set(Timing):
            return requirer, Requirement(tuple(any_of), Timing(timing))
    raise InputError("this address does not describe a gap. It may have been cut short.")


@reading.get("/gap")
async def gap_page(request: Request) -> Response:
    return await _draw(request, request.query_params, {})


async def _draw(request: Request, fields: Mapping[str, str], failure: Values) -> Response:
    context, learner = context_of(request), await read_learner(request, fields)

    def values() -> Values:
        draft = read_draft(context.snapshot, fields, learner).draft
        report = context.catalog.check(draft.as_checked)
        wanted = _read_gap(fields.get("gap", ""))
        gap = next((each for each in report.gaps if (each.object, each.requirement) == wanted), None)
        return {
            "draft": draft,
            "gap": gap,
            "gap_name": fields.get("gap", ""),
            "earlier": course_edits.in_time_for(report.course, gap.object, gap.requirement.timing)
            if gap
            else (),
            "action": spell_action,
            **failure,
        }

    return await page(request, "gap.html", values)


async def _close(
    request: Request, changes: Callable[[], Sequence[Change]], to: Callable[[], str] | None = None
) -> Response:
    """Write, and go back to the course. If that fails, the gap's page keeps what was typed."""
    form = await read_form(request)
    course, gap = str(form.get("course", "")), str(form.get("gap", ""))
    fields = fields_in(course) | {"gap": gap}
    back = to or (lambda: f"/?{urlencode(fields_in(course))}")
    return await write(request, changes, back, lambda failure: _draw(request, fields, failure))


@writing.post("/gap/lesson")
async def add_lesson(
    context: Context,
    request: Request,
    course: Text = "",
    gap: Text = "",
    title: Text = "",
    minutes: Text = "",
    nonce: Text = "",
    teaches: Annotated[tuple[str, ...], Form()] = (),
) -> Response:
    """A new object, which the course in hand and the default sequence then hold just in time."""
    plain = "-".join(re.findall(r"\w+", title.casefold()))[:60] or "lesson"
    spare = f"{plain}-{nonce[:4]}"  # the same for both halves of a double click

    def placed(name: str) -> Draft:
        draft = read_draft(context.snapshot, fields_in(course)).draft
        requirer, needed = _read_gap(gap)
        return replace(draft, course=course_edits.put_before(draft.course, name, requirer, needed.timing))

    def changes() -> list[Change]:
        catalog = context.catalog
        if not title.strip() or not teaches:
            raise InputError("a new lesson needs a title, and at least one class that it teaches.")
        name = spare if plain in catalog.objects else plain
        tags = tuple((Tag(catalog.resolve(each)),) for each in teaches)
        record = ObjectRecord(name, title.strip(), None, tags, read_minutes(minutes), location_of(name))
        record = corrections.with_term(catalog, record, require_fit(placed(name)).course)
        return [PutObject(record, before=_read_gap(gap)[0])]

    def address() -> str:
        fields = placed(spare if spare in context.catalog.objects else plain).fields
        return f"/?{urlencode(fields_in(course) | fields)}"

    return await _close(request, changes, address)


@writing.post("/gap/tag")
async def tag_teacher(context: Context, request: Request, teacher: Text = "", taught: Text = "") -> Response:
    return await _close(
        request, lambda: corrections.add_tag(context.catalog, teacher, TagKind.TEACHES, taught)
    )


@writing.post("/gap/drop")
async def drop_requirement(context: Context, request: Request, gap: Text = "") -> Response:
    def changes() -> list[Change]:
        requirer, needed = _read_gap(gap)
        field = corrections.REQUIREMENT_FIELDS[needed.timing]
        return corrections.remove_tag(context.catalog, requirer, field, needed.any_of)

    return await _close(request, changes)


@writing.post("/gap/mapping")
async def state_mapping(
    context: Context, request: Request, needed: Text = "", other: Text = "", relation: Text = ""
) -> Response:
    """One that would be set aside, or set others aside, is refused with the reason."""

    def changes() -> list[Change]:
        catalog = context.catalog
        if catalog.resolve(other) == catalog.resolve(needed):
            raise InputError("a mapping joins two classes. Name another.")
        mapping = StateMapping(
            needed, Relation.SAME if relation == Relation.SAME else Relation.BROAD, (other,)
        )
        after = context.service.replica.preview([mapping]).snapshot.catalog
        if doubt := next(corrections.new_doubts(catalog, after), None):
            raise InputError(f"this mapping is doubtful. {capitalised(doubt.message)}")
        return [mapping]

    return await _close(request, changes)


@writing.post("/gap/accept")
async def accept_suggestion(context: Context, request: Request, row: Text = "") -> Response:
    def changes() -> list[Change]:
        for pending in context.catalog.pending:
            if spell_action(pending.relation, pending.item, *pending.classes) == row:
                return [corrections.decide(pending, accepted=True)]
        raise InputError("this suggestion has been decided since, or has gone.")

    return await _close(request, changes)
