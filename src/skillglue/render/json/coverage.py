"""Coverage as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model.values import to_json
from skillglue.render.json.parts import FindingJson
from skillglue.render.json.shaping import shaped

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage


class CoverageRowJson(TypedDict):
    id: str
    code: str
    label: str
    parent: str | None
    depth: int
    status: Literal["full", "partly", "loosely", "not_taught", "not_connected"]
    objects: list[str]
    object_count: int


class CoverageJson(TypedDict):
    counts: dict[str, int]
    rows: list[CoverageRowJson]
    untagged: list[str]
    untagged_count: int
    findings: list[FindingJson]


def coverage_json(catalog: Catalog, result: Coverage) -> CoverageJson:
    named = ((row, catalog.classes.name(row.id)) for row in result.rows)
    rows = [shaped(CoverageRowJson, row, code=name.code, label=name.label) for row, name in named]
    return shaped(CoverageJson, result, rows=rows, findings=to_json(catalog.findings_about()))
