"""Results as rows of plain values, for data frames and for the tables of a notebook."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import Any, TypeAlias

from skillglue.catalog import Catalog
from skillglue.catalog.check import Report
from skillglue.catalog.coverage import Coverage
from skillglue.catalog.curriculum_map import CurriculumMap
from skillglue.catalog.diff import Diff
from skillglue.catalog.explain import Explanation
from skillglue.catalog.lint import Lint
from skillglue.catalog.planning import Plan
from skillglue.catalog.planning.fix import Fix
from skillglue.catalog.search import Results
from skillglue.learners.diagnosis.result import Diagnosis
from skillglue.learners.tracing.result import Trace
from skillglue.render.phrases import Phrases
from skillglue.suggest.reviewing import ReviewTable

Rows: TypeAlias = Iterator[dict[str, Any]]


@singledispatch
def rows_of(result: object, catalog: Catalog | None) -> Rows:
    """With no catalog, as after unpickling, titles and labels are empty."""
    raise TypeError(f"{type(result).__name__} has no rows")


def _object(catalog: Catalog | None, name: str) -> dict[str, Any]:
    record = catalog.record_of(name) if catalog and name in catalog.objects else None
    return {"object": name, "title": record.title if record else "", "minutes": record and record.minutes}


def _label(catalog: Catalog | None, *any_of: str) -> str:
    return " or ".join(filter(None, (catalog.classes.name(n).label for n in any_of))) if catalog else ""


def _choices(choices: Sequence[Sequence[str]]) -> str:
    return "; ".join(map(" or ".join, choices))


@rows_of.register
def _gaps(result: Report, catalog: Catalog | None) -> Rows:
    for gap in result.gaps:
        yield {
            "place": gap.place,
            "term": gap.term,
            **_object(catalog, gap.object),
            "needs": _choices([gap.any_of]),
            "label": _label(catalog, *gap.any_of),
            "timing": gap.requirement.timing.value,
            "cause": gap.cause.value,
            "taught_by": gap.taught_by,
        }


@rows_of.register
def _fix_rows(result: Fix, catalog: Catalog | None) -> Rows:
    changes = dict.fromkeys(result.moved, "moved") | dict.fromkeys(result.inserted, "inserted")
    placed = ((term.name, name) for term in result.course.terms for name in term.objects)
    for place, (term, name) in enumerate(placed, 1):
        yield {"place": place, "term": term, **_object(catalog, name), "change": changes.get(name, "")}
    for stuck in result.blocked:
        yield {"place": None, "term": "", **_object(catalog, stuck.object), "change": "blocked"}


@rows_of.register
def _plan_rows(result: Plan, catalog: Catalog | None) -> Rows:
    joined = {name: step[0] for step in result.together for name in step[1:]}
    for place, name in enumerate(result.objects, 1):
        yield {"place": place, **_object(catalog, name), "in_one_term_with": joined.get(name, "")}


@rows_of.register
def _hits(result: Results, catalog: Catalog | None) -> Rows:
    for hit in result.hits:
        yield {**_object(catalog, hit.id), "match": hit.match.value, "missing": _choices(hit.missing)}


@rows_of.register
def _classes(result: Coverage, catalog: Catalog | None) -> Rows:
    for row in result.rows:
        plain = {"status": row.status.value, "objects": "; ".join(row.objects)}
        yield {"id": row.id, "label": _label(catalog, row.id), **row._asdict(), **plain}


@rows_of.register
def _marks(result: CurriculumMap, catalog: Catalog | None) -> Rows:
    for row in result.rows:
        for outcome, marks in row.cells.items():
            cell = {"term": row.term, **_object(catalog, row.object), "outcome": outcome}
            for kind, basis in marks:
                yield {**cell, "label": _label(catalog, outcome), "kind": kind.value, "basis": basis.value}


@rows_of.register
def _findings(result: Lint, catalog: Catalog | None) -> Rows:
    for finding in result.findings:
        texts = {"message": str(finding.message), "location": str(finding.location)}
        yield {"severity": finding.severity.value, "code": finding.code, **texts}


@rows_of.register
def _changes(result: Diff, catalog: Catalog | None) -> Rows:
    def row(change: str, name: str, was: Sequence[str], now: str) -> dict[str, Any]:
        return {
            "change": change,
            "object": name,
            "was": _choices([was]),
            "label": _label(catalog, *was),
            "now": now,
        }

    for tag in result.retired:
        yield from (row(tag.fate.value, name, [tag.id], "; ".join(tag.replacements)) for name in tag.objects)
    for word, changes in (("stopped", result.stopped), ("started", result.started)):
        yield from (row(word, each.object, each.was, _choices([each.any_of])) for each in changes)


@rows_of.register
def _steps(result: Explanation, catalog: Catalog | None) -> Rows:
    """The proof, or else what would close the gap."""
    if catalog and result.proof:
        lines = Phrases(catalog).proof(result.proof, [None] * len(result.proof.given))
        yield from ({"step": step, "because": line} for step, line in enumerate(lines, 1))
    elif catalog and result.gap:
        yield from ({"to_close_it": line} for line in Phrases(catalog).remedy(result.gap))


@rows_of.register
def _estimates(result: Diagnosis, catalog: Catalog | None) -> Rows:
    for name, learner in result.learners.items():
        for skill, estimate in learner.skills.items():
            values = {"probability": estimate.probability, "status": estimate.status.value}
            yield {"learner": name, "skill": skill, **values}


@rows_of.register
def _masteries(result: Trace, catalog: Catalog | None) -> Rows:
    for name, learner in result.learners.items():
        for skill in learner.skills.values():
            yield {
                "learner": name,
                "skill": skill.skill,
                "mastery": skill.mastery,
                "status": skill.status.value,
                "right": skill.tally.right,
                "wrong": skill.tally.wrong,
                "due_in_days": skill.due_in_days,
            }


@rows_of.register
def _suggestions(result: ReviewTable, catalog: Catalog | None) -> Rows:
    for row in result:
        values = (row.item, row.item_label, row.relation, "; ".join(row.classes), row.label, row.confidence)
        tags = ("object", "title", "kind", "class", "label", "confidence")
        mappings = ("from", "from_label", "relation", "to", "to_label", "confidence")
        named = dict(zip(tags if row.is_tag else mappings, values, strict=True))
        yield {**named, "why": row.why, "accepted": row.accepted}
