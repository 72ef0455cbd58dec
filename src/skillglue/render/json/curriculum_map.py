"""A curriculum map as JSON."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.curriculum_map import CurriculumMap
from skillglue.model.values import to_json
from skillglue.render.json.parts import FindingJson
from skillglue.render.json.shaping import shaped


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
    named = ((outcome, catalog.classes.name(outcome.id)) for outcome in result.outcomes)
    return {
        "outcomes": [shaped(OutcomeJson, each, code=name.code, label=name.label) for each, name in named],
        "rows": [shaped(MapRowJson, row, title=catalog.record_of(row.object).title) for row in result.rows],
        "findings": to_json(catalog.findings_about()),
    }
