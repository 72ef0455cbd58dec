"""Adding and replacing objects, and working out what each then requires and teaches."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain, filterfalse
from operator import attrgetter

from skillglue.index.inference import infer_requirements
from skillglue.index.object_names import find_named, may_be_class
from skillglue.index.objects import Objects
from skillglue.index.tags import Tagger
from skillglue.model import COMPLETED, NO_SCHEDULE, ObjectRecord, Part, Tag, TagKind, Timing
from skillglue.model.record_columns import RecordColumns, column_of
from skillglue.model.reviews import REQUIRES

_RUN = 256  # rows of a table that are tagged together; one that is not plain slows only its own run


def put_objects(objects: Objects, records: Sequence[ObjectRecord]) -> Iterable[int]:
    """Add objects, or replace in place those with the same ids. Returns the positions that changed."""
    placed = objects.place(records)
    if isinstance(objects.records, RecordColumns):
        _Tagging(objects).tag_table(objects.records)
    else:
        listed = (record for record in records if not isinstance(record.teaches, str))
        objects.names.schemes = objects.names.schemes.with_records(listed)
        _Tagging(objects).tag(placed)
    named = _teach_own_names(objects, placed)
    if objects.knowledge.prerequisites:
        _infer(objects, [at for at in chain(placed, named) if objects.records[at].requires is None])
    return chain(placed, named, _teach_completions(objects))


class _Tagging:
    """One pass over some records, which writes their tags into the objects as class numbers."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._tagger = Tagger(objects.names, objects.named)
        self._reviewed = objects.reviews.accepted_tags
        self._has_subclasses = cache(objects.has_subclasses)

    def tag(self, positions: Sequence[int]) -> None:
        records = self._objects.records
        # Cells come last, so that a name with a comma which another format gave whole is not split in one.
        for at in sorted(positions, key=lambda at: isinstance(records[at].teaches, str)):
            self._tag_record(at, records[at])

    def tag_table(self, table: RecordColumns) -> None:
        for start in range(0, len(table), _RUN):
            rows = slice(start, start + _RUN)
            if not self._tag_plain_rows(table, rows):
                for at, record in enumerate(table.peek(rows), start):
                    self._tag_record(at, record)

    def _tag_plain_rows(self, table: RecordColumns, rows: slice) -> bool:
        """Tag rows without making their records, if they only require and teach classes that are known."""
        column = partial(column_of, table, rows=rows)
        schedules = column("schedule")
        numbered = (
            schedules.count(NO_SCHEDULE) == len(schedules)
            and not any(column("contributions"))
            and not any(map(attrgetter("status"), column("metadata")))
            and not (self._reviewed and self._reviewed.keys() & column("id"))
            and self._tagger.plain_rows(column("requires"), column("teaches"))
        )
        if numbered:
            self._objects.requires[rows], self._objects.teaches[rows] = numbered
        return bool(numbered)

    def _tag_record(self, position: int, record: ObjectRecord) -> None:
        objects, tagger = self._objects, self._tagger
        name, _, requires, teaches, _, location, metadata, schedule, contributions = record
        objects.clear(position)
        objects.requires[position] = tagger.requirements(requires, location) if requires else ()
        objects.teaches[position] = tagger.competencies(teaches, location)
        if contributions or metadata.status or name in self._reviewed:
            self._tag_contributions(position, record)
        if schedule is not NO_SCHEDULE:
            self._tag_corequisites(position, record)
            is_goal = schedule.in_degree_plan or location in objects.names.classes.lessons
            if is_goal and not teaches:  # a plan can then aim at the object itself
                tagger.competencies(((Tag(COMPLETED + name),),), location)
        if tagger.findings:
            objects.findings[position], tagger.findings = tagger.findings, []

    def _tag_contributions(self, position: int, record: ObjectRecord) -> None:
        objects, competencies = self._objects, self._tagger.competencies
        others = [(kind, competencies(tags, record.location)) for kind, tags in record.contributions]
        objects.stated[position] = ((TagKind.TEACHES, objects.teaches[position]), *others)
        if record.id in self._reviewed:
            self._tag_accepted(position, record)
        if record.metadata.status:
            objects.withdrawn.add(position)
            objects.teaches[position] = ()
        else:
            whole = filterfalse(self._has_subclasses, objects.tagged(position, TagKind.ADDRESSES))
            objects.teaches[position] = tuple(
                dict.fromkeys((*objects.tagged(position, TagKind.TEACHES), *whole))
            )

    def _tag_accepted(self, position: int, record: ObjectRecord) -> None:
        objects, tagger = self._objects, self._tagger
        accepted = objects.accepted[position] = []
        for row in self._reviewed[record.id]:
            tags = (tuple(map(Tag, row.classes)),)
            if row.relation == REQUIRES:
                (classes,) = tagger.requirements(tags, row.location)
                if classes not in objects.requires[position]:
                    objects.requires[position] += (classes,)
                    accepted.append((row, classes))
            else:
                kind, classes = TagKind(row.relation), tagger.competencies(tags, row.location)
                if not set(objects.tagged(position, kind)).issuperset(classes):
                    objects.stated[position] += ((kind, classes),)
                    accepted.append((row, classes))

    def _tag_corequisites(self, position: int, record: ObjectRecord) -> None:
        schedule, requirements = record.schedule, self._tagger.requirements
        cells = {Timing.BY_TERM: schedule.corequisites, Timing.IN_TERM: schedule.strict_corequisites}
        if found := [(c, when) for when, tags in cells.items() for c in requirements(tags, record.location)]:
            self._objects.corequisites[position] = tuple(found)


