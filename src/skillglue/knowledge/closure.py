"""The closure: the one definition of "covered"."""

from collections.abc import Iterable, Sequence

from skillglue.knowledge.rules import Cone, Rules, Split
from skillglue.model.cancellation import stop_if_cancelled


class Closure:
    """All that follows from the classes learnt so far, in time linear in what is touched.

    With a cone, it follows only the rules that lead to the cone's goals.
    """

    def __init__(self, rules: Rules, known: Iterable[int] = (), cone: Cone | None = None) -> None:
        self.rules = rules
        # Why each class is known: the class that covers it, a complete split, or None where it was given.
        self.reasons: dict[int, int | Split | None] = {}
        self._followed = cone or rules
        self._lacking: dict[Split, int] = {}
        self.learn(known)

    def __contains__(self, number: object) -> bool:
        return number in self.reasons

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
            if known in down:
                for covered in down[known]:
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
    """A closure that grows lesson by lesson, and remembers which lesson first covered each class."""

    def __init__(self, rules: Rules, lessons: Iterable[Iterable[int]]) -> None:
        self.closure = Closure(rules)
        self.when: dict[int, int] = {}
        for lesson, classes in enumerate(lessons):
            for number in self.closure.learn(classes):
                self.when[number] = lesson

    def first_covered(self, choice: Iterable[int], before: int) -> int | None:
        """The first class of a choice that lessons before this one cover."""
        for number in choice:
            if self.when.get(number, before) < before:
                return number
        return None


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
