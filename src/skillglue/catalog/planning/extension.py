"""Extending a course to a goal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from skillglue.catalog import gate
from skillglue.catalog.check import Report
from skillglue.catalog.course_edits import add_term, locate
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.shortest_course import Plan, plan
from skillglue.model import Course, Reading, Term


@dataclass(frozen=True, slots=True)
class Extension:
    course: Course  # reaches the goals by objects that have no gap, and rest on none that has
    goals: tuple[str, ...]
    added: tuple[str, ...]
    moved: tuple[str, ...]  # the course's own objects that are needed sooner


def extend(timetable: Timetable, goals: Sequence[int], time_limit: float) -> Extension:
    """Add the shortest way on to the goals. What a gap holds up is not counted on.

    The way comes at the end, or else before the first of the course's own objects that it needs. Objects
    only ever move to an earlier place.
    """
    index, deadline, report = timetable.index, Deadline(time_limit), Report(timetable)
    held_up, start = _held_up(report), len(timetable.positions) + 1
    while True:
        sound = (at for place, at in enumerate(timetable.positions[: start - 1], 1) if place not in held_up)
        known = [*timetable.knows, *chain.from_iterable(index.objects.teaches[at] for at in sound)]
        gate.require_read_for_plan(index, goals, known, free=timetable.positions)
        way = plan(index, goals, known, max(deadline.left / 2, 0.01), free=timetable.positions)
        own = [place for place, name in enumerate(report.order, 1) if name in way.objects]
        if not own or own[0] >= start:
            break
        start = timetable.step(own[0]).start
    course = _with_way(timetable, report.course, way, start, known) if way.objects else report.course
    before, after = _predecessors(report.order), _predecessors([n for n in course.order if n in report.order])
    return Extension(
        course,
        way.goals,
        tuple(name for name in way.objects if name not in before),
        tuple(name for name in way.objects if name in before and after[name] < before[name]),
    )


def _predecessors(order: Sequence[str]) -> dict[str, int]:
    return {name: count for count, name in enumerate(order)}


def _held_up(report: Report) -> set[int]:
    """The places of the objects that have a gap, or whose proofs rest on one that has."""
    found = {gap.place for gap in report.gaps if gap.place}
    rests = [(met.place, met.taught_at) for met in report.covered()] if found else []
    while more := {place for place, teachers in rests if place not in found and found.intersection(teachers)}:
        found |= more
    return found


def _with_way(timetable: Timetable, course: Course, way: Plan, start: int, known: Sequence[int]) -> Course:
    """The way's objects, put in before the place `start`."""
    terms = list(course.terms or [Term(())])
    is_at_end = start > len(course.order)
    number, at = (
        (len(terms) - 1, len(terms[-1].objects)) if is_at_end else locate(course, course.order[start - 1])
    )
    for each, term in enumerate(terms):
        terms[each] = replace(term, objects=tuple(name for name in term.objects if name not in way.objects))
    if (term := terms[number]).reading is not Reading.SIDE_BY_SIDE:
        terms[number] = replace(term, objects=(*term.objects[:at], *way.objects, *term.objects[at:]))
        return replace(course, terms=tuple(terms))
    course = replace(course, terms=tuple(terms))
    for offset, objects in enumerate(_as_terms(timetable, way, known), number + is_at_end):
        course = add_term(course, offset, objects)
    return course


def _as_terms(timetable: Timetable, way: Plan, known: Sequence[int]) -> Iterator[tuple[str, ...]]:
    """A term takes the way's next objects for as long as they can run side by side."""
    group_of = {name: group for group in way.together for name in group}
    earlier: list[Term] = []
    current: tuple[str, ...] = ()
    for group in dict.fromkeys(group_of.get(name, (name,)) for name in way.objects):
        trial = Term((*current, *group), "trial", Reading.SIDE_BY_SIDE)
        if current and not Report(Timetable(timetable.index, [*earlier, trial], known)).ok:
            yield current
            earlier.append(replace(trial, objects=current))
            current = ()
        current += group
    yield current
