"""Suggestions as JSON, under the headings of a review table."""

from __future__ import annotations

from collections.abc import Iterable

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model.reviews import ReviewRow
from skillglue.model.values import to_json
from skillglue.render.json.parts import FindingJson

# "class" and "from" cannot be a class's attributes.
TagRowJson = TypedDict(
    "TagRowJson",
    {
        "object": str,
        "title": str,
        "kind": str,
        "class": str,
        "label": str,
        "confidence": float | None,
        "why": str,
        "decision": str,
    },
)
MappingRowJson = TypedDict(
    "MappingRowJson",
    {
        "from": str,
        "from_label": str,
        "relation": str,
        "to": list[str],
        "to_label": str,
        "confidence": float | None,
        "why": str,
        "decision": str,
    },
)


class _JudgementJson(TypedDict):
    confidence: float | None
    why: str
    decision: str


class TagSuggestionsJson(TypedDict):
    rows: list[TagRowJson]
    findings: list[FindingJson]


class MappingSuggestionsJson(TypedDict):
    rows: list[MappingRowJson]
    findings: list[FindingJson]


def tag_suggestions_json(catalog: Catalog, rows: Iterable[ReviewRow]) -> TagSuggestionsJson:
    listed: list[TagRowJson] = [
        {
            "object": row.item,
            "title": row.item_label,
            "kind": row.relation,
            "class": " or ".join(row.classes),
            "label": row.label,
            **_judgement(row),
        }
        for row in rows
    ]
    return {"rows": listed, "findings": to_json(catalog.findings_about())}


def mapping_suggestions_json(catalog: Catalog, rows: Iterable[ReviewRow]) -> MappingSuggestionsJson:
    listed: list[MappingRowJson] = [
        {
            "from": row.item,
            "from_label": row.item_label,
            "relation": row.relation,
            "to": list(row.classes),
            "to_label": row.label,
            **_judgement(row),
        }
        for row in rows
    ]
    return {"rows": listed, "findings": to_json(catalog.findings_about())}


def _judgement(row: ReviewRow) -> _JudgementJson:
    return {"confidence": row.confidence, "why": row.why, "decision": row.verdict}
