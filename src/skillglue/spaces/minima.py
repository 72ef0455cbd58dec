"""Inclusion-minimal sets, found through an inverted index instead of pair by pair."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from pyroaring import BitMap

from skillglue.spaces.packed import unpack

T = TypeVar("T", bound=Hashable)


def minimal_rows(
    rows: BitMap, members: Callable[[int], Iterable[T]], holders: Callable[[T], BitMap], stop: int
) -> Iterator[int]:
    """Yield the minimal ones among `rows`, which is used up. Rows are numbered by rising cardinality.

    The first row left is minimal, and strikes out every row that holds all its members. Rows from `stop`
    on are known not to contain one another.
    """
    while rows and (row := rows.min()) < stop:
        rows.remove(row)
        yield row
        supersets = rows
        for member in members(row):
            if not supersets:
                break
            supersets = supersets & holders(member)
        if supersets is rows:
            rows.clear()
        elif supersets:
            rows -= supersets
    yield from rows


def _minimal_positions(sets: Sequence[Collection[T]]) -> list[int]:
    """Where the minimal sets stand among distinct `sets`."""
    sizes = list(map(len, sets))
    order = sorted(range(len(sets)), key=sizes.__getitem__)
    if not sets or sizes[order[0]] == sizes[order[-1]]:
        return order
    holders: defaultdict[T, BitMap] = defaultdict(BitMap)
    for row in range(sizes.count(sizes[order[0]]), len(sets)):
        for member in sets[order[row]]:
            holders[member].add(row)

    def rarest_first(row: int) -> list[T]:
        return sorted(sets[order[row]], key=lambda member: len(holders[member]))

    first_largest = len(sets) - sizes.count(sizes[order[-1]])
    rows = minimal_rows(BitMap(range(len(sets))), rarest_first, holders.__getitem__, first_largest)
    return [order[row] for row in rows]


def minimal_sets(sets: Iterable[Iterable[T]]) -> list[frozenset[T]]:
    distinct = list(dict.fromkeys(map(frozenset, sets)))
    return [distinct[at] for at in _minimal_positions(distinct)]


def minimal_masks(masks: Iterable[int]) -> list[int]:
    distinct = list(set(masks))
    if len(set(map(int.bit_count, distinct))) < 2:
        return distinct
    bits = range(max(distinct).bit_length())
    return [distinct[at] for at in _minimal_positions([unpack(mask, bits) for mask in distinct])]
