"""Closing the gap between the best plan so far and a lower bound."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil, inf
from random import Random
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.planning.deadline import Deadline, OutOfTime
from skillglue.catalog.planning.landmarks import Landmark, LandmarkCut
from skillglue.catalog.planning.quick import quick_plan, trim
from skillglue.catalog.planning.task import RULE, Problem, relevant_task

_GRACE = 0.25  # seconds past the limit in which a plan is still cleared of needless objects
_FINE = 256  # the parts of a unit in which the solver's prices are counted
_COARSE = 64  # the mean cost in a search for landmarks: fewer steps make for fewer cuts
_MOST_FAILURES = 12
# The task of a large catalog may not be built in time, so two parts of it give a bound and a plan first.
_LARGE = 150_000  # objects
_NEAR = 10_000  # the actions nearest the goal
_NARROW = 3  # the shortest teachers of each class
# Rounds of the relaxation cost little in a small task, so there more may pass without a gain.
_MOST_IDLE = 30
_PATIENCE = 10_000  # actions, summed over such rounds
_WORTH_REPEATING = 0.1  # the share of the task, or of the gap, that a round must remove


class Route(NamedTuple):
    positions: list[int]  # in order
    minutes: Fraction
    lower_bound: Fraction

    @property
    def optimal(self) -> bool:
        return self.lower_bound == self.minutes


def shortest(problem: Problem, enough: Iterable[int], deadline: Deadline) -> Route:
    """Improve on objects that are enough to meet the goals, until that is proven futile or time is up."""
    bounds = Bounds(problem, enough, deadline)
    with suppress(OutOfTime, _Proven):
        bounds.close()
    return bounds.route()


class _Proven(Exception):
    """The bounds have met."""


class Bounds:
    """The best plan so far, and the minutes that no plan can go under."""

    def __init__(self, problem: Problem, enough: Iterable[int], deadline: Deadline) -> None:
        self._problem = problem
        self._deadline = deadline
        self._task, self._unit = relevant_task(problem, BitMap(enough))
        self._random = Random(0)
        self._offered: set[frozenset[int]] = set()
        self._landmarks: dict[Landmark, None] = {}
        self._positions = self._objects(quick_plan(self._task, self._task.costs))
        self._is_trimmed = False  # the first plan is seldom kept
        self._minutes = problem.minutes.total(self._positions)
        self._lower_bound = Fraction(0)

    def route(self) -> Route:
        positions = self._positions if self._is_trimmed else self._trimmed(self._positions)
        return Route(positions, self._problem.minutes.total(positions), self._lower_bound)

    @property
    def _most(self) -> int:
        """The highest cost of a better plan."""
        return ceil(self._minutes / self._unit) - 1

    def _trimmed(self, positions: Iterable[int]) -> list[int]:
        free = self._problem.minutes.free
        task, _ = relevant_task(self._problem, BitMap([*free, *positions]))
        return trim(task, free, Deadline(self._deadline.left + _GRACE))

    def _offer(self, actions: Sequence[int]) -> None:
        objects = frozenset(self._objects(actions))
        if objects and objects not in self._offered:
            self._offered.add(objects)
            positions = self._trimmed(objects)
            minutes = self._problem.minutes.total(positions)
            if positions and minutes <= self._minutes:
                self._positions, self._minutes, self._is_trimmed = positions, minutes, True
        self._raise(0)

    def _offer_quick(self, costs: Sequence[int]) -> None:
        self._offer(quick_plan(self._task, costs, self._deadline))

    def _raise(self, bound: int) -> None:
        """Take a bound that holds for every plan that is better than the best so far."""
        self._lower_bound = max(self._lower_bound, min(self._minutes, bound * self._unit))
        if self._lower_bound == self._minutes:
            raise _Proven

    def close(self) -> None:
        """Quick plans and LM-cut settle most tasks. The solver is imported only for the rest."""
        self._raise(0)
        depth = _NEAR if len(self._problem.index.objects) > _LARGE else inf
        self._walk(depth=depth)
        if len(self._task) >= depth:
            self._cut(1, ())
            self._walk(width=_NARROW)
            self._offer_quick(self._task.costs)
            self._walk()
        self._offer_quick(self._task.costs)
        while self._shrink(1, ()) > _WORTH_REPEATING:
            pass
        self._vary()
        self._solve()

    def _walk(self, width: int | None = None, depth: float = inf) -> None:
        self._task, self._unit = relevant_task(self._problem, None, self._deadline, width, depth)

    def _solve(self) -> None:
        """Add landmarks while the linear relaxation gains by them, and then branch."""
        from skillglue.catalog.planning.program import relax, solve

        reached, idle = 0.0, 0
        while relaxed := relax(self._task, self._landmarks, self._most, self._deadline):
            prices = list(zip(self._landmarks, [int(price * _FINE) for price in relaxed.prices], strict=True))
            self._explore(relaxed.shares, relaxed.left)
            shrunk = self._shrink(_FINE, prices)
            gained = (sum(relaxed.prices) - reached) / max(1, self._most + 1 - reached)
            reached = max(reached, sum(relaxed.prices))
            idle = 0 if max(shrunk, gained) > _WORTH_REPEATING else idle + 1
            if idle > min(_MOST_IDLE, _PATIENCE // len(self._task)):
                break
        solution = solve(self._task, self._landmarks, self._most, self._deadline)
        self._offer(solution.actions)
        self._raise(solution.bound)

    def _cut(self, scale: int, prices: Iterable[tuple[Landmark, int]]) -> LandmarkCut:
        """Raise the bound. The arithmetic is exact, in units `scale` times finer, whatever the prices."""
        cuts = LandmarkCut(self._task, [cost * scale for cost in self._task.costs], self._deadline, prices)
        try:
            cuts.cut(self._most * scale, slight=scale // 4)
        finally:
            self._raise(-(-cuts.bound // scale))
        return cuts

    def _shrink(self, scale: int, prices: Iterable[tuple[Landmark, int]]) -> float:
        """Raise the bound, and drop the actions that it puts out of reach. Returns the share dropped."""
        task, cuts = self._task, self._cut(scale, prices)
        self._offer_quick(cuts.left)
        self._task, kept = task.only(cuts.affordable(self._most * scale), self._deadline)
        self._landmarks = dict.fromkeys(
            tuple(sorted([kept[action] for action in landmark if action in kept]))
            for landmark in (*self._landmarks, *cuts.landmarks)
        )
        if () in self._landmarks or not self._task:
            self._raise(self._most + 1)
        return 1 - len(self._task) / len(task)

    def _vary(self) -> None:
        """Plan again with a random part of the best plan free, which finds shared prerequisites."""
        task, rng, failures = self._task, self._random, 0
        while failures < min(_MOST_FAILURES, len(self._positions)):
            before, share = self._minutes, rng.uniform(0.4, 0.9)
            free = {position for position in self._positions if rng.random() < share}
            costs = [0 if at in free else cost for at, cost in zip(task.positions, task.costs, strict=True)]
            self._offer_quick(costs)
            failures = 0 if self._minutes < before else failures + 1

    def _explore(self, shares: Sequence[float], left: Sequence[float]) -> None:
        """Look for new landmarks and a better plan near a fractional one, by making its actions cheap."""
        task = self._task
        steps = _COARSE * len(task) / max(1, sum(task.costs))
        costs = [
            round(steps * (0.3 * cost + 0.7 * rest) * (1 - share) * self._random.uniform(0.5, 1.5))
            for cost, rest, share in zip(task.costs, left, shares, strict=True)
        ]
        cuts = LandmarkCut(task, costs, self._deadline)
        cuts.cut()
        unmet = (landmark for landmark in cuts.landmarks if sum(map(shares.__getitem__, landmark)) < 0.999)
        self._landmarks.update(dict.fromkeys(map(tuple, unmet)))
        self._offer_quick(cuts.left)
        self._offer_quick(costs)

    def _objects(self, actions: Iterable[int]) -> list[int]:
        positions = self._task.positions
        return [positions[action] for action in actions if positions[action] != RULE]
