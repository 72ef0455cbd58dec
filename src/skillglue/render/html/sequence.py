"""A checked sequence, laid out as rows with arcs from what teaches to what requires."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from skillglue.catalog.check import Covered, Report
from skillglue.catalog.gaps import Gap
from skillglue.model import LimitError
from skillglue.render.html.term_columns import TermColumns
from skillglue.render.phrases import say_reading

MOST_ROWS = 300
_MOST_ROOMY_ROWS = 24
_ROWS_BEFORE_FIRST_GAP = 50
_ROWS_IN_BAND = 10  # a printed page may break between bands
_MOST_PROOFS = 2_000
_MOST_PROOF_STEPS = 1_000_000
_MOST_ARCS = 1_500
_MOST_GAPS = 200
_MOST_TERMS = 24  # as columns

_Item = TypeVar("_Item")


class Arc(NamedTuple):
    """Between two places. It runs against the sequence where a class is taught too late."""

    teacher: int
    requirer: int

    @property
    def late(self) -> bool:
        return self.teacher > self.requirer

    @property
    def span(self) -> int:
        return abs(self.teacher - self.requirer)


@dataclass(slots=True)
class SequenceRow:
    place: int  # from 1
    id: str
    covered: list[Covered] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    teachers: set[int] = field(default_factory=set)  # the places that `covered` rests on
    arcs: list[Arc] = field(default_factory=list)  # those drawn to it and from it


class Band(NamedTuple):
    rows: Sequence[SequenceRow]
    arcs: Sequence[Arc]  # all that cross it


class Layout:
    """What a page shows of a report. Each part is bounded, and counts what it leaves out."""

    def __init__(self, report: Report, anchor: str = "") -> None:
        self.anchor = anchor  # goes before each element's id, where a page holds several layouts
        self.report = report
        self.causes = Counter(gap.cause for gap in report.gaps).most_common()
        first_gap = (report.gaps[0].place or 1) - 1 if report.gaps else 0
        start = max(0, min(first_gap - _ROWS_BEFORE_FIRST_GAP, len(report.order) - MOST_ROWS))
        walk = islice(_rows(report, start + MOST_ROWS), start, None)
        self.rows = list(islice(walk, MOST_ROWS))
        gaps = ((row, row.gaps) for row in chain(self.rows, walk))
        self.gaps = list(_first(gaps, min(len(report.gaps), _MOST_GAPS)))
        self.dense = len(self.rows) > _MOST_ROOMY_ROWS
        self.gaps_left_out = len(report.gaps) - sum(len(gaps) for _, gaps in self.gaps)
        self.explained = {row.place for row, _ in self.gaps}
        self.proofs = list(_first(((row, row.covered) for row in self.rows), _MOST_PROOFS))
        self.proved = {row.place for row, _ in self.proofs}
        proofs = sum(len(covered) for _, covered in self.proofs)
        self.proofs_left_out = report.requirements - len(report.gaps) - proofs

        arcs = sorted(_arcs(self.rows), key=lambda arc: (not arc.late, arc.span))
        self.arcs, self.arcs_left_out = arcs[:_MOST_ARCS], len(arcs[_MOST_ARCS:])
        self.any_late = any(arc.late for arc in self.arcs)
        self._longest = max((arc.span for arc in self.arcs), default=1)
        for arc in self.arcs:
            for place in arc:
                self.rows[place - start - 1].arcs.append(arc)
        self.reading = say_reading(report.course)
        terms = report.course.terms
        fits = len(self.rows) == len(report.order) and len(terms) <= _MOST_TERMS
        self.terms = TermColumns(terms, self.rows) if fits and any(term.name for term in terms) else None

    @property
    def bands(self) -> Iterator[Band]:
        for start in range(0, len(self.rows), _ROWS_IN_BAND):
            rows = self.rows[start : start + _ROWS_IN_BAND]
            top, bottom = rows[0].place, rows[-1].place
            yield Band(rows, [arc for arc in self.arcs if min(arc) <= bottom and max(arc) >= top])

    def path(self, arc: Arc) -> str:
        """Half an ellipse, in a gutter that is 100 wide and has 10 of height to each place."""
        bulge = 12 + 76 * (arc.span / max(self._longest, 4)) ** 0.6
        edge, top, bottom = 0 if arc.late else 100, 10 * min(arc) + 5, 10 * max(arc) + 5
        return f"M{edge} {top}A{bulge:.0f} {5 * arc.span} 0 0 {arc.late:d} {edge} {bottom}"


def _proofs(report: Report) -> Iterator[Covered]:
    with suppress(LimitError):  # the page says how many proofs it lacks
        yield from report.covered(_MOST_PROOF_STEPS)


def _rows(report: Report, last_proved: int) -> Iterator[SequenceRow]:
    proofs, gaps = _proofs(report), iter(report.gaps)
    met, gap = next(proofs, None), next(gaps, None)
    for place, name in enumerate(report.order, 1):
        row = SequenceRow(place, name)
        while met and met.place == place <= last_proved:
            row.covered.append(met)
            row.teachers.update(filter(None, met.taught_at))
            met = next(proofs, None)
        while gap and gap.place == place:
            row.gaps.append(gap)
            gap = next(gaps, None)
        yield row


def _first(
    groups: Iterable[tuple[SequenceRow, list[_Item]]], room: int
) -> Iterator[tuple[SequenceRow, list[_Item]]]:
    """The rows that have items, until there is no room for more."""
    for row, items in groups:
        if room <= 0:
            return
        if items:
            yield row, items[:room]
            room -= len(items)


def _arcs(rows: Sequence[SequenceRow]) -> Iterator[Arc]:
    """Those with both ends among the rows."""
    for row in rows:
        late = {gap.taught_at for gap in row.gaps if gap.taught_at and gap.taught_at > row.place}
        # A co-requisite may be met by a later object of the same term, which is not too late.
        for teacher in sorted(late.union(place for place in row.teachers if place < row.place)):
            if rows[0].place <= teacher <= rows[-1].place:
                yield Arc(teacher, row.place)
