"""Objects that wait for one another, so that no order lets any of them start."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain

from skillglue.catalog.courses.arrangement import Arrangement, Syllabus
from skillglue.catalog.courses.partners import choose_partners
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, covers
from skillglue.model import Finding, Location, Severity
from skillglue.model.text import listing, quoted

_SHOWN = 4


def deadlock_findings(
    index: Index, untaught: Mapping[Choice, Sequence[int]], self_taught: Container[int]
) -> Iterator[Finding]:
    """A learner takes every object that can start, and is granted what nothing teaches.

    A circle that ends once an earlier deadlock is mended is only held up by it, and is no deadlock.
    """
    objects = index.objects
    requires = list(objects.requires)
    for position in set(chain.from_iterable(untaught.values())):
        # Whoever brings a class also brings all that it covers.
        brought = {choice[0] for choice in requires[position] if choice in untaught and len(choice) == 1}
        requires[position] = tuple(
            choice
            for choice in requires[position]
            if choice not in untaught and not any(covers(index.rules, brought, n) for n in choice)
        )
    corequisites = {
        at: [n for n in needs if n[0] not in untaught] for at, needs in objects.corequisites.items()
    }
    syllabus, items = Syllabus(index.rules, requires, objects.teaches, corequisites), list(index.everything)
    partners = choose_partners(syllabus, items, Closure(index.rules), ())
    arrangement = Arrangement(syllabus, items, Closure(index.rules), partners.sets)
    for circle in arrangement.deadlocks():
        needs = [
            _say_needs(index, at, arrangement.unmet(at)) for at in circle[:_SHOWN] if arrangement.unmet(at)
        ]
        place = index.objects.locate(circle[0], chain(*arrangement.unmet(circle[0])))
        before = len(arrangement.steps)
        arrangement.force(circle)
        # An object alone that practises what learners bring has a finding of its own.
        if len(circle) > 1 or circle[0] not in self_taught:
            yield _finding(index, circle, needs, sorted(chain(*arrangement.steps[before + 1 :])), place)


def _say_needs(index: Index, position: int, choices: Sequence[Choice]) -> str:
    unmet = [say_choice(index, choice) for choice in choices]
    return f"“{index.objects.records[position].id}” needs {listing(unmet, most=_SHOWN)}"


def _finding(
    index: Index, circle: Sequence[int], needs: Sequence[str], held_up: Sequence[int], place: Location
) -> Finding:
    records = index.objects.records
    waiting = "wait for each other, so none can" if len(circle) > 1 else "waits for itself, so it cannot"
    behind = f" This holds up {quoted([records[at].id for at in held_up])}." if held_up else ""
    message = (
        f"{quoted([records[at].id for at in circle])} {waiting} ever start: "
        f"{'; '.join(needs)}{'; and so on' if len(circle) > _SHOWN else ''}.{behind} "
        "Drop one requirement, or add an object that teaches it."
    )
    return Finding("deadlock", Severity.ERROR, message, place)


def say_choice(index: Index, choice: Choice) -> str:
    return listing([index.names.show(index.names.ids[number]) for number in choice], "or")
