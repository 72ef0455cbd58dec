"""A taxonomy or the crosswalk as a file for another system, with word of what that file would lack."""

from typing import Literal

from fastapi import Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.convert import Conversion
from skillglue.service.api.downloads import attachment
from skillglue.service.http.context import Context
from skillglue.service.pages.responses import Values, attempt, page, page_router
from skillglue.service.pages.taxonomies import choose_taxonomy, outline_of

router = page_router()

_Form = Literal["table", "case", "skos", "owl", "moodle", "sssom"]


def _convert(catalog: Catalog, to: _Form, taxonomy: str) -> Conversion:
    if to == "table":
        return catalog.convert(to, taxonomy or None, only="framework", extension=".xlsx")
    return catalog.convert(to, None if to == "sssom" else taxonomy or None)


@router.get("/convert")
async def preview(context: Context, request: Request, id: str | None = None, to: _Form = "table") -> Response:
    catalog = context.catalog

    def values() -> Values:
        taxonomy = choose_taxonomy(catalog, id)
        own = {"id": taxonomy, "outline": outline_of(catalog), "to": to}
        return own | attempt("file", lambda: _convert(catalog, to, taxonomy))

    return await page(request, "convert.html", values, context.service.solver)


@router.get("/convert/download")
async def download(context: Context, to: _Form, id: str = "") -> Response:
    file = await context.ask(lambda: _convert(context.catalog, to, id), context.service.solver)
    return attachment(file.file_name, file.data, file.media_type)
