"""A learning object as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model import (
    LearningObject,
)
from skillglue.render.json.parts import (
    NamesClasses,
    Writer,
)

if TYPE_CHECKING:
    pass


class ContributorJson(TypedDict):
    name: str
    role: str
    organisation: bool


class PartJson(TypedDict):
    id: str
    title: str


class MetadataJson(TypedDict):
    description: str
    url: str
    languages: list[str]
    keywords: list[str]
    formats: list[str]
    contributors: list[ContributorJson]
    difficulty: str
    ages: list[int | None] | None
    levels: list[str]
    licences: list[str]
    parts: list[PartJson]
    minutes_incomplete: bool
    other: list[list[str]]


class ObjectJson(NamesClasses):
    id: str
    title: str
    requires: list[list[str]]
    teaches: list[str]
    minutes: float | None
    inferred: bool
    metadata: MetadataJson
    warnings: list[str]


def object_json(catalog: Catalog, item: LearningObject) -> ObjectJson:
    write, metadata = Writer(catalog), item.metadata
    return {
        "id": item.id,
        "title": item.title,
        "requires": [write.ids(choice) for choice in item.requires],
        "teaches": write.ids(item.teaches),
        "minutes": item.minutes,
        "inferred": item.inferred,
        "metadata": {
            "description": metadata.description,
            "url": metadata.url,
            "languages": list(metadata.languages),
            "keywords": list(metadata.keywords),
            "formats": list(metadata.formats),
            "contributors": [
                {"name": name, "role": role, "organisation": organisation}
                for name, role, organisation in metadata.contributors
            ],
            "difficulty": metadata.difficulty,
            "ages": list(metadata.ages) if metadata.ages else None,
            "levels": list(metadata.levels),
            "licences": list(metadata.licences),
            "parts": [{"id": part.id, "title": part.title} for part in metadata.parts],
            "minutes_incomplete": metadata.minutes_incomplete,
            "other": [list(pair) for pair in metadata.other],
        },
        "warnings": list(item.warnings),
        "classes": write.classes(),
    }
