"""The closures of many sets of classes at once, where one by one they would cover the same ground again."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import chain

from pyroaring import BitMap

from skillglue.knowledge.closure import Closure
from skillglue.knowledge.rules import Rules, Split
from skillglue.knowledge.walks import components, explore
from skillglue.model.cancellation import stop_if_cancelled

Question = tuple[frozenset[int], int]  # whether these classes cover that one

_NONE = BitMap()


class Closures:
    """Each set is an item, and each class that leads to the goals gets a bitmap of the items that cover it.

    No item covers a class outside `within`, and only the splits of the `wholes` are followed.
    The bitmaps are shared: only read them.
    """

    def __init__(
        self,
        rules: Rules,
        goals: Iterable[int],
        within: Container[int] | None = None,
        wholes: Container[int] | None = None,
    ) -> None:
        def inside(classes: Sequence[int]) -> Sequence[int]:
            return classes if within is None else [number for number in classes if number in within]

        up: dict[int, Sequence[int]] = {}
        splits: list[Split] = []

        def helping(number: int) -> Iterator[int]:
            up[number] = inside(rules.up.get(number, ()))
            yield from up[number]
            for split in rules.splits_of.get(number, ()) if wholes is None or number in wholes else ():
                if len(inside(split.parts)) == len(split.parts):
                    splits.append(split)
                    yield from split.parts

        explore(helping, inside(list(goals)))
        self.groups = components(up)  # of equal classes, each after those above it
        self.rank = {number: rank for rank, group in enumerate(self.groups) for number in group}
        self._below: dict[int, list[int]] = {}
        for number, parents in up.items():
            for parent in parents:
                self._below.setdefault(self.rank[parent], []).append(self.rank[number])
        self._splits = self._parts_first(splits)
        self._part_of: dict[int, list[int]] = {}  # by rank: places in `_splits`
        for place, split in enumerate(self._splits):
            for part in split.parts:
                self._part_of.setdefault(self.rank[part], []).append(place)
        self._items = [_NONE] * len(self.groups)
        self._waiting: set[int] = set()  # the places of the splits whose parts have gained items

    def covering(self, number: int) -> BitMap:
        return self._items[self.rank[number]] if number in self.rank else _NONE

    def learn(self, given: Callable[[int], BitMap]) -> "Closures":
        """`given` says which items hold a class."""
        self.give(given)
        for _ in self.completions():
            pass
        return self

    def give(self, given: Callable[[int], BitMap]) -> None:
        """Learn along the edges alone."""
        arrived: dict[int, list[BitMap]] = {}
        for number, rank in self.rank.items():
            if items := given(number):
                arrived.setdefault(rank, []).append(items)
        self._descend(arrived)

    def completions(self) -> Iterator[tuple[Split, BitMap]]:
        """Learn the rest, and yield each split with the items that come to cover its whole through it.

        Sweeps go up the splits and down the edges in turn, so that the items travel together.
        """
        while pending := sorted(self._waiting):
            arrived: dict[int, list[BitMap]] = {}
            while pending:
                stop_if_cancelled()
                self._waiting.remove(place := heappop(pending))
                split = self._splits[place]
                if new := self.covering_parts(split) - self.covering(split.whole):
                    yield split, new
                    rank = self.rank[split.whole]
                    self._add(rank, [new], arrived)
                    for above in set(self._part_of.get(rank, ())) - self._waiting:
                        self._waiting.add(above)
                        heappush(pending, above)
            self._descend(arrived)

    def covering_parts(self, split: Split) -> BitMap:
        return BitMap.intersection(*map(self.covering, split.parts))

    def _descend(self, arrived: dict[int, list[BitMap]]) -> None:
        heapify(pending := list(arrived))
        while pending:
            rank = heappop(pending)
            fresh = {below for below in self._below.get(rank, ()) if below not in arrived}
            if self._add(rank, arrived[rank], arrived):
                self._waiting.update(self._part_of.get(rank, ()))
                for below in fresh:
                    heappush(pending, below)
            del arrived[rank]

    def _add(self, rank: int, items: list[BitMap], arrived: dict[int, list[BitMap]]) -> bool:
        """Give a group more items, and pass them on to the groups directly below if any is new."""
        united = unite([self._items[rank], *items])
        if len(united) == len(self._items[rank]):
            return False
        self._items[rank] = united
        for below in self._below.get(rank, ()):
            arrived.setdefault(below, []).append(united)
        return True

    def _parts_first(self, splits: list[Split]) -> list[Split]:
        parts: dict[int, list[int]] = {}
        for split in splits:
            parts.setdefault(self.rank[split.whole], []).extend(map(self.rank.__getitem__, split.parts))
        order = {rank: place for place, rank in enumerate(chain.from_iterable(components(parts)))}
        return sorted(splits, key=lambda split: order[self.rank[split.whole]])


def answer_all(rules: Rules, questions: Iterable[Question]) -> set[Question]:
    """Those that hold."""
    distinct = list(dict.fromkeys(questions))
    holders: defaultdict[int, BitMap] = defaultdict(BitMap)
    for item, (known, _) in enumerate(distinct):
        for number in known:
            holders[number].add(item)
    closures = Closures(rules, (goal for _, goal in distinct), Closure(rules, holders))
    closures.learn(lambda number: holders.get(number, _NONE))
    return {question for item, question in enumerate(distinct) if item in closures.covering(question[1])}


def unite(bitmaps: Iterable[BitMap]) -> BitMap:
    """The union. Where one bitmap holds everything by being the only one, it is not copied."""
    some = list({id(bitmap): bitmap for bitmap in bitmaps if bitmap}.values())
    if len(some) < 2:
        return some[0] if some else _NONE
    united = some[0] | some[1]
    for bitmap in some[2:]:  # `BitMap.union` of many sparse ones takes over ten times the memory
        united |= bitmap
    united.run_optimize()
    return united
