"""Taking objects in whatever order works, alone or together with their co-requisites."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from pyroaring import BitMap

from skillglue.catalog.courses.agenda import Agenda
from skillglue.catalog.courses.corequisites import Corequisites, Helpers, Ties
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, Rules
from skillglue.knowledge.walks import components, explore
from skillglue.model import Timing
from skillglue.model.cancellation import stop_if_cancelled

# How often, for each stuck item and besides, an item may be grouped again as its deadlock is broken up.
_REGROUPINGS = 4
_FREE_REGROUPING = 20_000


class Syllabus:
    """The objects to be put in order, as items: places in `requires` and `teaches`."""

    def __init__(
        self,
        rules: Rules,
        requires: Sequence[Sequence[Choice]],
        teaches: Sequence[Sequence[int]],
        corequisites: Corequisites,
    ) -> None:
        self.rules = rules
        self.requires = requires
        self.teaches = teaches
        self.corequisites = corequisites

    @cached_property
    def helpers(self) -> Helpers:
        return Helpers(self.rules, self.teaches if self.corequisites else ())

    def waiting_order(
        self, items: Sequence[int], known: Closure, groups: Mapping[int, BitMap]
    ) -> Iterator[tuple[list[int], bool]]:
        """These items in sets that each come after all they may wait for, and whether a set waits for itself.

        The members of a group wait for each other. In the graph, node n is a class and ~n an item.
        """
        teachers: dict[int, list[int]] = {}
        for item in items:
            for number in self.teaches[item]:
                teachers.setdefault(number, []).append(~item)
        is_unmet = known.reasons.keys().isdisjoint

        def awaited(node: int) -> Iterable[int]:
            if node >= 0:
                return [*(n for n in self.rules.helpers(node) if n not in known), *teachers.get(node, ())]
            choices = chain(self.requires[~node], (c for c, _ in self.corequisites.get(~node, ())))
            return chain.from_iterable(filter(is_unmet, choices))

        waits_for = explore(awaited, (~item for item in items))
        leaders: dict[int, int] = {}  # by a group's lowest item
        for item in filter(groups.__contains__, items):
            if (leader := leaders.setdefault(groups[item].min(), item)) != item:
                waits_for[~item].append(~leader)
                waits_for[~leader].append(~item)
        for nodes in components(waits_for):
            if members := sorted(~node for node in nodes if node < 0):
                yield members, len(nodes) > 1


def join_overlapping(sets: Iterable[BitMap]) -> dict[int, BitMap]:
    """Each item's group, where sets that share an item are one group."""
    groups: dict[int, BitMap] = {}
    for members in sets:
        group = BitMap()
        while rest := members - group:
            smaller, group = sorted((group, groups.setdefault(rest.min(), rest[:1])), key=len)
            group |= smaller
            groups.update(dict.fromkeys(smaller, group))
    return groups


class Arrangement:
    """Takes each item as soon as it can start, which never makes an order impossible.

    `steps` lists those taken. A strict co-requisite counts as a plain one here: it is the `partners`, sets
    of items that must share a step, which keep it in its term.
    """

    def __init__(
        self, syllabus: Syllabus, items: Collection[int], known: Closure, partners: Iterable[BitMap]
    ) -> None:
        self.steps: list[Sequence[int]] = []
        self.taken: set[int] = set()
        self._syllabus = syllabus
        self._items = items
        self._groups = join_overlapping(partners)  # an item leaves its group once it is taken
        stated = syllabus.corequisites
        self._ties = Ties(syllabus.helpers, {i: stated[i] for i in items if i in stated}, known, self._groups)
        # The agenda only says when a tied item's prerequisites are met. Taking it is decided here.
        tied = self._ties.tied
        alone = {item: () if item in tied else syllabus.teaches[item] for item in items}
        self._agenda = Agenda(known, syllabus.requires, alone)
        self._seen = 0
        self._prepared = BitMap()  # the tied items whose prerequisites are met
        self._eligible = BitMap()  # of those, the items whose whole group is prepared
        self._untried = BitMap()  # the eligible items for which something has changed
        for item in items:
            self._agenda.offer(item)
            if tied:
                self._settle()
        self._settle()

    @property
    def is_complete(self) -> bool:
        return len(self.taken) == len(self._items)

    def force(self, items: Collection[int]) -> None:
        """Take these together, whatever they lack, and then all that they let start."""
        self._take(items)
        self._settle()

    def unmet(self, item: int) -> list[Choice]:
        """What the item still waits for. A strict co-requisite is never met in advance."""
        is_met, needs = self._agenda.is_met, self._syllabus.corequisites.get(item, ())
        along = (choice for choice, timing in needs if timing is Timing.IN_TERM or not is_met(choice))
        return [*(choice for choice in self._syllabus.requires[item] if not is_met(choice)), *along]

    def deadlocks(self) -> Iterator[list[int]]:
        """Groups of items that wait for each other, root causes first.

        Force some of each group before asking for the next. A group that this frees is never given.
        A huge group that outlasts many of its items is then given item by item, half of it at a time.
        """
        pending = self._circles(self._items)[::-1]
        allowance = _REGROUPINGS * (len(self._items) - len(self.taken)) + _FREE_REGROUPING
        while pending:
            stop_if_cancelled()
            circle = pending.pop()
            if self.taken.isdisjoint(circle):
                yield circle
            if (allowance := allowance - len(circle)) < 0:
                yield from ([item] for item in circle[: len(circle) // 2] if item not in self.taken)
            pending += self._circles(circle)[::-1]

    def _circles(self, items: Iterable[int]) -> list[list[int]]:
        stuck = [item for item in items if item not in self.taken]
        ordered = self._syllabus.waiting_order(stuck, self._agenda.known, self._groups)
        return [members for members, is_circle in ordered if is_circle]

    def _take(self, items: Iterable[int]) -> None:
        step = BitMap(items)
        self._prepared -= step
        self._eligible -= step
        self._record(list(step))
        for item in filter(self._groups.__contains__, step):
            self._groups[item].remove(item)
        for item in filter(self._groups.__contains__, step):  # what is left of a forced item's group
            self._admit(self._groups[item])
        self._agenda.learn([number for item in step for number in self._syllabus.teaches[item]])

    def _record(self, step: Sequence[int]) -> None:
        self.steps.append(step)
        self.taken.update(step)

    def _admit(self, group: BitMap) -> None:
        if group <= self._prepared:
            self._eligible |= group
            self._untried |= group

    def _settle(self) -> None:
        while True:
            for item in self._agenda.taken[self._seen :]:
                if item in self.taken:
                    continue
                if item in self._ties.tied:
                    self._prepared.add(item)
                    self._admit(self._groups.get(item) or BitMap((item,)))
                else:
                    self._record((item,))
            self._seen = len(self._agenda.taken)
            if self._eligible:
                self._untried |= self._eligible & self._ties.helped_by(self._agenda.learnt)
            self._agenda.learnt.clear()
            if not (self._untried and (together := self._next_step())):
                return
            self._take(together)

    def _next_step(self) -> BitMap:
        """No step was possible before, so only the items that depend on a change are tried."""
        ties, eligible, tried = self._ties, self._eligible, BitMap()
        doubted, self._untried = self._untried & eligible, BitMap()
        while hopeful := BitMap([item for item in doubted - tried if ties.fits(item, eligible)]):
            tried |= hopeful
            doubted = eligible & ties.depending_on(hopeful)
        return ties.largest_step(tried)