def _teach_own_names(objects: Objects, tagged: Sequence[int]) -> list[int]:
    """Let each object teach the tags that name it. Returns the other positions that changed."""
    before = objects.named
    former = set(before.values()).intersection(objects.positions() if before else ()).difference(tagged)
    _Tagging(objects).tag(list(former))
    objects.named = _named_by_tags(objects)
    if objects.named.keys() != before.keys() and objects.names.classes.defined:
        # A tag is reported as unknown only while it names nothing.
        affected = objects.named.keys() ^ before.keys()
        former.update(
            at
            for at in objects.positions()
            if any(not affected.isdisjoint(choice) for choice, _ in objects.requirements(at))
        )
        _Tagging(objects).tag(list(former))
    for number, position in objects.named.items():
        if position not in objects.withdrawn:
            objects.teaches[position] += (number,)
    return list(former.union(objects.named.values()).difference(tagged))


def _named_by_tags(objects: Objects) -> dict[int, int]:
    """The tags that nothing defines, maps or contributes to, and that are one object's id or title."""
    names = objects.names
    unknown = set(range(len(objects.knowledge.number), len(names.ids))).difference(names.ambiguous.values())
    if unknown:
        stated = (numbers for tags in objects.stated.values() for _, numbers in tags)
        unknown.difference_update(chain.from_iterable(chain(objects.teaches, stated)))
    if not unknown:
        return {}
    texts = {number: names.ids[number] for number in sorted(unknown)}
    named = find_named(texts, objects.position, column_of(objects.records, "title"))
    return {number: at for number, at in named.items() if not may_be_class(objects.records[at])}


def _infer(objects: Objects, positions: Sequence[int]) -> None:
    names = objects.names
    before: dict[int, list[int]] = {}
    for earlier, _, (later,), *_ in objects.knowledge.prerequisites:
        number = names.ambiguous[earlier] if earlier in names.ambiguous else names.number[earlier]
        before.setdefault(names.number[later], []).append(number)

    lessons = (objects.teaches[at] for at in positions)
    requirements = infer_requirements(objects.knowledge.rules, before, lessons)
    for position in positions:
        inferred, accepted = requirements[objects.teaches[position]], objects.accepted.get(position, ())
        added = [c for row, c in accepted if row.relation == REQUIRES and c not in inferred]
        objects.requires[position] = (*inferred, *added) if added else inferred


def _teach_completions(objects: Objects) -> list[int]:
    """Let each object teach the class that says it was taken. Returns the positions that changed."""
    names, changed, owners = objects.names, [], dict(objects.named)
    for name, completed in names.completed.items():
        if (at := objects.position.get(name)) is not None:
            owners[completed] = at
            if at not in objects.withdrawn and completed not in objects.teaches[at]:
                objects.teaches[at] += (completed,)
                changed.append(at)
    names.owners = {names.ids[number]: Part(*objects.records[at][:2]) for number, at in owners.items()}
    return changed
