"""Checks and explanations as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Comparison
from skillglue.catalog.check import Report
from skillglue.catalog.explain import Explanation
from skillglue.catalog.gaps import Gap
from skillglue.model import LimitError, Term, Timing
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.parts import (
    GapJson,
    ProofJson,
    ResultJson,
    ReviewRowJson,
    Writer,
)


class CoveredJson(TypedDict):
    object: str
    any_of: list[str]
    timing: Timing
    proof: ProofJson
    taught_by: list[str | None]
    accepted: ReviewRowJson | None  # the review row that the requirement came from


class GapsJson(ResultJson):
    ok: bool
    gaps: list[GapJson]


class CheckJson(GapsJson):
    order: list[str]
    terms: list[Annotated[dict[str, Any], JsonOf(Term)]]  # the same objects, and how their order was read
    knows: list[str]
    requirements: int
    covered: list[CoveredJson] | None


class ExplainJson(ResultJson):
    id: str
    knows: list[str]
    covered: bool
    proof: ProofJson | None
    gap: GapJson | None
    covers: list[str]
    closing_sets: list[list[str]] | None  # null where there are more than max_states


def check_json(catalog: Catalog, report: Report, proofs: bool = True) -> CheckJson:
    write = Writer(catalog)
    covered: list[CoveredJson] = [
        {
            "object": met.object,
            "any_of": write.ids(met.any_of),
            "timing": met.requirement.timing,
            "proof": write.proof(met.proof, met.taught_by),
            "taught_by": list(met.taught_by),
            "accepted": write.accepted_requirement(met.object, met.any_of),
        }
        for met in (report.covered() if proofs else ())
    ]
    return {
        "ok": report.ok,
        "gaps": [write.gap(gap) for gap in report.gaps],
        "order": list(report.order),
        "terms": to_json(report.course.terms),
        "knows": write.ids(report.knows),
        "requirements": report.requirements,
        "covered": covered if proofs else None,
        **write.footer(report.order),
    }


def comparison_json(catalog: Catalog, comparison: Comparison) -> dict[str, object]:
    write = Writer(catalog)
    new, known = ([write.gap(gap) for gap in gaps] for gaps in (comparison.new, comparison.known))
    return {"new": new, "known": known, "gone": to_json(comparison.gone)}


def gaps_json(catalog: Catalog, gaps: Sequence[Gap]) -> GapsJson:
    """The gaps that stopped an assembly."""
    write = Writer(catalog)
    return {"ok": False, "gaps": [write.gap(gap) for gap in gaps], **write.footer(gap.object for gap in gaps)}


def explain_json(catalog: Catalog, explanation: Explanation, max_states: int = 1_000) -> ExplainJson:
    write = Writer(catalog)
    try:
        closing_sets = [write.ids(sorted(members)) for members in explanation.closing_sets(max_states)]
    except LimitError:
        closing_sets = None
    return {
        "id": write.id(explanation.id),
        "knows": write.ids(explanation.knows),
        "covered": explanation.proof is not None,
        "proof": write.proof(explanation.proof) if explanation.proof else None,
        "gap": write.gap(explanation.gap) if explanation.gap else None,
        "covers": write.ids(explanation.covers),
        "closing_sets": closing_sets,
        **write.footer(()),
    }
