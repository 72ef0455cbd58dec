"""Who can start what, as JSON."""

from __future__ import annotations

from collections.abc import Sequence

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.readiness import BY_TERM_END
from skillglue.render.json.parts import ResultJson, Writer
from skillglue.spaces import ProblemFunction


class LearnerJson(TypedDict):
    id: str
    can_start: list[str]


class InverseJson(TypedDict):
    objects: list[str]
    learners: list[str]
    minimal_states: list[list[str]]


class ReadinessJson(ResultJson):
    learners: list[LearnerJson]
    alike: list[list[str]]
    ready_for: InverseJson | None


def readiness_json(catalog: Catalog, problem: ProblemFunction, objects: Sequence[str] = ()) -> ReadinessJson:
    """Who can start what, and who is alike. With `objects`, also who can start all of those."""
    write = Writer(catalog)
    ready_for: InverseJson | None = None
    if objects:
        wanted = [catalog.resolve_object(name) for name in objects]
        row = problem.inverse([set(wanted)], exact=False).rows[0]
        minimal = [write.ids(sorted(n for n in s if not n.endswith(BY_TERM_END))) for s in row.minimal_states]
        ready_for = {"objects": wanted, "learners": list(row.competence_ids), "minimal_states": minimal}
    learners: list[LearnerJson] = [
        {"id": name, "can_start": list(problem.items_of(row))}
        for row, name in enumerate(problem.competence_ids)
    ]
    alike = [list(group.competence_ids) for group in problem.equivalence_classes]
    return write.result(ReadinessJson, None, None, learners=learners, alike=alike, ready_for=ready_for)
