"""What a new version of a framework, a crosswalk or the objects changes in a course's check."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from skillglue.catalog.check import RequirementTest, Walks
from skillglue.catalog.courses.terms import read_terms
from skillglue.catalog.courses.timetable import Timetable
from skillglue.index.index import Index
from skillglue.index.lookup import last_part
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, Split, covers
from skillglue.model import ObjectRecord, Relation, Statement, Tag, Tags, Timing
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.display import Displayed

_Need = tuple[Choice, Timing]


class Fate(StrEnum):
    REMOVED = "removed"
    DEPRECATED = "deprecated"
    RENAMED = "renamed"  # the class remains, but the code or label that objects use no longer names it


class Retired(NamedTuple):
    id: str  # in the old version
    fate: Fate
    objects: tuple[str, ...]
    replacements: tuple[str, ...]  # where a file states them


class Change(NamedTuple):
    """A requirement whose verdict changed."""

    object: str
    any_of: tuple[str, ...]  # as the new version reads it
    was: tuple[str, ...]  # as the old version reads it; empty for the gap of a new object
    # From the proof, those whose step fails in the other version; their ids are those of the covering one.
    # For an inferred requirement that only one version has, its prerequisites.
    # Empty where only a tag's meaning changed.
    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Diff(Displayed):
    retired: tuple[Retired, ...]
    stopped: tuple[Change, ...]
    started: tuple[Change, ...]

    @property
    def ok(self) -> bool:
        return not self.retired and not self.stopped


def diff(old: Index, new: Index) -> Diff:
    """Objects are paired by id, and their requirements by the tags as typed."""
    before, after = _Version(old), _Version(new)
    return Diff(
        tuple(_find_retired(before, after)),
        (
            *(Change(name, gap, met, why) for name, met, gap, why in _Loss(before, after)),
            *_brought(before, after),
        ),
        tuple(Change(name, met, gap, why) for name, met, gap, why in _Loss(after, before)),
    )


class _Version:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.objects = index.objects
        self.names = index.names
        timetable = Timetable(index, read_terms(index), ())
        # By object, in the order of the course. Those that are not in use have no entry.
        self.tests: dict[str, dict[_Need, RequirementTest]] = {
            index.objects.records[position].id: {} for position in timetable.positions
        }
        for test in Walks(timetable).tests():
            name = index.objects.records[timetable.positions[test.place - 1]].id
            self.tests[name][test.choice, test.timing] = test
        self._meanings: dict[Tag, int | None] = {}

    def ids(self, choice: Choice) -> tuple[str, ...]:
        return tuple([self.names.ids[number] for number in choice])

    def defines(self, name: str) -> bool:
        return name in self.names.classes.home

    def entries(self, tags: Tags | None) -> Sequence[tuple[Tag, ...]]:
        if isinstance(tags, str):
            return [tuple(map(Tag, entry)) for entry in self.names.split(tags)]
        return tags or ()

    def meaning(self, tag: Tag) -> int | None:
        if tag not in self._meanings:
            text, found = self.names.meant_by(tag)
            self._meanings[tag] = found[0] if len(found) == 1 else self.names.ambiguous.get(text)
        return self._meanings[tag]

    def typed_requirements(self, name: str) -> Mapping[tuple[frozenset[str], Timing], _Need]:
        """An object's requirements, by their tags as typed. Inferred ones were never typed."""
        record = self.objects.records[self.objects.position[name]]
        needs = {(frozenset(choice), timing): (choice, timing) for choice, timing in self.tests[name]}
        typed = {}
        for timing, tags in _stated_requirements(record).items():
            for entry in self.entries(tags):
                numbers = frozenset(n for n in map(self.meaning, entry) if n is not None)
                if need := needs.get((numbers, timing)):
                    typed[frozenset(tag.name for tag in entry), timing] = need
        return typed

    @cached_property
    def prerequisites(self) -> Mapping[str, Sequence[Statement]]:
        by_earlier: dict[str, list[Statement]] = {}
        for statement in self.index.knowledge.prerequisites:
            by_earlier.setdefault(statement.subject, []).append(statement)
        return by_earlier


