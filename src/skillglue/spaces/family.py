"""Families of sets over a finite domain."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skillglue.model import InputError
from skillglue.spaces.labels import as_collection, distinct_labels, positions, subset, subsets
from skillglue.spaces.minima import minimal_masks, minimal_sets
from skillglue.spaces.packed import PackedSets, compact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class SetFamily:
    """Distinct subsets of a domain. No set is ever added, not even the empty set or the domain.

    Iteration is by cardinality, then lexicographic in each set's sorted labels. Two families are equal
    when they have the same sets and the same domain, in whatever order.
    """

    def __init__(self, domain: Iterable[str], sets: Iterable[Iterable[str]]) -> None:
        self._domain = distinct_labels(domain, "domain")
        self._members = compact(subsets(sets, positions(self._domain), "sets"))

    @staticmethod
    def from_bits(domain: Sequence[str], masks: Iterable[int]) -> SetFamily:
        """The family with a set for each mask, where bit i stands for `domain[i]`."""
        labels = distinct_labels(domain, "domain")
        try:
            distinct = set(map(operator.index, as_collection(masks, "masks")))
        except TypeError as error:
            raise InputError(f"A mask is not a whole number ({error}). Give integers.") from None
        if distinct and (min(distinct) < 0 or max(distinct) >> len(labels)):
            raise InputError(f"A mask lies outside the domain. Give masks from 0 to 2^{len(labels)} - 1.")
        return family_of(labels, PackedSets(labels, distinct))

    @property
    def domain(self) -> tuple[str, ...]:
        return self._domain

    @cached_property
    def sets(self) -> frozenset[frozenset[str]]:
        return frozenset(map(frozenset, self._members))

    def minimal(self) -> SetFamily:
        """The members that contain no other member."""
        if isinstance(self._members, PackedSets):
            return family_of(
                self.domain, PackedSets(self._members.labels, set(minimal_masks(self._members.masks)))
            )
        return family_of(self.domain, set(minimal_sets(self._members)))

    def to_matrix(self) -> NDArray[np.int8]:
        """A 0/1 row for each set, in iteration order, and a column for each label of `domain`."""
        from skillglue.spaces.matrix import BitMatrix

        return BitMatrix.from_sets(self._members, self.domain).in_family_order(self.domain).to_array()

    def to_knowledge_structure(self) -> KnowledgeStructure:
        """The same sets as a structure. Unlike that constructor, this adds no endpoint."""
        for endpoint, name in ((), "the empty set"), (self.domain, "the whole domain"):
            if endpoint not in self:
                raise InputError(
                    f"This family lacks {name}, so it is not a knowledge structure. "
                    "KnowledgeStructure(family.domain, family) adds both endpoints."
                )
        return KnowledgeStructure(self.domain, self._members)

    @cached_property
    def _ordered(self) -> list[list[str]]:
        return sorted(sorted(map(sorted, self._members)), key=len)

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[frozenset[str]]:
        return map(frozenset, self._ordered)

    def __contains__(self, labels: object) -> bool:
        if isinstance(labels, str) or not isinstance(labels, Collection):
            return False
        return all(isinstance(label, str) for label in labels) and frozenset(labels) in self._members

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SetFamily):
            return NotImplemented
        return (
            len(self) == len(other)
            and set(self.domain) == set(other.domain)
            and all(frozenset(labels) in other._members for labels in self._members)
        )

    def __hash__(self) -> int:
        return hash((frozenset(self.domain), self.sets))

    def __repr__(self) -> str:
        if len(self) > 32 or len(self.domain) > 32:
            return f"<{type(self).__name__} of {len(self):,} sets over {len(self.domain):,} labels>"
        return f"{type(self).__name__}({list(self.domain)}, {self._ordered})"


class KnowledgeStructure(SetFamily):
    """A family over a nonempty domain, to which the empty set and the whole domain are added."""

    def __init__(self, domain: Iterable[str], states: Iterable[Iterable[str]]) -> None:
        labels = distinct_labels(domain, "domain")
        if not labels:
            raise InputError("A knowledge structure needs a nonempty domain. Use SetFamily for an empty one.")
        super().__init__(labels, [*as_collection(states, "states"), (), labels])

    @property
    def states(self) -> frozenset[frozenset[str]]:
        return self.sets


def family_of(domain: tuple[str, ...], members: Collection[Collection[str]]) -> SetFamily:
    """A family from members that this package has already checked and made distinct."""
    family = SetFamily.__new__(SetFamily)
    family._domain, family._members = domain, members
    return family


def given_sets(
    sets: Iterable[Iterable[str]], known: Mapping[str, int], what: str
) -> tuple[Collection[Collection[str]], bool]:
    """A caller's sets, checked against `known`, and whether they came in an order of their own."""
    if isinstance(sets, SetFamily):
        subset(sets.domain, known, f"The domain of {what}")
        return sets._members, False
    if isinstance(sets, Mapping):
        raise InputError(f"{what} is a mapping. Give its values as the sets, and its keys as their ids.")
    return subsets(sets, known, what), not isinstance(sets, set | frozenset)
