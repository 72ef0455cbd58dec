"""Valid plans without a proof, and plans without needless actions."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush

from skillglue.catalog.planning.deadline import NEVER, Deadline
from skillglue.catalog.planning.task import GOAL, RULE, Task

_WIDEST_ZONE = 64  # keeps a deep taxonomy from being climbed once for each of its classes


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


def _first_givers(task: Task, without: Collection[int]) -> dict[int, int]:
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
    """Landmarks that follow directly: a needed fact has one of its givers, and so all that they all need."""

    def __init__(self, task: Task, deadline: Deadline = NEVER) -> None:
        self._task = task
        self._deadline = deadline
        self.landmarks: list[list[int]] = []
        self.actions: set[int] = set()  # those that every plan has
        self.dropped: set[int] = set()
        self._facts: set[int] = set()
        self.follow([GOAL])

    def follow(self, facts: Iterable[int]) -> None:
        needs = self._task.needs
        later: set[int] = set()  # facts that cannot come before the one in hand
        path: list[tuple[set[int], Iterator[int]]] = [(set(), iter(facts))]
        while path:
            fact = next(path[-1][1], None)
            if fact is None:
                later -= path.pop()[0]
            elif fact not in self._facts:
                self._deadline.check()
                self._facts.add(fact)
                zone, givers = self._ways_in(fact, later)
                shared: set[int] = set()
                if givers and not (len(givers) == 1 and givers[0] in self.actions):
                    self.landmarks.append(givers)
                    self.actions.update(givers if len(givers) == 1 else ())
                    shared = set(needs[givers[0]]).intersection(*(needs[action] for action in givers[1:]))
                path.append((zone, iter(shared)))

    def _ways_in(self, fact: int, later: set[int]) -> tuple[set[int], list[int]]:
        """The zone of facts that each give this one at no cost, added to `later`, and the ways into it."""
        task, zone, entering = self._task, [fact], []
        later.add(fact)
        for member in zone:
            for action in task.givers[member]:
                needs = task.needs[action]
                if task.positions[action] != RULE or len(needs) != 1 or len(zone) == _WIDEST_ZONE:
                    entering.append(action)
                elif needs[0] not in later:
                    later.add(needs[0])
                    zone.append(needs[0])
        usable = (action for action in dict.fromkeys(entering) if action not in self.dropped)
        return set(zone), [action for action in usable if later.isdisjoint(task.needs[action])]


def trim(plan: Task, free: Container[int], deadline: Deadline) -> list[int]:
    """The positions of a task's objects, in order, less each that the rest can do without, dearest first.

    They are tried in batches that double while they succeed, since one object can make thousands needless.
    """
    necessity = Necessity(plan)
    objects = [action for action, position in enumerate(plan.positions) if position != RULE]
    optional = [action for action in objects if plan.positions[action] not in free]
    untried, size = sorted(optional, key=plan.costs.__getitem__), 1
    while (untried := [a for a in untried if a not in necessity.actions]) and deadline.left:
        batch = untried[-size:]
        if GOAL in _first_givers(plan, necessity.dropped.union(batch)):
            necessity.dropped.update(batch)
            del untried[-size:]
            size *= 2
        elif len(batch) > 1:
            size = len(batch) // 2
        else:
            necessity.follow(plan.needs[untried.pop()])
    order = _supporting(plan, _first_givers(plan, necessity.dropped))
    return [plan.positions[action] for action in order if plan.positions[action] != RULE]
