"""Which skills each item needs."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, pairwise, repeat
from reprlib import repr as brief
from typing import TYPE_CHECKING, TypeVar

from skillglue.model import InputError
from skillglue.spaces.labels import as_collection, distinct_labels, positions, subset, subsets

if TYPE_CHECKING:
    from skillglue.spaces.matrix import BitMatrix

T = TypeVar("T")


class SkillMultiMap:
    """Each item's alternative competencies. A state solves an item when it contains one of them whole.

    So every state solves an item that has the empty competency, and none solves one with no competencies.
    """

    def __init__(
        self, items: Iterable[str], skills: Iterable[str], mapping: Mapping[str, Iterable[Iterable[str]]]
    ) -> None:
        self._name(items, skills)
        entries = zip(self.items, _entries(self.items, mapping), strict=True)
        alternatives = [as_collection(entry, f"The competencies of item {item!r}") for item, entry in entries]
        self._store(map(len, alternatives), list(chain.from_iterable(alternatives)))

    def _name(self, items: Iterable[str], skills: Iterable[str]) -> None:
        self._items = distinct_labels(items, "items")
        self._skills = distinct_labels(skills, "skills")
        self.skill_position = positions(self._skills)

    def _store(self, counts: Iterable[int], competencies: list[Iterable[str]]) -> None:
        # Runs of indices, since a mask for each item would take items × skills bits.
        self._item_starts = array("q", accumulate(counts, initial=0))

        def place(row: int) -> str:
            return f"A competency of item {self.items[bisect_right(self._item_starts, row) - 1]!r}"

        checked = subsets(competencies, self.skill_position, "mapping", place)
        self._competency_starts = array("q", accumulate(map(len, checked), initial=0))
        self._skill_indices = array("i", map(self.skill_position.__getitem__, chain.from_iterable(checked)))

    @property
    def items(self) -> tuple[str, ...]:
        return self._items

    @property
    def skills(self) -> tuple[str, ...]:
        return self._skills

    @cached_property
    def item_position(self) -> dict[str, int]:
        return positions(self.items)

    def competencies_for(self, item: str) -> tuple[frozenset[str], ...]:
        """The item's distinct competencies, in the order given."""
        if not isinstance(item, str) or item not in self.item_position:
            raise InputError(f"There is no item {brief(item)}. Name one of {brief(self.items)}.")
        at = self.item_position[item]
        bounds = self._competency_starts[self._item_starts[at] : self._item_starts[at + 1] + 1]
        runs = (self._skill_indices[start:end] for start, end in pairwise(bounds))
        return tuple(dict.fromkeys(frozenset(map(self._skills.__getitem__, run)) for run in runs))

    def competencies_within(self, skills: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        """Each competency that lies inside `skills`, with its item."""
        held = {self.skill_position[skill] for skill in subset(skills, self.skill_position, "The state")}
        for row, (start, end) in enumerate(pairwise(self._competency_starts)):
            if held.issuperset(run := self._skill_indices[start:end]):
                yield self._items[bisect_right(self._item_starts, row) - 1], [self._skills[at] for at in run]

    def problem_function(self, competence: Iterable[str]) -> frozenset[str]:
        """The items that one state solves. `ProblemFunction` is much faster for many states."""
        return frozenset(item for item, _ in self.competencies_within(competence))

    def solve(self, states: BitMatrix) -> BitMatrix:
        """The performance table of a competence table whose columns are `skills`."""
        return states.solve(self._item_starts, self._competency_starts, self._skill_indices)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.items):,} items over {len(self.skills):,} skills>"


class SkillMap(SkillMultiMap):
    """The conjunctive case: each item has one competency, and needs every skill in it."""

    def __init__(
        self, items: Iterable[str], skills: Iterable[str], mapping: Mapping[str, Iterable[str]]
    ) -> None:
        self._name(items, skills)
        self._store(repeat(1, len(self.items)), _entries(self.items, mapping))

    @staticmethod
    def from_matrix(items: Sequence[str], skills: Sequence[str], matrix: Iterable[Iterable[int]]) -> SkillMap:
        """From a Q-matrix: a row for each item, with 1 under each skill that it needs and 0 elsewhere."""
        items, skills = distinct_labels(items, "items"), distinct_labels(skills, "skills")
        rows = [as_collection(row, "Each row of matrix") for row in as_collection(matrix, "matrix")]
        if len(rows) != len(items):
            raise InputError(
                f"matrix has {len(rows):,} rows for {len(items):,} items. Give one for each item."
            )
        mapping = {}
        for item, row in zip(items, rows, strict=True):
            if len(row) != len(skills) or any(cell not in (0, 1) for cell in row):
                raise InputError(f"The row of item {item!r} is {brief(row)}. Give a 0 or a 1 for each skill.")
            mapping[item] = list(compress(skills, row))
        return SkillMap(items, skills, mapping)

    def skills_for(self, item: str) -> frozenset[str]:
        return self.competencies_for(item)[0]


def check_skill_map(skill_map: SkillMultiMap) -> None:
    if not isinstance(skill_map, SkillMultiMap):
        raise InputError(f"skill_map is {brief(skill_map)}. Give a SkillMap or a SkillMultiMap.")


def _entries(items: Sequence[str], mapping: Mapping[str, T]) -> list[T]:
    if not isinstance(mapping, Mapping):
        raise InputError(f"mapping is {brief(mapping)}. Give a dict from each item to what it needs.")
    if tuple(mapping) == items:
        return list(mapping.values())
    if missing := [item for item in items if item not in mapping]:
        raise InputError(f"mapping has no entry for {brief(missing)}. Give one for every item.")
    if len(mapping) > len(items):
        subset(mapping.keys(), positions(items), "mapping")
    return [mapping[item] for item in items]
