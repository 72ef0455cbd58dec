"""Finding a gap's cause and remedy, from a learner's way through a sequence."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, islice

from pyroaring import BitMap

from skillglue.catalog.gaps.attainment import Attainment, Checklist
from skillglue.catalog.gaps.gap import AllOf, Cause, Gap, NearMiss, Need
from skillglue.catalog.gaps.surroundings import Surroundings
from skillglue.catalog.pending import Closers, Proposals, pending_proposals
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Split
from skillglue.model import PARTIAL_KINDS, Requirement, Statement, Timing

# The bounds of an explanation. Verdicts have none.
_SPLITS_SHOWN = 3
_DEPTH_SHOWN = 2
_NEAR_MISSES_SHOWN = 3
_PENDING_SHOWN = 3


class Outset:
    """What all of one learner's walks share: the entry knowledge, and what lies around each class."""

    def __init__(self, index: Index, knows: Sequence[int]) -> None:
        self.index = index
        self.knows = knows
        self.attainment = Attainment(index, [knows])
        self.surroundings = Surroundings(index)


class Walk:
    """A learner's way through a sequence. Lesson 0 is the entry knowledge, and lesson n the nth object.

    Each cause is read from one more pass over the whole sequence, so many gaps cost little more than one.
    """

    def __init__(
        self, outset: Outset, positions: Sequence[int], attainment: Attainment | None = None
    ) -> None:
        self._index = index = outset.index
        self._ids = index.names.ids
        self._around = outset.surroundings
        self._positions = positions
        self._lessons = [outset.knows, *map(index.objects.teaches.__getitem__, positions)]
        self.attainment = attainment or Attainment(index, self._lessons[1:], outset.attainment)

    def teacher(self, lesson: int) -> str | None:
        return self._index.objects.records[self._positions[lesson - 1]].id if lesson else None

    def gap(
        self, choice: Choice, lesson: int, position: int | None = None, timing: Timing = Timing.BEFORE
    ) -> Gap:
        """Explain a choice that the lessons before this one leave unmet, for the object at `position`."""
        objects = self._index.objects
        remedy = tuple(self._need(number, lesson, position, _DEPTH_SHOWN) for number in choice)
        missing = next((m for n in choice if (m := self._missing(n, lesson)) is not None), None)
        teachers = [need.taught_by for need in remedy if need.taught_by]
        later = [name for name in teachers if name in self._lesson_of]
        taught_by = min(later, key=self._lesson_of.__getitem__) if later else next(iter(teachers), None)
        near_misses = self._near_misses(choice, lesson)
        statements: tuple[Statement, ...] = ()
        if all(self._ids[number] in self._index.names.ambiguous for number in choice):
            cause = Cause.AMBIGUOUS
        elif statements := self.attainment.doubtful(choice, lesson):
            cause = Cause.DOUBTFUL
        elif later:
            cause = Cause.LATER
        elif missing is not None or near_misses:
            cause = Cause.PARTLY
        elif statements := self.attainment.loose(choice, lesson):
            cause = Cause.LOOSE
        elif any(map(_is_taught, remedy)):
            cause = Cause.ELSEWHERE
        elif any(self.attainment.when(number) is not None for number in choice):
            cause, taught_by = Cause.LATER, None if position is None else objects.records[position].id
        else:
            apart = all(self._is_unconnected(number, lesson) for number in choice)
            cause = Cause.NOT_CONNECTED if apart else Cause.NOWHERE
        lacking, omitted = missing or ((), 0)
        return Gap(
            "" if position is None else objects.records[position].id,
            Requirement(tuple(self._ids[number] for number in choice), timing),
            cause,
            remedy,
            location=None if position is None else objects.locate(position, choice),
            inferred=position is not None and timing is Timing.BEFORE and objects.infers(position, choice),
            taught_by=taught_by,
            missing=tuple(self._ids[number] for number in lacking),
            missing_omitted=omitted,
            statements=statements,
            near_misses=near_misses,
            pending=self._pending.closing(choice, lesson, _PENDING_SHOWN) if objects.reviews.pending else (),
        )

    def closers(self, proposals: Proposals) -> Closers:
        return Closers(self._index, proposals, self._lessons, self._positions, self.attainment.timeline)

    @cached_property
    def _pending(self) -> Closers:
        return self.closers(pending_proposals(self._index))

    def _near_misses(self, choice: Choice, lesson: int) -> tuple[NearMiss, ...]:
        if not self._first_touches:
            return ()
        above = dict.fromkeys(chain.from_iterable(map(self._around.above, choice)))
        touches = filter(None, map(self._first_touches.get, above))
        return tuple(islice((miss for when, miss in touches if when < lesson), _NEAR_MISSES_SHOWN))

    @cached_property
    def _first_touches(self) -> Mapping[int, tuple[int, NearMiss]]:
        """By class, the first lesson that addresses, introduces or practises it."""
        objects = self._index.objects
        touches: dict[int, tuple[int, NearMiss]] = {}
        for lesson, at in enumerate(self._positions if objects.stated else (), 1):
            for kind in () if at in objects.withdrawn else PARTIAL_KINDS:
                for number in objects.tagged(at, kind):
                    touches.setdefault(
                        number, (lesson, NearMiss(objects.records[at].id, kind, self._ids[number]))
                    )
        return touches

    def _splits(self, number: int, lesson: int) -> list[tuple[Split, Checklist]]:
        """The splits that would cover a class, with their parts. The most complete is first."""
        around, checklist = self._around, self.attainment.checklist
        splits = [(split, checklist(split, around.parts(split))) for split in around.splits(number)]
        return sorted(splits, key=lambda pair: pair[1].count_lacking(lesson) / len(pair[0].parts))

    def _need(self, number: int, lesson: int, position: int | None, depth: int) -> Need:
        splits = []
        for split, parts in self._splits(number, lesson)[:_SPLITS_SHOWN] if depth else ():
            lacking, omitted = parts.lacking(lesson)
            needs = tuple([self._need(part, lesson, position, depth - 1) for part in lacking])
            splits.append(AllOf(self._ids[split.whole], needs, omitted))
        return Need(self._ids[number], self._taught_by(number, lesson, position), tuple(splits))

    def _taught_by(self, number: int, lesson: int, position: int | None) -> str | None:
        """Another object that covers the class: one later in the sequence, if there is any."""
        when = self.attainment.when(number)
        if when is not None and when >= lesson and self._positions[when - 1] != position:
            return self.teacher(when)
        if when is None and len(self._lesson_of) == len(self._index.objects):
            return None
        teachers = self._around.teachers(number)
        in_sequence = () if when is None else teachers & self._taken
        other = next((at for at in chain(in_sequence, teachers) if at != position), None)
        return None if other is None else self._index.objects.records[other].id

    @cached_property
    def _taken(self) -> BitMap:
        return BitMap(self._positions)

    @cached_property
    def _lesson_of(self) -> Mapping[str | None, int]:
        records = self._index.objects.records
        return {records[position].id: lesson for lesson, position in enumerate(self._positions, 1)}

    def _missing(self, number: int, lesson: int) -> tuple[Sequence[int], int] | None:
        """What a partly taught class lacks: the parts of a split that is begun, or else its children."""
        for _, parts in self._splits(number, lesson):
            if parts.begun < lesson:
                return parts.lacking(lesson)
        if not self.attainment.is_begun(number, lesson):
            return None
        for family in self._around.families(number):
            children = self.attainment.checklist(family, self._around.children(family))
            if children.begun < lesson:
                return children.lacking(lesson)
        return (), 0

    def _is_unconnected(self, number: int, lesson: int) -> bool:
        if number >= self._index.names.classes.defined:
            return False
        entered = self.attainment.groups_entered
        if next(iter(entered.values()), lesson) >= lesson:  # nothing comes before
            return self._index.is_unconnected(number)
        return entered.get(self._index.connections.group(self._ids[number]), lesson) >= lesson


def _is_taught(need: Need) -> bool:
    return bool(need.taught_by) or any(not s.omitted and all(map(_is_taught, s.parts)) for s in need.splits)
