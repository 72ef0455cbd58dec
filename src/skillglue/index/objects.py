"""The learning objects, by position, with their tags as class numbers."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain, count

from skillglue.index.names import Names
from skillglue.index.reviews import Reviews
from skillglue.index.tags import Choice
from skillglue.knowledge import Knowledge
from skillglue.model import (
    Finding,
    InputError,
    LearningObject,
    Location,
    ObjectRecord,
    Relation,
    Tag,
    TagKind,
    Timing,
    UnknownNameError,
)
from skillglue.model.record_columns import RecordColumns, column_of
from skillglue.model.reviews import REQUIRES, ReviewRow
from skillglue.model.text import fold, nearest


class Objects(Mapping[str, LearningObject]):
    """Objects by id, in the default sequence. A LearningObject is made only when one is asked for.

    A position is never reused: a removed object keeps its own, and requires and teaches nothing.
    """

    def __init__(self, names: Names, knowledge: Knowledge, reviews: Reviews) -> None:
        self.names = names
        self.knowledge = knowledge
        self.reviews = reviews
        self.records: Sequence[ObjectRecord] = ()  # never changed in place
        self.requires: list[tuple[Choice, ...]] = []
        self.teaches: list[tuple[int, ...]] = []  # in effect, so with what is fully addressed
        # The tags as stated, of the objects that have a status or other kinds than `teaches`.
        self.stated: dict[int, tuple[tuple[TagKind, tuple[int, ...]], ...]] = {}
        self.withdrawn: set[int] = set()  # the objects that have a status, and so teach nobody
        self.corequisites: dict[int, tuple[tuple[Choice, Timing], ...]] = {}  # of the objects that have any
        # Required tags that name no class but an object, with that object's position. It teaches the tag.
        self.named: dict[int, int] = {}
        # The tags that an object has only from accepted review rows, each with its classes.
        self.accepted: dict[int, list[tuple[ReviewRow, Choice]]] = {}
        self.findings: dict[int, Sequence[Finding]] = {}
        self._lines: dict[Location, dict[int | None, int]] = {}  # of the lessons located so far, by class

    @cached_property
    def position(self) -> dict[str, int]:
        """By id. A search of a table that was just loaded does without it."""
        return dict(zip(column_of(self.records, "id"), count()))

    def position_of(self, name: str) -> int:
        """As `position[name]`, but an object that a search has just found needs no table of all the ids."""
        records = self.records
        if "position" not in vars(self) and isinstance(records, RecordColumns) and name in records.read_ids:
            return records.read_ids[name]
        return self.position[name]

    def positions(self) -> Collection[int]:
        return self.position.values() if "position" in vars(self) else range(len(self.records))

    def __len__(self) -> int:
        return len(self.positions())

    def __iter__(self) -> Iterator[str]:
        return iter(self.position)

    def __contains__(self, name: object) -> bool:
        return name in self.position

    def __getitem__(self, name: str) -> LearningObject:
        position = self.position_of(name)
        record, ids = self.records[position], self.names.ids
        requires = tuple(tuple(ids[number] for number in choice) for choice in self.requires[position])
        tags = {kind: tuple(ids[number] for number in self.tagged(position, kind)) for kind in TagKind}
        covered = {ids[number] for number in self.teaches[position]}.difference(tags[TagKind.TEACHES])
        stated = self.corequisites.get(position, ())
        by_term, in_term = (
            tuple(tuple(ids[number] for number in choice) for choice, timing in stated if timing is wanted)
            for wanted in (Timing.BY_TERM, Timing.IN_TERM)
        )
        mentioned = list(chain(*tags.values(), *requires, *by_term, *in_term))
        labels = {name: label for name in mentioned if (label := self.names.label(name))}
        return LearningObject(
            record.id,
            record.title,
            requires,
            tags[TagKind.TEACHES],
            record.minutes,
            record.metadata,
            inferred=self.is_inferred(position),
            location=record.location,
            labels=labels,
            corequisites=by_term,
            strict_corequisites=in_term,
            term=record.schedule.term,
            credits=record.schedule.credits,
            ordered=record.schedule.ordered,
            addresses=tags[TagKind.ADDRESSES],
            introduces=tags[TagKind.INTRODUCES],
            practises=tags[TagKind.PRACTISES],
            assesses=tags[TagKind.ASSESSES],
            fully_addressed=tuple(name for name in tags[TagKind.ADDRESSES] if name in covered),
            schemes={name: scheme for name in mentioned if (scheme := self.names.own_schemes.get(name))},
            taxonomies=self.names.classes.taxonomy_names(mentioned),
        )

    def tagged(self, position: int, *kinds: TagKind) -> tuple[int, ...]:
        """The classes that an object states under these kinds, whatever its status."""
        stated = self.stated.get(position) or ((TagKind.TEACHES, self.teaches[position]),)
        return tuple(dict.fromkeys(n for kind, numbers in stated if kind in kinds for n in numbers))

    def untagged(self) -> list[int]:
        """The objects that name no class. Naming another object, as a package's items do, is no tag."""
        completions = self.completions()
        return [
            at
            for at in self.position.values()
            if completions.issuperset(self.teaches[at])
            and completions.issuperset(chain(self.tagged(at, *TagKind), *self.requires[at]))
        ]

    def has_subclasses(self, number: int) -> bool:
        rules = self.knowledge.rules
        below = rules.down.get(number, ())
        return any(rules.statement_of(number, child).relation is Relation.SUBCLASS for child in below)

    def requirements(self, position: int) -> list[tuple[Choice, Timing]]:
        """An object's prerequisites, and then its co-requisites."""
        before = [(choice, Timing.BEFORE) for choice in self.requires[position]]
        return [*before, *self.corequisites.get(position, ())]

    def locate(self, position: int, choice: Iterable[int]) -> Location:
        """Where an object names one of these classes: in a lesson, the line of that very entry."""
        if row := self._accepted_requirement(position, choice):
            return row.location
        location = self.records[position].location
        if (lesson := self.names.classes.lessons.get(location)) is None:
            return location
        if location not in self._lines:
            meanings = ((self.names.meant_by(Tag(name)), line) for name, line in lesson.lines.items())
            self._lines[location] = {
                found[0] if len(found) == 1 else self.names.ambiguous.get(text): line
                for (text, found), line in reversed(list(meanings))
            }
        line = next(filter(None, map(self._lines[location].get, choice)), location.line)
        return location._replace(line=line)

    def body(self, position: int) -> str:
        """The text under a lesson's front matter."""
        lesson = self.names.classes.lessons.get(self.records[position].location)
        return lesson.body if lesson else ""

    def completions(self) -> set[int]:
        """The classes that only say that an object has been taken."""
        return {*self.names.completed.values(), *self.named}

    def holds(self, position: int) -> bool:
        return self.position.get(self.records[position].id) == position

    def is_inferred(self, position: int) -> bool:
        return self.records[position].requires is None and bool(self.knowledge.prerequisites)

    def infers(self, position: int, choice: Choice) -> bool:
        """Whether this requirement of an object was inferred, and not accepted in a review."""
        return self.is_inferred(position) and not self._accepted_requirement(position, choice)

    def _accepted_requirement(self, position: int, choice: Iterable[int]) -> ReviewRow | None:
        accepted = self.accepted.get(position, ())
        return next(
            (row for row, classes in accepted if row.relation == REQUIRES and classes == choice), None
        )

    def find(self, name: str) -> int:
        """The position of the object with this id, or else of the only one with this title.

        Failing both, case and spacing are forgiven.
        """
        if name in self.position:
            return self.position[name]
        if not isinstance(name, str):
            raise InputError(f"an object is named by its id as text, not by {name!r}.")
        wanted = name.strip()
        titled = [at for at in self.position.values() if wanted in self.records[at][:2]] if wanted else []
        if not titled and (key := fold(wanted)):
            titled = [
                at for name, at in self.position.items() if key in (fold(name), fold(self.records[at].title))
            ]
        if len(titled) == 1:
            return titled[0]
        ids = list(self.position)
        near = [self.records[at].id for at in titled[:8]] or nearest(wanted, ids, ids)
        hint = (
            f"Did you mean {' or '.join(f'“{other}”' for other in near)}?" if near else "Check the spelling."
        )
        raise UnknownNameError(f"no object has the id “{name}”. {hint}", name, near)

    def fork(self) -> "Objects":
        """A copy that can be changed. It shares every record."""
        fork = copy(self)
        fork.names, fork._lines = self.names.fork(), {}
        sparse = ("stated", "withdrawn", "corequisites", "accepted", "findings")
        for attribute in ("position", "requires", "teaches", *sparse):
            setattr(fork, attribute, copy(getattr(self, attribute)))
        return fork

    def place(self, records: Sequence[ObjectRecord]) -> Sequence[int]:
        """Give records their positions, as yet untagged. One with an object's id takes that object's."""
        if isinstance(records, RecordColumns) and not self.records:
            self.records, self.requires, self.teaches = records, [()] * len(records), [()] * len(records)
            vars(self).pop("position", None)
            return range(len(records))
        positions, placed = [], list(self.records)
        for record in records:
            positions.append(at := self.position.setdefault(record.id, len(placed)))
            if at == len(placed):
                placed.append(record)
                self.requires.append(())
                self.teaches.append(())
            else:
                placed[at] = record
        self.records = placed
        return positions

    def clear(self, position: int) -> None:
        """Forget what an object's tags meant."""
        self.requires[position] = self.teaches[position] = ()
        self.withdrawn.discard(position)
        for sparse in (self.stated, self.corequisites, self.accepted, self.findings):
            sparse.pop(position, None)

    def remove(self, name: str) -> int:
        position = self.find(name)
        del self.position[self.records[position].id]
        self.clear(position)
        return position
