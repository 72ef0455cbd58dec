"""Moving a course's objects, so that it keeps its terms. Each function returns a new course."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from skillglue.catalog.courses.term_names import next_term
from skillglue.model import Course, InputError, Reading, Term, Timing
from skillglue.model.text import fold


def locate(course: Course, item: str) -> tuple[int, int]:
    """The index of an object's term, and the object's index in it."""
    for number, term in enumerate(course.terms):
        if item in term.objects:
            return number, term.objects.index(item)
    raise InputError(f"“{item}” is not in this course.")


def remove(course: Course, *items: str) -> Course:
    """A named term stays when it is left empty, unless it was the last."""
    return _tidy(_without(course, items))


def append(course: Course, item: str, own_term: str = "") -> Course:
    """At the end of the term that the object states, if the course has it, and else of the course."""
    if not course.terms:
        return replace(course, terms=(Term((item,)),))
    named = (
        number for number, term in enumerate(course.terms) if own_term and fold(term.name) == fold(own_term)
    )
    return _put(course, item, next(named, len(course.terms) - 1))


def step(course: Course, item: str, by: int) -> Course:
    """One place back (-1) or on (1). Where places mean nothing, and at a term's edge, it is one term."""
    number, at = locate(course, item)
    term = course.terms[number]
    if term.reading is Reading.IN_TURN and 0 <= at + by < len(term.objects):
        return _put(course, item, number, at + by)
    if 0 <= number + by < len(course.terms):
        return _put(course, item, number + by, 0 if by > 0 else None)
    return course


def move_to(course: Course, item: str, other: str) -> Course:
    """Put an object in another's place, and so in its term."""
    locate(course, item)
    return _put(course, item, *locate(course, other))


def move_to_term(course: Course, item: str, number: int) -> Course:
    """The index after the last term's makes a new one."""
    locate(course, item)
    if not 0 <= number <= len(course.terms):
        raise InputError("this course has no such term.")
    return _put(add_term(course, number) if number == len(course.terms) else course, item, number)


def put_before(course: Course, item: str, other: str, timing: Timing = Timing.BEFORE) -> Course:
    """Put an object where it is just in time for a requirement of another."""
    number, at = locate(_without(course, [item]), other)
    if course.terms[number].reading is not Reading.SIDE_BY_SIDE or timing is not Timing.BEFORE:
        return _put(course, item, number, at)
    return _put(course, item, number - 1) if number else _put(add_term(course, 0), item, 0)


def in_time_for(course: Course, item: str, timing: Timing) -> tuple[str, ...]:
    """The other objects whose teaching could meet an object's requirement of this timing."""
    number, at = locate(course, item)
    term = course.terms[number]
    earlier = () if timing is Timing.IN_TERM else Course(course.terms[:number]).order
    if timing is not Timing.BEFORE or term.reading is Reading.ANY_ORDER:
        return (*earlier, *term.objects[:at], *term.objects[at + 1 :])
    return (*earlier, *term.objects[:at]) if term.reading is Reading.IN_TURN else earlier


def take_in_turn(course: Course) -> Course:
    """Make the order count, where any order would do."""
    terms = (
        replace(t, reading=Reading.IN_TURN) if t.reading is Reading.ANY_ORDER else t for t in course.terms
    )
    return replace(course, terms=tuple(terms))


def add_term(course: Course, number: int, objects: Sequence[str] = ()) -> Course:
    """A new term at this index, read as the named terms are. A plain sequence becomes the first term."""
    terms = course.terms
    if not any(term.name for term in terms):
        terms = tuple(replace(term, name=str(place)) for place, term in enumerate(terms, 1))
    named = [term for term in terms if term.name]
    later = next((term.name for term in terms[number:] if term.name), "")
    stem = (
        f"Before {'term ' * later.isdecimal()}{later}"
        if later
        else next_term(named[-1].name if named else "0")
    )
    names = (stem if n == 1 else f"{stem} ({n})" for n in count(1))
    name = next(name for name in names if all(name != term.name for term in terms))
    new = Term(tuple(objects), name, named[0].reading if named else Reading.IN_TURN)
    return replace(course, terms=(*terms[:number], new, *terms[number:]))


def rename_term(course: Course, number: int, name: str) -> Course:
    name = " ".join(name.split())
    if not (0 <= number < len(course.terms) and course.terms[number].name):
        raise InputError("this course has no such term.")
    if not name:
        raise InputError("a term needs a name. Type one.")
    before, (term, *after) = course.terms[:number], course.terms[number:]
    if any(fold(other.name) == fold(name) for other in (*before, *after)):
        raise InputError(f"another term is named “{name}”. Choose another name.")
    return replace(course, terms=(*before, replace(term, name=name), *after))


def _put(course: Course, item: str, number: int, at: int | None = None) -> Course:
    terms = list(_without(course, [item]).terms)
    objects = list(terms[number].objects)
    objects.insert(len(objects) if at is None else at, item)
    terms[number] = replace(terms[number], objects=tuple(objects))
    return _tidy(replace(course, terms=tuple(terms)))


def _without(course: Course, items: Sequence[str]) -> Course:
    gone = set(items)
    terms = (replace(t, objects=tuple(name for name in t.objects if name not in gone)) for t in course.terms)
    return replace(course, terms=tuple(terms))


def _tidy(course: Course) -> Course:
    terms = [term for term in course.terms if term.objects or term.name]
    while terms and not terms[-1].objects:
        terms.pop()
    return replace(course, terms=tuple(terms))
