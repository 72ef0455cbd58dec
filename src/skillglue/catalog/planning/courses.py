"""The course with the fewest minutes."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillglue.catalog.planning.agenda import Exploration
from skillglue.catalog.planning.blocking import Obstacles
from skillglue.catalog.planning.bounds import shortest
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.task import Problem
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model.collector import collector_paused


@dataclass(frozen=True, slots=True)
class Plan:
    objects: tuple[str, ...]  # in an order that passes a check
    minutes: float
    optimal: bool  # proven: no course is shorter
    lower_bound: float
    goals: tuple[str, ...]
    estimated: tuple[str, ...]  # the objects whose minutes were assumed


def plan(index: Index, goals: Sequence[int], knows: Sequence[int], time_limit: float = 10.0) -> Plan:
    """The shortest course to all the goals, or the best found in `time_limit` seconds."""
    deadline, minutes, goals = Deadline(time_limit), Minutes(index), list(dict.fromkeys(goals))
    with collector_paused():
        exploration = Exploration(index, knows, minutes)
        if unreachable := [goal for goal in goals if not exploration.can_meet((goal,))]:
            raise Obstacles(index, exploration, unreachable).error()
        wanted, known = [(goal,) for goal in goals], Closure(index.rules, knows)
        best = shortest(Problem(index, wanted, known, minutes), exploration.taken, deadline)
    records = [index.objects.records[position] for position in best.positions]
    return Plan(
        tuple(record.id for record in records),
        float(best.minutes),
        best.optimal,
        float(best.lower_bound),
        tuple(index.names.ids[goal] for goal in goals),
        tuple(record.id for record in records if record.minutes is None),
    )
