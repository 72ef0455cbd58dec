"""Mending a course that fails its check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import fsum, inf
from typing import NamedTuple

from skillglue.catalog.check import Report
from skillglue.catalog.courses.any_order import arrange
from skillglue.catalog.courses.term_names import next_term
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.planning.bridges import Blocked, find_bridges
from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.ordering import Ordering, longest_kept
from skillglue.index.index import Index
from skillglue.model import Course, InputError, Reading, Term
from skillglue.model.display import Displayed


class Move(NamedTuple):
    """An object that is now in another term."""

    object: str
    was: str  # the terms' names
    now: str


@dataclass(frozen=True, slots=True)
class Fix(Displayed):
    course: Course  # passes a check, and leaves the blocked objects out
    moved: tuple[str, ...]  # to another term, or else out of a longest subsequence that kept its order
    inserted: tuple[str, ...]
    added_minutes: float
    optimal: bool  # proven: no bridging objects are shorter, and in a degree plan, no fewer moves will do
    blocked: tuple[Blocked, ...]
    moves: tuple[Move, ...] = ()
    max_credits: float | None = None  # the limit that the terms of a degree plan were held to

    @property
    def order(self) -> tuple[str, ...]:
        return self.course.order

    @property
    def ok(self) -> bool:
        return not self.blocked


class _Sequence(NamedTuple):
    """The objects that the mended course holds, as items: first those inserted, then the course's own."""

    positions: list[int]
    places: list[int | None]  # in the stated course
    steps: Sequence[Sequence[int]]  # an order of the items that works, if co-requisites tie any


def fix(timetable: Timetable, time_limit: float, max_credits: float | None = None) -> Fix:
    """Move objects. Where no order passes, first insert the cheapest objects after which one does."""
    index, deadline = timetable.index, Deadline(time_limit)
    is_degree_plan = any(term.reading is Reading.SIDE_BY_SIDE for term in timetable.terms)
    if max_credits is not None and not (is_degree_plan and max_credits > 0):
        raise InputError("a limit on credits must be over 0, and needs terms whose courses run side by side.")
    bridges = find_bridges(index, timetable.positions, timetable.knows, deadline)
    blocked = dict(bridges.blocked)
    sequence = _startable(timetable, bridges.positions, blocked, is_degree_plan)
    ids = [index.objects.records[position].id for position in sequence.positions]
    was = [None if place is None else timetable.term(place).name for place in sequence.places]
    if is_degree_plan:
        max_credits = max_credits or _heaviest_term(timetable)
        placed, moved, is_proven = _between_terms(timetable, sequence, max_credits, deadline)
    else:
        (placed, moved), is_proven = _in_turn(timetable, sequence), True
    terms = tuple(replace(term, objects=tuple(ids[item] for item in items)) for term, items in placed)
    now = {item: term.name for term, items in placed for item in items}
    inserted = [item for item in now if was[item] is None]
    return Fix(
        Course(terms, tuple(index.names.ids[number] for number in timetable.knows), timetable.title),
        tuple(ids[item] for item in now if item in moved),
        tuple(ids[item] for item in inserted),
        float(Minutes(index).total(sequence.positions[item] for item in inserted)),
        bridges.optimal and is_proven,
        tuple(blocked.values()),
        tuple(
            Move(ids[item], was[item] or "", term)
            for item, term in now.items()
            if was[item] not in (None, term)
        ),
        max_credits or None,
    )


