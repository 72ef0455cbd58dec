"""The sources: what they hold, and adding, replacing and removing them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, NotRequired, cast

from fastapi import Depends, Query, Request, Response
from starlette.datastructures import FormData, UploadFile

from skillglue.catalog.loading import read_options
from skillglue.model import InputError, ReadOptions
from skillglue.model.changes import Change, OrderSources, PutSource, RemoveSource
from skillglue.model.source import CHANGES
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.sources import LintJson, info_json, lint_json
from skillglue.service import limits
from skillglue.service.api import shapes
from skillglue.service.api.bodies import Body, Names
from skillglue.service.api.writing import Against, InPath, write_json
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import api_router
from skillglue.store import Receipt
from skillglue.store.consequences import Consequences, foresee

reading = api_router(Access.CATALOG, "Catalog")
writing = api_router(Access.WRITE, "Catalog")
uploading = api_router(Access.UPLOAD, "Catalog")

_BYTES = {"type": "string", "format": "binary"}
_FILES = {
    "type": "object",
    "required": ["files"],
    "properties": {"files": {"type": "array", "items": _BYTES}},
}


class OrderBody(Body):
    names: Names


class SourceWriteJson(shapes.WriteJson):
    consequences: NotRequired[Annotated[dict[str, Any], JsonOf(Consequences)]]


async def _options(
    column: Annotated[tuple[str, ...], Query(description="HEADING=ROLE. A source keeps it.")] = (),
    ignore: Annotated[tuple[str, ...], Query(description="A code to accept. A source keeps it.")] = (),
) -> ReadOptions:
    return read_options(dict(pair.rpartition("=")[::2] for pair in column), ignore)


Options = Annotated[ReadOptions, Depends(_options)]
Preview = Annotated[bool, Query(description="Write nothing, and add the `consequences`.")]


def takes(media_type: str = "application/octet-stream", schema: object = _BYTES) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


@reading.get("/info", response_model=shapes.ServedInfoJson)
async def info(context: Context) -> Response:
    """What each source was taken for, what was read and skipped, and what loading noticed."""
    snapshot = context.snapshot

    def describe() -> dict[str, object]:
        findings = to_json(snapshot.findings)
        own = {"findings": findings, "revision": snapshot.revision, "demo": snapshot.demo}
        return {**info_json(snapshot.catalog), **own}

    return await context.answer(describe)


@reading.get("/lint", response_model=LintJson)
async def lint(
    context: Context, ignore: Annotated[tuple[str, ...], Query(description="Codes to leave out.")] = ()
) -> Response:
    """Mistakes in taxonomies, mappings and tags."""
    return await context.answer(lambda: lint_json(context.catalog.lint(ignore)))


@reading.get("/sources", response_model=shapes.SourcesJson)
async def list_sources(context: Context) -> Response:
    """The sources, and where each is kept. Only those in the store can be removed."""
    return await context.answer(lambda: sources_json(context))


@uploading.post("/sources", openapi_extra=takes("multipart/form-data", _FILES))
async def upload_sources(
    context: Context, request: Request, options: Options, against: Against = None, preview: Preview = False
) -> SourceWriteJson:
    """Add or replace several sources, all or none. Each is named by its file name, which is only a label."""
    async with request.form(max_files=limits.FILES) as form:
        uploads = [replace(each, options=options) for each in await read_uploads(form)]
    if not uploads:
        raise InputError("the request holds no file. Send multipart/form-data, as with curl -F files=@FILE.")
    return await change_sources(context, uploads, against, preview)


@uploading.put("/sources/{name:path}", openapi_extra=takes())
async def put_source(
    context: Context,
    request: Request,
    name: InPath,
    options: Options,
    against: Against = None,
    preview: Preview = False,
) -> SourceWriteJson:
    """Add or replace one source. The body is the file, and the name is only a label."""
    return await change_sources(context, [PutSource(name, await request.body(), options)], against, preview)


@writing.delete("/sources/{name:path}")
async def remove_source(
    context: Context, name: InPath, against: Against = None, preview: Preview = False
) -> SourceWriteJson:
    """Remove a source from the store. Its versions are kept."""
    with in_path(name):
        return await change_sources(context, [RemoveSource(name)], against, preview)


@writing.put("/source-order")
async def order_sources(
    context: Context, body: OrderBody, against: Against = None, preview: Preview = False
) -> SourceWriteJson:
    """Put these stored sources in this order, in the places that they hold between them."""
    return await change_sources(context, [OrderSources(tuple(body.names))], against, preview)


def sources_json(context: RequestContext) -> shapes.SourcesJson:
    loaded = {source["name"]: source for source in info_json(context.snapshot.base)["sources"]}
    origins = context.snapshot.origins
    for name in origins:  # a copy of another source, or a side file of one
        loaded.setdefault(name, {"name": name, "format": "", "read": {}, "skipped": {}})
    loaded.pop(CHANGES, None)
    return {"sources": [{**source, "origin": origins.get(name, "file")} for name, source in loaded.items()]}


async def read_uploads(form: FormData) -> list[PutSource]:
    files = [file for _, file in form.multi_items() if isinstance(file, UploadFile)]
    return [PutSource(file.filename or "", await file.read()) for file in files]


async def change_sources(
    context: RequestContext, changes: Sequence[Change], against: int | None, preview: bool
) -> SourceWriteJson:
    if preview:
        return await preview_changes(context, changes, against)
    receipt = await context.apply(changes, against)
    return await context.service.edits.run(lambda: _receipt_json(receipt))


async def preview_changes(
    context: RequestContext, changes: Sequence[Change], against: int | None
) -> SourceWriteJson:
    service = context.service

    def foretell() -> SourceWriteJson:
        old, receipt = service.replica.refresh(), service.replica.preview(changes, against)
        consequences = foresee(service.store, old, receipt.snapshot)
        return {**_receipt_json(receipt), "consequences": to_json(consequences)}

    return await service.imports.run(foretell)


def _receipt_json(receipt: Receipt) -> SourceWriteJson:
    return cast(SourceWriteJson, write_json(receipt, receipt.snapshot.findings))
