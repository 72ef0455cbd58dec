"""From what a learner lacks to what they should study, as skills on the full graph."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from skillglue.knowledge.walks import reach
from skillglue.learners.diagnosis.prerequisites import Graph, indispensable, stages
from skillglue.learners.status import Status


class Step(NamedTuple):
    skill: str
    status: Status


class Remedy(NamedTuple):
    presumed: tuple[str, ...]
    path: tuple[Step, ...]
    next_steps: tuple[str, ...]


def remedy(graph: Graph, statuses: Mapping[str, Status], entry: Collection[str], admit: str) -> Remedy:
    """Undo the virtual edges: the tested skills that are not known, each after all that it still needs.

    What a known skill cannot be had without is presumed known. So is `entry`, unless the test says otherwise.
    """
    known = [skill for skill, status in statuses.items() if status is Status.KNOWN]
    presumed = tuple(skill for skill in reach(indispensable(graph, admit), known) if skill not in statuses)
    held = {*known, *presumed, *(skill for skill in graph if skill in entry and skill not in statuses)}
    lacking: dict[str, list[str]] = {}
    queue = [skill for skill in statuses if skill not in held]
    for skill in queue:
        if skill not in lacking:
            admitted = admit == "any" and not held.isdisjoint(graph[skill])
            lacking[skill] = [] if admitted else [before for before in graph[skill] if before not in held]
            queue += lacking[skill]
    path, next_steps, waiting = [], [], set[str]()  # `waiting` has a tested skill at or before it
    for stage in stages(lacking):
        path += [Step(skill, statuses.get(skill, Status.UNTESTED)) for skill in stage]
        blocked = any(before in waiting for skill in stage for before in lacking[skill])
        tested = [skill for skill in stage if skill in statuses]
        if not blocked:
            next_steps += tested
        if blocked or tested:
            waiting.update(stage)
    return Remedy(presumed, tuple(path), tuple(next_steps))
