"""What a diagnosed learner should study: a path of skills, and a plan of learning objects."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from skillglue.catalog import Catalog, UnreachableError
from skillglue.catalog.planning import Plan
from skillglue.knowledge.walks import components, explore
from skillglue.learners.diagnosis.result import Diagnosis, PathStep
from skillglue.learners.prerequisites import Graph
from skillglue.learners.status import SkillStatus
from skillglue.model.values import to_json


class RemedialPath(NamedTuple):
    path: tuple[PathStep, ...]
    next_steps: tuple[str, ...]


def remedial_path(
    graph: Graph,
    statuses: Mapping[str, SkillStatus],
    presumed: Iterable[str],
    entry: Collection[str],
    admit: str,
) -> RemedialPath:
    """The tested skills that are neither known nor presumed, each after all that it needs on the full graph.

    `entry` is taken as known, unless the test says otherwise.
    """
    known = [skill for skill, status in statuses.items() if status is SkillStatus.KNOWN]
    held = {*known, *presumed, *(skill for skill in graph if skill in entry and skill not in statuses)}

    def still_needed(skill: str) -> list[str]:
        is_admitted = admit == "any" and not held.isdisjoint(graph[skill])
        return [] if is_admitted else [before for before in graph[skill] if before not in held]

    lacking = explore(still_needed, (skill for skill in statuses if skill not in held))
    path, next_steps, waiting = [], [], set[str]()  # `waiting` has a tested skill at or before it
    for stage in components(lacking):
        path += [PathStep(skill, statuses.get(skill, SkillStatus.UNTESTED)) for skill in stage]
        blocked = any(before in waiting for skill in stage for before in lacking[skill])
        tested = [skill for skill in stage if skill in statuses]
        if not blocked:
            next_steps += tested
        if blocked or tested:
            waiting.update(stage)
    return RemedialPath(tuple(path), tuple(next_steps))


class PlanSummary(NamedTuple):
    """A remedial plan as `to_dict` gives it."""

    objects: tuple[str, ...]
    minutes: float
    optimal: bool
    goals: tuple[str, ...]
    knows: tuple[str, ...]
    unreachable: tuple[str, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class RemedialPlan:
    plan: Plan  # to every goal that some course reaches
    knows: tuple[str, ...]  # what the plan starts from
    unreachable: tuple[str, ...]  # the other goals
    reason: str  # why no course reaches those

    def to_dict(self) -> dict[str, Any]:
        plan = self.plan.objects, self.plan.minutes, self.plan.optimal, self.plan.goals
        return dict(to_json(PlanSummary(*plan, self.knows, self.unreachable, self.reason)))


def remedial_plans(
    diagnosis: Diagnosis, catalog: Catalog, time_limit: float = 10.0
) -> dict[str, RemedialPlan]:
    """By learner, the shortest course to every tested skill that is not known or is undetermined.

    Learners with the same verdicts share one plan, and `time_limit` is the seconds that each may take.
    """
    entry = _untested_entry(catalog, diagnosis.entry, diagnosis.skills)

    planner = RemedialPlanner(catalog, time_limit)
    return {
        name: planner.plan(one.goals, (*one.knows, *one.presumed, *entry))
        for name, one in diagnosis.learners.items()
    }


class RemedialPlanner:
    """Learners with the same goals and knowledge share one plan."""

    def __init__(self, catalog: Catalog, time_limit: float) -> None:
        self._catalog, self._time_limit = catalog, time_limit
        self.plan = cache(self._plan)
        self._object = cache(catalog.objects.__getitem__)
        self._covered_by = cache(lambda name: catalog.closure(self._object(name).covers))

    def _plan(self, wanted: tuple[str, ...], held: tuple[str, ...]) -> RemedialPlan:
        catalog = self._catalog
        goals, knows = list(map(catalog.resolve, wanted)), tuple(dict.fromkeys(map(catalog.resolve, held)))
        unreachable, reason = tuple[str, ...](), ""
        try:
            plan = self._shortest(goals, knows)
        except UnreachableError as error:
            unreachable, reason = error.goals, str(error)
            plan = self._shortest([goal for goal in goals if goal not in unreachable], knows)
        return RemedialPlan(self._order_by_path(plan, goals, knows), knows, unreachable, reason)

    def _shortest(self, goals: Sequence[str], knows: Sequence[str]) -> Plan:
        return (
            self._catalog.plan(goals, knows, self._time_limit) if goals else Plan((), 0.0, True, 0.0, (), ())
        )

    def _order_by_path(self, plan: Plan, goals: Sequence[str], knows: Sequence[str]) -> Plan:
        """In the path's order, where that passes a check. The objects may not state every prerequisite."""
        places = {goal: place for place, goal in enumerate(goals)}

        def last_goal(name: str) -> int:
            return max((places[goal] for goal in places.keys() & self._covered_by(name)), default=-1)

        order = tuple(sorted(plan.objects, key=last_goal))
        is_free = not any(self._object(name).requires for name in order)
        return replace(plan, objects=order) if is_free or self._catalog.check(order, knows).ok else plan


def _untested_entry(catalog: Catalog, entry: Iterable[str], tested: Sequence[str]) -> list[str]:
    """The entry knowledge less all that covers a tested skill, for which the answers decide."""

    def untested(name: str) -> bool:
        return not any(catalog.covers([name], skill) for skill in tested)

    kept = []
    for name in entry:
        kept += [name] if untested(name) else sorted(filter(untested, catalog.closure([name])))
    return kept
