"""Refusing a question whose answer could depend on input that was not read."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache

from pyroaring import BitMap

from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.search import Options, search
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.knowledge.walks import explore
from skillglue.model import Aspect, InputError
from skillglue.model.messages import argument
from skillglue.model.unread import refuse_unread

# What the answer to each kind of question depends on.
COVERING = (Aspect.MAPPINGS,)
TEACHING = (*COVERING, Aspect.TEACHING)
CHECKING = (*TEACHING, Aspect.REQUIREMENTS)
TIMING = (*CHECKING, Aspect.STUDY_TIME)
STARTING = (*COVERING, Aspect.REQUIREMENTS)


def require_read(
    index: Index, aspects: Collection[Aspect], involved: Callable[[], Iterable[int]] | None = None
) -> None:
    """Refuse if an unread part bears on these aspects of the objects involved: by default, of any.

    `involved` gives their positions. It is called only if something was not read.
    """
    if not index.unread:
        return
    positions = cache(lambda: BitMap(involved()) if involved else index.everything)
    refuse_unread(
        (
            finding
            for finding, own in index.unread
            if any(aspect in aspects for aspect in finding.bears_on)
            if own is None or own.intersect(positions())
        ),
        aspects,
    )


def require_stated_times(index: Index, positions: Iterable[int]) -> None:
    """A total is marked incomplete where a part has no time, but would be wrong if one was partly read."""
    records = index.objects.records
    require_read(index, TIMING, lambda: (at for at in positions if records[at].minutes is not None))


def require_objects(index: Index) -> None:
    """A check of nothing would pass, and so hide a misnamed or missing course."""
    if not index.objects:
        require_read(index, CHECKING)
        raise InputError(
            "no learning objects were loaded. Add a table with the columns id, requires and teaches; "
            "`skillglue info` says what each file was taken for."
        )


def require_learner(ready_for: Iterable[str] | None, options: Options) -> None:
    if options.get("short") and ready_for is None and options.get("after") is None:
        cause = argument("short") + " counts what a learner lacks. "
        raise InputError(cause + "Add " + argument("ready_for") + ", with what they know.")


def require_read_for_search(index: Index, goals: Sequence[str], for_learner: bool, options: Options) -> None:
    """A search by words or language alone is browsing. Requirements and times matter only of matches."""
    neighbours = [name for name in (options.get("after"), options.get("before")) if name is not None]
    if goals or neighbours:
        require_read(index, TEACHING)
    require_read(index, CHECKING if neighbours else (), lambda: map(index.objects.find, neighbours))

    def matches() -> Iterable[int]:
        wider = options | {"offset": 0, "short": 0, "after": None, "before": None, "max_minutes": None}
        hits = search(index, goals, None, len(index.objects), **wider).hits
        return (index.objects.position[hit.id] for hit in hits)

    if for_learner or options.get("after") is not None:
        require_read_for_starting(index, matches)
    if options.get("max_minutes") is not None:
        require_read(index, (Aspect.STUDY_TIME,), matches)


def require_read_for_starting(index: Index, involved: Callable[[], Iterable[int]]) -> None:
    """Any other object may be the one that must start too, to meet a co-requisite."""
    require_read(index, STARTING, involved)
    corequisites = index.objects.corequisites
    if index.unread and corequisites and not corequisites.keys().isdisjoint(involved()):
        require_read(index, CHECKING)


def require_read_for_plan(
    index: Index, goals: Iterable[int], knows: Iterable[int], free: Iterable[int] = ()
) -> None:
    """Any object may teach a goal, but only those that lead to one can change the plan in other ways.

    The objects at the positions in `free` are taken whatever their study time.
    """
    require_read(index, TEACHING)
    require_read(index, TIMING, lambda: _leading_to(index, goals, Closure(index.rules, knows)) - BitMap(free))


def require_read_for_insertions(timetable: Timetable) -> None:
    """Looking beyond a course for objects to insert is planning for all that the course requires."""
    index, positions = timetable.index, timetable.positions
    needed = (number for at in positions for choice, _ in index.objects.requirements(at) for number in choice)
    require_read_for_plan(index, needed, timetable.knows, free=positions)


def _leading_to(index: Index, goals: Iterable[int], known: Closure) -> BitMap:
    """The objects that help to cover the goals, or the requirements of other such objects."""
    rules, found = index.rules, BitMap()

    def helping(number: int) -> Iterator[int]:
        if number not in known:
            teachers = index.teachers.any_of((number,)) - found
            found.update(teachers)
            yield from rules.helpers(number)
            yield from (n for at in teachers for choice, _ in index.objects.requirements(at) for n in choice)

    explore(helping, goals)
    return found
