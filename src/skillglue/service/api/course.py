"""Checking, mending, planning and assembling a course."""

from dataclasses import replace

from fastapi import Response

from skillglue.catalog import Catalog, GapsError
from skillglue.model import Course, LearningObject, LimitError, Location
from skillglue.model.errors import names_from
from skillglue.render.json.check import CheckJson, check_json, gaps_json
from skillglue.render.json.objects import ObjectJson, object_json
from skillglue.render.json.plan import ExtensionJson, FixJson, PlanJson, extension_json, fix_json, plan_json
from skillglue.service import limits
from skillglue.service.api import bodies
from skillglue.service.api.bodies import CheckBody, ChecksBody
from skillglue.service.api.downloads import OBJECT_FILE, as_file
from skillglue.service.api.shapes import ChecksJson
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.problems import Refusal
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Questions")


def _course(catalog: Catalog, body: bodies.SequenceBody) -> Course:
    return catalog.course(body.order, body.terms, parallel=body.parallel, any_order=body.any_order)


def _check(catalog: Catalog, body: CheckBody) -> CheckJson:
    report = catalog.check(_course(catalog, body), body.knows or (), pairwise=body.pairwise)
    return check_json(catalog, report, body.proofs)


@router.post("/check", response_model=CheckJson)
async def check(context: Context, body: CheckBody = CheckBody()) -> Response:  # noqa: B008
    """Whether each object's requirements are covered by what comes before it. A gap is not an error."""
    catalog = context.catalog
    return await context.answer(lambda: _check(catalog, body))


@router.post("/checks", response_model=ChecksJson)
async def check_batch(context: Context, body: ChecksBody) -> Response:
    """Several checks, all on one revision."""
    catalog = context.catalog
    total = sum(len(catalog.objects if each.order is None else each.order) for each in body.checks)
    if total > limits.NAMES:
        raise LimitError(f"the checks have {total:,} objects, and the limit is {limits.NAMES:,}. Send fewer.")

    def check_each() -> ChecksJson:
        found = []
        for number, each in enumerate(body.checks):
            with names_from(Location(f"checks.{number}")):
                found.append(_check(catalog, each))
        return {"results": found}

    return await context.answer(check_each)


@router.post("/plan", response_model=PlanJson)
async def plan(context: Context, body: bodies.PlanBody) -> Response:
    """The objects, in order, that reach the goals in the fewest minutes. 409 if none do."""
    catalog = context.catalog
    return await context.answer(
        lambda: plan_json(catalog, catalog.plan(body.goals, body.knows or (), body.time_limit)),
        context.service.solver,
    )


@router.post("/fix", response_model=FixJson)
async def fix(context: Context, body: bodies.FixBody = bodies.FixBody()) -> Response:  # noqa: B008
    """The sequence mended: reordered where that is enough, and otherwise with objects inserted."""
    catalog = context.catalog

    def mend() -> FixJson:
        course, knows = _course(catalog, body), body.knows or ()
        return fix_json(catalog, catalog.fix(course, knows, body.time_limit, max_credits=body.max_credits))

    return await context.answer(mend, context.service.solver)


@router.post("/extend", response_model=ExtensionJson)
async def extend(context: Context, body: bodies.ExtendBody) -> Response:
    """The course with the shortest way on to the goals, closing gaps on that way. 409 if none leads there."""
    catalog = context.catalog

    def lengthen() -> ExtensionJson:
        course = replace(_course(catalog, body), knows=tuple(body.knows or ()))
        return extension_json(catalog, catalog.extend(course, body.goals, body.time_limit))

    return await context.answer(lengthen, context.service.solver)


@router.post("/assemble", response_model=ObjectJson)
async def assemble(context: Context, body: bodies.AssembleBody = bodies.AssembleBody()) -> Response:  # noqa: B008
    """A sequence as one learning object, which is not stored. 409 if it has gaps that are not allowed."""
    catalog = context.catalog
    return await context.answer(lambda: object_json(catalog, _assemble(catalog, body)))


@router.post("/assemble/download", **OBJECT_FILE)
async def download_assembly(context: Context, body: bodies.DownloadBody) -> Response:
    """The assembly's metadata as LOM, schema.org JSON-LD or Turtle, or its parts as a Common Cartridge."""
    catalog = context.catalog
    return await context.ask(lambda: as_file(_assemble(catalog, body), body.format))


def _assemble(catalog: Catalog, body: bodies.AssembleBody) -> LearningObject:
    try:
        return catalog.assemble(
            _course(catalog, body),
            body.id,
            body.title,
            body.knows or (),
            body.allow_gaps,
            skip_unlinked=body.skip_unlinked,
        )
    except GapsError as error:
        raise Refusal(409, "gaps", str(error), gaps_json(catalog, error.gaps)) from None
