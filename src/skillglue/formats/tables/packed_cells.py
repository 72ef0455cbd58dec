"""A long column whose cells mostly differ, without a string object for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from operator import countOf
from typing import Any

_BLOCK = 32  # cells; all are split to read one
BETWEEN = "\0"  # no cell of a table holds it


class PackedCells(Sequence[str]):
    """Cells joined in blocks. A string's own overhead is more than the text of most cells."""

    def __init__(self, cells: Iterable[str]) -> None:
        self._blocks: list[str] = []
        self._rest: list[str] = []  # too few to fill a block
        self.extend(cells)

    def extend(self, cells: Iterable[str]) -> None:
        rest = [*self._rest, *cells]
        whole = len(rest) - len(rest) % _BLOCK
        self._blocks += [BETWEEN.join(rest[at : at + _BLOCK]) for at in range(0, whole, _BLOCK)]
        self._rest = rest[whole:]

    def __len__(self) -> int:
        return _BLOCK * len(self._blocks) + len(self._rest)

    def __getitem__(self, at: Any) -> Any:
        rows = range(len(self))[at]
        if isinstance(rows, int):
            return self._block(rows // _BLOCK)[rows % _BLOCK]
        if rows.step != 1:
            return list(map(self.__getitem__, rows))
        first, skipped = divmod(rows.start, _BLOCK)
        blocks = map(self._block, range(first, -(-rows.stop // _BLOCK)))
        return list(chain.from_iterable(blocks))[skipped : skipped + len(rows)]

    def _block(self, number: int) -> list[str]:
        return self._blocks[number].split(BETWEEN) if number < len(self._blocks) else self._rest

    def __iter__(self) -> Iterator[str]:
        return chain(chain.from_iterable(map(str.split, self._blocks, repeat(BETWEEN))), self._rest)

    def __contains__(self, cell: object) -> bool:
        return isinstance(cell, str) and any(
            cell in text.split(BETWEEN) for text in joined(self) if cell in text
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def count(self, value: Any) -> int:
        return countOf(self, value)


def joined(cells: Sequence[str]) -> Sequence[str]:
    """A column's text, in pieces that have `BETWEEN` between their cells. It is faster to search."""
    return [*cells._blocks, *cells._rest] if isinstance(cells, PackedCells) else [BETWEEN.join(cells)]
