"""Search results as JSON."""

from __future__ import annotations

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.search import Match, Results
from skillglue.render.json.parts import ReasonJson, ResultJson, Writer
from skillglue.render.json.shaping import ClassId


class HitJson(TypedDict):
    id: str
    title: str
    minutes: float | None
    match: Match
    reasons: list[ReasonJson]
    missing: list[list[ClassId]]


class SearchJson(ResultJson):
    total: int
    hits: list[HitJson]
    goals: list[ClassId]
    not_connected: list[str]


def search_json(catalog: Catalog, results: Results) -> SearchJson:
    write, hits = Writer(catalog), []
    for hit in results.hits:
        record, reasons = catalog.record_of(hit.id), [write.reason(hit.id, reason) for reason in hit.reasons]
        hits.append(write.part(HitJson, hit, title=record.title, minutes=record.minutes, reasons=reasons))
    return write.result(SearchJson, results, (hit.id for hit in results.hits), hits=hits)
