"""Taxonomies with their crosswalks and coverage, a page of classes at a time."""

from fastapi import Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.coverage import Status
from skillglue.render.html.outline import CoverageTree
from skillglue.service.http.context import Context
from skillglue.service.http.problems import Refusal, in_path
from skillglue.service.http.routing import Offset
from skillglue.service.pages.responses import Values, page, page_router, per_catalog

router = page_router()

_CLASSES = 200


@per_catalog
def outline_of(catalog: Catalog) -> CoverageTree:
    return CoverageTree(catalog.overview(), catalog.classes)


def tree_values(catalog: Catalog, offset: int = 0) -> Values:
    """What tree.html needs."""
    return {
        "outline": outline_of(catalog),
        "links": catalog.classes.links,
        "offset": offset,
        "size": _CLASSES,
    }


def choose_taxonomy(catalog: Catalog, id: str | None) -> str:
    """By default, the first."""
    roots = outline_of(catalog).roots
    if id is not None and id not in roots:
        raise Refusal(404, "not-found", f"No taxonomy has the id “{id}”. Its source may have been removed.")
    return next(iter(roots), "") if id is None else id


@router.get("/taxonomies")
async def taxonomy(
    context: Context,
    request: Request,
    id: str | None = None,
    status: Status | None = None,
    offset: Offset = 0,
) -> Response:
    return await taxonomy_page(context.catalog, request, id, {"listed": status}, offset)


async def taxonomy_page(
    catalog: Catalog, request: Request, id: str | None, more: Values, offset: int = 0
) -> Response:
    def values() -> Values:
        own = {"id": choose_taxonomy(catalog, id), "findings": catalog.findings_about(), "listed": None}
        return {**tree_values(catalog, offset), **own, **more}

    return await page(request, "taxonomy.html", values)


@router.get("/branch")
async def branch(context: Context, request: Request, id: str) -> Response:
    """A class's children alone, for a tree that is being opened."""

    def values() -> Values:
        with in_path(id):
            return {**tree_values(context.catalog), "id": context.catalog.resolve(id)}

    return await page(request, "branch.html", values)
