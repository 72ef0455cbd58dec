"""Valid plans without a proof, and plans without needless actions."""

from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush

from skillglue.catalog.planning.deadline import NEVER, Deadline
from skillglue.catalog.planning.task import GOAL, RULE, Task

_WIDEST_ZONE = 64  # past this, trying without the action is as quick


def quick_plan(task: Task, costs: Sequence[float], deadline: Deadline = NEVER) -> list[int]:
    """Each fact's best giver by the additive heuristic (Keyder and Geffner, 2008). Empty if there is none."""
    gives, needers = task.gives, task.needers
    lacking = list(map(len, task.needs))
    totals = list(costs)
    queue = [(totals[action], action) for action, count in enumerate(lacking) if not count]
    heapify(queue)
    best: dict[int, int] = {}
    while queue and GOAL not in best:
        total, action = heappop(queue)
        for fact in gives[action]:
            if fact not in best:
                deadline.check()
                best[fact] = action
                for needer in needers[fact]:
                    totals[needer] += total
                    lacking[needer] -= 1
                    if not lacking[needer]:
                        heappush(queue, (totals[needer], needer))
    return _supporting(task, best)


def _supporting(task: Task, giver: dict[int, int]) -> list[int]:
    """The actions that the goal rests on, in order, from each fact's giver in the order of giving."""
    wanted, actions = {GOAL}, []
    for fact, action in reversed(giver.items()):
        if fact in wanted:
            actions.append(action)
            wanted.update(task.needs[action])
    return list(dict.fromkeys(reversed(actions)))


def first_givers(task: Task, without: Collection[int] = ()) -> dict[int, int]:
    """Each fact that can be reached, in order, with the action that gives it first."""
    lacking = list(map(len, task.needs))
    ready = [action for action, count in enumerate(lacking) if not count]
    giver: dict[int, int] = {}
    for action in ready:
        if action not in without:
            for fact in task.gives[action]:
                if fact not in giver:
                    giver[fact] = action
                    for needer in task.needers[fact]:
                        lacking[needer] -= 1
                        if not lacking[needer]:
                            ready.append(needer)
    return giver


class Necessity:
    """Actions that every plan has, found by following needed facts that only one action can give."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.actions: set[int] = set()
        self.dropped: set[int] = set()
        self._facts: set[int] = set()
        self.follow([GOAL])

    def follow(self, facts: Iterable[int]) -> None:
        pending = list(facts)
        for fact in pending:
            if fact not in self._facts:
                self._facts.add(fact)
                action = self._only_giver(fact)
                if action is not None and action not in self.actions:
                    self.actions.add(action)
                    pending += self._task.needs[action]

    def _only_giver(self, fact: int) -> int | None:
        """The one action that can first give the fact, or a fact from which it follows at no cost."""
        task, zone, found = self._task, [fact], set()
        for member in zone:
            for action in task.givers[member]:
                needs = task.needs[action]
                if action in self.dropped or any(need in zone for need in needs):
                    continue
                if task.positions[action] == RULE and len(needs) == 1:
                    zone += needs
                else:
                    found.add(action)
                if len(found) > 1 or len(zone) > _WIDEST_ZONE:
                    return None
        return min(found, default=None)


def trimmed(plan: Task, deadline: Deadline) -> list[int]:
    """The objects of a solvable task, in order, less each that the rest can do without, dearest first."""
    necessity = Necessity(plan)
    objects = [action for action, position in enumerate(plan.positions) if position != RULE]
    for action in sorted(objects, key=lambda action: -plan.costs[action]):
        if action not in necessity.actions and deadline.left:
            necessity.dropped.add(action)
            if GOAL not in first_givers(plan, necessity.dropped):
                necessity.dropped.remove(action)
                necessity.follow(plan.needs[action])
    order = _supporting(plan, first_givers(plan, necessity.dropped))
    return [plan.positions[action] for action in order if plan.positions[action] != RULE]
