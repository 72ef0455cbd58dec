"""Taxonomies with their crosswalks and coverage, a page of classes at a time."""

from itertools import islice

from fastapi import Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.navigation import Link
from skillglue.model import Relation
from skillglue.render.html.outline import CoverageTree
from skillglue.service.http.context import Context, context_of
from skillglue.service.http.problems import Refusal, in_path
from skillglue.service.pages.responses import Offset, Values, page, page_router, per_catalog

router = page_router()

_CLASSES = 200
_ANCESTORS = 6


@per_catalog
def _outline(catalog: Catalog) -> CoverageTree:
    return CoverageTree(catalog.overview(), catalog.classes)


def _tree(catalog: Catalog, offset: int) -> Values:
    return {"outline": _outline(catalog), "links": catalog.classes.links, "offset": offset, "size": _CLASSES}


@router.get("/taxonomies")
async def taxonomy(context: Context, request: Request, id: str | None = None, offset: Offset = 0) -> Response:
    catalog = context.catalog

    def values() -> Values:
        roots = _outline(catalog).roots
        if id is not None and id not in roots:
            raise Refusal(
                404, "not-found", f"No taxonomy has the id “{id}”. Its source may have been removed."
            )
        return {**_tree(catalog, offset), "id": next(iter(roots), "") if id is None else id}

    return await page(request, "taxonomy.html", values)


@router.get("/class")
async def one_class(request: Request, id: str, offset: Offset = 0) -> Response:
    return await _class_page(request, "class.html", id, offset)


@router.get("/branch")
async def branch(request: Request, id: str) -> Response:
    """A class's children alone, for a tree that is being opened."""
    return await _class_page(request, "branch.html", id, 0)


async def _class_page(request: Request, template: str, name: str, offset: int) -> Response:
    catalog = context_of(request).catalog

    def values() -> Values:
        with in_path(name):
            described = catalog.describe(name)
        outline = _outline(catalog)
        row = outline.row(described.id) if described.id in outline.place else None
        above = list(islice(outline.ancestors(row.id), _ANCESTORS)) if row else []
        links = [
            link for link in catalog.classes.links.get(described.id, ()) if not _is_in_tree(link, outline)
        ]
        own = {"described": described, "row": row, "above": above[::-1], "own_links": links}
        return {**_tree(catalog, offset), **own}

    return await page(request, template, values)


def _is_in_tree(link: Link, outline: CoverageTree) -> bool:
    statement = link.statement
    return (
        statement.relation is Relation.SUBCLASS
        and not statement.negated
        and statement.subject in outline.place
        and (outline.row(statement.subject).parent,) == statement.objects
    )
