"""Whether each object's requirements are covered by what comes before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from skillglue.catalog.gaps import Cause, Gap, Walk
from skillglue.catalog.timetable import Timetable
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
    walk: Walk
    deadline: int
    skipped: int  # the places before the walk's first lesson

    def covered_class(self) -> int | None:
        return self.walk.timeline.first_covered(self.choice, self.deadline)


def requirement_tests(timetable: Timetable, whole: Walk | None) -> Iterator[RequirementTest]:
    """Without the walk through the `whole` course, each step builds only on the one before it."""

    @lru_cache(maxsize=4)
    def walk_through(places: range) -> Walk:
        return Walk(timetable.index, timetable.knows, timetable.at(places))

    for place, position in enumerate(timetable.positions, 1):
        stop_if_cancelled()
        for choice, timing in timetable.index.objects.requirements(position):
            own = timetable.step(place) if timing is Timing.BEFORE else timetable.same_term(place)
            deadline = own.start if timing is Timing.BEFORE else own.stop
            if whole and timing is not Timing.IN_TERM:
                yield RequirementTest(place, choice, timing, whole, deadline, 0)
                continue
            first = own.start if timing is Timing.IN_TERM else timetable.step(max(1, own.start - 1)).start
            walk = walk_through(range(first, own.stop))
            yield RequirementTest(place, choice, timing, walk, deadline - first + 1, first - 1)


def unmet_tests(timetable: Timetable) -> Iterator[RequirementTest]:
    """The gaps, without the work of explaining them."""
    whole = Walk(timetable.index, timetable.knows, timetable.positions)
    return (test for test in requirement_tests(timetable, whole) if test.covered_class() is None)


def unmet_requirements(timetable: Timetable) -> Iterator[tuple[int, Choice, Timing]]:
    return (test[:3] for test in unmet_tests(timetable))


class Report(Displayed):
    """The result of a check. An object with a gap still counts as teaching, so one gap does not cascade."""

    def __init__(self, timetable: Timetable, pairwise: bool = False) -> None:
        self._timetable = timetable
        self._index = timetable.index
        self._walk = None if pairwise else Walk(timetable.index, timetable.knows, timetable.positions)
        self.pairwise = pairwise
        tests = requirement_tests(timetable, self._walk)
        self.gaps = tuple(self._gap(test) for test in tests if test.covered_class() is None)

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
        for test in requirement_tests(self._timetable, self._walk):
            if (number := test.covered_class()) is not None:
                place, choice, timing, walk, _, skipped = test
                timeline = walk.timeline
                proof = prove(timeline.closure, number, names.ids)
                if (steps := steps + len(proof.steps)) > max_steps:
                    raise LimitError(
                        f"the proofs come to more than {max_steps:,} steps. Add "
                        + argument(
                            "proofs", False, in_python="a higher max_steps, or explain one class at a time"
                        )
                        + "."
                    )
                lessons = [timeline.when[given] for given in names.numbers(proof.given)]
                yield Covered(
                    records[self._timetable.positions[place - 1]].id,
                    Requirement(tuple([names.ids[n] for n in choice]), timing),
                    proof,
                    tuple(map(walk.teacher, lessons)),
                    place,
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
