"""Objects by what they teach, and by each whole that they complete through a split."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain

from pyroaring import BitMap

from skillglue.index.postings import Postings
from skillglue.knowledge import Closure, Closures, Rules, edges, reach
from skillglue.model import Statement

Taught = Sequence[tuple[int, Sequence[int]]]  # positions, each with the classes that its object teaches

_NOBODY = BitMap()


class Teachers:
    """So an object covers a class just when it is filed under that class or under one above it.

    It is filed under each whole whose parts it covers, unless it states that whole or a class above it.
    """

    def __init__(self, rules: Rules, postings: Postings, wholes: Iterable[int]) -> None:
        """`postings` has what the objects state, and is taken over. Only the `wholes` may be completed."""
        self._rules = rules
        self._postings = postings
        self._completing: dict[int, BitMap] = {}  # by whole. As lists, these could outgrow the input
        self._complete(set(wholes))

    def __iter__(self) -> Iterator[Hashable]:
        return iter(dict.fromkeys(chain(self._postings, self._completing)))

    def any_of(self, classes: Iterable[int]) -> BitMap:
        if not self._completing:
            return self._postings.any_of(classes)
        classes = tuple(classes)
        stating, completing = (
            self._postings.any_of(classes),
            list(filter(None, map(self._completing.get, classes))),
        )
        return stating.union(*completing) if completing else stating

    def with_taught(self, removed: Taught, added: Taught) -> "Teachers":
        teachers, gone = self._fork(), BitMap(at for at, _ in removed)
        teachers._postings.change(removed, added)
        known = Closure(self._rules, chain.from_iterable(classes for _, classes in added))
        new = Teachers(self._rules, Postings(added), self._rules.splits_of.keys() & known.reasons.keys())
        for whole, completing in self._completing.items():
            if completing.intersect(gone):
                del teachers._completing[whole]
                teachers._file(whole, completing - gone)
        for whole, completing in new._completing.items():
            teachers._file(whole, completing)
        return teachers

    def with_rules(self, rules: Rules, moved: Iterable[Statement]) -> "Teachers":
        """For rules that differ from these only in some statements."""
        lower = {name for s in moved for name in (s.subject, *(covered for _, covered in edges(s)))}
        teachers, doubted = self._fork(), set[int]()
        teachers._rules, changed = rules, [rules.number[name] for name in lower]
        while changed:  # what rested on a change is taken back first, since splits can support each other
            wholes = set(teachers._wholes_resting_on(changed)).union(reach(rules.down, changed))
            changed = [whole for whole in wholes if teachers._completing.pop(whole, None)]
            doubted |= wholes
        teachers._complete(doubted & rules.splits_of.keys())
        return teachers

    def _complete(self, wholes: set[int]) -> None:
        """One split's whole may cover another's part, so this goes on until nothing more is filed."""
        while wholes:
            closures = Closures(self._rules, wholes, wholes=wholes)
            closures.give(lambda number: self._postings.any_of((number,)))
            stating = {whole: closures.covering(whole) for whole in wholes}
            closures.learn(lambda number: self._completing.get(number, _NOBODY))
            grown = [
                whole
                for whole in wholes
                for split in self._rules.splits_of[whole]
                if self._file(whole, closures.covering_parts(split) - stating[whole])
            ]
            wholes = set(self._wholes_resting_on(grown)) - wholes

    def _wholes_resting_on(self, classes: Iterable[int]) -> Iterator[int]:
        part_of = self._rules.part_of
        return (split.whole for part in reach(self._rules.down, classes) for split in part_of.get(part, ()))

    def _file(self, whole: int, objects: BitMap) -> bool:
        """Says whether any of them is new there."""
        filed = self._completing.get(whole, _NOBODY)
        if is_new := not objects.issubset(filed):
            self._completing[whole] = filed | objects
        return is_new

    def _fork(self) -> "Teachers":
        fork = copy(self)
        fork._postings, fork._completing = self._postings.copy(), dict(self._completing)
        return fork
