"""Mending a sequence that fails its check."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillglue.catalog.planning.agenda import Agenda, Exploration
from skillglue.catalog.planning.blocking import Obstacles
from skillglue.catalog.planning.bounds import shortest
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.ordering import Ordering, longest_kept
from skillglue.catalog.planning.task import Problem
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model.collector import collector_paused

_SUPPOSING = 0.75  # the share of the time that the first attempt at bridges may take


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
    deadline, minutes = Deadline(time_limit), Minutes(index, free=positions)
    with collector_paused():
        exploration = Exploration(index, knows, minutes)
        for position in positions:
            exploration.offer(position)
        stuck = [position for position in dict.fromkeys(positions) if not exploration.has_taken(position)]
        bridges, optimal = _bridges(index, exploration, stuck, minutes, deadline) if stuck else ([], True)
        sequence = [*bridges, *filter(exploration.has_taken, positions)]
        order = Ordering(index, sequence, len(bridges), knows).best()
        blocked = _blocked(index, exploration, [at for at in stuck if not exploration.has_taken(at)])
    ids = [index.objects.records[position].id for position in sequence]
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


def _bridges(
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
        course = shortest(Problem(index, unmet, closure, minutes), exploration.taken, deadline)
        return [at for at in course.positions if at not in minutes.free], course.optimal

    taught = [number for at in startable for number in teaches[at]]
    bridges, optimal = cheapest([*known, *taught], Deadline(deadline.left * _SUPPOSING))
    trial = Agenda(Closure(index.rules, known), requires, teaches)
    for position in (*bridges, *startable):
        trial.offer(position)
    return (bridges, optimal) if len(trial.taken) == len(trial.offered) else cheapest(known, deadline)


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
