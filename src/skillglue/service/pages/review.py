"""The review queue: starting suggestions, and deciding them one item at a time."""

import json
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Query, Request, Response
from fastapi.responses import RedirectResponse

from skillglue.catalog import Catalog
from skillglue.model import InputError
from skillglue.model.changes import DecideMapping, DecideTag
from skillglue.model.reviews import MAPPING_RELATIONS, TAG_KINDS, ReviewRow, ReviewScope
from skillglue.model.source import CHANGES
from skillglue.model.values import from_json
from skillglue.service import limits
from skillglue.service.api import review as api
from skillglue.service.api.review import QueryText, Scope, job_json, open_job, start_job
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.pages.responses import Values, page, page_router, per_catalog
from skillglue.service.pages.writing import Text, read_form, write
from skillglue.service.review_job import as_decision
from skillglue.service.review_jobs import count_uploaded

reading = page_router()
writing = page_router(Access.WRITE)

_SAMPLE = 20  # of the rows that are to be accepted together, the least confident
_Percent = Annotated[float, Query(ge=0, le=100)]

_count_untagged = per_catalog(lambda catalog: len(catalog.untagged))


def query_of(scope: ReviewScope, **more: object) -> str:
    return urlencode({name: value for name, value in (scope._asdict() | more).items() if value})


def _encode(row: ReviewRow) -> str:
    """A form carries its rows whole, so that a server which never suggested them can take the decision."""
    return json.dumps([row.item, row.relation, row.classes, None, row.confidence, row.why])


def _restated(row: ReviewRow, relation: str) -> ReviewRow:
    """The reviewer's own claim about the pair, of which the suggestion's confidence says nothing."""
    return ReviewRow(row.item, relation, row.classes)


def _decode(text: str) -> ReviewRow:
    try:
        return _check_row(from_json(ReviewRow, json.loads(text)))
    except (ValueError, RecursionError):
        raise InputError("the form's row is damaged. Reload the page.") from None


def _check_row(row: ReviewRow) -> ReviewRow:
    if not row.classes or row.relation not in (*TAG_KINDS, *MAPPING_RELATIONS):
        raise InputError("a decision needs a class, and a kind of tag or a relation. Reload the page.")
    return row


def _resolve_in(catalog: Catalog, scope: ReviewScope, item: str, name: str) -> str:
    """A class from outside the queue's taxonomy would not settle the item."""
    from skillglue.suggest.reviewing import classes_of

    chosen = catalog.resolve(name)
    if scope.taxonomy and chosen not in classes_of(catalog, scope.taxonomy):
        raise InputError(
            f"{catalog.classes.show(chosen)} is not in the taxonomy that this queue suggests from."
        )
    if not scope.is_tags and chosen == item:
        raise InputError("a class cannot be mapped to itself. Choose another.")
    return chosen


@reading.get("/review")
async def overview(context: Context, request: Request) -> Response:
    def values() -> Values:
        jobs = context.service.reviews.listed(context.snapshot)
        return {
            "jobs": [(job.scope, job_json(context, job)) for job in reversed(jobs)],
            "uploaded": count_uploaded(context.catalog),
            "untagged": _count_untagged(context.catalog),
            "has_model": context.service.settings.embeddings is not None,
            "query_of": query_of,
        }

    return await page(request, "review.html", values)


@reading.get("/review/queue")
async def queue(request: Request, scope: Scope, at: QueryText = "", pinned: bool = False) -> Response:
    """The first item that waits from `at` on. So a decision and its undoing both keep the address."""
    return await _queue_page(request, scope, at, pinned, {})


