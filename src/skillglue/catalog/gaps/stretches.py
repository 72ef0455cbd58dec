"""Many short walks through one course, each of which starts afresh from the entry knowledge."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from math import inf

from pyroaring import BitMap

from skillglue.catalog.gaps.attainment import Attainment, Checklist, Places
from skillglue.index.flow import Inheritance
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Closures, Cone, Rules
from skillglue.knowledge.closures import unite
from skillglue.knowledge.walks import reverse, walk
from skillglue.model import Statement

_MOST_LOOKED_UP = 32  # classes of one checklist

Lessons = Sequence[Sequence[int]]

_NEVER = BitMap()


class Stretches:
    """A walk has a moment for its entry knowledge, and one after each lesson. All are closed in one pass.

    A closure for each walk would cover the same ground again, wherever objects cover many classes.
    """

    def __init__(self, index: Index, knows: Sequence[int], lessons: Mapping[range, Lessons]) -> None:
        """`lessons` are by the places that a walk goes through."""
        self.index = index
        self.knows = frozenset(knows)
        self.lessons = lessons
        self.moments: dict[range, range] = {}
        self._given: dict[int, BitMap] = defaultdict(BitMap)
        end = 0
        for places, own in lessons.items():
            start, end = end, end + len(own) + 1
            self.moments[places] = range(start, end)
            for moment, classes in enumerate(own, start + 1):
                for number in classes:
                    self._given[number].add_range(moment, end)
        self._given.update(dict.fromkeys(knows, BitMap(range(end))))
        self.closures = _close(index.rules, self._given)

    @cached_property
    def begun(self) -> Inheritance:
        """By class, the moments that cover any of it."""
        down, covering = self.index.rules.down, self.closures.covering
        return Inheritance(lambda number: down.get(number, ()), lambda equals: unite(map(covering, equals)))

    @cached_property
    def trusting(self) -> Closures:
        return _close(self.index.knowledge.trusting_rules, self._given)

    @cached_property
    def loosely(self) -> Closures:
        matched = {
            number: unite([self._given.get(number, _NEVER), *(self.closures.covering(n) for n, _ in links)])
            for number, links in self.index.knowledge.loose_links.items()
        }
        return _close(self.index.rules, {**self._given, **matched})


def _close(rules: Rules, given: Mapping[int, BitMap]) -> Closures:
    covered = Closure(rules, given)
    return Closures(rules, covered.reasons, covered).learn(lambda number: given.get(number, _NEVER))


class Stretch(Attainment):
    """One of these walks. What concerns a few classes is looked up, so it seldom needs its own timeline."""

    def __init__(self, stretches: Stretches, places: range, entry: Attainment) -> None:
        super().__init__(stretches.index, stretches.lessons[places], entry)
        self._stretches = stretches
        self._moments = stretches.moments[places]

    def when(self, number: int) -> int | None:
        return self._first_lesson(self._stretches.closures.covering(number))

    def _first_lesson(self, moments: BitMap) -> int | None:
        since = moments.range_cardinality(self._moments.start, self._moments.stop)
        return len(self._moments) - since if since else None

    def _by_class(self, classes: Iterable[int], moments: Callable[[int], BitMap]) -> dict[int, int]:
        return {n: lesson for n in classes if (lesson := self._first_lesson(moments(n))) is not None}

    def is_begun(self, number: int, lesson: int) -> bool:
        return self._moments[lesson - 1] in self._stretches.begun.of(number)

    def checklist(self, key: Hashable, places: Places) -> Checklist:
        if len(places) > _MOST_LOOKED_UP:
            return super().checklist(key, places)
        when = self._by_class(places, self._stretches.closures.covering)
        return Checklist(places, when, self._by_class(places, self._stretches.begun.of), inf)

    def doubtful(self, choice: Iterable[int], lesson: int) -> tuple[Statement, ...]:
        if self._index.knowledge.set_aside and self._covers(self._stretches.trusting, choice, lesson):
            return super().doubtful(choice, lesson)
        return ()

    def loose(self, choice: Iterable[int], lesson: int) -> tuple[Statement, ...]:
        if self._index.knowledge.loose and self._covers(self._stretches.loosely, choice, lesson):
            return super().loose(choice, lesson)
        return ()

    def _covers(self, closures: Closures, choice: Iterable[int], lesson: int) -> bool:
        return any(self._moments[lesson - 1] in closures.covering(number) for number in choice)

    def closure_for(self, number: int) -> Closure:
        """Only the way down from the nearest class that gives this one, unless that takes a split."""
        rules, lesson = self._index.rules, self.when(number)
        given = self._lessons[lesson - 1] if lesson else self._stretches.knows
        parents: dict[int, list[int]] = {}
        for above in walk(parents.__getitem__, (number,)):
            if above in given:
                return Closure(rules, (above,), Cone(list(parents), reverse(parents), {}))
            parents[above] = [other for other in rules.up.get(above, ()) if self.when(other) == lesson]
        return super().closure_for(number)