def _startable(
    timetable: Timetable, bridges: Sequence[int], blocked: dict[int, Blocked], needs_steps: bool
) -> _Sequence:
    """Adds to `blocked` what could start only if a strict co-requisite were taken twice."""
    index = timetable.index
    own = [
        (position, place) for place, position in enumerate(timetable.positions, 1) if position not in blocked
    ]
    items: list[tuple[int, int | None]] = [*((position, None) for position in bridges), *own]
    steps: Sequence[Sequence[int]] = ()
    if needs_steps or any(position in index.objects.corequisites for position, _ in items):
        if not bridges and not blocked and Report(timetable).ok:
            steps = [[place - 1 for place in step] for step in timetable.steps()]
        else:
            steps, lacks = _steps(index, [position for position, _ in items], timetable.knows)
            blocked.update({items[item][0]: stuck for item, stuck in lacks.items() if items[item][1]})
            kept = {item: new for new, item in enumerate(sorted(chain(*steps)))}
            items, steps = [items[item] for item in kept], [[kept[i] for i in step] for step in steps]
    return _Sequence([position for position, _ in items], [place for _, place in items], steps)


def _steps(
    index: Index, positions: Sequence[int], knows: Sequence[int]
) -> tuple[Sequence[Sequence[int]], dict[int, Blocked]]:
    """The items in an order that works, and what blocks each of the others."""
    items, arrangement = range(len(positions)), arrange(index, positions, knows)
    steps = list(arrangement.steps)
    lacks = {item: arrangement.unmet(item)[:1] for item in items if item not in arrangement.taken}
    ids, behind = [index.objects.records[position].id for position in positions], {}
    for circle in arrangement.deadlocks():
        before = len(arrangement.steps)
        arrangement.force(circle)
        behind.update(dict.fromkeys(chain(*arrangement.steps[before:]), tuple(ids[item] for item in circle)))
    return steps, {
        item: Blocked(ids[item], tuple(index.names.ids[n] for n in chain(*first)), behind.get(item, ()))
        for item, first in lacks.items()
    }


_Placed = list[tuple[Term, list[int]]]  # each term, with its items in order


def _in_turn(timetable: Timetable, sequence: _Sequence) -> tuple[_Placed, set[int]]:
    """A new order, and the items that moved. Each of those joins the term of the one before it."""
    positions, places, steps = sequence
    bridges = places.count(None)
    order = list(chain(*steps)) or Ordering(timetable.index, positions, bridges, timetable.knows).best()
    own = {item: timetable.term(place) for item, place in enumerate(places) if place is not None}
    kept = longest_kept([item for item in order if item in own])
    moved = {item for item in own if item not in kept and own[item].reading is not Reading.ANY_ORDER}
    term = next((own[item] for item in order if item in kept), Term(()))
    placed: _Placed = [(term, [])]
    for step in steps or [(item,) for item in order]:
        if (term := next((own[item] for item in step if item in kept), term)) is not placed[-1][0]:
            placed.append((term, []))
        placed[-1][1].extend(step)
    return placed, moved


def _between_terms(
    timetable: Timetable, sequence: _Sequence, max_credits: float, deadline: Deadline
) -> tuple[_Placed, set[int], bool]:
    """The new terms, the items that moved, and whether no fewer will do."""
    from skillglue.catalog.planning.degree_plan import TermProgram

    steps = list(timetable.steps())
    step_of = {place: number for number, step in enumerate(steps) for place in step}
    stated = [None if place is None else step_of[place] for place in sequence.places]
    program = TermProgram(timetable.index, sequence.positions, timetable.knows, max_credits or inf)
    numbers, is_proven = program.solve(stated, len(steps), sequence.steps, deadline)
    terms = [replace(timetable.term(step.start), reading=Reading.SIDE_BY_SIDE) for step in steps]
    while len(terms) <= max(numbers, default=0):
        terms.append(Term((), next_term(terms[-1].name if terms else "0"), Reading.SIDE_BY_SIDE))
    placed: _Placed = [(term, []) for term in terms]
    for item, number in enumerate(numbers):
        placed[number][1].append(item)
    return (
        placed,
        {item for item, number in enumerate(numbers) if stated[item] not in (None, number)},
        is_proven,
    )


def _heaviest_term(timetable: Timetable) -> float:
    records = timetable.index.objects.records
    loads = (
        fsum(records[at].schedule.credits or 0 for at in timetable.at(step)) for step in timetable.steps()
    )
    return max(loads, default=0.0)