async def _queue_page(request: Request, scope: ReviewScope, at: str, pinned: bool, more: Values) -> Response:
    context, job = context_of(request), await open_job(request, scope)

    def values() -> Values:
        snapshot, status = context.snapshot, job_json(context, job)
        item, following = [*job.next_items(snapshot, at, 2, pinned=pinned), None, None][:2]
        outlook = job.outlooks.get(item.id) if item else None
        return {
            "scope": scope,
            "job": status,
            "size": len(job.queue.order),
            "left_out": job.queue.left_out,
            "item": item,
            "following": following,
            "pinned": pinned,
            "outlook": outlook,
            "passed": job.queue.item(snapshot.catalog, at) if not (item and item.id == at) else None,
            "warnings": []
            if scope.is_tags
            else [f for f in snapshot.catalog.warnings if f.location.file == CHANGES],
            "query_of": query_of,
            "encode": _encode,
            "restated": _restated,
            **more,
        }

    return await page(request, "queue.html", values)


@writing.post("/review/start")
async def start(context: Context, request: Request, scope: Scope) -> Response:
    """The start page's forms have the scope in their fields, and a queue's in their address."""
    form = await read_form(request)
    if "kind" in form:
        kind, taxonomy, source = (str(form.get(name, "")) for name in ("kind", "taxonomy", "source"))
        scope = ReviewScope(kind, taxonomy, source, "all" in form)
    await start_job(context, scope)
    return RedirectResponse(f"/review/queue?{query_of(scope, at=form.get('at'))}", 303)


@writing.post("/review/stop")
async def stop(request: Request, scope: Scope, at: Text = "") -> Response:
    (await open_job(request, scope)).stop()
    return RedirectResponse(f"/review/queue?{query_of(scope, at=at)}", 303)


@writing.post("/review/decide")
async def decide(request: Request, scope: Scope, at: QueryText = "") -> Response:
    """`accept`, `restate` and `reject` hold a row, `none` rejects each `shown`, and `class` is another."""
    form = await read_form(request)

    def changes() -> list[DecideTag | DecideMapping]:
        if "class" in form:
            relation = scope.kind if scope.is_tags else str(form.get("relation"))
            chosen = _resolve_in(context_of(request).catalog, scope, at, str(form["class"]))
            return [as_decision(_check_row(ReviewRow(at, relation, (chosen,))), True)]
        rejected = form.getlist("shown" if "none" in form else "reject")
        chosen_rows = (*form.getlist("accept"), *form.getlist("restate"))
        verdicts = [*((text, True) for text in chosen_rows), *((text, False) for text in rejected)]
        return [as_decision(_decode(str(text)), accepted) for text, accepted in verdicts]

    to = f"/review/queue?{query_of(scope, at=at)}"
    return await write(request, changes, to, lambda values: _queue_page(request, scope, at, True, values))


@reading.get("/review/confident")
async def confident(request: Request, scope: Scope, percent: _Percent = 90) -> Response:
    return await _confident_page(request, scope, percent, {})


async def _confident_page(request: Request, scope: ReviewScope, percent: float, more: Values) -> Response:
    context, job = context_of(request), await open_job(request, scope)

    def values() -> Values:
        rows, token = job.select(context.snapshot, percent / 100)
        sample = sorted(rows, key=lambda row: row.confidence or 0)[:_SAMPLE]
        return {
            "scope": scope,
            "job": job_json(context, job),
            "percent": percent,
            "token": token,
            "count": len(rows),
            "is_cut": len(rows) == limits.SUGGESTED_ITEMS,
            "sample": sample,
            "expected_wrong": round(sum(1 - (row.confidence or 0) for row in rows)),
            "query_of": query_of,
            **more,
        }

    return await page(request, "confident.html", values, context.service.solver)


@writing.post("/review/confident")
async def accept_confident(request: Request, scope: Scope, percent: _Percent, token: Text = "") -> Response:
    await read_form(request)
    context, job = context_of(request), await open_job(request, scope)
    return await write(
        request,
        lambda: job.accept_selected(context.snapshot, percent / 100, token),
        f"/review/queue?{query_of(scope)}",
        lambda values: _confident_page(request, scope, percent, values),
    )


reading.get("/review/table")(api.download_review_table)
