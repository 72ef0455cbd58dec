"""What one class alone covers by way of splits, as plain edges."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from pyroaring import BitMap

from skillglue.knowledge.closure import Closure
from skillglue.knowledge.closures import Closures
from skillglue.knowledge.rules import Rules, Split
from skillglue.knowledge.walks import cycles
from skillglue.model import Statement

Edges = Mapping[int, Sequence[int]]


class Completion:
    """The edges up, with one more from each whole to each class that covers all its parts.

    One class covers another just when it can be reached from it. With a `region`, only its classes are seen.
    """

    def __init__(self, rules: Rules, region: Collection[int] | None = None) -> None:
        self._rules = rules
        self.up = dict(rules.up) if region is None else _restrict(rules.up, region)
        self.added: dict[tuple[int, int], Split] = {}  # by coverer and whole
        closures = Closures(rules, rules.splits_of, None if region is None else self.up)
        found: dict[int, list[int]] = {}
        # Each group of equal classes is an item, by its rank.
        closures.give(lambda number: BitMap((closures.rank[number],)))
        for split, completing in closures.completions():
            for number in self._lowest(closures, split, completing):
                self.added[number, split.whole] = split
                found.setdefault(split.whole, []).append(number)
        for whole, coverers in found.items():
            self.up[whole] = [*self.up.get(whole, ()), *coverers]

    def _lowest(self, closures: Closures, split: Split, ranks: BitMap) -> Iterator[int]:
        """Enough of the classes with these ranks that the others are above them."""
        first = min(split.parts, key=lambda part: len(self.up.get(part, ())))
        while ranks:
            group = closures.groups[ranks.max()]
            yield self._nearest(closures, group, first)
            ranks = ranks - closures.covering(group[0])

    def _nearest(self, closures: Closures, equals: Sequence[int], part: int) -> int:
        """Of equal classes, the one that leads to a part without the others, so that they are not blamed."""
        if len(equals) == 1 or closures.rank[equals[0]] == closures.rank[part]:
            return equals[0] if len(equals) == 1 else part
        leading = closures.covering(part) - closures.covering(equals[0])
        down, rank = self._rules.down, closures.rank
        return next(
            (n for n in equals for child in down.get(n, ()) if child in rank and rank[child] in leading),
            equals[0],
        )

    def statements_behind(self, edges: Iterable[tuple[int, int]]) -> list[Statement]:
        """The splits that give some added edges, and the statements that lead down to their parts."""
        pending = list(edges)
        seen = set(pending)
        statements = []
        for edge in pending:
            if (split := self.added.get(edge)) is None:
                statements.append(self._rules.statement_of(*edge))
                continue
            statements.append(split.statement)
            for step in chain.from_iterable(self._way(edge[0], part, split.whole) for part in split.parts):
                if step not in seen:
                    seen.add(step)
                    pending.append(step)
        return statements

    def _way(self, coverer: int, part: int, whole: int) -> list[tuple[int, int]]:
        """The edges of a shortest way down to a part that avoids its whole."""
        below, queue = {part: part, whole: whole}, [part]
        for number in queue:
            if coverer in below:
                break
            for parent in self.up.get(number, ()):
                if parent not in below:
                    below[parent] = number
                    queue.append(parent)
        way = []
        while coverer != part:
            way.append((coverer, coverer := below[coverer]))
        return way


def possible_cycles(rules: Rules, part: int, starts: Iterable[int]) -> list[list[int]]:
    """The cycles at or above some classes, if each split's part at this index covered the whole.

    A class that completes a split covers that part too, so each true cycle lies inside one of these.
    """
    up = dict(rules.up)
    for whole, splits in rules.splits_of.items():
        up[whole] = [*up.get(whole, ()), *[split.parts[part] for split in splits]]
    return cycles(up, starts)


def region_between(rules: Rules, classes: Sequence[int]) -> list[int]:
    """The classes that these cover and that help to cover them: all that a proof among them can use."""
    cone = rules.cone(classes)
    covered = Closure(rules, classes, cone)
    return [number for number in reversed(cone.classes) if number in covered]


def _restrict(up: Edges, region: Collection[int]) -> dict[int, Sequence[int]]:
    inside = set(region)
    return {number: [other for other in up.get(number, ()) if other in inside] for number in region}
