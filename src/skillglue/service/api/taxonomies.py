"""Questions about classes: finding them, explaining one, and their coverage."""

from typing import Annotated

from fastapi import Query, Request, Response

from skillglue.model.values import to_json
from skillglue.render.json.check import ExplainJson, explain_json
from skillglue.render.json.coverage import CoverageJson, coverage_json
from skillglue.render.json.sources import LintJson, lint_json
from skillglue.service.api import bodies
from skillglue.service.api.shapes import ClassesJson
from skillglue.service.http import limits
from skillglue.service.http.access import Access, visit_of
from skillglue.service.http.replies import reply_from
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Questions")


@router.post("/explain", response_model=ExplainJson)
async def explain(request: Request, body: bodies.ExplainBody) -> Response:
    """What a class covers and what suffices for it, and why what is known covers it or not."""
    visit = visit_of(request)
    catalog = visit.catalog
    return await reply_from(
        visit.service.questions,
        lambda: explain_json(catalog, catalog.explain(body.id, body.knows or ()), body.max_states),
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
        lambda: {"classes": to_json(visit.catalog.find_classes(words, limit))},
    )


@router.get("/coverage", response_model=CoverageJson)
async def coverage(
    request: Request, taxonomy: Annotated[str, Query(description="Its id, title or file. Default: all.")] = ""
) -> Response:
    """How far the objects teach each class of a taxonomy."""
    visit = visit_of(request)
    catalog = visit.catalog
    return await reply_from(
        visit.service.questions, lambda: coverage_json(catalog, catalog.coverage(taxonomy or None))
    )


@router.get("/lint", response_model=LintJson)
async def lint(
    request: Request, ignore: Annotated[tuple[str, ...], Query(description="Codes to leave out.")] = ()
) -> Response:
    """Mistakes in taxonomies, mappings and tags."""
    visit = visit_of(request)
    return await reply_from(visit.service.questions, lambda: lint_json(visit.catalog.lint(ignore)))
