"""The curriculum map of one taxonomy."""

from collections import Counter
from itertools import accumulate
from typing import Annotated

from fastapi import Query, Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.convert.forms import MEDIA_TYPES
from skillglue.formats.spreadsheet_writer import as_xlsx
from skillglue.model import InputError
from skillglue.render.curriculum_map import matrix_rows, shade
from skillglue.render.html.map_grid import MapGrid
from skillglue.service.api.downloads import attachment
from skillglue.service.http.context import Context
from skillglue.service.pages.responses import Values, page, page_router, refusal_of
from skillglue.service.pages.taxonomies import choose_taxonomy, outline_of

router = page_router()

_READABLE = 60  # outcomes, unless more levels are asked for
_Depth = Annotated[int | None, Query(ge=1, le=10**6)]


def _outcomes_by_depth(catalog: Catalog, taxonomy: str) -> list[int]:
    """How many outcomes a map of one level has, of two, and so on."""
    rows = outline_of(catalog).coverage.rows
    levels = Counter(row.depth for row in rows if catalog.classes.name(row.id).taxonomy == taxonomy)
    return list(accumulate(levels[depth] for depth in range(len(levels))))


@router.get("/map")
async def curriculum_map(
    context: Context, request: Request, id: str | None = None, depth: _Depth = None
) -> Response:
    catalog = context.catalog

    def values() -> Values:
        taxonomy = choose_taxonomy(catalog, id)
        sizes = _outcomes_by_depth(catalog, taxonomy)
        shown = depth or max(1, sum(size <= _READABLE for size in sizes))
        own = {"id": taxonomy, "outline": outline_of(catalog), "sizes": sizes, "depth": shown}
        try:
            grid = (
                MapGrid(catalog.curriculum_map(taxonomy or None, shown))
                if catalog.objects and sizes
                else None
            )
        except InputError as error:
            return {**own, "grid": None, **refusal_of(error)}
        return {**own, "grid": grid, "refusal": "", "findings": catalog.findings_about()}

    return await page(request, "map.html", values, context.service.solver)


@router.get("/map/download")
async def download(context: Context, id: str = "", depth: _Depth = None) -> Response:
    catalog = context.catalog

    def encode() -> bytes:
        rows = matrix_rows(catalog, catalog.curriculum_map(id or None, depth))
        return as_xlsx(rows, "Curriculum map", shade=shade)

    data = await context.ask(encode, context.service.solver)
    return attachment("curriculum-map.xlsx", data, MEDIA_TYPES[".xlsx"])
