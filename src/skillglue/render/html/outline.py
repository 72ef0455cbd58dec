"""Coverage as a tree, with the statuses under each class added up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage, Row

MOST_CLASSES = 10_000


class Outline:
    def __init__(self, coverage: Coverage) -> None:
        self.coverage = coverage
        self.place = {row.id: place for place, row in enumerate(coverage.rows)}
        self._children: dict[str | None, list[Row]] = {}
        for row in coverage.rows:
            self._children.setdefault(row.parent, []).append(row)
        self.under: dict[str, Counter[str]] = {name: Counter() for name in self._children if name is not None}
        for row in reversed(coverage.rows):
            if row.parent is not None:
                self.under[row.parent][row.status] += 1
                if row.id in self.under:
                    self.under[row.parent].update(self.under[row.id])

    def row(self, name: str) -> Row:
        return self.coverage.rows[self.place[name]]

    def children(self, name: str | None) -> Sequence[Row]:
        """The roots are the children of None."""
        return self._children.get(name, ())

    def descendants(self, name: str) -> Sequence[Row]:
        first = self.place[name] + 1
        return self.coverage.rows[first : first + self.under[name].total()]

    def ancestors(self, name: str) -> Iterator[str]:
        """The nearest first."""
        while (parent := self.row(name).parent) is not None:
            yield (name := parent)

    def uppermost(self) -> set[str]:
        """As many classes as a page can hold, level by level."""
        return {row.id for row in sorted(self.coverage.rows, key=lambda row: row.depth)[:MOST_CLASSES]}
