"""A curriculum map as JSON."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.curriculum_map import CurriculumMap
from skillglue.model.values import to_json
from skillglue.render.json.parts import FindingJson


class OutcomeJson(TypedDict):
    id: str
    code: str
    label: str
    parent: str | None
    depth: int
    mastered: Literal["full", "partly", "never"]
    assessed: Literal["full", "partly", "never"]
    connected: bool


class MarkJson(TypedDict):
    kind: Literal["addresses", "introduces", "practises", "teaches", "assesses"]
    basis: Literal["stated", "implied", "part"]


class MapRowJson(TypedDict):
    object: str
    title: str
    term: str
    cells: dict[str, list[MarkJson]]


class MapJson(TypedDict):
    outcomes: list[OutcomeJson]
    rows: list[MapRowJson]
    findings: list[FindingJson]


def map_json(catalog: Catalog, result: CurriculumMap) -> MapJson:
    names = [catalog.classes.name(outcome.id) for outcome in result.outcomes]
    return {
        "outcomes": [
            to_json(outcome) | {"code": name.code, "label": name.label}
            for outcome, name in zip(result.outcomes, names, strict=True)
        ],
        "rows": [
            {
                "object": row.object,
                "title": catalog.record_of(row.object).title,
                "term": row.term,
                "cells": {
                    id: [{"kind": kind.value, "basis": basis.value} for kind, basis in marks]
                    for id, marks in row.cells.items()
                },
            }
            for row in result.rows
        ],
        "findings": to_json(catalog.findings_about()),
    }
