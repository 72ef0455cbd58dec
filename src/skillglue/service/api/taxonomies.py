"""Questions about classes: finding them, explaining one, and their coverage."""

from typing import Annotated

from fastapi import Query, Response

from skillglue.model.values import to_json
from skillglue.render.json.check import ExplainJson, explain_json
from skillglue.render.json.coverage import CoverageJson, coverage_json
from skillglue.render.json.curriculum_map import MapJson, map_json
from skillglue.render.json.sources import info_json
from skillglue.service.api import bodies
from skillglue.service.api.shapes import ClassesJson, TaxonomiesJson
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.routing import Limit, api_router

router = api_router(Access.CATALOG, "Questions")


@router.post("/explain", response_model=ExplainJson)
async def explain(context: Context, body: bodies.ExplainBody) -> Response:
    """What a class covers and what suffices for it, and why what is known covers it or not."""
    catalog = context.catalog
    return await context.answer(
        lambda: explain_json(catalog, catalog.explain(body.id, body.knows or ()), body.max_states),
    )


@router.get("/classes", response_model=ClassesJson)
async def find_classes(
    context: Context,
    words: Annotated[str, Query(max_length=500, description="Their beginnings are enough.")],
    limit: Limit = 20,
) -> Response:
    """Classes by words of their label or code, for autocompletion."""
    return await context.answer(
        lambda: {"classes": to_json(context.catalog.find_classes(words, limit))},
    )


@router.get("/coverage", response_model=CoverageJson)
async def coverage(
    context: Context, taxonomy: Annotated[str, Query(description="Its id, title or file. Default: all.")] = ""
) -> Response:
    """How far the objects teach each class of a taxonomy."""
    catalog = context.catalog
    return await context.answer(lambda: coverage_json(catalog, catalog.coverage(taxonomy or None)))


@router.get("/map", response_model=MapJson)
async def curriculum_map(
    context: Context,
    taxonomy: Annotated[str, Query(description="Its id, title or file. Default: all.")] = "",
    depth: Annotated[int | None, Query(ge=1, description="How many levels to show.")] = None,
) -> Response:
    """Which objects introduce, reinforce, master and assess each outcome."""
    catalog = context.catalog
    return await context.answer(lambda: map_json(catalog, catalog.curriculum_map(taxonomy or None, depth)))


@router.get("/taxonomies", response_model=TaxonomiesJson)
async def list_taxonomies(context: Context) -> Response:
    """The taxonomies. `/coverage` gives the classes of one as a tree."""
    return await context.answer(lambda: {"taxonomies": info_json(context.snapshot.base)["taxonomies"]})
