"""A checked course, laid out with its terms as columns and arrows between the objects' cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple, Protocol

from skillglue.catalog.check import Covered
from skillglue.catalog.gaps import Cause, Gap
from skillglue.model import Reading, Term, Timing

_MOST_ARROWS = 600
# In the picture's units, a column is 100 wide and a row 100 high. The stylesheet leaves the same margins.
_MARGIN = 11
_LANES = (0, -3, 3, -6, 6)  # where arrows that share the space between two rows run


class PlacedObject(Protocol):
    place: int
    covered: list[Covered]
    gaps: list[Gap]


class Arrow(NamedTuple):
    teacher: int  # places
    requirer: int
    timing: Timing
    late: bool


class Column(NamedTuple):
    term: Term
    rows: Sequence[PlacedObject]


class TermColumns:
    def __init__(self, terms: Sequence[Term], rows: Sequence[PlacedObject]) -> None:
        found = dict.fromkeys(arrow for row in rows for arrow in _arrows(row))
        self.arrows = sorted(found, key=lambda arrow: not arrow.late)[:_MOST_ARROWS][::-1]
        self.arrows_left_out = len(found) - len(self.arrows)
        self.touching: dict[int, list[Arrow]] = {row.place: [] for row in rows}
        for arrow in self.arrows:
            self.touching[arrow.teacher].append(arrow)
            self.touching[arrow.requirer].append(arrow)
        self._cells: dict[int, tuple[int, int]] = {}  # by place: its column and row
        self.columns = list(self._arrange(terms, rows))
        self.height = max(len(column.rows) for column in self.columns)
        self._lanes = Counter[tuple[int, int]]()
        self.paths = {arrow: self._path(arrow) for arrow in self.arrows}

    def _arrange(self, terms: Sequence[Term], rows: Sequence[PlacedObject]) -> Iterator[Column]:
        """Courses that run side by side stand level with those that they build on, and loose ones last."""
        remaining = iter(rows)
        for number, term in enumerate(terms):
            own = list(islice(remaining, len(term.objects)))
            if term.reading is Reading.SIDE_BY_SIDE:
                levels = {row.place: self._level(row.place) for row in own}
                for row in own:  # a lab stands by its lecture
                    mates = [levels[p] for a in self.touching[row.place] for p in a[:2] if p in levels]
                    levels[row.place] = min(mates, default=levels[row.place])
                own.sort(key=lambda row: levels[row.place])
            self._cells.update({row.place: (number, at) for at, row in enumerate(own)})
            yield Column(term, own)

    def _level(self, place: int) -> tuple[int, float]:
        arrows = self.touching[place]
        earlier = [self._cells[end][1] for arrow in arrows for end in arrow[:2] if end in self._cells]
        return (0, fmean(earlier)) if earlier else (1 if arrows else 2, -len(arrows))

    def _path(self, arrow: Arrow) -> str:
        """From a card's right edge to another's left edge, passing other cards only between their rows."""
        (column, row), (to_column, to_row) = self._cells[arrow.teacher], self._cells[arrow.requirer]
        x, y = 100 * column + 100 - _MARGIN, 100 * row + 50
        to_x, to_y = 100 * to_column + _MARGIN, 100 * to_row + 50
        if column == to_column:
            bulge = to_x - min(9 + 3 * abs(row - to_row), 20)
            start = y + (22 if row < to_row else -22)
            return f"M{to_x} {start}C{bulge} {start} {bulge} {to_y} {to_x} {to_y}"
        if to_column == column + 1:
            return f"M{x} {y}{_bend(x, y, to_x, to_y)}"
        between = to_row + (row >= to_row) if column < to_column else row + (to_row >= row)
        passed = range(column + 1, to_column) if column < to_column else range(to_column, column + 1)
        lane = 100 * between + _LANES[max(self._lanes[c, between] for c in passed) % len(_LANES)]
        self._lanes.update((c, between) for c in passed)
        if column < to_column:
            left, right = x + 2 * _MARGIN, to_x - 2 * _MARGIN
            return f"M{x} {y}{_bend(x, y, left, lane)}H{right}{_bend(right, lane, to_x, to_y)}"
        out, back = x + _MARGIN, to_x - _MARGIN
        return f"M{x} {y}C{out} {y} {out} {lane} {x} {lane}H{to_x}C{back} {lane} {back} {to_y} {to_x} {to_y}"


def _bend(x: int, y: int, to_x: int, to_y: int) -> str:
    """It levels out early, to leave room for the arrowhead."""
    return f"C{x + _MARGIN} {y} {to_x - _MARGIN - 4} {to_y} {to_x} {to_y}"


def _arrows(row: PlacedObject) -> Iterator[Arrow]:
    for met in row.covered:
        teachers = (place for place in met.taught_at if place and place != row.place)
        yield from (Arrow(place, row.place, met.requirement.timing, False) for place in teachers)
    for gap in row.gaps:
        if gap.taught_at and gap.cause in (Cause.LATER, Cause.SAME_TERM, Cause.DEADLOCK, Cause.ELSEWHERE):
            yield Arrow(gap.taught_at, row.place, gap.requirement.timing, True)
