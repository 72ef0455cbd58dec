"""Checks and explanations as JSON."""

from __future__ import annotations

from collections.abc import Sequence

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Comparison
from skillglue.catalog.check import Covered, Report
from skillglue.catalog.explain import Explanation
from skillglue.catalog.gaps import Gap
from skillglue.model import LimitError, Timing
from skillglue.model.values import to_json
from skillglue.render.json.parts import (
    GapJson,
    ProofJson,
    ResultJson,
    ReviewRowJson,
    TermJson,
    Writer,
)
from skillglue.render.json.shaping import ClassId


class CoveredJson(TypedDict):
    object: str
    any_of: list[ClassId]
    timing: Timing
    proof: ProofJson
    taught_by: list[str | None]
    accepted: ReviewRowJson | None  # the review row that the requirement came from


class GapsJson(ResultJson):
    ok: bool
    gaps: list[GapJson]


class CheckJson(GapsJson):
    order: list[str]
    terms: list[TermJson]  # the same objects, and how their order was read
    knows: list[ClassId]
    requirements: int
    covered: list[CoveredJson] | None


class ExplainJson(ResultJson):
    id: ClassId
    knows: list[ClassId]
    covered: bool
    proof: ProofJson | None
    gap: GapJson | None
    covers: list[ClassId]
    closing_sets: list[list[str]] | None  # null where there are more than max_states


def check_json(catalog: Catalog, report: Report, proofs: bool = True) -> CheckJson:
    write = Writer(catalog)
    covered = [_covered_json(write, met) for met in report.covered()] if proofs else None
    gaps, terms = list(map(write.gap, report.gaps)), to_json(report.course.terms)
    return write.result(CheckJson, report, report.order, gaps=gaps, terms=terms, covered=covered)


def _covered_json(write: Writer, met: Covered) -> CoveredJson:
    proof = write.proof(met.proof, met.taught_by)
    accepted = write.accepted_requirement(met.object, met.any_of)
    return write.part(CoveredJson, met, timing=met.requirement.timing, proof=proof, accepted=accepted)


def comparison_json(catalog: Catalog, comparison: Comparison) -> dict[str, object]:
    write = Writer(catalog)
    new, known = ([write.gap(gap) for gap in gaps] for gaps in (comparison.new, comparison.known))
    return {"new": new, "known": known, "gone": to_json(comparison.gone)}


def gaps_json(catalog: Catalog, gaps: Sequence[Gap]) -> GapsJson:
    """The gaps that stopped an assembly."""
    write = Writer(catalog)
    return write.result(
        GapsJson, None, (gap.object for gap in gaps), ok=False, gaps=list(map(write.gap, gaps))
    )


def explain_json(catalog: Catalog, explanation: Explanation, max_states: int = 1_000) -> ExplainJson:
    write = Writer(catalog)
    try:
        closing_sets = [write.ids(sorted(members)) for members in explanation.closing_sets(max_states)]
    except LimitError:
        closing_sets = None
    proof = write.proof(explanation.proof) if explanation.proof else None
    gap = write.gap(explanation.gap) if explanation.gap else None
    return write.result(
        ExplainJson,
        explanation,
        (),
        covered=proof is not None,
        proof=proof,
        gap=gap,
        closing_sets=closing_sets,
    )
