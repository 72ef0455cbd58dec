"""A learning object as JSON."""

from __future__ import annotations

from typing import Annotated, Any

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model import LearningObject, Metadata
from skillglue.model.values import JsonOf
from skillglue.render.json.parts import ResultJson, Writer
from skillglue.render.json.shaping import ClassId


class ScheduleJson(TypedDict):
    term: str
    credits: float | None
    corequisites: list[list[ClassId]]
    strict_corequisites: list[list[ClassId]]
    ordered: bool


class ObjectJson(ResultJson):
    id: str
    title: str
    requires: list[list[ClassId]]
    teaches: list[str]
    addresses: list[ClassId]
    introduces: list[ClassId]
    practises: list[ClassId]
    assesses: list[ClassId]
    minutes: float | None
    schedule: ScheduleJson
    inferred: bool
    metadata: Annotated[dict[str, Any], JsonOf(Metadata)]
    warnings: list[str]


def object_json(catalog: Catalog, item: LearningObject) -> ObjectJson:
    write, about = Writer(catalog), [item.id, *(part.id for part in item.metadata.parts)]
    teaches = write.ids(catalog.internals.without_completion(item.teaches, item.id))
    return write.result(ObjectJson, item, about, teaches=teaches, schedule=write.part(ScheduleJson, item))
