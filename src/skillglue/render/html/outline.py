"""Coverage as a tree, in which a class stands under each of its parents and is counted once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from pyroaring import BitMap

from skillglue.knowledge.walks import components

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage, Row
    from skillglue.catalog.navigation import ClassDirectory

MOST_CLASSES = 10_000


class CoverageTree:
    """Sets of classes are held as their places among the coverage's rows."""

    def __init__(self, coverage: Coverage, classes: ClassDirectory) -> None:
        self.coverage = coverage
        self.place = {row.id: place for place, row in enumerate(coverage.rows)}
        self.roots: dict[str, list[Row]] = {}  # by taxonomy; under "" where the classes are only tags
        self.children: dict[str, list[Row]] = {}
        self._with_status: dict[str, BitMap] = {status: BitMap() for status in coverage.counts}
        adoptive = set()
        for place, row in enumerate(coverage.rows):
            self._with_status[row.status].add(place)
            if row.parent is None:
                self.roots.setdefault(classes.name(row.id).taxonomy, []).append(row)
                continue
            for parent in filter(self.place.__contains__, dict.fromkeys(classes.parents_of(row.id))):
                self.children.setdefault(parent, []).append(row)
                if parent != row.parent:
                    adoptive.add(parent)
        for parent in adoptive:
            self.children[parent].sort(key=lambda row: classes.sibling_order(row.id))
        self._below: dict[str, BitMap] = {}
        under = {name: [row.id for row in rows] for name, rows in self.children.items()}
        for names in components(under):  # children first; several only on a trusted cycle
            below = self._places(row for name in names for row in self.children[name])
            below.run_optimize()
            self._below.update((name, below - BitMap([self.place[name]])) for name in names)

    def row(self, name: str) -> Row:
        return self.coverage.rows[self.place[name]]

    def counts(self, rows: Iterable[Row]) -> Counter[str]:
        """The statuses of these classes and of all under them."""
        return self._count(self._places(rows))

    def counts_under(self, name: str) -> Counter[str]:
        return self._count(self._below[name])

    def with_status(self, rows: Iterable[Row], status: str) -> list[Row]:
        """Those that `counts` counts under this status."""
        return [self.coverage.rows[place] for place in self._places(rows) & self._with_status[status]]

    def descendants(self, name: str) -> Sequence[Row]:
        """By first parents alone."""
        depth, later = self.row(name).depth, self.coverage.rows[self.place[name] + 1 :]
        return list(takewhile(lambda row: row.depth > depth, later))

    def ancestors(self, name: str) -> Iterator[str]:
        """The ids of the classes above one by first parents, nearest first."""
        while (parent := self.row(name).parent) is not None:
            yield (name := parent)

    def uppermost(self) -> set[str]:
        """As many classes as a page can hold, level by level."""
        return {row.id for row in sorted(self.coverage.rows, key=lambda row: row.depth)[:MOST_CLASSES]}

    def _places(self, rows: Iterable[Row]) -> BitMap:
        places = BitMap()
        for row in rows:
            places.add(self.place[row.id])
            if row.id in self._below:
                places |= self._below[row.id]
        return places

    def _count(self, places: BitMap) -> Counter[str]:
        return Counter({key: places.intersection_cardinality(of) for key, of in self._with_status.items()})
