"""The closure: the one definition of "covered"."""

from collections import ChainMap
from collections.abc import Iterable, MutableMapping, Sequence
from copy import copy
from heapq import heappop, heappush
from typing import TypeVar

from skillglue.knowledge.rules import Cone, Rules, Split
from skillglue.model.cancellation import stop_if_cancelled

Key = TypeVar("Key")
Value = TypeVar("Value")

_COPIED_PER_LESSON = 200  # entries, which take about as long as a lesson


def extendable(shared: MutableMapping[Key, Value], lessons: int) -> MutableMapping[Key, Value]:
    """A mapping that starts as `shared` and spares it. A copy is quicker to read, and a layer to make."""
    return dict(shared) if len(shared) <= _COPIED_PER_LESSON * lessons else ChainMap({}, shared)


class Closure:
    """All that follows from the classes learnt so far, in time linear in what is touched.

    With a cone, it follows only the rules that lead to the cone's goals.
    """

    def __init__(self, rules: Rules, known: Iterable[int] = (), cone: Cone | None = None) -> None:
        self.rules = rules
        # Why each class is known: the class that covers it, a complete split, or None where it was given.
        self.reasons: MutableMapping[int, int | Split | None] = {}
        self._followed = cone or rules
        self._lacking: MutableMapping[Split, int] = {}
        self.learn(known)

    def __contains__(self, number: object) -> bool:
        return number in self.reasons

    def fork(self, lessons: int = 1) -> "Closure":
        """One that goes on from here for so many lessons. This one must learn no more."""
        fork = copy(self)
        fork.reasons, fork._lacking = extendable(self.reasons, lessons), extendable(self._lacking, lessons)
        return fork

    def learn(self, classes: Iterable[int]) -> list[int]:
        """Add classes, and return all that became known. Breadth first, so that proofs are short."""
        stop_if_cancelled()
        reasons, lacking = self.reasons, self._lacking
        down, part_of = self._followed.down, self._followed.part_of
        new = []
        for given in classes:
            if given not in reasons:
                reasons[given] = None
                new.append(given)
        for known in new:
            for covered in down.get(known, ()):
                if covered not in reasons:
                    reasons[covered] = known
                    new.append(covered)
            if known in part_of:
                for split in part_of[known]:
                    if split.whole not in reasons:
                        lacking[split] = lacking.get(split, len(split.parts)) - 1
                        if not lacking[split]:
                            reasons[split.whole] = split
                            new.append(split.whole)
        return new


class Timeline:
    """A closure that grows lesson by lesson, and remembers which lesson first covered each class.

    With a `start`, the lessons follow its own, which are not learnt again.
    """

    def __init__(
        self, rules: Rules, lessons: Sequence[Iterable[int]], start: "Timeline | None" = None
    ) -> None:
        self.first: int = start.end if start else 0
        self.end: int = self.first + len(lessons)
        self.closure: Closure = start.closure.fork(len(lessons)) if start else Closure(rules)
        self.gained: dict[int, int] = {}  # the part of `when` that these lessons add
        for lesson, classes in enumerate(lessons, self.first):
            for number in self.closure.learn(classes):
                self.gained[number] = lesson
        self.when: MutableMapping[int, int] = self.gained
        if start and start.when:
            self.when = extendable(start.when, len(lessons))
            self.when.update(self.gained)

    def first_covered(self, choice: Iterable[int], before: int) -> int | None:
        """The first class of a choice that lessons before this one cover."""
        for number in choice:
            if self.when.get(number, before) < before:
                return number
        return None

    def brought_forward(self, given: int, cone: Cone) -> dict[int, int]:
        """The cone's classes that would be covered sooner if one more were known at the start, and when."""
        sooner: dict[int, int] = {}

        def lesson_of(number: int) -> int:
            return sooner[number] if number in sooner else self.when.get(number, self.end)

        pending = [(0, given)]
        while pending:
            lesson, number = heappop(pending)
            if lesson < lesson_of(number):
                sooner[number] = lesson
                for covered in cone.down.get(number, ()):
                    heappush(pending, (lesson, covered))
                for split in cone.part_of.get(number, ()):
                    if all(lesson_of(part) < self.end for part in split.parts):
                        heappush(pending, (max(map(lesson_of, split.parts)), split.whole))
        return sooner


def covers(rules: Rules, known: set[int], goal: int) -> bool:
    """Whether the goal is in the closure, which is built only where a split may decide."""
    above = rules.above(goal)
    if not known.isdisjoint(above):
        return True
    return bool(rules.splits_of) and _split_may_help(rules, known, above) and goal in Closure(rules, known)


def _split_may_help(rules: Rules, known: set[int], above: Sequence[int]) -> bool:
    """False if some classes, with these among them, hold all that is above them and a part of each of their
    splits, and none is known. No rule can then be the first to enter that set.
    """
    unknown = set(above)
    wholes = list(rules.splits_of.keys() & unknown)
    for whole in wholes:
        for split in rules.splits_of[whole]:
            if unknown.isdisjoint(split.parts):
                lacking = min(filter(known.isdisjoint, map(rules.above, split.parts)), key=len, default=None)
                if lacking is None:
                    return True
                wholes += [
                    number for number in lacking if number not in unknown and number in rules.splits_of
                ]
                unknown.update(lacking)
    return False
