"""Taking objects in whatever order works, alone or together with their co-requisites."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from skillglue.catalog.agenda import Agenda
from skillglue.catalog.corequisites import Helpers
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, cycles
from skillglue.knowledge.walks import explore
from skillglue.model import Timing

Corequisites = Mapping[int, Sequence[tuple[Choice, Timing]]]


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
        self._strictly_needed: dict[int, list[tuple[int, Choice]]] = {}  # by helper: who needs what of it
        for item, needs in corequisites.items():
            for choice, timing in needs:
                if timing is Timing.IN_TERM and not self._helpers.meet(choice, (item,), entry):
                    for helper in self._helpers.of(choice):
                        self._strictly_needed.setdefault(helper, []).append((item, choice))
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
        """
        pending = self._circles([item for item in items if item not in self.taken])[::-1]
        while pending:
            circle = pending.pop()
            left = [item for item in circle if item not in self.taken]
            if len(left) == len(circle):
                yield circle
                left = [item for item in circle if item not in self.taken]
            pending += self._circles(left)[::-1]

    def _take(self, items: Collection[int]) -> None:
        self.steps.append(sorted(items))
        self.taken.update(items)
        self._eligible.difference_update(items)
        self._agenda.learn([number for item in items for number in self._teaches[item]])

    def _settle(self) -> None:
        while True:
            for item in self._agenda.taken[self._seen :]:
                if item not in self.taken and item in self._tied:
                    self._eligible.add(item)
                elif item not in self.taken:
                    self.steps.append((item,))
                    self.taken.add(item)
            self._seen = len(self._agenda.taken)
            if not (together := self._largest_step()):
                return
            self._take(together)

    def _largest_step(self) -> set[int]:
        """The eligible items, less those that lack a co-requisite or must be kept for a later term."""
        step = set(self._eligible)
        while dropped := {item for item in step if not self._fits(item, step)}:
            step -= dropped
        return step

    def _fits(self, item: int, step: set[int]) -> bool:
        helpers = self._helpers
        for choice, timing in self._corequisites.get(item, ()):
            known = self._entry if timing is Timing.IN_TERM else self._agenda.known
            if not helpers.meet(choice, helpers.of(choice) & step, known):
                return False
        return all(
            needer in step
            or needer in self.taken
            or helpers.meet(choice, (helpers.of(choice) - self.taken) - (step - {needer}), self._entry)
            for needer, choice in self._strictly_needed.get(item, ())
        )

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
