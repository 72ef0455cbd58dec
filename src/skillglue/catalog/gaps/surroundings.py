"""What lies around a class, as far as explaining a gap looks. Many gaps ask the same, so it is kept."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import chain, count, islice
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.gaps.attainment import Places
from skillglue.index.flow import Inheritance
from skillglue.index.index import Index
from skillglue.knowledge import Split
from skillglue.knowledge.walks import explore, reach_nearest

_ANCESTORS_SEARCHED = 64
_SPLITS_SEARCHED = 256


class Family(NamedTuple):
    """The classes directly below one, less those that are also above it."""

    parent: int
    equals: frozenset[int]


class Surroundings:
    def __init__(self, index: Index) -> None:
        self._index = index
        rules = index.rules
        self.above = cache(lambda number: reach_nearest(rules.up, (number,), _ANCESTORS_SEARCHED))
        self.parts = cache(lambda split: _places(split.parts))
        self.splits = cache(self._find_splits)
        self.families = cache(self._find_families)
        self.children = cache(self._find_children)
        self._below = cache(lambda number: _places(rules.down.get(number, ())))

    def teachers(self, number: int) -> BitMap:
        """The objects that each cover a class."""
        return self._teachers.of(number)

    def _find_children(self, family: Family) -> Places:
        return {child: at for child, at in self._below(family.parent).items() if child not in family.equals}

    @cached_property
    def _teachers(self) -> Inheritance:
        up = self._index.rules.up
        return Inheritance(lambda number: up.get(number, ()), self._index.teachers.any_of)

    def _find_splits(self, number: int) -> list[Split]:
        """Those that would cover a class, less those with a part that would be enough by itself."""
        if not (splits_of := self._index.rules.splits_of):
            return []
        above = set(self.above(number))
        splits = chain.from_iterable(splits_of.get(whole, ()) for whole in self.above(number))
        return [s for s in islice(splits, _SPLITS_SEARCHED) if self.parts(s).keys().isdisjoint(above)]

    def _find_families(self, number: int) -> list[Family]:
        """Those of a class and of its equals."""
        above = set(self.above(number))
        equals = explore(lambda equal: self._below(equal).keys() & above, (number,))
        return [Family(parent, frozenset(some)) for parent, some in equals.items()]


def _places(classes: Iterable[int]) -> Places:
    return dict(zip(dict.fromkeys(classes), count()))
