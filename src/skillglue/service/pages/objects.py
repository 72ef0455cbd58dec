"""An object's page, and the edits that are made on it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any
from urllib.parse import unquote, urlencode

from fastapi import Request, Response

from skillglue.catalog import corrections
from skillglue.catalog.object_proofs import consequences_of, followers_of, leaders_of, teachers_of
from skillglue.formats.tables.objects.study_time import parse_minutes
from skillglue.model import STATUSES, InputError, TagKind
from skillglue.model.changes import Change, ChangeKind, Discard, EditObject, RemoveObject
from skillglue.model.object_fields import get_field
from skillglue.service.api.downloads import attachment
from skillglue.service.history import summarise_history
from skillglue.service.http.access import Access, credential_of
from skillglue.service.http.context import Context, context_of
from skillglue.service.pages.course_actions import spell_action
from skillglue.service.pages.responses import Values, causes_of, page, page_router
from skillglue.service.pages.writing import Text, read_form, write
from skillglue.store import Snapshot

reading = page_router()
writing = page_router(Access.WRITE)

_NEIGHBOURS = 8
_TEACHERS = 3
_MOST_PROVED = 40  # requirements, and further classes
_REVISIONS = 5


def read_minutes(text: str) -> float | None:
    """As a table's cell would be read: "45", or "1.5 h"."""
    return parse_minutes(text.strip(), "minutes", ".") if text.strip() else None


def _read_credits(text: str) -> float | None:
    try:
        if not text.strip() or 0 <= float(text) < math.inf:
            return float(text) if text.strip() else None
    except ValueError:
        pass
    raise InputError(f"“{text}” is no number of credits. Write one such as 3 or 7.5.")


def _read_status(text: str) -> str:
    if text not in ("", *STATUSES):
        raise InputError(f"“{text}” is no status.")
    return text


# The fields of the form, each with its reader.
_DETAILS: Mapping[str, Callable[[str], Any]] = {
    "title": str.strip,
    "metadata.description": lambda text: text.replace("\r\n", "\n").strip(),
    "metadata.url": str.strip,
    "minutes": read_minutes,
    "schedule.term": str.strip,
    "schedule.credits": _read_credits,
    "metadata.status": _read_status,
}


@reading.get("/object")
async def object_page(request: Request, id: str, removing: bool = False) -> Response:
    return await _draw(request, id, {"removing": removing})


async def _draw(request: Request, name: str, further: Values) -> Response:
    context, is_signed_in = context_of(request), bool(await credential_of(request))

    def values() -> Values:
        snapshot = context.snapshot
        key = snapshot.key_of_object(name)
        about = (ChangeKind.OBJECT, key)
        history = (
            summarise_history(context.service.store, snapshot, about, None, _REVISIONS)
            if is_signed_in
            else None
        )
        lapses = [f for merged in snapshot.merged.values() if merged.id == name for f in merged.findings]
        edit = snapshot.edits.get(key)
        common = {"id": name, "key": key, "history": history, "lapses": lapses, "edit": edit}
        if name not in snapshot.catalog.objects:
            return {**common, "item": None, "status": 404, **further}
        return {**common, **_describe(snapshot, name, bool(further.get("removing"))), **further}

    return await page(request, "object.html", values)


