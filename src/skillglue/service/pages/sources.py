"""The list of sources, and what was found in them."""

from itertools import pairwise
from typing import Annotated

from fastapi import Form, Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.lint import CODES
from skillglue.model.changes import OrderSources
from skillglue.render.text.sources import say_read
from skillglue.service.api.sources import sources_json
from skillglue.service.http.access import Access, credential_of
from skillglue.service.http.context import Context, context_of
from skillglue.service.http.routing import Offset
from skillglue.service.pages.column_questions import ask_about
from skillglue.service.pages.responses import Values, page, page_router, per_catalog
from skillglue.service.pages.writing import write
from skillglue.service.source_files import find_doubts, list_files

reading = page_router()
writing = page_router(Access.WRITE)

_FINDINGS = 200
_QUESTIONS = 3  # that the list asks itself; the others are on their sources' pages

lint_of = per_catalog(Catalog.lint)


@reading.get("/sources")
async def list_sources(request: Request) -> Response:
    return await sources_page(request, {})


@writing.post("/sources/order")
async def swap(request: Request, first: Annotated[str, Form()], second: Annotated[str, Form()]) -> Response:
    return await write(request, [OrderSources((first, second))])


@reading.get("/findings")
async def findings(context: Context, request: Request, code: str, offset: Offset = 0) -> Response:
    catalog = context.catalog

    def values() -> Values:
        found = next((group.findings for group in lint_of(catalog).groups if group.code == code), ())
        return {"code": code, "meanings": CODES, "found": found, "offset": offset, "size": _FINDINGS}

    return await page(request, "findings.html", values)


async def sources_page(request: Request, outcome: Values) -> Response:
    context, is_signed_in = context_of(request), bool(await credential_of(request))

    def values() -> Values:
        files = {file.name: file for file in list_files(context.snapshot)}
        doubts = find_doubts(context.snapshot)
        asked = [files[name] for name in doubts if name in files and is_signed_in][:_QUESTIONS]
        movable = [f.key for f in files.values() if f.origin == "store" and f.data and not f.is_correction]
        return {
            **outcome,
            **sources_json(context),
            "files": files,
            "doubts": doubts,
            "questions": [ask_about(file, doubts[file.name]) for file in asked],
            "above": dict(pairwise(reversed(movable))),
            "below": dict(pairwise(movable)),
            "lapsed": context.snapshot.lapsed,
            "say_read": say_read,
            "lint": lint_of(context.catalog),
            "meanings": CODES,
            "upload_mib": context.service.settings.upload_mib,
        }

    return await page(request, "sources.html", values)
