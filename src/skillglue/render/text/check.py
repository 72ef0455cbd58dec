"""Checks and explanations as lines for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Comparison, KnownGap
from skillglue.catalog.check import Report
from skillglue.catalog.explain import Explanation
from skillglue.catalog.gaps import Cause, Gap
from skillglue.model import LimitError
from skillglue.model.text import counted
from skillglue.render.phrases import Phrases, say_reading
from skillglue.render.text.lines import Lines, first_few, indent


def gap_lines(say: Phrases, gap: Gap) -> Lines:
    yield say.cause(gap)
    first, *rest = say.remedy(gap)
    yield f"To close it: {first}"
    yield from (" " * 13 + line if line.startswith(" ") else f"{'or':>12} {line}" for line in rest)
    if gap.cause is Cause.DOUBTFUL:
        yield "To trust them, add --trust."
    elif gap.cause is Cause.PARTLY and not gap.missing and not gap.near_misses:
        yield "To roll it up, add --roll-up TAXONOMY."


def gaps_lines(catalog: Catalog, found: Iterable[Gap]) -> Lines:
    say = Phrases(catalog)
    for (name, term, location), group in groupby(found, key=lambda gap: (gap.object, gap.term, gap.location)):
        yield f"GAP {say.item(name)}{f', in term “{term}”' if term else ''} ({location})"
        for gap in group:
            yield f"  needs {say.requirement(gap.requirement)}{' (inferred)' if gap.inferred else ''}"
            yield from indent(gap_lines(say, gap), 2)
        yield ""


def say_gone(say: Phrases, gone: KnownGap) -> str:
    return f"{say.item(gone.object)} no longer lacks {say.requirement(gone.requirement)}."


def check_lines(
    catalog: Catalog, report: Report, proofs: bool, comparison: Comparison | None = None
) -> Lines:
    """Beside a baseline, only the new gaps are explained."""
    yield from gaps_lines(catalog, comparison.new if comparison else report.gaps)
    yield from _verdict_lines(catalog, report, proofs)
    if comparison:
        new, known, gone = map(len, comparison)
        yield from (f"GONE {say_gone(Phrases(catalog), gap)}" for gap in comparison.gone)
        remedy = " To drop those that have gone, add --update-baseline." if gone else ""
        yield f"Against the baseline: {new:,} new, {known:,} known, {gone:,} gone.{remedy}"


def _verdict_lines(catalog: Catalog, report: Report, proofs: bool) -> Lines:
    say = Phrases(catalog)
    for name, covered in groupby(report.covered() if proofs else (), key=lambda met: met.object):
        yield f"OK  {say.item(name)}"
        for met in covered:
            yield f"  needs {say.requirement(met.requirement)}{say.origin(met.object, met.any_of)}"
            yield from indent(say.proof(met.proof, met.taught_by), 2)
        yield ""
    gap_count, total = len(report.gaps), report.requirements
    left_out = Counter(
        catalog.record_of(name).metadata.status for name in catalog.objects.keys() - report.order
    )
    if unlisted := left_out.pop("", 0):
        yield f"Not in this order, so not checked: {counted(unlisted, 'object')}."
    if left_out:
        statuses = ", ".join(f"{count:,} {status}" for status, count in sorted(left_out.items()))
        yield f"Not in use, so teaching nobody and not checked: {statuses}."
    if reading := say_reading(report.course):
        yield reading
    if not total:
        yield f"Nothing to check: there is no requirement in {counted(len(report.order), 'object')}."
        return
    yield (
        f"{counted(gap_count, 'gap') if gap_count else 'No gaps'} in {counted(len(report.order), 'object')}: "
        f"{total - gap_count:,} of {counted(total, 'requirement')} covered"
        f"{', each by the object before it' if report.pairwise else ''}."
    )


def explain_lines(catalog: Catalog, explanation: Explanation, max_states: int) -> Lines:
    say, shown = Phrases(catalog), Phrases(catalog).show(explanation.id)
    if explanation.proof:
        yield f"{shown} is covered:"
        yield from indent(say.proof(explanation.proof, [None] * len(explanation.proof.given)))
        return
    if explanation.knows and explanation.gap:
        yield f"{shown} is not covered."
        yield from indent(gap_lines(say, explanation.gap))
    else:
        covers = explanation.covers
        yield f"{shown} ({explanation.id})"
        yield f"It covers {counted(len(covers), 'other class', 'other classes')}{':' if covers else '.'}"
        yield from first_few(map(say.show, covers), len(covers))
    try:
        sets = explanation.closing_sets(max_states)
    except LimitError:
        yield f"More than {max_states:,} sets suffice for it. Raise --max-states to list them."
    else:
        yield ("Any one of these would complete it:" if explanation.knows else "Any one of these suffices:")
        yield from first_few((say.classes(sorted(members), most=12) for members in sets), len(sets))
