"""Inclusion-minimal sets, found through an inverted index instead of pair by pair."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from pyroaring import BitMap

from skillglue.model import LimitError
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


def minimal_positions(sets: Sequence[Collection[T]]) -> list[int]:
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


def minimal_masks(masks: Collection[int]) -> list[int]:
    distinct = list(set(masks))
    if len(set(map(int.bit_count, distinct))) < 2:
        return distinct
    bits = range(max(distinct).bit_length())
    return [distinct[at] for at in minimal_positions([unpack(mask, bits) for mask in distinct])]


def minimal_unions(choices: Iterable[Collection[int]], barred: Collection[int], max_states: int) -> list[int]:
    """The minimal unions of one mask from each choice that contain no `barred` mask.

    Choices are multiplied in one at a time, and non-minimal unions dropped at each step, as in Berge's
    method for minimal transversals. Narrow choices go first, since they often settle wider ones.
    """
    unions, used = [] if 0 in barred else [0], 0
    for choice in sorted(map(minimal_masks, choices), key=len):
        reach = 0
        for mask in choice:
            reach |= mask
        at_risk = [mask for mask in barred if mask & reach]
        if reach & used or at_risk:
            unions = _absorbed(_extended(unions, choice, at_risk), max_states)
        else:  # Over separate skills, no union can contain another.
            check_count(len(unions) * len(choice), max_states)
            unions = [union | mask for union in unions for mask in choice]
        used |= reach
    return unions


def _extended(unions: Iterable[int], choice: Collection[int], barred: Collection[int]) -> Iterator[int]:
    for union in unions:
        grown = [union | mask for mask in choice]
        if union in grown:
            yield union
        elif barred:
            yield from (mask for mask in grown if all(bar & mask != bar for bar in barred))
        else:
            yield from grown


def _absorbed(masks: Iterable[int], max_states: int) -> list[int]:
    """The minimal masks, with no more than twice `max_states` held at once."""
    held = set()
    for mask in masks:
        held.add(mask)
        if len(held) > 2 * max_states:
            held = set(minimal_masks(held))
            check_count(len(held), max_states)
    minima = minimal_masks(held)
    check_count(len(minima), max_states)
    return minima


def check_count(count: int, max_states: int) -> None:
    if count > max_states:
        raise LimitError(
            f"Finding the minimal sets needs more than max_states={max_states:,} of them at once. "
            "Ask about fewer items, or raise max_states."
        )
