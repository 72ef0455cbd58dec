"""The catalog's other questions. Each gives the JSON that the command of its name prints."""

import re
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query, Request, Response

from skillglue.catalog import Catalog, GapsError
from skillglue.formats.objects import writing
from skillglue.model import LearningObject, LimitError
from skillglue.render import payloads, shapes
from skillglue.service import bodies, limits
from skillglue.service.access import Access, visit_of
from skillglue.service.checking import with_objects
from skillglue.service.problems import Refusal
from skillglue.service.replies import reply_from
from skillglue.service.routing import api_router
from skillglue.service.shapes import ClassesJson

router = api_router(Access.CATALOG, "Questions")

AS_FILE: dict[int | str, dict[str, Any]] = {
    200: {"content": {format.media_type: {} for format in writing.FORMATS.values()}}
}


@router.post("/explain", response_model=shapes.ExplainJson)
async def explain(request: Request, body: bodies.ExplainBody) -> Response:
    """What a class covers and what suffices for it, and why what is known covers it or not."""
    visit = visit_of(request)
    catalog = visit.catalog
    return await reply_from(
        visit.service.questions,
        lambda: payloads.explain(catalog, catalog.explain(body.id, body.knows or ()), body.max_states),
    )


@router.post("/search", response_model=shapes.SearchJson)
async def search(request: Request, body: bodies.SearchBody = bodies.SearchBody()) -> Response:  # noqa: B008
    """Objects by what they teach, across taxonomies, and by who can start them."""
    visit = visit_of(request)
    catalog, options = visit.catalog, body.model_dump(exclude_none=True)
    return await reply_from(
        visit.service.questions, lambda: payloads.search(catalog, catalog.search(**options))
    )


@router.post("/readiness", response_model=shapes.ReadinessJson)
async def readiness(request: Request, body: bodies.ReadinessBody) -> Response:
    """Which objects each learner can start, and which learners are alike. Nothing is stored."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    if len(body.learners) > (most := max(1, limits.PAIRS // len(catalog.objects))):
        raise LimitError(f"with so many objects, the limit is {most:,} learners at a time. Send fewer.")
    return await reply_from(
        visit.service.solver,
        lambda: payloads.readiness(catalog, catalog.problem_function(body.learners), body.objects or ()),
    )


@router.get("/classes", response_model=ClassesJson)
async def find_classes(
    request: Request,
    words: Annotated[str, Query(max_length=500, description="Their beginnings are enough.")],
    limit: Annotated[int, Query(ge=0, le=limits.PAGE)] = 20,
) -> Response:
    """Classes by words of their label or code, for autocompletion."""
    visit = visit_of(request)
    return await reply_from(
        visit.service.questions,
        lambda: {"classes": list(map(payloads.described, visit.catalog.find_classes(words, limit)))},
    )


@router.get("/coverage", response_model=shapes.CoverageJson)
async def coverage(
    request: Request, taxonomy: Annotated[str, Query(description="Its id, title or file. Default: all.")] = ""
) -> Response:
    """How far the objects teach each class of a taxonomy."""
    visit = visit_of(request)
    catalog = visit.catalog
    return await reply_from(
        visit.service.questions, lambda: payloads.coverage(catalog, catalog.coverage(taxonomy or None))
    )


@router.get("/lint", response_model=shapes.LintJson)
async def lint(
    request: Request, ignore: Annotated[tuple[str, ...], Query(description="Codes to leave out.")] = ()
) -> Response:
    """Mistakes in taxonomies, mappings and tags."""
    visit = visit_of(request)
    return await reply_from(visit.service.questions, lambda: payloads.lint(visit.catalog.lint(ignore)))


@router.post("/plan", response_model=shapes.PlanJson)
async def plan(request: Request, body: bodies.PlanBody) -> Response:
    """The objects, in order, that reach the goals in the fewest minutes. 409 if none do."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await reply_from(
        visit.service.solver,
        lambda: payloads.plan(catalog, catalog.plan(body.goals, body.knows or (), body.time_limit)),
    )


@router.post("/fix", response_model=shapes.FixJson)
async def fix(request: Request, body: bodies.FixBody = bodies.FixBody()) -> Response:  # noqa: B008
    """The sequence mended: reordered where that is enough, and otherwise with objects inserted."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await reply_from(
        visit.service.solver,
        lambda: payloads.fix(catalog, catalog.fix(body.order, body.knows or (), body.time_limit)),
    )


@router.post("/assemble", response_model=shapes.ObjectJson)
async def assemble(request: Request, body: bodies.AssembleBody = bodies.AssembleBody()) -> Response:  # noqa: B008
    """A sequence as one learning object, which is not stored. 409 if it has gaps that are not allowed."""
    visit = visit_of(request)
    catalog = with_objects(visit)
    return await reply_from(
        visit.service.questions, lambda: payloads.learning_object(catalog, _assembled(catalog, body))
    )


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
        raise Refusal(409, "gaps", str(error), payloads.refusal(catalog, error.gaps)) from None


def as_file(described: LearningObject, format: str) -> Response:
    extension, media_type, _ = writing.FORMATS[format]
    stem = "-".join(re.findall(r"\w+", described.title or described.id))[:80] or "object"
    disposition = f"attachment; filename*=UTF-8''{quote(stem)}{extension}"
    return Response(
        writing.serialise(described, format), 200, {"Content-Disposition": disposition}, media_type
    )
