"""The course with the fewest minutes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from skillglue.catalog.planning.bounds import shortest
from skillglue.catalog.planning.bundles import Bundles
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.exploration import Exploration
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.obstacles import Obstacles
from skillglue.catalog.planning.task import Problem
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model.display import Displayed


@dataclass(frozen=True, slots=True)
class Plan(Displayed):
    objects: tuple[str, ...]  # in an order that passes a check
    minutes: float
    optimal: bool  # proven: no course is shorter
    lower_bound: float
    goals: tuple[str, ...]
    estimated: tuple[str, ...]  # the objects whose minutes were assumed
    together: tuple[tuple[str, ...], ...] = ()  # neighbours that co-requisites put in one term


def plan(
    index: Index,
    goals: Sequence[int],
    knows: Sequence[int],
    time_limit: float = 10.0,
    free: Iterable[int] = (),
) -> Plan:
    """The shortest course to all the goals, or the best found in `time_limit` seconds.

    The objects at the positions in `free` count as taking no time.
    """
    deadline, goals, bundles = Deadline(time_limit), list(dict.fromkeys(goals)), Bundles(index, knows)
    minutes = Minutes(index, free, bundles.members)
    exploration = Exploration(bundles.index, knows, minutes)
    if unreachable := [goal for goal in goals if not exploration.can_meet((goal,))]:
        raise Obstacles(bundles.index, exploration, unreachable).error()
    wanted, known = [(goal,) for goal in goals], Closure(index.rules, knows)
    best = shortest(Problem(bundles.index, wanted, known, minutes), exploration.taken, deadline)
    steps = [[index.objects.records[position] for position in step] for step in bundles.steps(best.positions)]
    records = list(chain.from_iterable(steps))
    return Plan(
        tuple(record.id for record in records),
        float(best.minutes),
        best.optimal and bundles.is_complete,
        float(best.lower_bound) if bundles.is_complete else 0.0,
        tuple(index.names.ids[goal] for goal in goals),
        tuple(record.id for record in records if record.minutes is None),
        tuple(tuple(record.id for record in step) for step in steps if len(step) > 1),
    )
