"""A learning object as JSON."""

from __future__ import annotations

from typing import Annotated, Any

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model import LearningObject, Metadata
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.parts import ResultJson, Writer


class ScheduleJson(TypedDict):
    term: str
    credits: float | None
    corequisites: list[list[str]]
    strict_corequisites: list[list[str]]
    ordered: bool


class ObjectJson(ResultJson):
    id: str
    title: str
    requires: list[list[str]]
    teaches: list[str]
    addresses: list[str]
    introduces: list[str]
    practises: list[str]
    assesses: list[str]
    minutes: float | None
    schedule: ScheduleJson
    inferred: bool
    metadata: Annotated[dict[str, Any], JsonOf(Metadata)]
    warnings: list[str]


def object_json(catalog: Catalog, item: LearningObject) -> ObjectJson:
    write = Writer(catalog)
    return {
        "id": item.id,
        "title": item.title,
        "requires": [write.ids(choice) for choice in item.requires],
        "teaches": write.ids(catalog.internals.without_completion(item.teaches, item.id)),
        "addresses": write.ids(item.addresses),
        "introduces": write.ids(item.introduces),
        "practises": write.ids(item.practises),
        "assesses": write.ids(item.assesses),
        "minutes": item.minutes,
        "schedule": {
            "term": item.term,
            "credits": item.credits,
            "corequisites": [write.ids(choice) for choice in item.corequisites],
            "strict_corequisites": [write.ids(choice) for choice in item.strict_corequisites],
            "ordered": item.ordered,
        },
        "inferred": item.inferred,
        "metadata": to_json(item.metadata),
        "warnings": list(item.warnings),
        **write.footer([item.id, *(part.id for part in item.metadata.parts)]),
    }
