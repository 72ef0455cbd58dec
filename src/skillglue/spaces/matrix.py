"""Tables of bits, 64 to a word, with a row for each set."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from skillglue.spaces.labels import positions
from skillglue.spaces.minima import minimal_rows
from skillglue.spaces.packed import PackedSets

Words = NDArray[np.uint64]
Indices = NDArray[np.intp]
WORD = np.dtype("<u8")
_BATCH_WORDS = 1 << 15  # Work on this many at a time stays in the processor's cache.


def _words_for(bits: int) -> int:
    return max(1, -(-bits // 64))


def _set_bits(words: Words) -> Indices:
    return (
        np.unpackbits(np.ascontiguousarray(words).view(np.uint8), bitorder="little").view(bool).nonzero()[0]
    )


@dataclass(frozen=True, eq=False)
class BitMatrix:
    """Column j of a row is bit j % 64 of its word j // 64. Bits past `width` are zero."""

    words: Words
    width: int

    @staticmethod
    def from_sets(sets: Collection[Collection[str]], columns: Sequence[str]) -> BitMatrix:
        position = positions(columns)
        if isinstance(sets, PackedSets):
            matrix = BitMatrix.from_masks(sets.masks, len(sets.labels))
            return matrix.moved([position[label] for label in sets.labels], len(columns))
        sizes = np.fromiter(map(len, sets), np.intp, len(sets))
        bits = np.fromiter(map(position.__getitem__, chain.from_iterable(sets)), np.uint32, sizes.sum())
        words = np.zeros((len(sets), _words_for(len(columns))), WORD)
        word_of_bit = np.repeat(np.arange(0, words.size, words.shape[1]), sizes)
        word_of_bit += bits >> 6
        np.bitwise_or.at(words.reshape(-1), word_of_bit, np.uint64(1) << (bits & 63))
        return BitMatrix(words, len(columns))

    @staticmethod
    def from_masks(masks: Collection[int], width: int) -> BitMatrix:
        if isinstance(masks, RowMasks):
            return masks.matrix
        if isinstance(masks, range):
            return BitMatrix(np.arange(masks.start, masks.stop, masks.step, dtype=WORD)[:, None], width)
        if width <= 64:
            return BitMatrix(np.fromiter(masks, WORD, len(masks))[:, None], width)
        count = _words_for(width)
        packed = b"".join([mask.to_bytes(8 * count, "little") for mask in masks])
        return BitMatrix(np.frombuffer(packed, WORD).reshape(-1, count), width)

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: Sequence[int] | Indices) -> BitMatrix:
        return BitMatrix(self.words.take(np.asarray(rows, np.intp), axis=0), self.width)

    def mask(self, row: int) -> int:
        return int.from_bytes(self.words[row].tobytes(), "little")

    def members(self, row: int) -> list[int]:
        columns: list[int] = _set_bits(self.words[row]).tolist()
        return columns

    def sizes(self) -> Indices:
        sizes: Indices = np.bitwise_count(self.words).sum(axis=1, dtype=np.intp)
        return sizes

    def to_array(self) -> NDArray[np.int8]:
        return np.unpackbits(self.words.view(np.uint8), axis=1, count=self.width, bitorder="little").view(
            np.int8
        )

    def transposed(self) -> BitMatrix:
        across = self.words.shape[1]
        result = np.empty((across, 64, _words_for(len(self))), WORD)
        step = max(1, _BATCH_WORDS // (64 * across))
        for first in range(0, result.shape[2], step):
            count = min(step, result.shape[2] - first)
            rows = self.words[64 * first : 64 * (first + count)]
            if len(rows) < 64 * count:
                rows = np.concatenate([rows, np.zeros((64 * count - len(rows), across), WORD)])
            blocks = rows.reshape(count, 64, across).transpose(1, 2, 0).copy()
            _transpose_blocks(blocks)
            result[:, :, first : first + count] = blocks.transpose(1, 0, 2)
        return BitMatrix(result.reshape(64 * across, -1)[: self.width], len(self))

    def moved(self, targets: list[int], width: int) -> BitMatrix:
        """The table with column j moved to `targets[j]`, among `width` columns."""
        if width == self.width and targets == list(range(width)):
            return self
        columns = np.zeros((width, _words_for(len(self))), WORD)
        columns[targets] = self.transposed().words
        return BitMatrix(columns, len(self)).transposed()

    def in_family_order(self, columns: Sequence[str]) -> BitMatrix:
        """The rows by cardinality, then lexicographically in their sorted labels."""
        # With the first label as the highest bit, the larger of two equally full rows comes first.
        bit = positions(sorted(columns, reverse=True))
        keys = self.moved([bit[label] for label in columns], self.width).words
        return self.take(np.lexsort((*~keys.T, self.sizes())))

    def keys(self) -> NDArray[np.generic]:
        """One sortable value for each row."""
        across = self.words.shape[1]
        return self.words.view(WORD if across == 1 else f"V{8 * across}")[:, 0]

    def distinct(self, columns: Sequence[str]) -> PackedSets:
        keys = np.sort(self.keys())
        first = np.ones(len(keys), bool)
        first[1:] = keys[1:] != keys[:-1]
        words = keys[first].view(WORD).reshape(-1, self.words.shape[1])
        return PackedSets(columns, RowMasks(BitMatrix(words, self.width)))

    def equal_rows(self) -> dict[int, list[int]]:
        """The rows of each mask, in order of first occurrence."""
        groups: dict[int, list[int]] = {}
        for row, mask in enumerate(RowMasks(self)):
            groups.setdefault(mask, []).append(row)
        return groups

    @cached_property
    def _columns(self) -> BitMatrix:
        return self.transposed()

    def rows_with(self, columns: list[int]) -> Indices:
        """The rows that have every one of `columns`."""
        if not columns:
            return np.arange(len(self))
        return _set_bits(np.bitwise_and.reduce(self._columns.words[columns]))

    def solve(self, item_starts: array[int], competency_starts: array[int], skills: array[int]) -> BitMatrix:
        """For each row, the items with a competency inside it. One word operation serves 64 rows."""
        held = _reduce_runs(np.bitwise_and, self.transposed().words, np.asarray(skills), competency_starts)
        if not np.array_equal(item_starts, np.arange(len(held) + 1)):
            held = _reduce_runs(np.bitwise_or, held, np.arange(len(held)), item_starts)
        return BitMatrix(held, len(self)).transposed()


def _transpose_blocks(blocks: Words) -> None:
    """Transpose in place the 64 × 64 bit blocks that lie along axis 0, by swapping ever smaller quadrants."""
    swap: Words = np.empty(blocks.size // 2, WORD)
    for half in 32, 16, 8, 4, 2, 1:
        pairs = blocks.reshape(32 // half, 2, -1)
        upper, lower = pairs[:, 0], pairs[:, 1]
        swap = swap.reshape(upper.shape)
        np.right_shift(upper, half, out=swap)
        swap ^= lower
        swap &= np.uint64((2**64 - 1) // (2**half + 1))
        lower ^= swap
        swap <<= np.uint64(half)
        upper ^= swap


def _reduce_runs(operation: np.ufunc, words: Words, picks: Indices, bounds: array[int]) -> Words:
    """Row i is `operation` over `words[picks[bounds[i]:bounds[i + 1]]]`. Equally long runs go together."""
    starts = np.asarray(bounds)
    lengths = np.diff(starts)
    result = np.empty((len(lengths), words.shape[1]), WORD)
    for length in np.bincount(lengths).nonzero()[0].tolist():
        runs = (lengths == length).nonzero()[0]
        step = max(1, _BATCH_WORDS // (max(1, length) * words.shape[1]))
        for first in range(0, len(runs), step):
            batch = runs[first : first + step]
            picked = picks[starts[batch] + np.arange(length)[:, None]]
            result[batch] = operation.reduce(words.take(picked, axis=0), axis=0)
    return result


class RowMasks(Collection[int]):
    """A table's rows as Python integers, made only when read."""

    def __init__(self, matrix: BitMatrix) -> None:
        self.matrix = matrix

    @cached_property
    def _lookup(self) -> frozenset[int]:
        return frozenset(self)

    def __len__(self) -> int:
        return len(self.matrix)

    def __iter__(self) -> Iterator[int]:
        if self.matrix.width <= 64:
            masks: list[int] = self.matrix.words[:, 0].tolist()
            return iter(masks)
        return map(self.matrix.mask, range(len(self)))

    def __contains__(self, mask: object) -> bool:
        return mask in self._lookup


class InclusionIndex:
    """Finds the minimal ones among any of a table's rows. Its columns are indexed as they are needed."""

    def __init__(self, matrix: BitMatrix) -> None:
        self._order = np.argsort(matrix.sizes(), kind="stable")
        self._rank = np.argsort(self._order).astype(np.uint32)
        self._matrix = matrix.take(self._order)
        self._holders: dict[int, BitMap] = {}

    def _holding(self, column: int) -> BitMap:
        if column not in self._holders:
            self._holders[column] = _bitmap(self._matrix.rows_with([column]))
        return self._holders[column]

    def minimal(self, rows: Sequence[int] | Indices) -> list[int]:
        """Of equal minimal rows, the first."""
        ranks = minimal_rows(_bitmap(self._rank[rows]), self._matrix.members, self._holding, len(self._order))
        return [self._order.item(rank) for rank in ranks]


def _bitmap(values: NDArray[np.integer]) -> BitMap:
    return BitMap(array("I", values.astype(np.uint32).tobytes()), optimize=False)
