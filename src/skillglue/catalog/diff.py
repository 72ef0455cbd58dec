"""What a new version of a framework or crosswalk does to the same objects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from skillglue.index.index import Index
from skillglue.index.lookup import last_part
from skillglue.index.tags import Choice
from skillglue.knowledge import Step, Timeline, covers, prove
from skillglue.model import Relation, Statement, Tag, Tags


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
    was: tuple[str, ...]  # as the old version reads it
    # From the proof, those whose step fails in the other version; their ids are those of the covering one.
    # For an inferred requirement that only one version has, its prerequisites.
    # Empty where only a tag's meaning changed.
    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Diff:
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
        tuple(_retired(before, after)),
        tuple(Change(name, gap, met, why) for name, met, gap, why in _Loss(before, after)),
        tuple(Change(name, met, gap, why) for name, met, gap, why in _Loss(after, before)),
    )


class _Version:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.objects = index.objects
        self.names = index.names
        positions = index.objects.position
        self.lesson = {name: lesson for lesson, name in enumerate(positions, 1)}
        self.timeline = Timeline(index.rules, [(), *(index.objects.teaches[at] for at in positions.values())])
        self._meanings: dict[Tag, int | None] = {}

    def covered(self, name: str, choice: Choice) -> int | None:
        return self.timeline.first_covered(choice, self.lesson[name])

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

    def requirements(self, name: str) -> Mapping[frozenset[str], Choice]:
        """An object's choices, by their tags as typed. Inferred ones were never typed."""
        position = self.objects.position[name]
        choices = {frozenset(choice): choice for choice in self.objects.requires[position]}
        typed = {}
        for entry in self.entries(self.objects.records[position].requires):
            if choice := choices.get(frozenset(n for n in map(self.meaning, entry) if n is not None)):
                typed[frozenset(tag.name for tag in entry)] = choice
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
        self._blamed: dict[int, tuple[Statement, ...]] = {}
        self._holding: dict[Step, bool] = {}

    def __iter__(self) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...], tuple[Statement, ...]]]:
        covering, lacking = self._covering, self._lacking
        for name, position in lacking.objects.position.items():
            gaps = [c for c in lacking.objects.requires[position] if lacking.covered(name, c) is None]
            if not gaps or name not in covering.lesson:
                continue
            pairs, unpaired = self._paired(name)
            for gap in gaps:
                others = pairs.get(gap, unpaired)
                goals = [n for other in others if (n := covering.covered(name, other)) is not None]
                if others and not (goals if gap in pairs else len(goals) == len(others)):
                    continue
                blamed = chain(*map(self._blame, goals)) if others else self._inferring(position, gap)
                there = covering.ids(others[0]) if others else lacking.ids(gap)
                yield name, there, lacking.ids(gap), tuple(dict.fromkeys(blamed))

    def _paired(self, name: str) -> tuple[Mapping[Choice, Sequence[Choice]], Sequence[Choice]]:
        """What each requirement is in the covering version, and those of that version that have no pair.

        These arise where a label that holds a comma is one name in one version, and a list in the other.
        """
        covering, lacking = self._covering, self._lacking
        there, here = covering.requirements(name), lacking.requirements(name)
        pairs: dict[Choice, list[Choice]] = {}
        for typed, choice in here.items():
            if typed in there:
                pairs.setdefault(choice, []).append(there[typed])
        if not there:
            for choice in covering.objects.requires[covering.objects.position[name]]:
                if (number := self._counterpart(covering.names.ids[choice[0]])) is not None:
                    pairs.setdefault((number,), []).append(choice)
        return pairs, [choice for typed, choice in there.items() if typed not in here]

    def _inferring(self, position: int, gap: Choice) -> Iterator[Statement]:
        index = self._lacking.index
        taught = set(index.objects.teaches[position])
        for statement in self._lacking.prerequisites.get(index.names.ids[gap[0]], ()):
            if covers(index.rules, taught, index.names.number[statement.objects[0]]):
                yield statement

    def _blame(self, goal: int) -> tuple[Statement, ...]:
        if goal not in self._blamed:
            steps = prove(self._covering.timeline.closure, goal, self._covering.names.ids).steps
            self._blamed[goal] = tuple(step.statement for step in steps if not self._holds(step))
        return self._blamed[goal]

    def _holds(self, step: Step) -> bool:
        if step not in self._holding:
            rules, conclusion = self._lacking.index.rules, self._counterpart(step.conclusion)
            premises = {number for number in map(self._counterpart, step.premises) if number is not None}
            self._holding[step] = conclusion is not None and (
                not premises.isdisjoint(rules.up.get(conclusion, ())) or covers(rules, premises, conclusion)
            )
        return self._holding[step]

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


def _retired(old: _Version, new: _Version) -> Iterator[Retired]:
    users: dict[tuple[str, Fate], dict[str, None]] = {}
    deprecated = new.names.classes.deprecated
    fates: dict[Tags | None, list[tuple[str, Fate]]] = {}
    for name, position in old.objects.position.items():
        if (other := new.objects.position.get(name)) is None:
            continue
        record = old.objects.records[position]
        was, now = _tagged(old, position), _tagged(new, other)
        if was == now and all(new.defines(tag) and tag not in deprecated for tag in now):
            continue
        for tags in (record.requires, record.teaches):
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


def _tagged(version: _Version, position: int) -> list[str]:
    ids, objects = version.names.ids, version.objects
    return [ids[number] for number in chain(objects.teaches[position], *objects.requires[position])]


def _fate(old: _Version, new: _Version, tag: Tag) -> tuple[str, Fate] | None:
    before, after = old.meaning(tag), new.meaning(tag)
    if before is None or not old.defines(was := old.names.ids[before]):
        return None
    now = "" if after is None else new.names.ids[after]
    if not new.defines(now):
        return was, Fate.RENAMED if new.defines(was) else Fate.REMOVED
    if now in new.names.classes.deprecated and was not in old.names.classes.deprecated:
        return was, Fate.DEPRECATED
    # The tag has passed to a class that was there before, and so is another.
    if now != was and old.defines(now):
        return was, Fate.RENAMED if new.defines(was) else Fate.REMOVED
    return None
