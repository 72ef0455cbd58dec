"""Sets of labels as Python integers: bit i stands for label i."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import TypeVar

from skillglue.model import InputError, LimitError
from skillglue.spaces.labels import positions

T = TypeVar("T")
MAX_STATES = 100_000
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def pack(labels: Iterable[T], position: Mapping[T, int]) -> int:
    mask = 0
    for label in labels:
        mask |= 1 << position[label]
    return mask


def unpack(mask: int, labels: Sequence[T]) -> list[T]:
    if mask.bit_count() * 10 > mask.bit_length():
        return list(compress(labels, bin(mask)[:1:-1].encode().translate(_DIGIT_VALUES)))
    found = []
    while mask:
        top = mask.bit_length() - 1
        found.append(labels[top])
        mask ^= 1 << top
    return found[::-1]


class PackedSets(Collection[Collection[str]]):
    """Distinct sets, a mask each. Labels are unpacked only as the sets are read."""

    def __init__(self, labels: Sequence[str], masks: Collection[int]) -> None:
        self.labels = labels
        self.masks = masks

    @cached_property
    def _position(self) -> dict[str, int]:
        return positions(self.labels)

    def __len__(self) -> int:
        return len(self.masks)

    def __iter__(self) -> Iterator[list[str]]:
        return (unpack(mask, self.labels) for mask in self.masks)

    def __contains__(self, labels: object) -> bool:
        return (
            isinstance(labels, frozenset)
            and self._position.keys() >= labels
            and pack(labels, self._position) in self.masks
        )


def compact(sets: Collection[Collection[str]]) -> Collection[Collection[str]]:
    """The distinct sets, packed, unless they are so sparse that masks would outweigh their labels."""
    used = sorted(set().union(*sets))
    if len(used) * len(sets) > 1024 * sum(map(len, sets)):
        return frozenset(map(frozenset, sets))
    position = positions(used)
    return PackedSets(used, {pack(labels, position) for labels in sets})


def check_max_states(max_states: int) -> None:
    if not hasattr(max_states, "__index__") or isinstance(max_states, bool) or max_states < 1:
        raise InputError(f"max_states is {max_states!r}. Give a whole number of 1 or more.")


def powerset(labels: Sequence[str], max_states: int, instead: str) -> PackedSets:
    """Every subset. `instead` names the argument that would spare the enumeration."""
    if len(labels) > 62 or 1 << len(labels) > max_states:
        raise LimitError(
            f"Listing all 2^{len(labels)} subsets would pass max_states={max_states:,}. "
            f"Give {instead}, or raise max_states."
        )
    return PackedSets(labels, range(1 << len(labels)))
