"""The part of a catalog that matters to some goals, as a planning task without deletes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import TypeVar

from pyroaring import BitMap

from skillglue.catalog.planning.deadline import NEVER, Deadline
from skillglue.catalog.planning.minutes import Minutes, in_units
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure

GOAL = 0  # the fact that says that every goal is met
RULE = -1  # the position of an action that is no object
_MOST_NEEDS = 32  # more are grouped, since an action's needs are read again whenever one gets cheaper

Key = TypeVar("Key")


class _Numbering(dict[Key, int]):
    """Numbers keys in the order in which they are first looked up."""

    def __init__(self, *first: Key) -> None:
        super().__init__((key, number) for number, key in enumerate(first))
        self.order = list(first)

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self.order)
        self.order.append(key)
        return number


class Task:
    """An action needs all of some facts and gives others. Facts are classes and choices not yet known.

    Each object is an action. So is, at no cost, each edge, each split and each way to meet a choice.
    """

    def __init__(
        self,
        needs: list[list[int]],
        givers: list[list[int]],
        costs: list[int],
        positions: list[int],
        deadline: Deadline,
    ) -> None:
        self.needs = needs
        self.givers = givers
        self.costs = costs
        self.positions = positions
        self.gives = _inverse(givers, len(needs), deadline)
        self.needers = _inverse(needs, len(givers), deadline)

    def __len__(self) -> int:
        return len(self.needs)

    def only(self, actions: Iterable[int], deadline: Deadline) -> tuple["Task", Mapping[int, int]]:
        """The task with only those of these actions that lead to the goal, and their new numbers."""
        offers: dict[int, list[int]] = {}
        for action in actions:
            for fact in self.gives[action]:
                offers.setdefault(fact, []).append(action)
        facts, kept = _Numbering(GOAL), _Numbering[int]()
        needs: list[list[int]] = []
        givers = []
        for fact in facts.order:
            deadline.check()
            givers.append([kept[action] for action in offers.get(fact, ())])
            needs += [[facts[need] for need in self.needs[action]] for action in kept.order[len(needs) :]]
        costs, positions = ([column[a] for a in kept.order] for column in (self.costs, self.positions))
        return Task(needs, givers, costs, positions, deadline), kept


def _inverse(lists: list[list[int]], size: int, deadline: Deadline) -> list[list[int]]:
    inverse: list[list[int]] = [[] for _ in range(size)]
    for number, members in enumerate(lists):
        if not number & 1023:
            deadline.check()
        for member in members:
            inverse[member].append(number)
    return inverse


@dataclass(frozen=True, eq=False)
class _AllOf:
    """The fact that several choices are all met."""

    choices: Sequence[Choice]


def _group_choices(choices: Sequence[Choice]) -> list[_AllOf]:
    size = len(choices) // _MOST_NEEDS + 1
    return [_AllOf(choices[start : start + size]) for start in range(0, len(choices), size)]


@dataclass(frozen=True, slots=True)
class Problem:
    index: Index
    goals: Sequence[Choice]
    known: Closure
    minutes: Minutes


def relevant_task(
    problem: Problem,
    among: BitMap | None = None,
    deadline: Deadline = NEVER,
    width: int | None = None,
    depth: float = inf,
) -> tuple[Task, Fraction]:
    """Walk back from the goals. Returns the task, and the minutes in one unit of its costs.

    With `among`, or only the `width` shortest teachers of each class, its plans are still valid.
    Facts that are met after `depth` actions are free, so its lower bounds are still true.
    """
    index, minutes = problem.index, problem.minutes
    rules, requires, classes = index.rules, index.objects.requires, problem.known.reasons.keys()
    facts = _Numbering[Choice | _AllOf](_AllOf(problem.goals))
    needs: list[list[int]] = []
    givers: list[list[int]] = []
    positions: list[int] = []
    times: list[float] = []
    actions: dict[int, int] = {}

    def action(position: int, choices: Sequence[Choice]) -> int:
        unmet = _group_choices(choices) if len(choices) > _MOST_NEEDS else filter(classes.isdisjoint, choices)
        needs.append(list(set(map(facts.__getitem__, unmet))))
        positions.append(position)
        times.append(0 if position == RULE else minutes.of(position))
        if not len(needs) & 255:
            deadline.check()
        return len(needs) - 1

    for choice in facts.order:
        if len(needs) >= depth:
            givers.append([action(RULE, ())])
            continue
        if isinstance(choice, _AllOf):
            givers.append([action(RULE, choice.choices)])
            continue
        if len(choice) != 1:
            givers.append([action(RULE, [(number,)]) for number in choice])
            continue
        teachers = index.teachers.any_of(choice)
        if among is not None:
            teachers &= among
        giving = []
        for position in teachers if width is None else sorted(teachers, key=minutes.of)[:width]:
            if position not in actions:
                actions[position] = action(position, requires[position])
            giving.append(actions[position])
        for coverer in rules.up.get(choice[0], ()):
            giving.append(action(RULE, [(coverer,)]))
        for split in rules.splits_of.get(choice[0], ()):
            giving.append(action(RULE, [(part,) for part in split.parts]))
        givers.append(giving)
    unit, costs = in_units(times)
    return Task(needs, givers, costs, positions, deadline), unit