def _describe(snapshot: Snapshot, name: str, is_removing: bool) -> Values:
    catalog = snapshot.catalog
    item, record = catalog.objects[name], catalog.record_of(name)
    needs = {f: corrections.tag_entries(catalog, name, f) for f in corrections.REQUIREMENT_FIELDS.values()}
    values: dict[str, object] = {
        "item": item,
        "needs": needs,
        "tags": {kind: corrections.tag_entries(catalog, name, kind) for kind in TagKind},
        "is_web_address": _is_web_address(item.metadata.url),
        "source": record.location.file if name in snapshot.base.objects else "",
        "details": {path: _as_typed(get_field(record, path)) for path in _DETAILS},
        "statuses": STATUSES,
        "findings": catalog.internals.findings_of(name),
        "may_infer": bool(catalog.prerequisites) and not item.inferred,
        "courses": [saved for saved in snapshot.courses.values() if name in saved.course.order],
        "removing": False,
        "action": spell_action,
    }
    proved = list(chain.from_iterable(needs.values()))[:_MOST_PROVED]
    try:
        return values | {
            "teachers": {need.any_of: teachers_of(catalog, name, need.any_of, _TEACHERS) for need in proved},
            "further": consequences_of(catalog, name, _MOST_PROVED),
            "before": leaders_of(catalog, name, _NEIGHBOURS),
            "after": followers_of(catalog, name, _NEIGHBOURS),
            "new_gaps": corrections.gaps_without(catalog, name) if is_removing else [],
            "obstacle": None,
        }
    except InputError as error:
        return values | {"teachers": {}, "further": None, "new_gaps": None, "obstacle": causes_of(error)}


def _as_typed(value: str | float | None) -> str:
    return f"{value:.10g}" if isinstance(value, int | float) else value or ""


def _is_web_address(text: str) -> bool:
    return re.match(r"https?://\S", text, re.IGNORECASE) is not None


async def _edit(request: Request, name: str, changes: Callable[[], Sequence[Change]]) -> Response:
    address = f"/object?{urlencode({'id': name})}"
    return await write(request, changes, address, lambda failure: _draw(request, name, failure))


@writing.post("/object/details")
async def edit_details(context: Context, request: Request, id: Text = "") -> Response:
    """Only the fields that were typed in change, so saving over a colleague keeps the rest of their edit."""
    form = await read_form(request)

    def changes() -> list[Change]:
        typed = {path: str(form.get(path, "")) for path in _DETAILS if path in form}
        shown = {path: str(form.get(f"was.{path}", "")) for path in typed}
        fields = {p: _DETAILS[p](text) for p, text in typed.items() if text.split() != shown[p].split()}
        return corrections.edit_object(context.catalog, id, fields)

    return await _edit(request, id, changes)


@writing.post("/object/tag")
async def add_tag(
    context: Context, request: Request, id: Text = "", kind: Text = "", name: Text = ""
) -> Response:
    """`kind` is a field, perhaps with the requirement to which the tag is an alternative."""
    field, *beside = map(unquote, kind.split(" "))
    return await _edit(request, id, lambda: corrections.add_tag(context.catalog, id, field, name, beside))


@writing.post("/object/untag")
async def remove_tag(context: Context, request: Request, id: Text = "", tag: Text = "") -> Response:
    field, *any_of = map(unquote, tag.split(" "))
    return await _edit(request, id, lambda: corrections.remove_tag(context.catalog, id, field, any_of))


@writing.post("/object/infer")
async def infer_requirements(request: Request, id: Text = "") -> Response:
    return await _edit(request, id, lambda: [EditObject(id, {"requires": None})])


@writing.post("/object/revert")
async def revert(context: Context, request: Request, id: Text = "") -> Response:
    """Discard its edits, lapsed ones included."""

    def changes() -> list[Change]:
        return [
            Discard(ChangeKind.OBJECT, key) for key, each in context.snapshot.merged.items() if each.id == id
        ]

    return await _edit(request, id, changes)


@writing.post("/object/remove")
async def remove(request: Request, id: Text = "") -> Response:
    return await _edit(request, id, lambda: [RemoveObject(id)])


@reading.get("/objects.csv")
async def corrected_table(context: Context) -> Response:
    """Every object, with its edits and accepted tags."""

    def write_table() -> Response:
        table = context.catalog.convert("table", only="objects", extension=".csv")
        if harms := [loss.message for loss in table.losses if loss.changes_verdicts]:
            raise InputError(f"a table of these objects would give other verdicts. {' '.join(harms)}")
        return attachment("objects.csv", table.data, table.media_type)

    return await context.ask(write_table)
