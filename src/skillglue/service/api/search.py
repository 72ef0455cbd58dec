"""Finding objects by what they teach, and by who can start them."""

from fastapi import Response

from skillglue.model import InputError, LimitError
from skillglue.render.json.readiness import ReadinessJson, readiness_json
from skillglue.render.json.search import SearchJson, search_json
from skillglue.service import limits
from skillglue.service.api import bodies
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Questions")


@router.post("/search", response_model=SearchJson)
async def search(context: Context, body: bodies.SearchBody = bodies.SearchBody()) -> Response:  # noqa: B008
    """Objects by their words, by what they teach, and by who can start them."""
    catalog, options = context.catalog, body.model_dump(exclude_none=True, exclude={"embeddings"})
    if not body.embeddings:
        return await context.answer(lambda: search_json(catalog, catalog.search(**options)))
    if (model := context.service.settings.embeddings) is None:
        raise InputError("this server has no sentence model. Start it with --embeddings, or search without.")
    from skillglue.suggest.search import MeaningRanker

    ranker = MeaningRanker(model)
    return await context.answer(
        lambda: search_json(catalog, catalog.search(**options, ranker=ranker)), context.service.solver
    )


@router.post("/readiness", response_model=ReadinessJson)
async def readiness(context: Context, body: bodies.ReadinessBody) -> Response:
    """Which objects each learner can start, and which learners are alike. Nothing is stored."""
    catalog = context.catalog
    if len(body.learners) > (most := max(1, limits.PAIRS // max(1, len(catalog.objects)))):
        raise LimitError(f"with so many objects, the limit is {most:,} learners at a time. Send fewer.")
    return await context.answer(
        lambda: readiness_json(catalog, catalog.problem_function(body.learners), body.objects or ()),
        context.service.solver,
    )
