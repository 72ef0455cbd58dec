"""What the catalog holds, and changes to it: sources and single objects."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from fastapi import Path, Request, Response
from starlette.datastructures import UploadFile

from skillglue.model import Contributor, Finding, InputError, Metadata, ObjectRecord, Part, Tag
from skillglue.render import payloads
from skillglue.render.shapes import ObjectJson
from skillglue.service import limits, shapes
from skillglue.service.access import Access, Visit, visit_of
from skillglue.service.bodies import FileFormat, ObjectBody, ObjectsBody
from skillglue.service.problems import Refusal, in_path
from skillglue.service.questions import AS_FILE, as_file
from skillglue.service.replies import reply_from
from skillglue.service.routing import api_router
from skillglue.store import StoredSource
from skillglue.store.edits import location_of
from skillglue.store.replica import Outcome

reading = api_router(Access.CATALOG, "Catalog")
writing = api_router(Access.WRITE, "Catalog")
uploading = api_router(Access.UPLOAD, "Catalog")

InPath = Annotated[str, Path(min_length=1)]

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
        findings = list(map(payloads.finding, snapshot.findings))
        own = {"findings": findings, "revision": snapshot.revision, "demo": snapshot.demo}
        return {**payloads.info(snapshot.catalog), **own}

    return await reply_from(visit.service.questions, described)


@reading.get("/taxonomies", response_model=shapes.TaxonomiesJson)
async def list_taxonomies(request: Request) -> Response:
    """The taxonomies. `/coverage` gives the classes of one as a tree."""
    visit = visit_of(request)
    return await reply_from(
        visit.service.questions, lambda: {"taxonomies": payloads.info(visit.snapshot.base)["taxonomies"]}
    )


@reading.get("/sources", response_model=shapes.SourcesJson)
async def list_sources(request: Request) -> Response:
    """The sources, and where each is kept. Only those in the store can be replaced or removed."""
    visit = visit_of(request)
    snapshot = visit.snapshot

    def listed() -> shapes.SourcesJson:
        loaded = {source["name"]: source for source in payloads.info(snapshot.base)["sources"]}
        for name in snapshot.stored:  # a copy of another source, or a side file of one
            loaded.setdefault(name, {"name": name, "format": "", "read": {}, "skipped": {}})
        other: Literal["demo", "file"] = "demo" if snapshot.demo else "file"
        stored = set(snapshot.stored)
        return {"sources": [{**s, "origin": "store" if n in stored else other} for n, s in loaded.items()]}

    return await reply_from(visit.service.questions, listed)


@uploading.post(
    "/sources", response_model=shapes.WriteJson, openapi_extra=_takes("multipart/form-data", _FILES)
)
async def upload_sources(request: Request) -> Response:
    """Add or replace several sources, all or none. Each is named by its file name, which is only a label."""
    async with request.form(max_files=limits.FILES) as form:
        files = [file for _, file in form.multi_items() if isinstance(file, UploadFile)]
        sources = [StoredSource(file.filename or "", await file.read()) for file in files]
    if not sources:
        raise InputError("the request holds no file. Send multipart/form-data, as with curl -F files=@FILE.")
    return await _change_sources(visit_of(request), sources)


@uploading.put(
    "/sources/{name:path}",
    response_model=shapes.WriteJson,
    openapi_extra=_takes("application/octet-stream", _BYTES),
)
async def put_source(request: Request, name: InPath) -> Response:
    """Add or replace one source. The body is the file, and the name is only a label."""
    return await _change_sources(visit_of(request), [StoredSource(name, await request.body())])


@writing.delete("/sources/{name:path}", response_model=shapes.WriteJson)
async def remove_source(request: Request, name: InPath) -> Response:
    """Remove a source from the store."""
    with in_path(name):
        return await _change_sources(visit_of(request), removed=[name])


@reading.get("/objects/{id:path}", response_model=ObjectJson, responses=AS_FILE)
async def get_object(request: Request, id: InPath, format: Literal["json", FileFormat] = "json") -> Response:
    """One object, as JSON or as a metadata file. `/search` with no criteria lists them all."""
    visit = visit_of(request)
    catalog, lane = visit.catalog, visit.service.questions
    if id not in catalog.objects:
        raise Refusal(404, "not-found", f"No object has the id “{id}”. Check the spelling.")
    if format == "json":
        return await reply_from(lane, lambda: payloads.learning_object(catalog, catalog.objects[id]))
    return await lane.run(lambda: as_file(catalog.objects[id], format))


@writing.put("/objects/{id:path}", response_model=shapes.WriteJson)
async def put_object(request: Request, id: InPath, body: ObjectBody) -> Response:
    """Add an object at the end of the default sequence, or replace one in its place."""
    if not id.strip() or (body.id or id.strip()) != id:
        raise InputError("the id in the path is blank, has spaces around it, or is not the body's. Mend it.")
    return await _change_objects(visit_of(request), [_record(id, body)])


@writing.delete("/objects/{id:path}", response_model=shapes.WriteJson)
async def remove_object(request: Request, id: InPath) -> Response:
    """Remove an object. Its source is not changed."""
    with in_path(id):
        return await _change_objects(visit_of(request), removed=[id])


@writing.post("/objects", response_model=shapes.WriteJson)
async def change_objects(request: Request, body: ObjectsBody) -> Response:
    """Add, replace and remove several objects, all or none."""
    for name, count in Counter([*(each.id for each in body.put), *body.remove]).most_common(1):
        if count > 1:
            raise InputError(f"the batch names the object “{name}” more than once. Name each once.")
    return await _change_objects(
        visit_of(request), [_record(each.id, each) for each in body.put], body.remove
    )


def _record(name: str, body: ObjectBody) -> ObjectRecord:
    def tags(entries: Iterable[str | list[str]]) -> tuple[tuple[Tag, ...], ...]:
        return tuple((Tag(entry),) if isinstance(entry, str) else tuple(map(Tag, entry)) for entry in entries)

    stated = body.metadata
    fields: dict[str, Any] = dict(stated) | {
        "contributors": tuple(Contributor(**dict(each)) for each in stated.contributors),
        "parts": tuple(Part(**dict(each)) for each in stated.parts),
    }
    requires = None if body.requires is None else tags(body.requires)
    place = location_of(name)
    return ObjectRecord(
        name, body.title, requires, tags(body.teaches), body.minutes, place, Metadata(**fields)
    )


async def _change_sources(
    visit: Visit, added: Sequence[StoredSource] = (), removed: Sequence[str] = ()
) -> Response:
    def change() -> shapes.WriteJson:
        outcome = visit.service.replica.change_sources(added, removed)
        return _written(visit, outcome, outcome.snapshot.findings)

    return await reply_from(visit.service.imports, change)


async def _change_objects(
    visit: Visit, records: Sequence[ObjectRecord] = (), removed: Sequence[str] = ()
) -> Response:
    def change() -> shapes.WriteJson:
        outcome = visit.service.replica.change_objects(records, removed)
        objects = outcome.snapshot.catalog.index.objects
        findings = [f for record in records for f in objects.findings.get(objects.position[record.id], ())]
        return _written(visit, outcome, findings)

    return await reply_from(visit.service.edits, change)


def _written(visit: Visit, outcome: Outcome, findings: Iterable[Finding]) -> shapes.WriteJson:
    visit.snapshot = outcome.snapshot
    return {
        "revision": outcome.snapshot.revision,
        "added": list(outcome.added),
        "replaced": list(outcome.replaced),
        "unchanged": list(outcome.unchanged),
        "removed": list(outcome.removed),
        "findings": list(map(payloads.finding, findings)),
    }
