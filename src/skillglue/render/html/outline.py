"""Coverage as a tree, with the statuses under each class added up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage, Row
    from skillglue.catalog.navigation import ClassDirectory

MOST_CLASSES = 10_000


class CoverageTree:
    def __init__(self, coverage: Coverage, classes: ClassDirectory) -> None:
        self.coverage = coverage
        self.place = {row.id: place for place, row in enumerate(coverage.rows)}
        self.roots: dict[str, list[Row]] = {}  # by taxonomy; under "" where the classes are only tags
        self.children: dict[str, list[Row]] = {}
        for row in coverage.rows:
            if row.parent is None:
                self.roots.setdefault(classes.name(row.id).taxonomy, []).append(row)
            else:
                self.children.setdefault(row.parent, []).append(row)
        self.under: dict[str, Counter[str]] = {}
        for row in reversed(coverage.rows):
            if row.id in self.children:
                self.under[row.id] = self.counts(self.children[row.id])

    def row(self, name: str) -> Row:
        return self.coverage.rows[self.place[name]]

    def counts(self, rows: Iterable[Row]) -> Counter[str]:
        """The statuses of these classes and of all under them."""
        counts = Counter[str]()
        for row in rows:
            counts[row.status] += 1
            if row.id in self.under:
                counts.update(self.under[row.id])
        return counts

    def descendants(self, name: str) -> Sequence[Row]:
        first = self.place[name] + 1
        return self.coverage.rows[first : first + self.under[name].total()]

    def ancestors(self, name: str) -> Iterator[str]:
        """The ids of the classes above one, nearest first."""
        while (parent := self.row(name).parent) is not None:
            yield (name := parent)

    def uppermost(self) -> set[str]:
        """As many classes as a page can hold, level by level."""
        return {row.id for row in sorted(self.coverage.rows, key=lambda row: row.depth)[:MOST_CLASSES]}
