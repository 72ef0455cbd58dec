"""A course laid out by place, with the objects that are taken together."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice

from pyroaring import BitMap

from skillglue.catalog.courses.any_order import best_effort
from skillglue.catalog.courses.corequisites import MOST_TOGETHER, Helpers
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Timeline
from skillglue.knowledge.closures import unite
from skillglue.model import Reading, Term, Timing


class Timetable:
    """Places count from 1. A step is a run of places whose objects cannot build on one another."""

    def __init__(self, index: Index, terms: Sequence[Term], knows: Sequence[int], title: str = "") -> None:
        self.title = title
        self.index = index
        self.knows = knows
        self.positions: list[int] = []
        self._stated = terms
        self._spans: list[range] = []  # each term's places
        self._steps: dict[int, range] = {}  # by place, for steps of several objects
        for term in terms:
            positions = list(map(index.objects.find, term.objects))
            self._spans.append(range(len(self.positions) + 1, len(self.positions) + len(positions) + 1))
            if term.reading is Reading.IN_TURN:
                self.positions += positions
            else:
                is_one_step = term.reading is Reading.SIDE_BY_SIDE
                for step in (
                    [positions] if is_one_step else best_effort(index, positions, knows, self.positions)
                ):
                    self._join(range(len(self.positions) + 1, len(self.positions) + len(step) + 1))
                    self.positions += step
        for term, span in zip(terms, self._spans, strict=True):
            if term.reading is Reading.IN_TURN and not term.name and index.objects.corequisites:
                self._join_neighbours(span)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """As stated, except that objects in any order stand in an order that works, as far as one does."""
        ids = (self.index.objects.records[position].id for position in self.positions)
        return tuple(replace(term, objects=tuple(islice(ids, len(term.objects)))) for term in self._stated)

    @cached_property
    def _term_by_place(self) -> list[int]:
        return [-1, *(number for number, span in enumerate(self._spans) for _ in span)]

    def knowing(self, knows: Sequence[int]) -> "Timetable":
        """The same places and steps, for a learner with other entry knowledge."""
        other = copy(self)
        other.knows = knows
        return other

    def term(self, place: int) -> Term:
        return self._stated[self._term_by_place[place]]

    def step(self, place: int) -> range:
        return self._steps.get(place) or range(place, place + 1)

    def same_term(self, place: int) -> range:
        """The places that count as the same term. Where no term is named, that is the step."""
        return self._spans[self._term_by_place[place]] if self.term(place).name else self.step(place)

    def steps(self) -> Iterator[range]:
        place = 1
        while place <= len(self.positions):
            yield (step := self.step(place))
            place = step.stop

    def at(self, places: range) -> list[int]:
        return self.positions[places.start - 1 : places.stop - 1]

    def _join(self, step: range) -> None:
        if len(step) > 1:
            self._steps.update(dict.fromkeys(step, step))

    @cached_property
    def _helpers(self) -> Helpers:
        """Its items are places."""
        return Helpers(self.index.rules, [(), *map(self.index.objects.teaches.__getitem__, self.positions)])

    @cached_property
    def _timeline(self) -> Timeline:
        teaches = self.index.objects.teaches
        return Timeline(self.index.rules, [self.knows, *map(teaches.__getitem__, self.positions)])

    @cached_property
    def _entry(self) -> Closure:
        return Closure(self.index.rules, self.knows)

    def _join_neighbours(self, span: range) -> None:
        """In a plain sequence, neighbours that co-requisites tie go together where that closes gaps."""
        corequisites = self.index.objects.corequisites
        needing = [place for place in span if self.positions[place - 1] in corequisites]
        choices = {choice for place in needing for choice, _ in corequisites[self.positions[place - 1]]}
        tied = unite([BitMap(needing), *map(self._helpers.of, choices)])
        for is_tied, places in groupby(span, tied.__contains__) if tied else ():
            if is_tied:
                for step in self._best_steps(list(places)):
                    self._join(step)

    def _best_steps(self, run: Sequence[int]) -> Iterator[range]:
        """The cut of a run of places that leaves the fewest gaps, and of those the finest."""
        best = {run[0]: (0, 0, run[0])}  # by where a cut ends: its gaps, its joins, and its last step's start
        for stop in range(run[0] + 1, run[-1] + 2):
            steps = (range(start, stop) for start in range(max(run[0], stop - MOST_TOGETHER), stop))
            best[stop] = min(
                (best[step.start][0] + self._gaps(step), best[step.start][1] + len(step) - 1, step.start)
                for step in steps
            )
        stop = run[-1] + 1
        while stop > run[0]:
            yield range(best[stop][2], stop)
            stop = best[stop][2]

    def _gaps(self, step: range) -> int:
        deadlines = {Timing.BEFORE: step.start, Timing.BY_TERM: step.stop}
        return sum(
            self._timeline.first_covered(choice, deadlines[timing]) is None
            if timing in deadlines
            else not self._helpers.meet(choice, BitMap(step), self._entry)
            for position in self.at(step)
            for choice, timing in self.index.objects.requirements(position)
        )
