"""The learning objects, by position, with their tags as class numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from math import inf
from numbers import Real

from skillglue.index.names import Names
from skillglue.index.tags import Choice, Tagger
from skillglue.knowledge import Closure, Knowledge
from skillglue.model import Finding, InputError, LearningObject, Location, ObjectRecord, Tag, UnknownNameError
from skillglue.model.text import nearest


class Objects(Mapping[str, LearningObject]):
    """Objects by id, in the default sequence. A LearningObject is made only when one is asked for.

    A position is never reused: a removed object keeps its own, and requires and teaches nothing.
    """

    def __init__(self, names: Names, knowledge: Knowledge) -> None:
        self.names = names
        self.knowledge = knowledge
        self.position: dict[str, int] = {}
        self.records: list[ObjectRecord] = []
        self.requires: list[tuple[Choice, ...]] = []
        self.teaches: list[tuple[int, ...]] = []
        self.findings: dict[int, Sequence[Finding]] = {}

    def __len__(self) -> int:
        return len(self.position)

    def __iter__(self) -> Iterator[str]:
        return iter(self.position)

    def __contains__(self, name: object) -> bool:
        return name in self.position

    def __getitem__(self, name: str) -> LearningObject:
        position = self.position[name]
        record, ids = self.records[position], self.names.ids
        requires = tuple(tuple(ids[number] for number in choice) for choice in self.requires[position])
        teaches = tuple(ids[number] for number in self.teaches[position])
        labels = {
            c: label for choice in (*requires, teaches) for c in choice if (label := self.names.label(c))
        }
        return LearningObject(
            record.id,
            record.title,
            requires,
            teaches,
            record.minutes,
            record.metadata,
            inferred=self.is_inferred(position),
            location=record.location,
            labels=labels,
        )

    def holds(self, position: int) -> bool:
        return self.position.get(self.records[position].id) == position

    def is_inferred(self, position: int) -> bool:
        return self.records[position].requires is None and bool(self.knowledge.prerequisites)

    def find(self, name: str) -> int:
        """The position of the object with this id, or else of the only one with this title."""
        if name in self.position:
            return self.position[name]
        if not isinstance(name, str):
            raise InputError(f"an object is named by its id as text, not by {name!r}.")
        wanted = name.strip()
        titled = [at for at in self.position.values() if wanted in self.records[at][:2]] if wanted else []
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
        fork.names = self.names.fork()
        for attribute in ("position", "records", "requires", "teaches", "findings"):
            setattr(fork, attribute, copy(getattr(self, attribute)))
        return fork

    def remove(self, name: str) -> int:
        position = self.find(name)
        del self.position[self.records[position].id]
        self.requires[position] = self.teaches[position] = ()
        self.findings.pop(position, None)
        return position

    def put(self, records: Sequence[ObjectRecord]) -> list[int]:
        """Add objects, or replace in place those with the same ids. Returns the positions that changed."""
        changed = []
        for record in records:
            position = self.position.setdefault(record.id, len(self.records))
            self.records[position : position + 1] = (record,)
            changed.append(position)
        for column in (self.requires, self.teaches):
            column += [()] * (len(self.records) - len(column))
        self._tag(changed)
        if self.knowledge.prerequisites:
            self._infer(at for at in changed if self.records[at].requires is None)
        for name, completed in self.names.completed.items():
            if name in self.position and completed not in self.teaches[at := self.position[name]]:
                self.teaches[at] += (completed,)
                changed.append(at)
        return changed

    def _tag(self, positions: Sequence[int]) -> None:
        tagger = Tagger(self.names)
        # Cells come last, so that a name with a comma which another format gave whole is not split in one.
        for position in sorted(positions, key=lambda at: isinstance(self.records[at].teaches, str)):
            _, _, requires, teaches, _, location, _ = self.records[position]
            self.requires[position] = tagger.requirements(requires, location) if requires else ()
            self.teaches[position] = tagger.competencies(teaches, location)
            if tagger.findings:
                self.findings[position], tagger.findings = tagger.findings, []
            elif position in self.findings:
                del self.findings[position]

    def _infer(self, positions: Iterable[int]) -> None:
        """An object requires the direct prerequisites of what it covers, less what it covers itself."""
        names = self.names
        before: dict[int, list[int]] = {}
        for earlier, _, (later,), *_ in self.knowledge.prerequisites:
            number = names.ambiguous[earlier] if earlier in names.ambiguous else names.number[earlier]
            before.setdefault(names.number[later], []).append(number)

        @cache
        def requirements(teaches: tuple[int, ...]) -> tuple[Choice, ...]:
            covered = Closure(self.knowledge.rules, teaches).reasons
            needed = (number for later in covered for number in before.get(later, ()))
            return tuple((number,) for number in dict.fromkeys(needed) if number not in covered)

        for position in positions:
            self.requires[position] = requirements(self.teaches[position])


def as_record(item: LearningObject | ObjectRecord) -> ObjectRecord:
    if isinstance(item, ObjectRecord):
        return item
    if not isinstance(item, LearningObject) or not isinstance(item.id, str) or not item.id.strip():
        raise InputError(f"{item!r:.80} is not a LearningObject with an id.")
    location = item.location or Location(f"object “{item.id}”")
    if item.minutes is not None and not (isinstance(item.minutes, Real) and 0 <= item.minutes < inf):
        raise InputError(f"its minutes are {item.minutes!r}. Give a number from 0 up, or None.", location)

    def tags(names: Iterable[str]) -> tuple[Tag, ...]:
        listed = (names,) if isinstance(names, str) else names
        return tuple(Tag(str(name), item.labels.get(name, "")) for name in listed)

    requires = tuple(map(tags, item.requires))
    teaches = tuple((tag,) for tag in tags(item.teaches))
    return ObjectRecord(item.id, item.title, requires, teaches, item.minutes, location, item.metadata)
