"""Objects by what they teach, and by each whole that they complete through a split."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain

from pyroaring import BitMap

from skillglue.index.postings import Postings
from skillglue.knowledge import Closure, Rules, Split, edges, reach
from skillglue.knowledge.walks import climb
from skillglue.model import Statement

Taught = Sequence[tuple[int, Sequence[int]]]  # positions, each with the classes that its object teaches


class Teachers:
    """So an object covers a class just when it is filed under that class or under one above it.

    Splits are completed for all objects at once, since one closure each would take too long.
    """

    def __init__(self, rules: Rules, postings: Postings, wholes: Iterable[int]) -> None:
        """`postings` has what the objects state, and is taken over. Only the `wholes` may be completed."""
        self._rules = rules
        self._postings = postings
        self._completing: dict[int, BitMap] = {}  # by whole, those that are filed under it for that alone
        self._complete(wholes)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._postings)

    def any_of(self, classes: Iterable[int]) -> BitMap:
        return self._postings.any_of(classes)

    def with_objects(self, removed: Taught, added: Taught) -> "Teachers":
        teachers, gone = self._fork(), BitMap(at for at, _ in removed)
        teachers._postings.change(removed, added)
        known = Closure(self._rules, chain.from_iterable(classes for _, classes in added))
        new = Teachers(self._rules, Postings(added), self._rules.splits_of.keys() & known.reasons.keys())
        for whole, completing in self._completing.items():
            if completing.intersect(gone):
                stating = BitMap(at for at, classes in added if whole in classes)
                teachers._postings.put(whole, (teachers.any_of((whole,)) - (completing & gone)) | stating)
                teachers._completing[whole] = completing - gone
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
            changed = [whole for whole in wholes if teachers._unfile(whole)]
            doubted |= wholes
        teachers._complete(doubted & rules.splits_of.keys())
        return teachers

    def _complete(self, wholes: Iterable[int]) -> None:
        """One split's whole may cover another's part, so this goes on until nothing more is filed."""
        splits_of = self._rules.splits_of
        while grown := [
            whole
            for whole in wholes
            for split in splits_of[whole]
            if self._file(whole, self._covering(split))
        ]:
            wholes = dict.fromkeys(self._wholes_resting_on(grown))

    def _covering(self, split: Split) -> BitMap:
        """The objects that cover every part, by way of classes that do not cover the whole."""
        above, up = self._rules.above(split.whole), self._rules.up
        found = None
        for part in split.parts:
            covering = self.any_of(climb(up, part, set(above)))
            if not (found := covering if found is None else found & covering):
                break
        return found or BitMap()

    def _wholes_resting_on(self, classes: Iterable[int]) -> Iterator[int]:
        part_of = self._rules.part_of
        return (split.whole for part in reach(self._rules.down, classes) for split in part_of.get(part, ()))

    def _file(self, whole: int, objects: BitMap) -> bool:
        if new := objects and objects - (filed := self.any_of((whole,))):
            self._postings.put(whole, filed | new)
            self._completing[whole] = self._completing.get(whole, BitMap()) | new
        return bool(new)

    def _unfile(self, whole: int) -> bool:
        if completing := self._completing.pop(whole, None):
            self._postings.put(whole, self.any_of((whole,)) - completing)
        return bool(completing)

    def _fork(self) -> "Teachers":
        fork = copy(self)
        fork._postings, fork._completing = self._postings.copy(), dict(self._completing)
        return fork
