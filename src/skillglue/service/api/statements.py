"""The classes, mappings and review decisions that are made in the store."""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import Field
from typing_extensions import TypedDict

from skillglue.model import Relation
from skillglue.model.changes import AddClass, DecideMapping, DecideTag, RenameClass, StateMapping
from skillglue.model.reviews import MAPPING_RELATIONS, TAG_KINDS
from skillglue.model.values import JsonOf, to_json
from skillglue.service import limits
from skillglue.service.api import shapes
from skillglue.service.api.bodies import Body, Name
from skillglue.service.api.writing import Against, InPath, write
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import api_router

reading = api_router(Access.CATALOG, "Changes")
writing = api_router(Access.WRITE, "Changes")

_Classes = Annotated[tuple[Name, ...], Field(min_length=1, max_length=limits.BATCH)]


class LabelBody(Body):
    label: Name


class NewClassBody(LabelBody):
    parent: Name | None = None


class MappingBody(Body):
    subject: Name
    relation: Relation
    objects: _Classes = Field(description="One class or, with the relation `same`, the parts of a split.")
    negated: bool = False
    justification: str = ""


class VerdictBody(Body):
    accepted: bool
    confidence: float | None = Field(default=None, ge=0, le=1)
    why: str = ""


class TagVerdictBody(VerdictBody):
    object: Name
    kind: Literal[TAG_KINDS]  # type: ignore[valid-type]
    class_id: Name


class MappingVerdictBody(VerdictBody):
    source: Name
    relation: Literal[tuple(MAPPING_RELATIONS)]  # type: ignore[valid-type]
    targets: _Classes


class DecisionsBody(Body):
    tags: list[TagVerdictBody] = Field(default=[], max_length=limits.BATCH)
    mappings: list[MappingVerdictBody] = Field(default=[], max_length=limits.BATCH)


class StoredMappingsJson(TypedDict):
    mappings: dict[str, Annotated[dict[str, Any], JsonOf(StateMapping)]]


class StoredDecisionsJson(TypedDict):
    tags: dict[str, Annotated[dict[str, Any], JsonOf(DecideTag)]]
    mappings: dict[str, Annotated[dict[str, Any], JsonOf(DecideMapping)]]


@writing.post("/classes")
async def add_class(context: Context, body: NewClassBody, against: Against = None) -> shapes.WriteJson:
    """Add a class. Its id is under `added`."""
    return await write(context, [AddClass(body.label, body.parent)], against)


@writing.patch("/classes/{id:path}")
async def rename_class(
    context: Context, id: InPath, body: LabelBody, against: Against = None
) -> shapes.WriteJson:
    """Rename a class. Its label in a file goes on naming it."""
    with in_path(id):
        return await write(context, [RenameClass(id, body.label)], against)


@reading.get("/mappings", response_model=StoredMappingsJson)
async def list_mappings(context: Context) -> Response:
    """The mappings that were stated in the store, by key."""
    return await context.answer(lambda: {"mappings": to_json(context.snapshot.mappings)})


@writing.post("/mappings")
async def state_mapping(context: Context, body: MappingBody, against: Against = None) -> shapes.WriteJson:
    """State a mapping, or deny one."""
    return await write(context, [StateMapping(**dict(body))], against)


@reading.get("/decisions", response_model=StoredDecisionsJson)
async def list_decisions(context: Context) -> Response:
    """The review decisions that were made in the store, by key."""

    def describe() -> dict[str, object]:
        made = context.snapshot.decisions.items()
        kinds = {"tags": DecideTag, "mappings": DecideMapping}
        return {name: {k: to_json(d) for k, d in made if isinstance(d, kind)} for name, kind in kinds.items()}

    return await context.answer(describe)


@writing.post("/decisions")
async def decide(context: Context, body: DecisionsBody, against: Against = None) -> shapes.WriteJson:
    """Accept or reject suggested tags and mappings, all or none."""
    tags = [DecideTag(**dict(each)) for each in body.tags]
    return await write(context, [*tags, *(DecideMapping(**dict(each)) for each in body.mappings)], against)
