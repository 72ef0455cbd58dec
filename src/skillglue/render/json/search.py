"""Search results as JSON."""

from __future__ import annotations

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.search import Match, Results
from skillglue.render.json.parts import ReasonJson, ResultJson, Writer


class HitJson(TypedDict):
    id: str
    title: str
    minutes: float | None
    match: Match
    reasons: list[ReasonJson]
    missing: list[list[str]]


class SearchJson(ResultJson):
    total: int
    hits: list[HitJson]
    goals: list[str]
    not_connected: list[str]


def search_json(catalog: Catalog, results: Results) -> SearchJson:
    write = Writer(catalog)
    records = [catalog.record_of(hit.id) for hit in results.hits]
    return {
        "total": results.total,
        "hits": [
            {
                "id": record.id,
                "title": record.title,
                "minutes": record.minutes,
                "match": hit.match,
                "reasons": [write.reason(hit.id, reason) for reason in hit.reasons],
                "missing": [write.ids(choice) for choice in hit.missing],
            }
            for hit, record in zip(results.hits, records, strict=True)
        ],
        "goals": write.ids(results.goals),
        "not_connected": results.not_connected,
        **write.footer(hit.id for hit in results.hits),
    }
