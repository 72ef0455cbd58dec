"""Single objects: reading, adding, replacing and removing them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, cast

from fastapi import Query, Response
from typing_extensions import TypedDict

from skillglue.catalog import Catalog, corrections
from skillglue.catalog.object_proofs import LinkedObjects, followers_of, leaders_of
from skillglue.model import (
    CONTRIBUTIONS,
    NO_SCHEDULE,
    InputError,
    Metadata,
    ObjectRecord,
    Schedule,
    Tag,
    Tags,
)
from skillglue.model.changes import Change, PutObject, RemoveObject
from skillglue.model.object_fields import tag_fields
from skillglue.model.values import from_json
from skillglue.render.json.objects import ObjectJson, object_json
from skillglue.service.api import shapes
from skillglue.service.api.bodies import FileFormat, ObjectBody, ObjectsBody
from skillglue.service.api.downloads import OBJECT_FILE, as_file
from skillglue.service.api.sources import Preview, SourceWriteJson, preview_changes
from skillglue.service.api.writing import Against, InPath, write_json
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.problems import Refusal, in_path
from skillglue.service.http.routing import Limit, api_router
from skillglue.store.edits import location_of

reading = api_router(Access.CATALOG, "Catalog")
writing = api_router(Access.WRITE, "Catalog")


class LinkedObjectJson(TypedDict):
    id: str
    suffices: bool


class LinkedObjectsJson(TypedDict):
    objects: list[LinkedObjectJson]
    total: int


class ObjectLinksJson(TypedDict):
    before: LinkedObjectsJson
    after: LinkedObjectsJson


@reading.get("/objects/{id:path}", response_model=ObjectJson, responses=OBJECT_FILE["responses"])
async def get_object(context: Context, id: InPath, format: Literal["json", FileFormat] = "json") -> Response:
    """One object, as JSON or as a metadata file. `/search` with no criteria lists them all."""
    catalog = context.catalog
    _require_object(context, id)
    if format == "json":
        return await context.answer(lambda: object_json(catalog, catalog.objects[id]))
    return await context.ask(lambda: as_file(catalog.objects[id], format))


@reading.get("/object-links/{id:path}", response_model=ObjectLinksJson)
async def get_object_links(context: Context, id: InPath, limit: Limit = 20) -> Response:
    """What can come before and after it. With `suffices`, the earlier is all that the later needs."""
    _require_object(context, id)
    sides = {"before": leaders_of, "after": followers_of}
    return await context.answer(
        lambda: {side: _linked_json(find(context.catalog, id, limit)) for side, find in sides.items()}
    )


@writing.put("/objects/{id:path}")
async def put_object(
    context: Context,
    id: InPath,
    body: ObjectBody,
    against: Against = None,
    before: Annotated[
        str, Query(description="The object that a new one precedes. By default, it is last.")
    ] = "",
) -> shapes.WriteJson:
    """Add an object to the default sequence, or replace one in its place."""
    if not id.strip() or (body.id or id.strip()) != id:
        raise InputError("the id in the path is blank, has spaces around it, or is not the body's. Mend it.")
    return await _change_objects(context, against, [_record(context.catalog, id, body)], before=before)


@writing.patch("/objects/{id:path}")
async def edit_object(
    context: Context, id: InPath, body: ObjectBody, against: Against = None
) -> shapes.WriteJson:
    """Change only the given fields, within `metadata` and `schedule` too.

    With `"requires": null`, its requirements are inferred.
    """
    if body.id not in (None, id):
        raise InputError("an object's id cannot be edited. Add the object anew, and remove this one.")
    given = body.model_dump(exclude_unset=True, exclude={"id", "inferred", "warnings", "findings", "classes"})
    for group in ("metadata", "schedule"):
        given |= {f"{group}.{name}": value for name, value in given.pop(group, {}).items()}
    given |= {path: _tags(given[path]) for path in tag_fields() if given.get(path) is not None}
    with in_path(id):
        changes = await context.service.edits.run(lambda: corrections.edit_object(context.catalog, id, given))
        receipt = await context.apply(changes, against)
    return write_json(receipt, context.catalog.internals.findings_of(id))


@writing.delete("/objects/{id:path}")
async def remove_object(
    context: Context, id: InPath, against: Against = None, preview: Preview = False
) -> SourceWriteJson:
    """Remove an object. Its source is not changed."""
    with in_path(id):
        if preview:
            return await preview_changes(context, [RemoveObject(id)], against)
        return cast(SourceWriteJson, await _change_objects(context, against, removed=[id]))


@writing.post("/objects")
async def change_objects(context: Context, body: ObjectsBody, against: Against = None) -> shapes.WriteJson:
    """Add, replace and remove several objects, all or none."""
    for name, count in Counter([*(each.id for each in body.put), *body.remove]).most_common(1):
        if count > 1:
            raise InputError(f"the batch names the object “{name}” more than once. Name each once.")
    return await _change_objects(
        context, against, [_record(context.catalog, each.id, each) for each in body.put], body.remove
    )


def _require_object(context: RequestContext, name: str) -> None:
    if name not in context.catalog.objects:
        raise Refusal(404, "not-found", f"No object has the id “{name}”. Check the spelling.")


def _linked_json(linked: LinkedObjects) -> LinkedObjectsJson:
    listed = linked.suffices.items()
    return {"objects": [{"id": name, "suffices": alone} for name, alone in listed], "total": linked.total}


def _record(catalog: Catalog, name: str, body: ObjectBody) -> ObjectRecord:
    metadata = from_json(Metadata, body.model_dump()["metadata"])
    requires = None if body.requires is None else _tags(body.requires)
    place, given = location_of(name), body.schedule
    by_term, in_term = _tags(given.corequisites), _tags(given.strict_corequisites)
    in_degree_plan = name in catalog.objects and catalog.record_of(name).schedule.in_degree_plan
    schedule = Schedule(given.term, given.credits, by_term, in_term, given.ordered, in_degree_plan)
    schedule = NO_SCHEDULE if schedule == NO_SCHEDULE else schedule  # the index tells it by identity
    others = tuple((kind, _tags(names)) for kind in CONTRIBUTIONS if (names := getattr(body, kind)))
    return ObjectRecord(
        name, body.title, requires, _tags(body.teaches), body.minutes, place, metadata, schedule, others
    )


def _tags(entries: Iterable[str | list[str]]) -> Tags:
    return tuple((Tag(entry),) if isinstance(entry, str) else tuple(map(Tag, entry)) for entry in entries)


async def _change_objects(
    context: RequestContext,
    against: int | None,
    records: Sequence[ObjectRecord] = (),
    removed: Sequence[str] = (),
    before: str = "",
) -> shapes.WriteJson:
    changes: list[Change] = [*map(RemoveObject, removed), *(PutObject(each, before) for each in records)]
    receipt = await context.apply(changes, against)
    findings = [f for record in records for f in context.catalog.internals.findings_of(record.id)]
    return write_json(receipt, findings)
