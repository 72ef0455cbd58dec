"""From the order that a caller gives to the timetable that a question walks."""

from collections.abc import Collection, Iterable

from skillglue.catalog import gate
from skillglue.catalog.courses.terms import ReadingOptions, read_terms
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.loading import distinct_objects
from skillglue.index.index import Index
from skillglue.index.records import as_record
from skillglue.model import Aspect, Course, LearningObject

Order = Course | Iterable[str | LearningObject]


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
        terms = read_terms(index, order.order, **reading) if any(reading.values()) else order.terms
    elif order is None or isinstance(order, set | frozenset):
        terms = read_terms(index, order, **reading)
    else:
        items = [order] if isinstance(order, str | LearningObject) else list(order)
        if brought := [item for item in distinct_objects(items) if index.objects.get(item.id) != item]:
            index = index.changed([as_record(item) for item in brought], ())
        terms = read_terms(index, [i.id if isinstance(i, LearningObject) else i for i in items], **reading)
    gate.require_objects(index)
    stated = order if isinstance(order, Course) else Course(terms)
    known = [*index.names.numbers(stated.knows), *index.names.numbers(knows)]
    timetable = Timetable(index, terms, known, stated.title)
    gate.require_read(index, aspects, lambda: timetable.positions)
    return timetable
