"""The sources: what they hold, and adding, replacing and removing them."""

from collections.abc import Sequence
from typing import Any, Literal

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from skillglue.model import InputError
from skillglue.model.values import to_json
from skillglue.render.json.sources import info_json
from skillglue.service.api import shapes
from skillglue.service.api.writes import InPath, written
from skillglue.service.http import limits
from skillglue.service.http.access import Access, Visit, visit_of
from skillglue.service.http.problems import in_path
from skillglue.service.http.replies import reply, reply_from
from skillglue.service.http.routing import api_router
from skillglue.store import StoredSource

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
async def info(request: Request) -> Response:
    """What each source was taken for, what was read and skipped, and what loading noticed."""
    visit = visit_of(request)
    snapshot = visit.snapshot

    def described() -> dict[str, object]:
        findings = to_json(snapshot.findings)
        own = {"findings": findings, "revision": snapshot.revision, "demo": snapshot.demo}
        return {**info_json(snapshot.catalog), **own}

    return await reply_from(visit.service.questions, described)


@reading.get("/taxonomies", response_model=shapes.TaxonomiesJson)
async def list_taxonomies(request: Request) -> Response:
    """The taxonomies. `/coverage` gives the classes of one as a tree."""
    visit = visit_of(request)
    return await reply_from(
        visit.service.questions, lambda: {"taxonomies": info_json(visit.snapshot.base)["taxonomies"]}
    )


@reading.get("/sources", response_model=shapes.SourcesJson)
async def list_sources(request: Request) -> Response:
    """The sources, and where each is kept. Only those in the store can be replaced or removed."""
    visit = visit_of(request)
    return await reply_from(visit.service.questions, lambda: listed(visit))


@uploading.post(
    "/sources", response_model=shapes.WriteJson, openapi_extra=_takes("multipart/form-data", _FILES)
)
async def upload_sources(request: Request) -> Response:
    """Add or replace several sources, all or none. Each is named by its file name, which is only a label."""
    return reply(await change(visit_of(request), await uploaded(request)))


@uploading.put(
    "/sources/{name:path}",
    response_model=shapes.WriteJson,
    openapi_extra=_takes("application/octet-stream", _BYTES),
)
async def put_source(request: Request, name: InPath) -> Response:
    """Add or replace one source. The body is the file, and the name is only a label."""
    return reply(await change(visit_of(request), [StoredSource(name, await request.body())]))


@writing.delete("/sources/{name:path}", response_model=shapes.WriteJson)
async def remove_source(request: Request, name: InPath) -> Response:
    """Remove a source from the store."""
    with in_path(name):
        return reply(await change(visit_of(request), removed=[name]))


def listed(visit: Visit) -> shapes.SourcesJson:
    snapshot, files = visit.snapshot, visit.service.replica.files
    loaded = {source["name"]: source for source in info_json(snapshot.base)["sources"]}
    for name in snapshot.stored:  # a copy of another source, or a side file of one
        loaded.setdefault(name, {"name": name, "format": "", "read": {}, "skipped": {}})
    other: Literal["demo", "file"] = "demo" if snapshot.demo else "file"
    stored = {name for name in snapshot.stored if name not in files}
    return {"sources": [{**s, "origin": "store" if n in stored else other} for n, s in loaded.items()]}


async def uploaded(request: Request) -> list[StoredSource]:
    async with request.form(max_files=limits.FILES) as form:
        files = [file for _, file in form.multi_items() if isinstance(file, UploadFile)]
        sources = [StoredSource(file.filename or "", await file.read()) for file in files]
    if not sources:
        raise InputError("the request holds no file. Send multipart/form-data, as with curl -F files=@FILE.")
    return sources


async def change(
    visit: Visit, added: Sequence[StoredSource] = (), removed: Sequence[str] = ()
) -> shapes.WriteJson:
    def changed() -> shapes.WriteJson:
        outcome = visit.service.replica.change_sources(added, removed)
        return written(visit, outcome, outcome.snapshot.findings)

    return await visit.service.imports.run(changed)
