"""Closing the gap between the best plan so far and a lower bound."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from pyroaring import BitMap

from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.landmarks import LandmarkCut
from skillglue.catalog.planning.quick import quick_plan, trimmed
from skillglue.catalog.planning.task import RULE, Problem, Task, relevant_task

_GRACE = 1.0  # seconds past the limit in which a plan is still cleared of needless objects


class Bounds:
    """The best plan so far, as positions in order, and the minutes that no plan can go under."""

    def __init__(self, problem: Problem, enough: Iterable[int], deadline: Deadline) -> None:
        self._problem = problem
        self._deadline = deadline
        self._grace = Deadline(deadline.left + _GRACE)
        self._unit = Fraction(1)
        self.positions = self._trimmed(enough)
        self.minutes = problem.minutes.total(self.positions)
        self.lower_bound = Fraction(0)

    @property
    def closed(self) -> bool:
        return self.lower_bound >= self.minutes

    @property
    def _most(self) -> int:
        """The highest cost of a better plan."""
        return ceil(self.minutes / self._unit) - 1

    def _trimmed(self, positions: Iterable[int]) -> list[int]:
        return trimmed(relevant_task(self._problem, BitMap(positions))[0], self._grace)

    def _offer(self, task: Task, actions: Iterable[int]) -> None:
        positions = self._trimmed({task.positions[action] for action in actions} - {RULE})
        if positions and (minutes := self._problem.minutes.total(positions)) < self.minutes:
            self.positions, self.minutes = positions, minutes

    def _raise(self, bound: int) -> None:
        """Take a bound that holds for every plan that is better than the best so far."""
        self.lower_bound = max(self.lower_bound, min(self.minutes, bound * self._unit))

    def close(self) -> None:
        deadline = self._deadline
        task, self._unit = relevant_task(self._problem, deadline=deadline)
        self._offer(task, quick_plan(task, task.costs, deadline))
        while True:
            cuts = LandmarkCut(task, deadline)
            while cuts.bound <= self._most and cuts.cut():
                pass
            self._raise(cuts.bound)
            if not self.closed:
                self._offer(task, quick_plan(task, cuts.left, deadline))
            if self.closed:
                return None
            smaller = task.only(cuts.affordable(self._most), deadline)
            if len(smaller) > 0.9 * len(task):
                break
            task = smaller
            if not quick_plan(task, task.costs, deadline):
                return self._raise(self._most + 1)
        from skillglue.catalog.planning.program import solve

        outcome = solve(task, cuts.landmarks, self._most, deadline)
        self._offer(task, outcome.actions)
        self._raise(outcome.bound)
