"""Sets of labels as Python integers: bit i stands for label i."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import TypeVar

from skillglue.model import LimitError
from skillglue.model.messages import argument
from skillglue.spaces.labels import positions

T = TypeVar("T")
MAX_STATES = 100_000
_ONE = ord("1")
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def pack(labels: Collection[T], position: Mapping[T, int]) -> int:
    if len(labels) > 200:  # Each `|=` below would copy a long integer.
        digits = bytearray(b"0") * len(position)
        for label in labels:
            digits[position[label]] = _ONE
        return int(digits[::-1], 2)
    mask = 0
    for label in labels:
        mask |= 1 << position[label]
    return mask


def unpack(mask: int, labels: Sequence[T]) -> list[T]:
    if mask.bit_count() > min(200, mask.bit_length() // 10):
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


def is_sparse(labels: int, size: float) -> bool:
    """Whether a mask over so many labels would outweigh a frozenset of `size` of them."""
    return labels > 1024 * (size + 1)


def compact(sets: Collection[Collection[str]]) -> Collection[Collection[str]]:
    """The distinct sets, packed, unless they are so sparse that masks would outweigh their labels."""
    used = sorted(set().union(*sets))
    if sets and is_sparse(len(used), sum(map(len, sets)) / len(sets)):
        return frozenset(map(frozenset, sets))
    position = positions(used)
    return PackedSets(used, {pack(labels, position) for labels in sets})


def powerset(labels: Sequence[str], max_states: int, instead: str) -> PackedSets:
    """Every subset. `instead` names the argument that would spare the enumeration."""
    if len(labels) > 62 or 1 << len(labels) > max_states:
        raise LimitError(
            f"Listing all 2^{len(labels)} subsets would pass the limit of {max_states:,}. Raise "
            + argument("max_states", in_python=f"max_states={max_states:,}, or give {instead}")
            + "."
        )
    return PackedSets(labels, range(1 << len(labels)))
