"""Checks. A small one is answered on the event loop, since a thread would cost more than the check."""

from time import monotonic, thread_time

from fastapi import Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.guards import require_objects
from skillglue.model import LimitError
from skillglue.render import payloads
from skillglue.render.shapes import CheckJson
from skillglue.service import limits
from skillglue.service.access import Access, Visit, visit_of
from skillglue.service.bodies import CheckBody, ChecksBody
from skillglue.service.problems import naming
from skillglue.service.replies import reply, reply_from
from skillglue.service.routing import api_router
from skillglue.service.shapes import ChecksJson

router = api_router(Access.CATALOG, "Questions")

_SMALL = 50  # objects, and known classes
_SLOW_SECONDS = 0.005
_WARY_SECONDS = 10.0  # how long checks go to threads after one that looked small was slow


def with_objects(visit: Visit) -> Catalog:
    require_objects(visit.catalog.index)
    return visit.catalog


def _checked(catalog: Catalog, body: CheckBody) -> CheckJson:
    report = catalog.check(body.order, body.knows or (), pairwise=body.pairwise)
    return payloads.check(catalog, report, body.proofs)


def _is_small(visit: Visit, body: CheckBody) -> bool:
    """An object's title takes a search to find, and a catalog that was just loaded has indexes to build."""
    service, position = visit.service, visit.catalog.index.objects.position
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
