"""From the order that a caller gives to a course, and to the timetable that a question walks."""

from collections.abc import Collection, Iterable

from skillglue.catalog import gate
from skillglue.catalog.courses.terms import ReadingOptions, read_terms
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.loading import distinct_objects
from skillglue.index.index import Index
from skillglue.index.records import as_record
from skillglue.model import Aspect, Course, InputError, LearningObject

Order = Course | Iterable[str | LearningObject]


def make_course(
    index: Index,
    order: Iterable[str] | None,
    terms: Iterable[str] | None = None,
    *,
    parallel: bool = False,
    any_order: bool = False,
) -> Course:
    if isinstance(order, set | frozenset) and not any_order:
        raise InputError("a set has no order. Give the objects as a list.")
    return Course(tuple(read_terms(index, order, terms, parallel=parallel, any_order=any_order)))


def lay_out(
    index: Index,
    aspects: Collection[Aspect],
    order: Order | None,
    knows: Iterable[str] = (),
    reading: ReadingOptions | None = None,
) -> Timetable:
    """Refuses if unread input bears on these aspects of the course's objects.

    The timetable's index also holds any objects that the order brings along.
    """
    reading = reading or {}
    if isinstance(order, Course):
        course = make_course(index, order.order, **reading) if any(reading.values()) else order
    elif order is None or isinstance(order, set | frozenset):
        course = make_course(index, order, **reading)
    else:
        items = [order] if isinstance(order, str | LearningObject) else list(order)
        if brought := [item for item in distinct_objects(items) if index.objects.get(item.id) != item]:
            index = index.changed([as_record(item) for item in brought], ())
        course = make_course(index, [i.id if isinstance(i, LearningObject) else i for i in items], **reading)
    gate.require_objects(index)
    stated = order if isinstance(order, Course) else course
    known = [*index.names.numbers(stated.knows), *index.names.numbers(knows)]
    timetable = Timetable(index, course.terms, known, stated.title)
    gate.require_read(index, aspects, lambda: timetable.positions)
    return timetable
