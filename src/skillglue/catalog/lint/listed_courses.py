"""Where objects require other objects: prerequisites that are missing, and those that others imply."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.lint.deadlocks import say_choice
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure
from skillglue.knowledge.walks import components, reverse
from skillglue.model import Finding, Severity, Timing
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.text import listing

_NOUNS = {
    Timing.BEFORE: "prerequisite",
    Timing.BY_TERM: "co-requisite",
    Timing.IN_TERM: "strict co-requisite",
}
_MOST_TEACHERS = 50  # tried for one finding

_Requirement = tuple[Choice, Timing]


class _Certain(NamedTuple):
    """What is covered, whichever alternatives a learner takes. In the order of `Timing`."""

    before: BitMap  # the object's term
    by_term: BitMap
    in_term: BitMap

    def at(self, timing: Timing) -> BitMap:
        return self[tuple(Timing).index(timing)]


def prerequisite_findings(index: Index) -> Iterator[Finding]:
    if not index.names.owners:
        return
    requisites = _Requisites(index)
    for position in requisites.stated:
        stop_if_cancelled()
        yield from requisites.hidden(position)
        yield from requisites.implied(position)


class _Requisites:
    """Carries what is certain along the requisites that name objects.

    Each choice of several classes has a number of its own, after the classes', so that it stays certain
    where one alternative covers one of them and the next another.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        objects, names = index.objects, index.names
        self._completions = objects.completions()
        self._owner = {names.number[name]: objects.position[owner.id] for name, owner in names.owners.items()}
        stated = {
            at: [need for need in objects.requirements(at) if self._completions.issuperset(need[0])]
            for at in objects.position.values()
        }
        # Only where some object lists others is it a fault to list none. A table is judged by itself.
        table = [record.location.file if record.location.row else "" for record in objects.records]
        listers = {table[at] for at, needs in stated.items() if needs}
        self.stated = {
            at: needs for at, needs in stated.items() if table[at] in listers and at not in objects.withdrawn
        }
        choices = {choice for at in self.stated for choice, _ in objects.requirements(at)}
        self._numbers: dict[Choice, int] = {choice: choice[0] for choice in choices if len(choice) == 1}
        self._choices_with: dict[int, list[int]] = {}
        for number, choice in enumerate(choices - self._numbers.keys(), len(names.ids)):
            self._numbers[choice] = number
            for member in choice:
                self._choices_with.setdefault(member, []).append(number)
        self._cone = index.rules.cone(chain.from_iterable(choices))
        self._needed, self._parts = set(self._cone.classes), BitMap(self._cone.part_of)
        self._covered = cache(self._cover)
        self._certain: dict[int, _Certain] = {}
        self._circle: dict[int, int] = {}
        self._carry()

    def hidden(self, position: int) -> Iterator[Finding]:
        index, record = self._index, self._index.objects.records[position]
        for choice, timing in index.objects.requirements(position):
            known = self._certain[position].at(timing)
            if self._numbers[choice] in known or not self._completions.isdisjoint(choice):
                continue
            if remedy := self._remedy(position, choice, timing, known):
                message = (
                    f"{self._name([position])} needs {say_choice(index, choice)}, which a learner may lack "
                    f"after taking all that it lists. Add {remedy} to its {_NOUNS[timing]}s."
                )
                yield Finding("hidden-prerequisite", Severity.WARNING, message, record.location)

    def implied(self, position: int) -> Iterator[Finding]:
        """All of them can go at once: none is implied only by another of them, or by way of this object."""
        record, circle = self._index.objects.records[position], self._circle[position]
        kept = {
            need: self._given_by(need)
            for need in self.stated[position]
            if all(self._circle.get(self._owner.get(number, -1)) != circle for number in need[0])
        }
        for need in reversed(self.stated[position]):
            choice, timing = need
            number = self._numbers[choice]
            others = (other for other, given in kept.items() if other != need and number in given.at(timing))
            if timing is not Timing.IN_TERM and (other := next(others, None)):
                kept.pop(need, None)
                message = (
                    f"{self._name([position])} lists {self._say(choice)} as a {_NOUNS[timing]}, which its "
                    f"{_NOUNS[other[1]]} {self._say(other[0])} implies. It may be left out."
                )
                yield Finding("implied-prerequisite", Severity.INFO, message, record.location)

    def _carry(self) -> None:
        """Each object after those that it lists. Co-requisites go round, and are repeated until settled."""
        listed = {
            at: [self._owner[n] for choice, _ in self.stated.get(at, ()) for n in choice if n in self._owner]
            for at in self._index.objects.position.values()
        }
        listed_by = reverse(listed)
        for circle, members in enumerate(components(listed)):
            stop_if_cancelled()
            self._circle.update(dict.fromkeys(members, circle))
            pending, waiting = deque(reversed(members)), set(members)
            while pending:
                waiting.remove(at := pending.popleft())
                own = self._covered(self._index.objects.teaches[at])
                given = [_Certain(BitMap(), own, own), *map(self._given_by, self.stated.get(at, ()))]
                certain = _Certain(*map(self._join, zip(*given, strict=True)))
                if certain != self._certain.get(at):
                    self._certain[at] = certain
                    again = {other for other in listed_by[at] if self._circle.get(other) == circle} - waiting
                    pending += sorted(again)
                    waiting |= again

    def _given_by(self, need: _Requirement) -> _Certain:
        choice, timing = need
        alternatives = []
        for number in choice:
            taken = self._covered((number,))
            alternatives.append(
                self._certain.get(self._owner.get(number, -1)) or _Certain(BitMap(), taken, taken)
            )
        before, by_term, in_term = (
            BitMap.intersection(*sets) if sets[1:] else sets[0] for sets in zip(*alternatives, strict=True)
        )
        return _Certain(
            by_term if timing is Timing.BEFORE else before,
            by_term,
            in_term if timing is Timing.IN_TERM else BitMap(),
        )

    def _cover(self, classes: Iterable[int]) -> BitMap:
        covered = Closure(self._index.rules, self._needed.intersection(classes), self._cone).reasons
        return BitMap(chain(covered, *(self._choices_with.get(number, ()) for number in covered)))

    def _join(self, closed: Sequence[BitMap]) -> BitMap:
        """The union, with the wholes that it completes. Only a part that the largest set lacks can do so."""
        largest = max(closed, key=len)
        known = BitMap.union(largest, *closed)
        if len(known) == len(largest):
            return largest
        parts = list((known - largest) & self._parts)
        for part in parts:
            for split in self._cone.part_of[part]:
                if split.whole not in known and all(map(known.__contains__, split.parts)):
                    gained = self._covered((split.whole,)) - known
                    known |= gained
                    parts += gained & self._parts
        known.run_optimize()
        return known

    def _remedy(self, position: int, choice: Choice, timing: Timing, known: BitMap) -> str:
        """Any of the objects that would do alone, or else some that do together. None of them comes later."""
        index, wanted = self._index, self._numbers[choice]
        own = BitMap(n for n in index.objects.teaches[position] if n in self._completions)

        def is_in_time(at: int) -> bool:
            after = self._certain[at].by_term if timing is Timing.BEFORE else self._certain[at].before
            return at != position and not own.intersect(after)

        def suffice(positions: Iterable[int]) -> bool:
            taught = (self._covered(index.objects.teaches[at]) for at in positions)
            return wanted in self._join([known, *taught])

        if alone := list(filter(is_in_time, index.covering(choice)[:_MOST_TEACHERS])):
            return self._name(alone[:4], "or")
        helping = list(filter(is_in_time, index.teachers.any_of(index.rules.cone(choice).classes)))
        if not suffice(helping):
            return ""
        for at in helping[::-1] if len(helping) <= _MOST_TEACHERS else ():
            if suffice(fewer := [other for other in helping if other != at]):
                helping = fewer
        return self._name(helping)

    def _name(self, positions: Sequence[int], joiner: str = "and") -> str:
        records = (self._index.objects.records[at] for at in positions)
        return listing([record.numbered_title or f"“{record.id}”" for record in records], joiner)

    def _say(self, choice: Choice) -> str:
        if all(number in self._owner for number in choice):
            return self._name([self._owner[number] for number in choice], "or")
        return say_choice(self._index, choice)
