"""The sources, and what was found in them."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Form, Request, Response

from skillglue.catalog import Catalog
from skillglue.catalog.lint import CODES
from skillglue.model import Error
from skillglue.model.text import listing
from skillglue.render.text.sources import say_read
from skillglue.service.api import sources
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.pages.responses import Offset, Values, page, page_router, per_catalog, refusal_of

reading = page_router()
writing = page_router(Access.WRITE)
uploading = page_router(Access.UPLOAD)

_FINDINGS = 200

_lint = per_catalog(Catalog.lint)


@reading.get("/sources")
async def list_sources(request: Request) -> Response:
    return await _sources_page(request, {})


@uploading.post("/sources")
async def upload(context: Context, request: Request) -> Response:
    try:
        outcome = _outcome(await sources.change_sources(context, await sources.read_uploads(request)))
    except Error as error:
        outcome = refusal_of(error)
    return await _sources_page(request, outcome)


@writing.post("/sources/remove")
async def remove(context: Context, request: Request, name: Annotated[str, Form()]) -> Response:
    return await _sources_page(request, _outcome(await sources.change_sources(context, removed=[name])))


@reading.get("/findings")
async def findings(context: Context, request: Request, code: str, offset: Offset = 0) -> Response:
    catalog = context.catalog

    def values() -> Values:
        found = next((group.findings for group in _lint(catalog).groups if group.code == code), ())
        return {"code": code, "meanings": CODES, "found": found, "offset": offset, "size": _FINDINGS}

    return await page(request, "findings.html", values)


def _outcome(names: Mapping[str, Any]) -> Values:
    verbs = [verb for verb in ("added", "replaced", "unchanged", "removed") if names[verb]]
    return {"said": " ".join(f"{verb.capitalize()}: {listing(names[verb])}." for verb in verbs)}


async def _sources_page(request: Request, outcome: Values) -> Response:
    context = context_of(request)
    return await page(
        request,
        "sources.html",
        lambda: {
            "said": "",
            "refusal": "",
            **outcome,
            **sources.sources_json(context),
            "lapsed": context.snapshot.lapsed,
            "say_read": say_read,
            "lint": _lint(context.catalog),
            "meanings": CODES,
            "upload_mib": context.service.settings.upload_mib,
        },
    )
