"""The course that the objects' own terms describe."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse, groupby
from typing import TypedDict

from skillglue.index.index import Index
from skillglue.model import NO_SCHEDULE, InputError, Location, ObjectRecord, Reading, Schedule, Term
from skillglue.model.text import fold, quoted

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_NUMBERS = {w: n for words in (_ORDINALS, _CARDINALS, _ROMAN) for n, w in enumerate(words.split(), 1)}
_YEAR_WORDS = frozenset({"year", "yr", "y", "grade", "level", "jahr", "année", "año", "jaar"})
_CLASS_YEARS = ("freshman", "sophomore", "junior", "senior")
_CLASS_YEAR = re.compile(rf"\b({'|'.join(_CLASS_YEARS)})(?: year)?\b")
_ENDINGS = frozenset({"st", "nd", "rd", "th"})
# In the order of an academic year.
_SEASONS = {
    word: place
    for place, words in enumerate(
        (
            "fall autumn fa ws wise wintersemester michaelmas herbst automne otoño",
            "winter wi hiver invierno",
            "spring sp lent hilary frühjahr frühling printemps primavera",
            "summer su ss sose sommer sommersemester easter trinity été verano",
        )
    )
    for word in words.split()
}
_SPAN_OF_YEARS = re.compile(r"(?<=\d{4})\s*[-–/]\s*(?:\d{4}|\d{2})(?!\d)")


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
    keys = _sort_keys({key: term for key, (term, _) in first.items()})
    if keys is None and len(list(groupby(fold(term) for _, term, _ in placed))) > len(members):
        names = [term for term, _ in first.values()]
        raise InputError(
            f"the order of the terms {quoted(names)} cannot be told from their names, and their rows are "
            "mixed. Number the terms, add a column for the year, or keep each term's rows together. "
            'If they are no terms, add --column "HEADING=other".',
            next(iter(first.values()))[1],
        )
    reading = Reading.SIDE_BY_SIDE if parallel or _is_degree_plan(index) else Reading.IN_TURN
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


def next_term(last: str) -> str:
    """A name for a term that is added after this one."""
    numbered = re.fullmatch(r"(\D*)(\d{1,3})(\D*)", last)
    if numbered and _SEASONS.keys().isdisjoint(_TOKEN.findall(last.casefold())):
        return f"{numbered[1]}{int(numbered[2]) + 1}{numbered[3]}"
    added = re.fullmatch(r"(.*) \+ (\d+)", last)
    return f"{added[1]} + {int(added[2]) + 1}" if added else f"{last} + 1"


def is_course(schedule: Schedule) -> bool:
    stated = schedule.credits is not None or schedule.corequisites or schedule.strict_corequisites
    return schedule.in_degree_plan or bool(stated)


def _unnamed_terms(records: Iterable[ObjectRecord], after_terms: bool) -> list[Term]:
    def reading(record: ObjectRecord) -> Reading:
        unplaced = after_terms and is_course(record.schedule)
        return Reading.IN_TURN if record.schedule.ordered and not unplaced else Reading.ANY_ORDER

    return [Term(tuple(record.id for record in run), "", how) for how, run in groupby(records, reading)]


def _sort_keys(names: Mapping[str, str]) -> dict[str, tuple[int, ...]] | None:
    """A key for each term that sorts them by time, or None if their names do not tell."""
    parsed = {key: _parse(name) for key, name in names.items()}
    # "Block A1" and "Block B1" differ in more than their numbers; "1" and "Term 1" do not.
    words = {words for _, words, _ in parsed.values() if words}
    if len(words) > 1 or len({len(key) for key, _, _ in parsed.values()}) > 1:
        return None
    if not all(key for key, _, _ in parsed.values()):
        return None
    return {name: (*key, added) for name, (key, _, added) in parsed.items()}


def _parse(name: str) -> tuple[tuple[int, ...], frozenset[str], int]:
    """A term's numbers with the year first and a season last, its other words, and a trailing "+ n"."""
    text, plus, added = name.casefold().rpartition(" + ")
    text, extra = (text, int(added)) if plus and added.isdecimal() else (name.casefold(), 0)
    text = _CLASS_YEAR.sub(lambda word: f"year {_CLASS_YEARS.index(word[1]) + 1}", text)
    text, spans = _SPAN_OF_YEARS.subn("", text)
    tokens = [token for token in _TOKEN.findall(text) if token not in _ENDINGS]
    numbers = {
        at: int(t[:18]) if t.isdecimal() else _NUMBERS[t]
        for at, t in enumerate(tokens)
        if t.isdecimal() or t in _NUMBERS
    }
    seasons = [_SEASONS[token] for token in tokens if token in _SEASONS]
    words = frozenset(t for at, t in enumerate(tokens) if at not in numbers and t not in _SEASONS)
    # "2nd year" puts the number first, and "year 2" after.
    side = 1 if 0 in numbers and len(tokens) - 1 not in numbers else -1
    is_year = {
        at: n >= 1900 or not _YEAR_WORDS.isdisjoint(tokens[max(0, at + side) : at + side + 1])
        for at, n in numbers.items()
    }
    key = [numbers[at] for at in sorted(numbers, key=lambda at: not is_year[at])]
    if len(seasons) == 1 and key:
        if key[0] >= 1900 and not spans and seasons[0]:  # spring 2027 is in the year that began in 2026
            key[0] -= 1
        key.insert(1, seasons[0])
    return tuple(key), words, extra
