"""The learning objects, by position, with their tags as class numbers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from itertools import chain, count, filterfalse, repeat

from skillglue.index.inference import infer_requirements
from skillglue.index.names import Names
from skillglue.index.object_names import find_named
from skillglue.index.plain_rows import runs_of, tag_plain_rows
from skillglue.index.reviews import Reviews
from skillglue.index.tags import Choice, Tagger
from skillglue.knowledge import Knowledge
from skillglue.model import (
    COMPLETED,
    NO_SCHEDULE,
    Finding,
    InputError,
    LearningObject,
    Location,
    ObjectRecord,
    Part,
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

    def remove(self, name: str) -> int:
        position = self.find(name)
        del self.position[self.records[position].id]
        self.requires[position] = self.teaches[position] = ()
        self.stated.pop(position, None)
        self.withdrawn.discard(position)
        self.corequisites.pop(position, None)
        self.accepted.pop(position, None)
        self.findings.pop(position, None)
        return position

    def put(self, records: Sequence[ObjectRecord]) -> Iterable[int]:
        """Add objects, or replace in place those with the same ids. Returns the positions that changed."""
        is_table = isinstance(records, RecordColumns) and not self.records
        placed = self._adopt(records) if is_table else self._place(records)
        for column in (self.requires, self.teaches):
            column.extend(repeat((), len(self.records) - len(column)))
        if isinstance(self.records, RecordColumns):
            self._tag_table(self.records)
        else:
            listed = (record for record in records if not isinstance(record.teaches, str))
            self.names.schemes = self.names.schemes.with_records(listed)
            self._tag(placed)
        named = self._teach_own_names(placed)
        if self.knowledge.prerequisites:
            self._infer(at for at in chain(placed, named) if self.records[at].requires is None)
        return chain(placed, named, self._teach_completions())

    def _adopt(self, table: Sequence[ObjectRecord]) -> Sequence[int]:
        self.records = table
        vars(self).pop("position", None)
        return range(len(table))

    def _place(self, records: Sequence[ObjectRecord]) -> Sequence[int]:
        positions, placed = [], list(self.records)
        for record in records:
            positions.append(at := self.position.setdefault(record.id, len(placed)))
            if at == len(placed):
                placed.append(record)
            else:
                placed[at] = record
        self.records = placed
        return positions

    def _teach_completions(self) -> list[int]:
        """Let each object teach the class that says it was taken. Returns the positions that changed."""
        names, changed, owners = self.names, [], dict(self.named)
        for name, completed in names.completed.items():
            if (at := self.position.get(name)) is not None:
                owners[completed] = at
                if at not in self.withdrawn and completed not in self.teaches[at]:
                    self.teaches[at] += (completed,)
                    changed.append(at)
        names.owners = {names.ids[number]: Part(*self.records[at][:2]) for number, at in owners.items()}
        return changed

    def _tag_table(self, table: RecordColumns) -> None:
        tagger, has_subclasses = Tagger(self.names, self.named), cache(self.has_subclasses)
        for rows in runs_of(table):
            if numbered := tag_plain_rows(table, rows, tagger, self.reviews.accepted_tags):
                self.requires[rows], self.teaches[rows] = numbered
            else:
                self._tag_each(enumerate(table.peek(rows), rows.start), tagger, has_subclasses)

    def _tag(self, positions: Sequence[int]) -> None:
        # Cells come last, so that a name with a comma which another format gave whole is not split in one.
        listed = [at for at in positions if not isinstance(self.records[at].teaches, str)]
        in_cells = filterfalse(set(listed).__contains__, positions)
        records = ((at, self.records[at]) for at in chain(listed, in_cells))
        self._tag_each(records, Tagger(self.names, self.named), cache(self.has_subclasses))

    def _tag_each(
        self,
        records: Iterable[tuple[int, ObjectRecord]],
        tagger: Tagger,
        has_subclasses: Callable[[int], bool],
    ) -> None:
        reviewed = self.reviews.accepted_tags
        for position, record in records:
            name, _, requires, teaches, _, location, metadata, schedule, contributions = record
            self.requires[position] = tagger.requirements(requires, location) if requires else ()
            self.teaches[position] = tagger.competencies(teaches, location)
            if contributions or metadata.status or name in reviewed:
                self._tag_contributions(position, tagger, has_subclasses)
            elif position in self.stated:
                del self.stated[position]
                self.withdrawn.discard(position)
                self.accepted.pop(position, None)
            if schedule is not NO_SCHEDULE or self.corequisites:
                self._tag_corequisites(position, tagger)
                is_goal = schedule.in_degree_plan or location in self.names.classes.lessons
                if is_goal and not teaches:  # a plan can then aim at the object itself
                    tagger.competencies(((Tag(COMPLETED + name),),), location)
            if tagger.findings:
                self.findings[position], tagger.findings = tagger.findings, []
            elif position in self.findings:
                del self.findings[position]

    def _tag_contributions(
        self, position: int, tagger: Tagger, has_subclasses: Callable[[int], bool]
    ) -> None:
        record, taught = self.records[position], self.teaches[position]
        others = [(kind, tagger.competencies(tags, record.location)) for kind, tags in record.contributions]
        self.stated[position] = ((TagKind.TEACHES, taught), *others)
        self.accepted.pop(position, None)
        if record.id in self.reviews.accepted_tags:
            self._tag_accepted(position, tagger)
            taught = self.tagged(position, TagKind.TEACHES)
        if record.metadata.status:
            self.withdrawn.add(position)
            self.teaches[position] = ()
        else:
            self.withdrawn.discard(position)
            whole = filterfalse(has_subclasses, self.tagged(position, TagKind.ADDRESSES))
            self.teaches[position] = tuple(dict.fromkeys((*taught, *whole)))

    def _tag_accepted(self, position: int, tagger: Tagger) -> None:
        accepted = self.accepted[position] = []
        for row in self.reviews.accepted_tags[self.records[position].id]:
            tags = (tuple(map(Tag, row.classes)),)
            if row.relation == REQUIRES:
                (classes,) = tagger.requirements(tags, row.location)
                if classes not in self.requires[position]:
                    self.requires[position] += (classes,)
                    accepted.append((row, classes))
            else:
                kind, classes = TagKind(row.relation), tagger.competencies(tags, row.location)
                if not set(self.tagged(position, kind)).issuperset(classes):
                    self.stated[position] += ((kind, classes),)
                    accepted.append((row, classes))

    def _tag_corequisites(self, position: int, tagger: Tagger) -> None:
        schedule, location = self.records[position].schedule, self.records[position].location
        cells = {Timing.BY_TERM: schedule.corequisites, Timing.IN_TERM: schedule.strict_corequisites}
        if found := tuple(
            (c, when) for when, tags in cells.items() for c in tagger.requirements(tags, location)
        ):
            self.corequisites[position] = found
        else:
            self.corequisites.pop(position, None)

    def _teach_own_names(self, tagged: Sequence[int]) -> list[int]:
        """Let each object teach the tags that name it. Returns the other positions that changed."""
        before = self.named
        former = (
            set(before.values()).intersection(self.position.values() if before else ()).difference(tagged)
        )
        self._tag(list(former))
        self.named = self._named_by_tags()
        if self.named.keys() != before.keys() and self.names.classes.defined:
            # A tag is reported as unknown only while it names nothing.
            affected = self.named.keys() ^ before.keys()
            former.update(
                at
                for at in self.position.values()
                if any(not affected.isdisjoint(choice) for choice, _ in self.requirements(at))
            )
            self._tag(list(former))
        for number, position in self.named.items():
            if position not in self.withdrawn:
                self.teaches[position] += (number,)
        return list(former.union(self.named.values()).difference(tagged))

    def _named_by_tags(self) -> dict[int, int]:
        """The tags that nothing defines, maps or contributes to, and that are one object's id or title."""
        ids = self.names.ids
        unknown = set(range(len(self.knowledge.number), len(ids))).difference(self.names.ambiguous.values())
        stated = (numbers for tags in self.stated.values() for _, numbers in tags)
        if not (unknown := unknown and unknown.difference(chain.from_iterable(chain(self.teaches, stated)))):
            return {}
        titles = column_of(self.records, "title")
        return find_named({number: ids[number] for number in sorted(unknown)}, self.position, titles)

    def _infer(self, positions: Iterable[int]) -> None:
        names = self.names
        before: dict[int, list[int]] = {}
        for earlier, _, (later,), *_ in self.knowledge.prerequisites:
            number = names.ambiguous[earlier] if earlier in names.ambiguous else names.number[earlier]
            before.setdefault(names.number[later], []).append(number)

        positions = list(positions)
        requirements = infer_requirements(
            self.knowledge.rules, before, (self.teaches[at] for at in positions)
        )
        for position in positions:
            inferred, accepted = requirements[self.teaches[position]], self.accepted.get(position, ())
            added = [c for row, c in accepted if row.relation == REQUIRES and c not in inferred]
            self.requires[position] = (*inferred, *added) if added else inferred
