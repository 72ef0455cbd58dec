"""The course that the objects' own terms describe."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse, groupby
from typing import TypedDict

from skillglue.catalog.courses.term_names import doubts_in_order, sort_keys
from skillglue.index.index import Index
from skillglue.model import NO_SCHEDULE, InputError, Location, ObjectRecord, Reading, Schedule, Term
from skillglue.model.text import fold, quoted


class ReadingOptions(TypedDict, total=False):
    parallel: bool
    any_order: bool


def read_terms(
    index: Index,
    order: Iterable[str] | None = None,
    terms: Iterable[str] | None = None,
    *,
    parallel: bool = False,
    any_order: bool = False,
) -> tuple[Term, ...]:
    """A list of objects is taken in turn, unless it comes with terms or must run in parallel.

    With no list, the course is every object that is in use.
    """
    objects = index.objects
    if isinstance(order, set | frozenset) and not any_order:
        raise InputError("a set has no order. Give the objects as a list.")
    if parallel and any_order:
        raise InputError("a course cannot both run in parallel terms and have no order. Choose one.")
    if order is None and objects.withdrawn and len(objects.withdrawn) == len(objects):
        raise InputError(
            "every object is a draft or otherwise not in use, so the course is empty. "
            "Name the objects in an order, or change their status."
        )
    in_use = filterfalse(objects.withdrawn.__contains__, objects.position.values())
    positions = in_use if order is None else map(objects.find, order)
    records = list(map(objects.records.__getitem__, positions))
    if terms is not None and not any_order:
        if len(names := list(terms)) != len(records):
            raise InputError(
                f"there are {len(records):,} objects and {len(names):,} terms. Give one for each."
            )
        stated = zip(records, names, strict=True)
        records = [r._replace(schedule=replace(r.schedule, term=str(name).strip())) for r, name in stated]
    elif any_order or not (
        parallel or (order is None and any(r.schedule is not NO_SCHEDULE for r in records))
    ):
        reading = Reading.ANY_ORDER if any_order else Reading.IN_TURN
        return (Term(tuple([record.id for record in records]), "", reading),)
    return tuple(_by_term(index, records, parallel))


def _by_term(index: Index, records: Sequence[ObjectRecord], parallel: bool) -> list[Term]:
    before: list[ObjectRecord] = []
    after: list[ObjectRecord] = []
    placed: list[tuple[ObjectRecord, str]] = []
    for record in records:
        if term := record.schedule.term:
            placed.append((record, term))
        else:  # a course with no term is not yet placed, so no other may build on it
            (after if placed or is_course(record.schedule) else before).append(record)
    if not placed:
        if parallel:
            raise InputError("no object has a term, so none can run side by side. Add a column “term”.")
        return _unnamed_terms(records, after_terms=False)
    terms = _ordered_terms([(record.id, term, record.location) for record, term in placed], index, parallel)
    return [*_unnamed_terms(before, after_terms=False), *terms, *_unnamed_terms(after, after_terms=True)]


def _ordered_terms(placed: Sequence[tuple[str, str, Location]], index: Index, parallel: bool) -> list[Term]:
    """The terms in their order, from each object's id, its term's name, and where that is stated."""
    members: dict[str, list[str]] = {}
    first: dict[str, tuple[str, Location]] = {}
    for name, term, location in placed:
        members.setdefault(fold(term), []).append(name)
        first.setdefault(fold(term), (term, location))
    keys = sort_keys({key: term for key, (term, _) in first.items()})
    reading = Reading.SIDE_BY_SIDE if parallel or _is_degree_plan(index) else Reading.IN_TURN
    if keys is None:
        names = [term for term, _ in first.values()]
        if len(list(groupby(fold(term) for _, term, _ in placed))) > len(members):
            doubt, remedy = "their rows are mixed", "keep each term's rows together"
        else:
            doubt = next(doubts_in_order(names, reading is Reading.SIDE_BY_SIDE), "")
            remedy = "name them all in one way"
        if doubt:
            raise InputError(
                f"the order of the terms {quoted(names)} cannot be told from their names, and {doubt}. "
                f"Number the terms, add a column for the year, or {remedy}. "
                'If they are no terms, add --column "HEADING=other".',
                next(iter(first.values()))[1],
            )
    # Two spellings of one term, such as "1" and "Term 1", share a key.
    rank = keys or {key: (place,) for place, key in enumerate(members)}
    groups = (list(same) for _, same in groupby(sorted(members, key=rank.__getitem__), rank.__getitem__))
    row = {name: place for place, (name, _, _) in enumerate(placed)}
    return [
        Term(
            tuple(sorted((n for key in same for n in members[key]), key=row.__getitem__)),
            first[same[0]][0],
            reading,
        )
        for same in groups
    ]


def _is_degree_plan(index: Index) -> bool:
    records = index.objects.records
    return any(is_course(records[position].schedule) for position in index.objects.position.values())


def is_course(schedule: Schedule) -> bool:
    stated = schedule.credits is not None or schedule.corequisites or schedule.strict_corequisites
    return schedule.in_degree_plan or bool(stated)


def _unnamed_terms(records: Iterable[ObjectRecord], after_terms: bool) -> list[Term]:
    def reading(record: ObjectRecord) -> Reading:
        unplaced = after_terms and is_course(record.schedule)
        return Reading.IN_TURN if record.schedule.ordered and not unplaced else Reading.ANY_ORDER

    return [Term(tuple(record.id for record in run), "", how) for how, run in groupby(records, reading)]
