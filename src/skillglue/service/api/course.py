"""Checking, mending, planning and assembling a course."""

import re
from time import monotonic, thread_time
from typing import Any
from urllib.parse import quote

from fastapi import Request, Response

from skillglue.catalog import Catalog, GapsError
from skillglue.formats.objects import writing
from skillglue.model import LearningObject, LimitError
from skillglue.render.json.check import CheckJson, check_json, gaps_json
from skillglue.render.json.objects import ObjectJson, object_json
from skillglue.render.json.plan import FixJson, PlanJson, fix_json, plan_json
from skillglue.service.api import bodies
from skillglue.service.api.bodies import CheckBody, ChecksBody
from skillglue.service.api.shapes import ChecksJson
from skillglue.service.http import limits
from skillglue.service.http.access import Access, Visit, visit_of
from skillglue.service.http.problems import Refusal, naming
from skillglue.service.http.replies import reply, reply_from
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Questions")

_SMALL = 50  # objects, and known classes
_SLOW_SECONDS = 0.005
_WARY_SECONDS = 10.0  # how long checks go to threads after one that looked small was slow


def with_objects(visit: Visit) -> Catalog:
    visit.catalog.require_objects()
    return visit.catalog


def _checked(catalog: Catalog, body: CheckBody) -> CheckJson:
    report = catalog.check(body.order, body.knows or (), pairwise=body.pairwise)
    return check_json(catalog, report, body.proofs)


def _is_small(visit: Visit, body: CheckBody) -> bool:
    """An object's title takes a search to find, and a catalog that was just loaded has indexes to build."""
    service, position = visit.service, visit.catalog.objects
    order = position if body.order is None else body.order
    return (
        len(order) + len(body.knows or ()) <= _SMALL
        and service.indexed is visit.snapshot.base
        and service.wary_until < monotonic()
        and all(map(position.__contains__, order))
    )


@router.post("/check", response_model=CheckJson)
async def check(request: Request, body: CheckBody = CheckBody()) -> Response:  # noqa: B008
    """Whether each object's requirements are covered by what comes before it. A gap is not an error."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    if not _is_small(visit, body):
        return await reply_from(visit.service.questions, lambda: _checked(catalog, body))
    started = thread_time()
    try:
        return reply(_checked(catalog, body))
    finally:
        if thread_time() - started > _SLOW_SECONDS:  # as when an object teaches the root of a large taxonomy
            visit.service.wary_until = monotonic() + _WARY_SECONDS


@router.post("/checks", response_model=ChecksJson)
async def check_batch(request: Request, body: ChecksBody) -> Response:
    """Several checks, all on one revision."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    total = sum(len(catalog.objects if each.order is None else each.order) for each in body.checks)
    if total > limits.NAMES:
        raise LimitError(f"the checks have {total:,} objects, and the limit is {limits.NAMES:,}. Send fewer.")

    def results() -> ChecksJson:
        found = []
        for number, each in enumerate(body.checks):
            with naming(f"checks.{number}"):
                found.append(_checked(catalog, each))
        return {"results": found}

    return await reply_from(visit.service.questions, results)


AS_FILE: dict[int | str, dict[str, Any]] = {
    200: {"content": {format.media_type: {} for format in writing.FORMATS.values()}}
}


@router.post("/plan", response_model=PlanJson)
async def plan(request: Request, body: bodies.PlanBody) -> Response:
    """The objects, in order, that reach the goals in the fewest minutes. 409 if none do."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await reply_from(
        visit.service.solver,
        lambda: plan_json(catalog, catalog.plan(body.goals, body.knows or (), body.time_limit)),
    )


@router.post("/fix", response_model=FixJson)
async def fix(request: Request, body: bodies.FixBody = bodies.FixBody()) -> Response:  # noqa: B008
    """The sequence mended: reordered where that is enough, and otherwise with objects inserted."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await reply_from(
        visit.service.solver,
        lambda: fix_json(catalog, catalog.fix(body.order, body.knows or (), body.time_limit)),
    )


@router.post("/assemble", response_model=ObjectJson)
async def assemble(request: Request, body: bodies.AssembleBody = bodies.AssembleBody()) -> Response:  # noqa: B008
    """A sequence as one learning object, which is not stored. 409 if it has gaps that are not allowed."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await reply_from(visit.service.questions, lambda: object_json(catalog, _assembled(catalog, body)))


@router.post("/assemble/download", response_class=Response, responses=AS_FILE)
async def download_assembly(request: Request, body: bodies.DownloadBody) -> Response:
    """The assembly's metadata as LOM, schema.org JSON-LD or Turtle."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await visit.service.questions.run(lambda: as_file(_assembled(catalog, body), body.format))


def _assembled(catalog: Catalog, body: bodies.AssembleBody) -> LearningObject:
    try:
        return catalog.assemble(body.order, body.id, body.title, body.knows or (), body.allow_gaps)
    except GapsError as error:
        raise Refusal(409, "gaps", str(error), gaps_json(catalog, error.gaps)) from None


def as_file(described: LearningObject, format: str) -> Response:
    extension, media_type, _ = writing.FORMATS[format]
    stem = "-".join(re.findall(r"\w+", described.title or described.id))[:80] or "object"
    disposition = f"attachment; filename*=UTF-8''{quote(stem)}{extension}"
    return Response(
        writing.serialise(described, format), 200, {"Content-Disposition": disposition}, media_type
    )
