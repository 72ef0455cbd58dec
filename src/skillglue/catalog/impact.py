"""What accepting a suggestion would close or connect."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.check import RequirementTest, unmet_tests
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.gaps import Walk
from skillglue.catalog.pending import Closers, Proposals
from skillglue.index.index import Index
from skillglue.index.postings import Postings
from skillglue.model import Requirement
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.reviews import REQUIRES, ReviewRow


class Closed(NamedTuple):
    object: str
    requirement: Requirement
    place: int  # the object's, in the course, from 1


class Impact(NamedTuple):
    """Of accepting one row and no other."""

    closes: tuple[Closed, ...]  # the course's gaps
    connects: tuple[str, ...]  # the first of the objects that it would link: see `Linked`
    connected_count: int


def impacts(timetable: Timetable, rows: Sequence[ReviewRow], most_objects: int) -> list[Impact]:
    index = timetable.index
    records, linked = index.objects.records, Linked(index)
    closed: dict[ReviewRow, dict[Closed, None]] = {}
    for closers, tests in _gaps_by_walk(timetable, rows):
        for test in tests:
            gap = Closed(records[timetable.positions[test.place - 1]].id, test.requirement, test.place)
            for lesson, row in chain(*map(closers.openings, closers.sufficient(test.choice, test.deadline))):
                if lesson < test.deadline and closers.stands(row, test.choice, test.deadline):
                    closed.setdefault(row, {})[gap] = None
    return [
        Impact(
            tuple(sorted(closed.get(row, ()), key=lambda gap: gap.place)),
            tuple(records[at].id for at in objects[: max(0, most_objects)]),
            len(objects),
        )
        for row, objects in zip(rows, map(linked.by, rows), strict=True)
    ]


def count_closed(timetable: Timetable, rows: Sequence[ReviewRow]) -> Counter[ReviewRow]:
    """About how many gaps each row would close. Unlike `impacts`, it never goes through all the pairs."""
    counts: Counter[ReviewRow] = Counter()
    for closers, tests in _gaps_by_walk(timetable, rows):
        deadlines: dict[int, list[int]] = {}
        for test in sorted(tests, key=lambda test: test.deadline):
            stop_if_cancelled()
            for number in closers.sufficient(test.choice, test.deadline):
                deadlines.setdefault(number, []).append(test.deadline)
        for number, waiting in deadlines.items():
            for lesson, row in closers.openings(number):
                counts[row] += len(waiting) - bisect(waiting, lesson)
    return counts


def _gaps_by_walk(
    timetable: Timetable, rows: Sequence[ReviewRow]
) -> Iterator[tuple[Closers, list[RequirementTest]]]:
    by_walk: dict[Walk, list[RequirementTest]] = {}
    for test in unmet_tests(timetable):
        by_walk.setdefault(test.walk, []).append(test)
    if by_walk:
        proposals = Proposals(timetable.index, rows)
        yield from ((walk.closers(proposals), tests) for walk, tests in by_walk.items())


class Linked:
    """The objects that a row would link.

    A mapping links those that teach or require any of its classes. A tag links its object to those that
    require the class; or, if the tag is a requirement, to those that teach it.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        requirers = Postings((at, chain(*choices)) for at, choices in enumerate(index.objects.requires))
        self._requiring = cache(lambda number: requirers.any_of((number,)))
        self._teaching = cache(lambda n: index.covering((n,)) | index.part_teachers.any_of((n,)))

    def by(self, row: ReviewRow) -> BitMap:
        number = self._index.names.number
        ends = row.classes if row.is_tag else (row.item, *row.classes)
        numbers = [number[name] for name in ends if name in number]
        if not row.is_tag:
            return BitMap.union(BitMap(), *map(self._teaching, numbers), *map(self._requiring, numbers))
        found = BitMap.union(
            BitMap(), *map(self._teaching if row.relation == REQUIRES else self._requiring, numbers)
        )
        if (own := self._index.objects.position.get(row.item)) is not None:
            found.discard(own)
        return found
