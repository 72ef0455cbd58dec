"""How far a learner has got with each class, lesson by lesson."""

from bisect import bisect_left
from collections.abc import Container, Hashable, Iterable, Mapping, MutableMapping, Sequence
from functools import cached_property
from itertools import islice
from math import inf

from skillglue.index.index import Index
from skillglue.knowledge import Closure, Proof, Timeline, prove
from skillglue.knowledge.closure import extendable
from skillglue.model import Statement

PARTS_SHOWN = 12

Places = Mapping[int, int]  # some classes in order, each with its place


class Checklist:
    """Which of some classes are lacking before each lesson. However many they are, an answer is quick."""

    def __init__(
        self, places: Places, when: Mapping[int, int], begun: Mapping[int, int], since: float
    ) -> None:
        self._places = places
        self._when = when
        learnt = sorted(places.keys() & when.keys(), key=when.__getitem__)
        self._lessons = [when[number] for number in learnt]
        # By how many of them are still to be learnt.
        self._first = [list(islice((number for number in places if number not in when), PARTS_SHOWN))]
        for number in reversed(learnt):
            self._first.append(sorted([*self._first[-1], number], key=places.__getitem__)[:PARTS_SHOWN])
        self.begun = min([since, *map(begun.__getitem__, places.keys() & begun.keys())])  # its first lesson

    @cached_property
    def left(self) -> Places:
        """The classes that no lesson covers."""
        return {number: place for number, place in self._places.items() if number not in self._when}

    def count_lacking(self, lesson: int) -> int:
        return len(self._places) - bisect_left(self._lessons, lesson)

    def lacking(self, lesson: int) -> tuple[Sequence[int], int]:
        """The first few, and how many more there are."""
        first = self._first[len(self._lessons) - bisect_left(self._lessons, lesson)]
        return first, self.count_lacking(lesson) - len(first)


class Attainment:
    """Each view is one more pass over the lessons, made when first asked for.

    With a `start`, the lessons follow its own, and its passes are shared by all that start from it.
    """

    def __init__(
        self, index: Index, lessons: Sequence[Sequence[int]], start: "Attainment | None" = None
    ) -> None:
        self._index = index
        self._lessons = lessons
        self._start = start
        self._checklists: dict[Hashable, Checklist] = {}

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self._index.rules, self._lessons, self._start.timeline if self._start else None)

    def when(self, number: int) -> int | None:
        """The first lesson after which a class is covered."""
        return self.timeline.when.get(number)

    def first_covered(self, choice: Iterable[int], lesson: int) -> int | None:
        """The first class of a choice that the lessons before this one cover."""
        for number in choice:
            if (when := self.when(number)) is not None and when < lesson:
                return number
        return None

    def closure_for(self, number: int) -> Closure:
        """One from which a class that is covered can be proved."""
        return self.timeline.closure

    def checklist(self, key: Hashable, places: Places) -> Checklist:
        """The same key must always stand for the same classes."""
        if key not in self._checklists:
            before = self._start.checklist(key, places) if self._start else None
            classes, since = (before.left, before.begun) if before else (places, inf)
            self._checklists[key] = Checklist(classes, self.timeline.gained, self._newly_begun, since)
        return self._checklists[key]

    def is_begun(self, number: int, lesson: int) -> bool:
        """Whether the lessons before this one cover any of a class."""
        if self._start and self._start.is_begun(number, lesson):
            return True
        return self._newly_begun.get(number, lesson) < lesson

    @cached_property
    def _newly_begun(self) -> dict[int, int]:
        up = self._index.rules.up
        begun: dict[int, int] = {}
        for number, lesson in self.timeline.gained.items():
            pending = [number]
            for current in pending:
                if current not in begun and not (self._start and self._start.is_begun(current, lesson)):
                    begun[current] = lesson
                    pending += up.get(current, ())
        return begun

    def doubtful(self, choice: Iterable[int], lesson: int) -> tuple[Statement, ...]:
        """The statements that were set aside, and would let the lessons before this one cover a choice."""
        set_aside = self._index.knowledge.set_aside
        if not set_aside or (proof := self._trusting.first_proof(choice, lesson)) is None:
            return ()
        return tuple(dict.fromkeys(step.statement for step in proof.steps if step.statement in set_aside))

    @cached_property
    def _trusting(self) -> "_Supposition":
        knowledge, start = self._index.knowledge, self._start._trusting.timeline if self._start else None
        timeline = Timeline(knowledge.trusting_rules, self._lessons, start)
        return _Supposition(timeline, self._index.names.ids, knowledge.set_aside)

    def loose(self, choice: Iterable[int], lesson: int) -> tuple[Statement, ...]:
        """The close and related matches that would let the lessons before this one cover a choice."""
        if not self._index.knowledge.loose or (proof := self._loosely[0].first_proof(choice, lesson)) is None:
            return ()
        matches, when = self._loosely[1], self.timeline.when
        return tuple(
            matches[n] for n in self._index.names.numbers(proof.given) if when.get(n, lesson) >= lesson
        )

    @cached_property
    def _loosely(self) -> tuple["_Supposition", MutableMapping[int, Statement]]:
        """The lessons if known classes also gave their loose matches, and the match for each."""
        start, earlier = self._start._loosely if self._start else (None, {})
        lessons, matches = (
            [list(classes) for classes in self._lessons],
            extendable(earlier, len(self._lessons)),
        )
        for number, lesson in self.timeline.gained.items():
            for other, statement in self._index.knowledge.loose_links.get(number, ()):
                if other not in matches and self.timeline.when.get(other, lesson + 1) > lesson:
                    matches[other] = statement
                    lessons[lesson - self.timeline.first].append(other)
        timeline = Timeline(self._index.rules, lessons, start.timeline if start else None)
        return _Supposition(timeline, self._index.names.ids, ()), matches

    @cached_property
    def groups_entered(self) -> Mapping[str, int]:
        """The first lesson in each group of connected taxonomies. A misspelt tag is in none."""
        names = self._index.names
        groups = dict(self._start.groups_entered) if self._start else {}
        for lesson, classes in enumerate(self._lessons, self._start.timeline.end if self._start else 0):
            for number in classes:
                if number < len(names.classes.ids):
                    groups.setdefault(self._index.connections.group(names.ids[number]), lesson)
        return groups


class _Supposition:
    """The lessons under weaker rules. Of a proof, only its given classes and doubted statements matter."""

    def __init__(self, timeline: Timeline, ids: Sequence[str], doubted: Container[Statement]) -> None:
        self.timeline = timeline
        self._ids = ids
        self._doubted = doubted
        self._proofs: dict[int, Proof] = {}

    def first_proof(self, choice: Iterable[int], lesson: int) -> Proof | None:
        """It leaves off the last steps down sound edges, so that the classes of a deep hierarchy share it."""
        if (number := self.timeline.first_covered(choice, lesson)) is None:
            return None
        closure, way = self.timeline.closure, [number]
        while number not in self._proofs:
            reason = closure.reasons[number]
            if isinstance(reason, int) and closure.rules.statement_of(reason, number) not in self._doubted:
                way.append(number := reason)
            else:
                self._proofs[number] = prove(closure, number, self._ids)
        self._proofs.update(dict.fromkeys(way, self._proofs[number]))
        return self._proofs[number]
