"""Whether each object's requirements are covered by what comes before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.gaps import Cause, Gap, Outset, Walk
from skillglue.catalog.gaps.stretches import Stretch, Stretches
from skillglue.index.tags import Choice
from skillglue.knowledge import Proof, prove
from skillglue.model import Course, LimitError, Reading, Requirement, Timing
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.display import Displayed
from skillglue.model.messages import argument


@dataclass(frozen=True, slots=True)
class Covered:
    """A requirement that is met."""

    object: str
    requirement: Requirement
    proof: Proof
    taught_by: tuple[str | None, ...]  # the object behind each of `proof.given`; None for entry knowledge
    place: int  # the object's, in the course, from 1
    taught_at: tuple[int | None, ...]  # the place of each of `taught_by`

    @property
    def any_of(self) -> tuple[str, ...]:
        return self.requirement.any_of

    def __iter__(self) -> Iterator[Any]:
        return iter((self.object, self.any_of, self.proof, self.taught_by))


class RequirementTest(NamedTuple):
    """One requirement, and the walk whose lessons before `deadline` must cover it."""

    place: int
    choice: Choice
    timing: Timing
    places: range  # those that the walk goes through
    deadline: int
    walks: "Walks"

    @property
    def walk(self) -> Walk:
        return self.walks.through(self.places)

    @property
    def requirement(self) -> Requirement:
        ids = self.walks.timetable.index.names.ids
        return Requirement(tuple([ids[number] for number in self.choice]), self.timing)

    def covered_class(self) -> int | None:
        return self.walk.attainment.first_covered(self.choice, self.deadline)


class Walks:
    """The walks that test a course's requirements. If `pairwise`, a step builds only on the one before it."""

    def __init__(self, timetable: Timetable, pairwise: bool = False) -> None:
        self.timetable = timetable
        self._pairwise = pairwise
        self._outset = Outset(timetable.index, timetable.knows)
        self._course = range(1, len(timetable.positions) + 1)
        self._recent: dict[range, Walk] = {}  # an object's tests need at most three, one for each timing

    def tests(self) -> Iterator[RequirementTest]:
        timetable = self.timetable
        for place, position in enumerate(timetable.positions, 1):
            stop_if_cancelled()
            for choice, timing in timetable.index.objects.requirements(position):
                own = timetable.step(place) if timing is Timing.BEFORE else timetable.same_term(place)
                if timing is Timing.IN_TERM:
                    places = own
                elif self._pairwise:
                    places = range(timetable.step(max(1, own.start - 1)).start, own.stop)
                else:
                    places = self._course
                deadline = own.start if timing is Timing.BEFORE else own.stop
                yield RequirementTest(place, choice, timing, places, deadline - places.start + 1, self)

    def through(self, places: range) -> Walk:
        if places == self._course:
            return self._whole
        if (walk := self._recent.get(places)) is None:
            stretch = Stretch(self._stretches, places, self._outset.attainment)
            walk = Walk(self._outset, self.timetable.at(places), stretch)
            self._recent = dict([*self._recent.items(), (places, walk)][-4:])
        return walk

    @cached_property
    def _whole(self) -> Walk:
        return Walk(self._outset, self.timetable.positions)

    @cached_property
    def _stretches(self) -> Stretches:
        timetable, teaches = self.timetable, self.timetable.index.objects.teaches
        short = dict.fromkeys(test.places for test in self.tests() if test.places != self._course)
        lessons = {places: [teaches[at] for at in timetable.at(places)] for places in short}
        return Stretches(timetable.index, timetable.knows, lessons)


def unmet_tests(timetable: Timetable) -> Iterator[RequirementTest]:
    """The gaps, without the work of explaining them."""
    return (test for test in Walks(timetable).tests() if test.covered_class() is None)


class Report(Displayed):
    """The result of a check. An object with a gap still counts as teaching, so one gap does not cascade."""

    def __init__(self, timetable: Timetable, pairwise: bool = False) -> None:
        self._timetable = timetable
        self._index = timetable.index
        self._walks = Walks(timetable, pairwise)
        self.pairwise = pairwise
        self.gaps = tuple(self._gap(test) for test in self._walks.tests() if test.covered_class() is None)

    def __reduce__(self) -> tuple[type["Report"], tuple[Timetable, bool]]:
        return Report, (self._timetable, self.pairwise)

    def __repr__(self) -> str:
        return f"<Report: {len(self._timetable.positions)} objects, {len(self.gaps)} gaps>"

    def __bool__(self) -> bool:
        return self.ok

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and all(
            getattr(self, name) == getattr(other, name) for name in ("course", "pairwise", "gaps")
        )

    @property
    def ok(self) -> bool:
        return not self.gaps

    @cached_property
    def course(self) -> Course:
        """As it was read. Objects that may come in any order stand in the one that was found."""
        return Course(self._timetable.terms, self.knows, self._timetable.title)

    @cached_property
    def order(self) -> tuple[str, ...]:
        return self.course.order

    @property
    def knows(self) -> tuple[str, ...]:
        return tuple(self._index.names.ids[number] for number in self._timetable.knows)

    @property
    def requirements(self) -> int:
        """How many there are, covered or not."""
        objects = self._index.objects
        return sum(len(objects.requirements(position)) for position in self._timetable.positions)

    def covered(self, max_steps: int = 5_000_000) -> Iterator[Covered]:
        """Each requirement that is met, with its proof. Proofs are made only as they are read."""
        names, records = self._index.names, self._index.objects.records
        steps = 0
        for test in self._walks.tests():
            if (number := test.covered_class()) is not None:
                walk, skipped = test.walk, test.places.start - 1
                proof = prove(walk.attainment.closure_for(number), number, names.ids)
                if (steps := steps + len(proof.steps)) > max_steps:
                    raise LimitError(
                        f"the proofs come to more than {max_steps:,} steps. Add "
                        + argument(
                            "proofs", False, in_python="a higher max_steps, or explain one class at a time"
                        )
                        + "."
                    )
                lessons = [walk.attainment.when(given) or 0 for given in names.numbers(proof.given)]
                yield Covered(
                    records[self._timetable.positions[test.place - 1]].id,
                    test.requirement,
                    proof,
                    tuple(map(walk.teacher, lessons)),
                    test.place,
                    tuple([lesson + skipped if lesson else None for lesson in lessons]),
                )

    def _gap(self, test: RequirementTest) -> Gap:
        timetable, place = self._timetable, test.place
        gap = test.walk.gap(test.choice, test.deadline, timetable.positions[place - 1], test.timing)
        term, cause = timetable.term(place), gap.cause
        taught_at = self._place_of.get(gap.taught_by or "") if gap.taught_by != gap.object else None
        if cause is Cause.LATER and taught_at is not None:
            if term.reading is Reading.ANY_ORDER and timetable.term(taught_at) is term:
                cause = Cause.DEADLOCK
            elif taught_at in timetable.step(place):
                cause = Cause.SAME_TERM
        return replace(gap, cause=cause, place=place, term=term.name, taught_at=taught_at)

    @cached_property
    def _place_of(self) -> dict[str, int]:
        """Each object's first place."""
        return dict(zip(reversed(self.order), range(len(self.order), 0, -1), strict=True))
