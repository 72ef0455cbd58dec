"""Lower bounds from landmarks: sets of actions of which every plan has one."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from math import inf

from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.quick import Necessity
from skillglue.catalog.planning.task import GOAL, Task

Landmark = Sequence[int]

_NOTHING = -1  # the hardest need of an action that has none
_STEPS_PER_ACTION = 300  # counted, not timed, so that the same plan is found on any machine


class LandmarkCut:
    """LM-cut (Helmert and Domshlak, 2009). Each landmark moves cost from its actions to the bound."""

    def __init__(
        self,
        task: Task,
        costs: Sequence[int],
        deadline: Deadline,
        prices: Iterable[tuple[Landmark, int]] = (),
    ) -> None:
        self._task = task
        self._deadline = deadline
        self.left = list(costs)
        self.landmarks: list[Landmark] = []
        self.paid = 0
        self._steps = 0
        for landmark, price in prices:
            self._pay(landmark, price)
        for landmark in Necessity(task, deadline).landmarks:
            self._pay(landmark)
        self._unreachable = sum(costs) + 1
        # A fact's height is the cost of the dearest chain in its cheapest derivation: h-max.
        self._heights = [self._unreachable] * len(task.givers) + [0]
        self._hardest = [needs[0] if needs else _NOTHING for needs in task.needs]
        self._lower([action for action, needs in enumerate(task.needs) if not needs])
        self.bound = self.paid + self._heights[GOAL]  # true even where time runs out in the middle of a cut

    def cut(self, most: float = inf, slight: int = 0) -> None:
        """Take landmarks until the bound passes `most`, the rest are slight, or the solver is quicker."""
        allowed = _STEPS_PER_ACTION * len(self._task)
        while (
            self.bound <= most and slight < self._heights[GOAL] < self._unreachable and self._steps < allowed
        ):
            landmark = self._landmark()
            self._pay(landmark)
            self._lower(landmark)
            self.bound = max(self.bound, self.paid + self._heights[GOAL])

    def _pay(self, landmark: Landmark, price: float = inf) -> None:
        left = self.left
        least = int(min(price, *map(left.__getitem__, landmark)))
        for action in landmark:
            left[action] -= least
        self.paid += least
        self.landmarks.append(landmark)

    def _landmark(self) -> list[int]:
        """The actions that enter, from outside, a zone of facts from which the goal costs nothing."""
        left, needs, givers, hardest = self.left, self._task.needs, self._task.givers, self._hardest
        zone, pending, entering = {GOAL}, [GOAL], []
        outside = zone.isdisjoint
        for fact in pending:
            for action in givers[fact]:
                if left[action]:
                    entering.append(action)
                elif outside(needs[action]):
                    zone.add(hardest[action])
                    pending.append(hardest[action])
                    self._steps += len(needs[action])
        self._steps += len(entering)
        self._deadline.check()
        return [action for action in dict.fromkeys(entering) if outside(needs[action])]

    def _lower(self, cheaper: Sequence[int]) -> None:
        """Update the heights for actions that have become cheaper."""
        heights, hardest, left, check = self._heights, self._hardest, self.left, self._deadline.check
        needs, gives, needers = self._task.needs, self._task.gives, self._task.needers
        queue = []
        for action, height in [(a, heights[hardest[a]] + left[a]) for a in cheaper]:
            for fact in gives[action]:
                if height < heights[fact]:
                    heights[fact] = height
                    queue.append((height, fact))
        heapify(queue)
        while queue:
            lowered, need = heappop(queue)
            if lowered > heights[need]:
                continue
            check()
            self._steps += len(needers[need])
            for action in needers[need]:
                if hardest[action] == need:
                    height = lowered
                    for other in needs[action]:
                        if heights[other] > height:
                            height, hardest[action] = heights[other], other
                    height += left[action]
                    for fact in gives[action]:
                        if height < heights[fact]:
                            heights[fact] = height
                            heappush(queue, (height, fact))

    def affordable(self, most: int) -> Iterator[int]:
        """The actions that a plan of at most this cost could use.

        Beyond the landmarks, a plan pays what is left on a chain up to the action and on to the goal.
        """
        task, left, heights, hardest = self._task, self.left, self._heights, self._hardest
        slack = min(most - self.paid, self._unreachable - 1)
        queue, done, seen = [(0, GOAL)], set(), set()
        while queue:
            distance, fact = heappop(queue)
            if fact in done:
                continue
            self._deadline.check()
            done.add(fact)
            for action in task.givers[fact]:
                further = distance + left[action]
                if further + heights[hardest[action]] <= slack and action not in seen:
                    seen.add(action)
                    yield action
                    for need in task.needs[action]:
                        if need not in done:
                            heappush(queue, (further, need))
