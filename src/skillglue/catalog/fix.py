"""Mending a sequence that fails its check."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillglue.catalog.collector import collector_paused
from skillglue.catalog.index import Index
from skillglue.catalog.planning.agenda import Exploration
from skillglue.catalog.planning.blocking import Obstacles
from skillglue.catalog.planning.courses import shortest
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.ordering import Ordering, longest_kept
from skillglue.catalog.planning.task import Problem
from skillglue.knowledge import Closure


@dataclass(frozen=True, slots=True)
class Blocked:
    """An object that no course lets a learner start."""

    object: str
    any_of: tuple[str, ...]  # a choice that can never be met
    deadlock: tuple[str, ...]  # the objects behind it that wait on one another, if that is the cause


@dataclass(frozen=True, slots=True)
class Fix:
    order: tuple[str, ...]  # passes a check, and leaves the blocked objects out
    moved: tuple[str, ...]  # those outside a longest subsequence that kept its order
    inserted: tuple[str, ...]
    added_minutes: float
    optimal: bool  # proven: no bridging objects are shorter
    blocked: tuple[Blocked, ...]

    @property
    def ok(self) -> bool:
        return not self.blocked


def fix(index: Index, positions: Sequence[int], knows: Sequence[int], time_limit: float = 10.0) -> Fix:
    """Reorder a sequence. Where no order passes, insert the cheapest objects after which one does."""
    deadline, given, objects = Deadline(time_limit), set(positions), index.objects
    minutes = Minutes(index, free=given)
    with collector_paused():
        exploration = Exploration(index, knows, minutes)
        for position in positions:
            exploration.offer(position)
        stuck = [position for position in dict.fromkeys(positions) if not exploration.has_taken(position)]
        bridges: list[int] = []
        optimal = True
        if stuck:
            known = Closure(index.rules, exploration.known.reasons)
            startable = [at for at in stuck if all(map(exploration.can_meet, objects.requires[at]))]
            goals = [choice for position in startable for choice in objects.requires[position]]
            best = shortest(Problem(index, goals, known, minutes), exploration.taken, deadline)
            bridges, optimal = [at for at in best.positions if at not in given], best.closed
        sequence = [*bridges, *filter(exploration.has_taken, positions)]
        order = Ordering(index, sequence, len(bridges), knows).best()
        blocked = _blocked(index, exploration, [at for at in stuck if not exploration.has_taken(at)])
    ids = [objects.records[position].id for position in sequence]
    own = [item for item in order if item >= len(bridges)]
    kept = longest_kept(own)
    return Fix(
        tuple(ids[item] for item in order),
        tuple(ids[item] for item in own if item not in kept),
        tuple(ids[item] for item in order if item < len(bridges)),
        float(minutes.total(bridges)),
        optimal,
        blocked,
    )


def _blocked(index: Index, exploration: Exploration, positions: Sequence[int]) -> tuple[Blocked, ...]:
    choices = [index.unmet(position, exploration.known)[0] for position in positions]
    behind = Obstacles(index, exploration, [n for choice in choices for n in choice]).deadlock_behind()
    return tuple(
        Blocked(
            index.objects.records[position].id,
            tuple(index.names.ids[number] for number in choice),
            next((behind[number] for number in choice if number in behind), ()),
        )
        for position, choice in zip(positions, choices, strict=True)
    )
