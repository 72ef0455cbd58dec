"""Which rows that await a decision would close a gap."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Timeline
from skillglue.knowledge.walks import reach_nearest
from skillglue.model import InputError, Relation, TagKind
from skillglue.model.reviews import MAPPING_RELATIONS, ReviewRow

_MOST_SUFFICIENT = 256  # classes looked at for one gap
_MOST_CONSIDERED = 20  # rows for one class
_TRIAL_STEPS = 300_000  # statements and lessons, over all the trials of one walk


class Opening(NamedTuple):
    """Accepting the row would make a class known, once this lesson is over."""

    lesson: int
    row: ReviewRow


class Proposals:
    """Rows by what they would give, were they accepted."""

    def __init__(self, index: Index, rows: Iterable[ReviewRow]) -> None:
        self.taught: dict[int, list[tuple[int, ReviewRow]]] = {}  # by an object's position: a class
        self.mapped: dict[int, list[tuple[Choice, ReviewRow]]] = {}  # by a class: those that would give it
        number, objects = index.names.number, index.objects
        for row in rows:
            if not (row.classes and (row.is_tag or row.relation in MAPPING_RELATIONS)):
                raise InputError("a row needs a class, and a review table's kind or relation.", row.location)
            if not all(name in number for name in (*row.classes, *(() if row.is_tag else (row.item,)))):
                continue
            if not row.is_tag:
                for premises, conclusion in _rules(row):
                    given = tuple(number[name] for name in premises)
                    self.mapped.setdefault(number[conclusion], []).append((given, row))
            elif (at := objects.position.get(row.item)) is not None and at not in objects.withdrawn:
                taught = number[row.classes[0]]
                is_whole = row.relation == TagKind.ADDRESSES and not objects.has_subclasses(taught)
                if is_whole or row.relation == TagKind.TEACHES:
                    self.taught.setdefault(at, []).append((taught, row))


_PENDING: WeakKeyDictionary[Index, Proposals] = WeakKeyDictionary()


def pending_proposals(index: Index) -> Proposals:
    """Kept while the index lives, since one check may make many walks."""
    if index not in _PENDING:
        _PENDING[index] = Proposals(index, index.objects.reviews.pending)
    return _PENDING[index]


def _rules(row: ReviewRow) -> Iterator[tuple[tuple[str, ...], str]]:
    for statement in row.statements():
        if statement.relation in (Relation.SAME, Relation.BROAD):
            yield statement.objects, statement.subject
        if statement.relation is Relation.SAME:
            yield from (((statement.subject,), part) for part in statement.objects)


class Closers:
    """Finds the rows that would each, alone, close a gap in one walk through a course."""

    def __init__(
        self,
        index: Index,
        proposals: Proposals,
        lessons: Sequence[Sequence[int]],
        positions: Sequence[int],
        timeline: Timeline,
    ) -> None:
        self._index = index
        self._proposals = proposals
        self._lessons = lessons
        self._positions = positions
        self._when = timeline.when
        self._openings: dict[int, list[Opening]] = {}
        self._trials: dict[ReviewRow, Timeline] = {}

    def closing(self, choice: Choice, deadline: int, most: int) -> tuple[ReviewRow, ...]:
        """The likeliest rows that would cover a choice before this lesson."""
        # By identity, since hashing a row reads all its cells.
        rows = {
            id(row): row
            for number in self.sufficient(choice, deadline)
            for lesson, row in self.openings(number)[:_MOST_CONSIDERED]
            if lesson < deadline
        }
        likeliest = sorted(rows.values(), key=lambda row: -(row.confidence or 0))
        return tuple(islice((row for row in likeliest if self.stands(row, choice, deadline)), most))

    def sufficient(self, choice: Choice, deadline: int) -> list[int]:
        """The classes that would each cover the choice, given what is known before this lesson."""
        rules, found = self._index.rules, list(choice)
        seen = set(found)
        for number in islice(found, _MOST_SUFFICIENT):
            helping = list(rules.up.get(number, ()))
            for split in rules.splits_of.get(number, ()):
                lacking = [part for part in split.parts if self._when.get(part, deadline) >= deadline]
                above = [set(reach_nearest(rules.up, (part,), _MOST_SUFFICIENT)) for part in lacking]
                helping += lacking if len(lacking) < 2 else sorted(set.intersection(*above))
            found += (other for other in dict.fromkeys(helping) if other not in seen)
            seen.update(helping)
        return found[:_MOST_SUFFICIENT]

    def openings(self, number: int) -> list[Opening]:
        """The rows that would give a class, earliest first."""
        if number not in self._openings:
            by_mapping = (
                Opening(max(self._when[premise] for premise in premises), row)
                for premises, row in self._proposals.mapped.get(number, ())
                if all(premise in self._when for premise in premises)
            )
            found = [*self._by_tag.get(number, ()), *by_mapping]
            self._openings[number] = sorted(found, key=lambda opening: opening.lesson)
        return self._openings[number]

    @cached_property
    def _by_tag(self) -> dict[int, list[Opening]]:
        found: dict[int, list[Opening]] = {}
        for lesson, position in enumerate(self._positions, 1):
            for number, row in self._proposals.taught.get(position, ()):
                found.setdefault(number, []).append(Opening(lesson, row))
        return found

    def stands(self, row: ReviewRow, choice: Choice, deadline: int) -> bool:
        """Loading may set a mapping aside, or read it as part of a split. It is tried, within a bound."""
        if row.is_tag:
            return True
        if row not in self._trials:
            knowledge = self._index.knowledge
            if (len(self._trials) + 1) * (len(knowledge.statements) + len(self._lessons)) > _TRIAL_STEPS:
                return True
            rules = knowledge.with_statements(row.statements(), dict(self._index.names.number)).rules
            self._trials[row] = Timeline(rules, self._lessons)
        return self._trials[row].first_covered(choice, deadline) is not None
