"""Keeping the confident rows of a crosswalk such that all can be accepted together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skillglue.index.index import Index
from skillglue.model import Statement
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.reviews import ReviewRow
from skillglue.suggest.rows import CLOSE, CONFIDENT, MappingDecision, MappingSuggestion

DOUBTFUL = 0.45  # about the most confidence for a row that a rule doubts


def as_statements(
    row: MappingSuggestion | MappingDecision, confidence: float | None = None
) -> list[Statement]:
    """With a confidence, so that the engine blames the least likely row for a conflict."""
    stated = ReviewRow(row.source, row.relation, tuple(row.targets)).statements()
    return [statement._replace(confidence=confidence) for statement in stated]


def demote_conflicts(
    index: Index, rows: Sequence[MappingSuggestion], accepted: Iterable[MappingDecision]
) -> list[MappingSuggestion]:
    """Lowers the confidence of the rows that the engine would set aside, until it objects to none."""
    settled = [statement for decision in accepted for statement in as_statements(decision)]
    known = {doubt.statement for doubt in index.knowledge.doubts_after(settled)} if settled else set()
    confident = [row for row in rows if row.confidence >= CONFIDENT and row.relation != CLOSE]
    standing = {s: row for row in confident for s in as_statements(row, row.confidence)}
    demoted: set[MappingSuggestion] = set()
    while standing:
        stop_if_cancelled()
        doubts = [d for d in index.knowledge.doubts_after([*settled, *standing]) if d.statement not in known]
        if not doubts:
            break
        blamed = [doubt.statement for doubt in doubts if doubt.statement in standing]
        if not blamed:  # it would sooner set aside a mapping that is in force
            involved = {index.names.ids[number] for doubt in doubts for number in doubt.cycle}
            involved.update(name for d in doubts for name in (d.statement.subject, *d.statement.objects))
            suspects = [s for s in standing if not involved.isdisjoint((s.subject, *s.objects))] or list(
                standing
            )
            blamed = sorted(suspects, key=lambda s: standing[s].confidence)[: 1 + len(suspects) // 4]
        demoted.update(standing.pop(statement) for statement in dict.fromkeys(blamed))
    return [demote(row, "conflicts with other mappings") if row in demoted else row for row in rows]


def demote(row: MappingSuggestion, reason: str) -> MappingSuggestion:
    return replace(row, confidence=round(row.confidence * DOUBTFUL, 3), why=f"{row.why}; {reason}")
