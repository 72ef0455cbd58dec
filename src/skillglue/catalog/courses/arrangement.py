"""Taking objects in whatever order works, alone or together with their co-requisites."""

from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from skillglue.catalog.courses.agenda import Agenda
from skillglue.catalog.courses.corequisites import Helpers
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, cycles
from skillglue.knowledge.walks import explore
from skillglue.model import Timing
from skillglue.model.cancellation import stop_if_cancelled

Corequisites = Mapping[int, Sequence[tuple[Choice, Timing]]]

# How often, for each stuck item and besides, an item may be grouped again as its deadlock is broken up.
_REGROUPINGS = 4
_FREE_REGROUPING = 20_000


class Arrangement:
    """Objects are items: places in `requires` and `teaches`. `steps` lists those taken, each at most once.

    It is exact unless a strict co-requisite has several teachers, where it may give up too soon.
    """

    def __init__(
        self,
        known: Closure,
        entry: Container[int],
        requires: Sequence[Sequence[Choice]],
        teaches: Sequence[Sequence[int]],
        corequisites: Corequisites,
    ) -> None:
        """`entry` is what the learner brought of all that is `known`. It meets strict co-requisites."""
        self.steps: list[Sequence[int]] = []
        self.taken: set[int] = set()
        self._entry = entry
        self._requires = requires
        self._teaches = teaches
        self._corequisites = corequisites
        self._helpers = Helpers(known.rules, teaches if corequisites else ())
        self._strictly_needed: dict[int, deque[tuple[int, Choice]]] = {}  # by helper: who needs what of it
        self._needers: dict[Choice, set[int]] = {}
        for item, needs in corequisites.items():
            for choice, timing in needs:
                self._needers.setdefault(choice, set()).add(item)
                if timing is Timing.IN_TERM and not self._helpers.meet(choice, (item,), entry):
                    for helper in self._helpers.of(choice):
                        self._strictly_needed.setdefault(helper, deque()).append((item, choice))
        self._helped: dict[int, list[Choice]] = {}  # by helper
        for choice in self._needers:
            for helper in self._helpers.of(choice):
                self._helped.setdefault(helper, []).append(choice)
        self._tied = {*corequisites, *self._strictly_needed}
        # The agenda only says when a tied item's prerequisites are met. Taking it is decided here.
        alone = (
            [() if item in self._tied else taught for item, taught in enumerate(teaches)]
            if self._tied
            else teaches
        )
        self._agenda = Agenda(known, requires, alone)
        self._seen = 0
        self._eligible: set[int] = set()
        self._untried: set[int] = set()  # the eligible items for which something has changed

    @classmethod
    def of(cls, index: Index, positions: Sequence[int], knows: Sequence[int]) -> "Arrangement":
        """Its items are places in `positions`, counted from 0."""
        objects = index.objects
        return cls(
            Closure(index.rules, knows),
            Closure(index.rules, knows),
            [objects.requires[position] for position in positions],
            [objects.teaches[position] for position in positions],
            {item: needs for item, at in enumerate(positions) if (needs := objects.corequisites.get(at))},
        )

    def offer(self, items: Iterable[int]) -> None:
        """Take each item as soon as it can start."""
        for item in items:
            self._agenda.offer(item)
            if self._tied:
                self._settle()
        self._settle()

    def force(self, items: Collection[int]) -> None:
        """Take these together, whatever they lack, and then all that they let start."""
        self._take(items)
        self._settle()

    def unmet(self, item: int) -> list[Choice]:
        """What the item still waits for. A strict co-requisite is never met in advance."""
        is_met = self._agenda.is_met
        along = (c for c, when in self._corequisites.get(item, ()) if when is Timing.IN_TERM or not is_met(c))
        return [*(choice for choice in self._requires[item] if not is_met(choice)), *along]

    def deadlocks(self, items: Iterable[int]) -> Iterator[list[int]]:
        """Groups of these items that wait for each other, root causes first.

        Force some of each group before asking for the next. A group that this frees is never given.
        A huge group that outlasts many of its items is then given item by item, half of it at a time.
        """
        stuck = [item for item in items if item not in self.taken]
        pending, allowance = self._circles(stuck)[::-1], _REGROUPINGS * len(stuck) + _FREE_REGROUPING
        while pending:
            stop_if_cancelled()
            circle = pending.pop()
            if self.taken.isdisjoint(circle):
                yield circle
            if (allowance := allowance - len(circle)) < 0:
                yield from ([item] for item in circle[: len(circle) // 2] if item not in self.taken)
            pending += self._circles([item for item in circle if item not in self.taken])[::-1]

    def _take(self, items: Collection[int]) -> None:
        self._record(sorted(items))
        self._agenda.learn([number for item in items for number in self._teaches[item]])

    def _record(self, step: Sequence[int]) -> None:
        self.steps.append(step)
        self.taken.update(step)
        if self._eligible:
            self._eligible.difference_update(step)
            self._untried.update(self._depending_on(step, self._eligible))

    def _settle(self) -> None:
        while True:
            for item in self._agenda.taken[self._seen :]:
                if item not in self.taken and item in self._tied:
                    self._eligible.add(item)
                    self._untried.add(item)
                elif item not in self.taken:
                    self._record((item,))
            self._seen = len(self._agenda.taken)
            if not (together := self._largest_step()):
                return
            self._take(together)

    def _largest_step(self) -> set[int]:
        """The eligible items, less those that lack a co-requisite or must be kept for a later term.

        No step was possible before, so only the items that depend on a change are tried.
        """
        step: set[int] = set()
        doubted, self._untried = self._untried & self._eligible, set()
        while hopeful := {item for item in doubted - step if self._fits(item, self._eligible)}:
            step |= hopeful
            doubted = self._depending_on(hopeful, self._eligible)
        doubted = step
        while dropped := {item for item in doubted if not self._fits(item, step)}:
            step -= dropped
            doubted = self._depending_on(dropped, step)
        return step

    def _depending_on(self, items: Collection[int], among: set[int]) -> set[int]:
        """Those that these items help, and those that must be kept for their strict co-requisites."""
        helped = {choice for item in items for choice in self._helped.get(item, ())}
        needs = (need for item in items for need in self._corequisites.get(item, ()))
        strict = {choice for choice, timing in needs if timing is Timing.IN_TERM}
        groups = chain(map(self._needers.__getitem__, helped), map(self._helpers.of, strict))
        return set(chain.from_iterable(among & group for group in groups))

    def _fits(self, item: int, step: set[int]) -> bool:
        helpers = self._helpers
        for choice, timing in self._corequisites.get(item, ()):
            known = self._entry if timing is Timing.IN_TERM else self._agenda.known
            if not helpers.meet(choice, helpers.of(choice) & step, known):
                return False
        needs = self._strictly_needed.get(item) or deque()
        for _ in range(len(needs)):
            needer, choice = needs[0]
            if needer not in step and needer not in self.taken:
                spare = (
                    other for other in helpers.of(choice) if other not in step and other not in self.taken
                )
                if not helpers.meet(choice, spare, self._entry):
                    return False
            needs.rotate(-1)  # so that what fails is tried first the next time
        return True

    def _circles(self, stuck: Sequence[int]) -> list[list[int]]:
        """The groups of these items that wait for each other, each after all that it waits for.

        In the graph, node n is a class and ~n an item.
        """
        known, rules = self._agenda.known, self._agenda.known.rules
        teachers: dict[int, list[int]] = {}
        for item in stuck:
            for number in self._teaches[item]:
                teachers.setdefault(number, []).append(~item)

        def awaited(node: int) -> Iterable[int]:
            if node < 0:
                return chain.from_iterable(self.unmet(~node))
            ways = chain(rules.up.get(node, ()), *(split.parts for split in rules.splits_of.get(node, ())))
            return [*(other for other in ways if other not in known), *teachers.get(node, ())]

        waits_for = explore(awaited, (~item for item in stuck))
        for item in self._strictly_needed.keys() & stuck:
            waits_for[~item] += [~needer for needer, _ in self._strictly_needed[item] if needer != item]
        return [circle for nodes in cycles(waits_for) if (circle := sorted(~n for n in nodes if n < 0))]


def best_effort(
    index: Index, positions: Sequence[int], knows: Sequence[int], earlier: Sequence[int]
) -> list[list[int]]:
    """All these objects in steps after the `earlier` ones, so that only root causes remain as gaps."""
    objects, rules = index.objects, index.rules
    teaches = [objects.teaches[position] for position in positions]
    before = [*knows, *chain.from_iterable(objects.teaches[position] for position in earlier)]
    # What no order can cover is a gap anyway, and must not hold up other objects.
    coverable = Closure(rules, chain(before, *teaches)).reasons.keys()
    in_term = Closure(rules, chain(knows, *teaches)).reasons.keys() if objects.corequisites else coverable
    requires = [[c for c in objects.requires[at] if not coverable.isdisjoint(c)] for at in positions]
    corequisites = {
        item: [
            (c, when)
            for c, when in needs
            if not (in_term if when is Timing.IN_TERM else coverable).isdisjoint(c)
        ]
        for item, at in enumerate(positions)
        if (needs := objects.corequisites.get(at))
    }
    arrangement = Arrangement(Closure(rules, before), Closure(rules, knows), requires, teaches, corequisites)
    items = range(len(positions))
    arrangement.offer(items)
    for circle in arrangement.deadlocks(items):
        arrangement.force(circle[:1])
    for item in items:
        if item not in arrangement.taken:
            arrangement.force((item,))
    return [[positions[item] for item in step] for step in arrangement.steps]
