"""What a course needs from the rest of the catalog before some order of it can pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from skillglue.catalog.courses.agenda import Agenda
from skillglue.catalog.planning.bounds import shortest
from skillglue.catalog.planning.bundles import Bundles
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.exploration import Exploration
from skillglue.catalog.planning.goals import with_completions
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.obstacles import Obstacles
from skillglue.catalog.planning.task import Problem
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure

_SUPPOSING = 0.75  # the share of the time that the first attempt at bridges may take


@dataclass(frozen=True, slots=True)
class Blocked:
    """An object that no course lets a learner start."""

    object: str
    any_of: tuple[str, ...]  # a choice that can never be met; none if it only must share a term with others
    deadlock: tuple[str, ...]  # the objects behind it that wait on one another, if that is the cause


class Bridges(NamedTuple):
    positions: list[int]  # the cheapest other objects that let all the rest start
    optimal: bool
    blocked: Mapping[int, Blocked]  # by position


def find_bridges(index: Index, positions: Sequence[int], knows: Sequence[int], deadline: Deadline) -> Bridges:
    if index.objects.corequisites:
        return _with_corequisites(index, list(dict.fromkeys(positions)), knows, deadline)
    minutes = Minutes(index, free=positions)
    exploration = Exploration(index, knows, minutes)
    for position in positions:
        exploration.offer(position)
    stuck = [position for position in dict.fromkeys(positions) if not exploration.has_taken(position)]
    bridges, optimal = _cheapest(index, exploration, stuck, minutes, deadline) if stuck else ([], True)
    lacks = {at: index.unmet(at, exploration.known)[0] for at in stuck if not exploration.has_taken(at)}
    return Bridges(bridges, optimal, _find_blocked(index, index, exploration, lacks))


def _cheapest(
    index: Index, exploration: Exploration, stuck: Sequence[int], minutes: Minutes, deadline: Deadline
) -> tuple[list[int], bool]:
    """The cheapest other objects that free the stuck ones, and whether that is proven.

    First it is supposed that each stuck object teaches in good time. That leaves a far smaller task, whose
    answer stands unless objects then wait on one another.
    """
    requires, teaches = index.objects.requires, index.objects.teaches
    known = list(exploration.known.reasons)
    startable = [at for at in stuck if all(map(exploration.can_meet, requires[at]))]
    goals = [choice for at in startable for choice in requires[at]]

    def cheapest(classes: Sequence[int], deadline: Deadline) -> tuple[list[int], bool]:
        closure = Closure(index.rules, classes)
        unmet = [choice for choice in dict.fromkeys(goals) if closure.reasons.keys().isdisjoint(choice)]
        route = shortest(Problem(index, unmet, closure, minutes), exploration.taken, deadline)
        return [at for at in route.positions if at not in minutes.free], route.optimal

    taught = [number for at in startable for number in teaches[at]]
    bridges, optimal = cheapest([*known, *taught], Deadline(deadline.left * _SUPPOSING))
    trial = Agenda(Closure(index.rules, known), requires, teaches)
    for position in (*bridges, *startable):
        trial.offer(position)
    return (bridges, optimal) if len(trial.taken) == len(trial.offered) else cheapest(known, deadline)


def _with_corequisites(
    index: Index, positions: Sequence[int], knows: Sequence[int], deadline: Deadline
) -> Bridges:
    """An object may be taken in any of its bundles, so the goal is that each has been completed."""
    completing, completions = with_completions(index, positions)
    bundles = Bundles(completing, knows)
    minutes = Minutes(index, positions, bundles.members)
    exploration = Exploration(bundles.index, knows, minutes)
    reached = {
        at: (done,) for at, done in zip(positions, completions, strict=True) if exploration.can_meet((done,))
    }
    problem = Problem(bundles.index, list(reached.values()), Closure(index.rules, knows), minutes)
    route = shortest(problem, exploration.taken, deadline)
    bridges = [at for at in dict.fromkeys(chain(*bundles.steps(route.positions))) if at not in minutes.free]
    lacks: dict[int, Choice] = {}
    for position in positions:
        if position not in reached:
            choices = [choice for choice, _ in index.objects.requirements(position)]
            lacks[position] = next((c for c in choices if not exploration.can_meet(c)), choices[-1])
    return Bridges(
        bridges,
        route.optimal and bundles.is_complete,
        _find_blocked(index, bundles.index, exploration, lacks),
    )


def _find_blocked(
    index: Index, explored: Index, exploration: Exploration, lacks: Mapping[int, Choice]
) -> dict[int, Blocked]:
    unreachable = [number for number in chain(*lacks.values()) if number not in exploration.known]
    behind = Obstacles(explored, exploration, unreachable).deadlock_behind()
    return {
        position: Blocked(
            index.objects.records[position].id,
            tuple(index.names.ids[number] for number in choice),
            next((behind[number] for number in choice if number in behind), ()),
        )
        for position, choice in lacks.items()
    }