class _Loss:
    """The gaps in one version that are none in the other: object, ids there, ids here, and statements."""

    def __init__(self, covering: _Version, lacking: _Version) -> None:
        self._covering = covering
        self._lacking = lacking
        self._counterparts: dict[str, int | None] = {}
        self._blamed: defaultdict[Closure, dict[int, tuple[Statement, ...]]] = defaultdict(dict)

    def __iter__(self) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...], tuple[Statement, ...]]]:
        covering, lacking = self._covering, self._lacking
        for name, tests in lacking.tests.items():
            stop_if_cancelled()
            gaps = [need for need, test in tests.items() if test.covered_class() is None]
            if not gaps or name not in covering.tests:
                continue
            pairs, unpaired = self._paired(name)
            for gap in gaps:
                others = [covering.tests[name][other] for other in pairs.get(gap, unpaired)]
                goals = [(test.walk, n) for test in others if (n := test.covered_class()) is not None]
                if others and not (goals if gap in pairs else len(goals) == len(others)):
                    continue
                blamed = (
                    chain(*(self._blame(walk.attainment.closure_for(goal), goal) for walk, goal in goals))
                    if others
                    else self._inferring(lacking.objects.position[name], gap[0])
                )
                there = covering.ids(others[0].choice) if others else lacking.ids(gap[0])
                yield name, there, lacking.ids(gap[0]), tuple(dict.fromkeys(blamed))

    def _paired(self, name: str) -> tuple[Mapping[_Need, Sequence[_Need]], Sequence[_Need]]:
        """What each requirement is in the covering version, and those of that version that have no pair.

        These arise where a label that holds a comma is one name in one version, and a list in the other.
        """
        covering, lacking = self._covering, self._lacking
        there, here = covering.typed_requirements(name), lacking.typed_requirements(name)
        pairs: dict[_Need, list[_Need]] = {}
        for typed, need in here.items():
            if typed in there:
                pairs.setdefault(need, []).append(there[typed])
        for choice, timing in covering.tests[name].keys() - there.values():
            if (number := self._counterpart(covering.names.ids[choice[0]])) is not None:
                pairs.setdefault(((number,), timing), []).append((choice, timing))
        return pairs, [need for typed, need in there.items() if typed not in here]

    def _inferring(self, position: int, gap: Choice) -> Iterator[Statement]:
        index = self._lacking.index
        taught = set(index.objects.teaches[position])
        for statement in self._lacking.prerequisites.get(index.names.ids[gap[0]], ()):
            if covers(index.rules, taught, index.names.number[statement.objects[0]]):
                yield statement

    def _blame(self, closure: Closure, goal: int) -> tuple[Statement, ...]:
        """The failing steps of the goal's proof. Proofs overlap, so each step is tried only once."""
        blamed, pending = self._blamed[closure], [goal]
        while pending:
            if (number := pending.pop()) in blamed:
                continue
            if (reason := closure.reasons[number]) is None:
                blamed[number] = ()
                continue
            if isinstance(reason, Split):
                premises, statement = reason.parts, reason.statement
            else:
                premises, statement = (reason,), closure.rules.statement_of(reason, number)
            if waiting := [premise for premise in premises if premise not in blamed]:
                pending += (number, *waiting)
                continue
            found = list(filter(None, map(blamed.__getitem__, premises)))
            if not self._holds(premises, number):
                found.append((statement,))
            blamed[number] = found[0] if len(found) == 1 else tuple(dict.fromkeys(chain(*found)))
        return blamed[goal]

    def _holds(self, premises: Sequence[int], conclusion: int) -> bool:
        """Whether a step of the covering version can be taken in the other."""
        ids, rules = self._covering.names.ids, self._lacking.index.rules
        goal = self._counterpart(ids[conclusion])
        known = {number for premise in premises if (number := self._counterpart(ids[premise])) is not None}
        return goal is not None and (
            not known.isdisjoint(rules.up.get(goal, ())) or covers(rules, known, goal)
        )

    def _counterpart(self, name: str) -> int | None:
        """The same class in the lacking version. One that got a new id is known by its code or label."""
        if name not in self._counterparts:
            covering, lacking = self._covering, self._lacking
            found = lacking.names.number.get(name, lacking.names.ambiguous.get(name))
            if not lacking.defines(name):
                described = covering.names.describe(name)
                for text in filter(None, (described.code, last_part(name), described.label)):
                    number = lacking.meaning(Tag(text))
                    other = "" if number is None else lacking.names.ids[number]
                    if lacking.defines(other) and not covering.defines(other):
                        found = number
                        break
            self._counterparts[name] = found
        return self._counterparts[name]


def _stated_requirements(record: ObjectRecord) -> Mapping[Timing, Tags | None]:
    return {
        Timing.BEFORE: record.requires,
        Timing.BY_TERM: record.schedule.corequisites,
        Timing.IN_TERM: record.schedule.strict_corequisites,
    }


def _brought(old: _Version, new: _Version) -> Iterator[Change]:
    """The gaps of objects that are new, or newly in use."""
    for name, tests in new.tests.items():
        for test in () if name in old.tests else tests.values():
            if test.covered_class() is None:
                yield Change(name, new.ids(test.choice), (), ())


def _find_retired(old: _Version, new: _Version) -> Iterator[Retired]:
    users: dict[tuple[str, Fate], dict[str, None]] = {}
    deprecated = new.names.classes.deprecated
    fates: dict[Tags | None, list[tuple[str, Fate]]] = {}
    for name, position in old.objects.position.items():
        stop_if_cancelled()
        if (other := new.objects.position.get(name)) is None:
            continue
        record = old.objects.records[position]
        was, now = _tag_ids(old, position), _tag_ids(new, other)
        if was == now and all(new.defines(tag) and tag not in deprecated for tag in now):
            continue
        for tags in (*_stated_requirements(record).values(), record.teaches):
            if tags not in fates:
                fates[tags] = [fate for tag in chain(*old.entries(tags)) if (fate := _fate(old, new, tag))]
            for fate in fates[tags]:
                users.setdefault(fate, {})[name] = None
    replacements: dict[str, dict[str, None]] = {}
    for statement in chain(new.index.knowledge.loose, old.index.knowledge.loose):
        if statement.relation is Relation.REPLACED_BY:
            replacements.setdefault(statement.subject, {})[statement.objects[0]] = None
    for (name, why), objects in users.items():
        yield Retired(name, why, tuple(objects), tuple(replacements.get(name, ())))


def _tag_ids(version: _Version, position: int) -> list[str]:
    ids, objects = version.names.ids, version.objects
    required = (choice for choice, _ in objects.requirements(position))
    return [ids[number] for number in chain(objects.teaches[position], *required)]


def _fate(old: _Version, new: _Version, tag: Tag) -> tuple[str, Fate] | None:
    before, after = old.meaning(tag), new.meaning(tag)
    if before is None or not old.defines(was := old.names.ids[before]):
        return None
    now = "" if after is None else new.names.ids[after]
    lost = was, Fate.RENAMED if new.defines(was) else Fate.REMOVED
    if not new.defines(now):
        return lost
    if now in new.names.classes.deprecated and was not in old.names.classes.deprecated:
        return was, Fate.DEPRECATED
    # A tag that has passed to a class that was there before means another class.
    return lost if now != was and old.defines(now) else None
