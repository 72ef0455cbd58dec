"""What was read, and what lint found in it, as JSON."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model import Source
from skillglue.model.values import to_json
from skillglue.render.json.parts import FindingJson
from skillglue.render.json.shaping import shaped

if TYPE_CHECKING:
    from skillglue.catalog.lint import Lint


class LintJson(TypedDict):
    ok: bool
    counts: dict[str, int]
    findings: list[FindingJson]


class SourceJson(TypedDict):
    name: str
    format: str
    read: dict[str, int]
    skipped: dict[str, int]


class TaxonomyJson(TypedDict):
    id: str
    title: str
    classes: int


class InfoJson(TypedDict):
    sources: list[SourceJson]
    taxonomies: list[TaxonomyJson]
    objects: int
    untagged: int
    findings: list[FindingJson]


def lint_json(result: Lint) -> LintJson:
    counts = {group.code: group.count for group in result.groups}
    return {"ok": result.ok, "counts": counts, "findings": to_json(result.findings)}


def info_json(catalog: Catalog) -> InfoJson:
    return {
        "sources": [shaped(SourceJson, source, read=_read_from(source)) for source in catalog.sources],
        "taxonomies": [shaped(TaxonomyJson, t, classes=len(t.classes)) for t in catalog.taxonomies.values()],
        "objects": len(catalog.objects),
        "untagged": len(catalog.untagged),
        "findings": to_json(catalog.findings),
    }


def _read_from(source: Source) -> dict[str, int]:
    counts = Counter(
        classes=len(set().union(*(t.classes for t in source.taxonomies))), objects=len(source.objects)
    )
    counts["outcomes"] = sum(len(matrix.outcomes) for matrix in source.matrices)
    counts["accepted"] = sum(1 for row in source.review_rows if row.accepted)
    for statement in (*source.statements, *source.typed_statements):
        counts["denials" if statement.negated else statement.relation.value] += 1
    return dict(+counts)
