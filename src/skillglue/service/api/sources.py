"""The sources: what they hold, and adding, replacing and removing them."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query, Request, Response
from starlette.datastructures import UploadFile

from skillglue.model import InputError
from skillglue.model.changes import Change, PutSource, RemoveSource
from skillglue.model.source import CHANGES
from skillglue.model.values import to_json
from skillglue.render.json.sources import LintJson, info_json, lint_json
from skillglue.service.api import shapes
from skillglue.service.api.writes import InPath, write_json
from skillglue.service.http import limits
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import api_router

reading = api_router(Access.CATALOG, "Catalog")
writing = api_router(Access.WRITE, "Catalog")
uploading = api_router(Access.UPLOAD, "Catalog")

_BYTES = {"type": "string", "format": "binary"}
_FILES = {
    "type": "object",
    "required": ["files"],
    "properties": {"files": {"type": "array", "items": _BYTES}},
}


def _takes(media_type: str, schema: object) -> dict[str, Any]:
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
    """The sources, and where each is kept. Only those in the store can be replaced or removed."""
    return await context.answer(lambda: sources_json(context))


@uploading.post("/sources", openapi_extra=_takes("multipart/form-data", _FILES))
async def upload_sources(context: Context, request: Request) -> shapes.WriteJson:
    """Add or replace several sources, all or none. Each is named by its file name, which is only a label."""
    return await change_sources(context, await read_uploads(request))


@uploading.put(
    "/sources/{name:path}",
    openapi_extra=_takes("application/octet-stream", _BYTES),
)
async def put_source(context: Context, request: Request, name: InPath) -> shapes.WriteJson:
    """Add or replace one source. The body is the file, and the name is only a label."""
    return await change_sources(context, [PutSource(name, await request.body())])


@writing.delete("/sources/{name:path}")
async def remove_source(context: Context, name: InPath) -> shapes.WriteJson:
    """Remove a source from the store."""
    with in_path(name):
        return await change_sources(context, removed=[name])


def sources_json(context: RequestContext) -> shapes.SourcesJson:
    loaded = {source["name"]: source for source in info_json(context.snapshot.base)["sources"]}
    origins = context.snapshot.origins
    for name in origins:  # a copy of another source, or a side file of one
        loaded.setdefault(name, {"name": name, "format": "", "read": {}, "skipped": {}})
    loaded.pop(CHANGES, None)
    return {"sources": [{**source, "origin": origins.get(name, "file")} for name, source in loaded.items()]}


async def read_uploads(request: Request) -> list[PutSource]:
    async with request.form(max_files=limits.FILES) as form:
        files = [file for _, file in form.multi_items() if isinstance(file, UploadFile)]
        sources = [PutSource(file.filename or "", await file.read()) for file in files]
    if not sources:
        raise InputError("the request holds no file. Send multipart/form-data, as with curl -F files=@FILE.")
    return sources


async def change_sources(
    context: RequestContext, added: Sequence[PutSource] = (), removed: Sequence[str] = ()
) -> shapes.WriteJson:
    def write() -> shapes.WriteJson:
        changes: list[Change] = [*map(RemoveSource, removed), *added]
        receipt = context.service.replica.apply(changes, context.author)
        return write_json(context, receipt, receipt.snapshot.findings)

    return await context.service.imports.run(write)
