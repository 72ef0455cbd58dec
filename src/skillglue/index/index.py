"""The immutable, indexed catalog that every question is answered from."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pyroaring import BitMap

from skillglue.index.classes import Connections
from skillglue.index.directory import ObjectDirectory
from skillglue.index.fulltext import Passage
from skillglue.index.objects import Objects
from skillglue.index.passages import object_passages
from skillglue.index.postings import Entries, Postings
from skillglue.index.statements import Tagged
from skillglue.index.tags import Choice
from skillglue.index.teachers import Taught, Teachers
from skillglue.index.unread import UnreadPart, failed_inferences, without_objects
from skillglue.index.updates import put_objects
from skillglue.index.words import WordIndex
from skillglue.knowledge import Closure, reach
from skillglue.model import PARTIAL_KINDS, Finding, ObjectRecord, Source
from skillglue.model.collector import collector_paused
from skillglue.model.languages import language_key
from skillglue.model.record_columns import column_of
from skillglue.model.reviews import ReviewRow

if TYPE_CHECKING:
    from skillglue.index.fulltext.searcher import WordSearcher
    from skillglue.index.requirements import RequirementIndex


# The field of a record that each facet reads, and the keys that its value gives.
_FACETS: dict[str, tuple[str, Callable[[Any], Iterable[Hashable]]]] = {
    "minutes": ("minutes", lambda minutes: (minutes,)),
    "language": ("metadata", lambda metadata: map(language_key, metadata.languages)),
}
_FEW_OBJECTS = 2_000  # so few are tested faster one by one


class Inputs(NamedTuple):
    """What an index was built from, at the stages that a patch starts from."""

    given: Sequence[Source]
    reconciled: Sequence[Source]  # with distinct ids, but without the findings that the index adds
    tagged: Sequence[Tagged]
    directory: ObjectDirectory
    marks: Sequence[ReviewRow]  # those of curriculum matrices
    mark_findings: Sequence[Finding]


class Index:
    """Indexes over the objects are built on first use. A changed catalog patches them."""

    def __init__(
        self,
        objects: Objects,
        inputs: Inputs,
        connections: Connections,
        findings: Sequence[Finding],
        unread: Sequence[UnreadPart],
    ) -> None:
        self.objects = objects
        self.names = objects.names
        self.knowledge = objects.knowledge
        self.rules = objects.knowledge.rules
        self.inputs = inputs
        self.connections = connections
        self.statement_findings = findings
        self.unread = unread
        self._facets: dict[str, Postings] = {}
        self._facet_sets: dict[str, dict[Hashable, BitMap]] = {}
        self._words = WordIndex[ObjectRecord]()
        self._ready: tuple[RequirementIndex, BitMap] | None = (
            None  # with the positions changed since it was built
        )

    def changed(self, records: Sequence[ObjectRecord], removed: Iterable[str]) -> "Index":
        objects = self.objects.fork()
        gone = BitMap(map(objects.remove, removed))
        positions = gone | BitMap(put_objects(objects, records))
        gone.update([objects.position[record.id] for record in records])
        unread = [*without_objects(self.unread, gone), *failed_inferences(objects, gone)]
        index = Index(objects, self.inputs, self.connections, self.statement_findings, unread)
        index.inherit(self, positions)
        return index

    def inherit(self, before: "Index", changed: Iterable[int]) -> None:
        """Patch the indexes that an earlier catalog has built, for its changed objects and rules."""
        positions = BitMap(changed)
        old, new = positions & before.everything, BitMap(at for at in positions if self.objects.holds(at))
        self.everything = (before.everything - old) | new
        moved = [] if self.knowledge is before.knowledge else self.knowledge.moved
        if "teachers" in vars(before) and moved is not None:
            teachers = before.teachers.with_rules(self.rules, moved) if moved else before.teachers
            self.teachers = teachers.with_taught(before._taught(old), self._taught(new))
        if "part_teachers" in vars(before):
            self.part_teachers = before.part_teachers.copy().change(before._parts(old), self._parts(new))
        for name, postings in before._facets.copy().items():
            self._facets[name] = postings.copy().change(before._entries(name, old), self._entries(name, new))
        has_same_records = old == new and all(
            self.objects.records[at] == before.objects.records[at] for at in new
        )
        self._words = before._words if has_same_records else before._words.fork()
        if before._ready and len(stale := before._ready[1] | positions) <= _FEW_OBJECTS:
            self._ready = before._ready[0], stale

    @cached_property
    def everything(self) -> BitMap:
        return BitMap(self.objects.positions())

    def covering(self, classes: Iterable[int]) -> BitMap:
        """The objects that, each alone, cover at least one of these classes."""
        return self.teachers.any_of(reach(self.rules.up, classes))

    @cached_property
    def teachers(self) -> Teachers:
        with collector_paused():
            return Teachers(self.rules, Postings(enumerate(self.objects.teaches)), self.rules.splits_of)

    def _taught(self, positions: Iterable[int]) -> Taught:
        return [(position, self.objects.teaches[position]) for position in positions]

    @cached_property
    def part_teachers(self) -> Postings:
        """Objects by what they address, introduce or practise."""
        with collector_paused():
            return Postings(self._parts(self.objects.stated))

    def _parts(self, positions: Iterable[int]) -> Entries:
        objects = self.objects
        return ((at, objects.tagged(at, *PARTIAL_KINDS)) for at in positions if at not in objects.withdrawn)

    def facet(self, name: str) -> Postings:
        """Objects by "minutes" or by "language"."""
        if name not in self._facets:
            field, keys = _FACETS[name]
            values = column_of(self.objects.records, field)
            with collector_paused():
                self._facets[name] = Postings((at, keys(values[at])) for at in self.everything)
        return self._facets[name]

    def having(self, facet: str, accepts: Callable[[Any], bool], among: BitMap) -> BitMap:
        """Those of the objects with a value of the facet that passes a test."""
        if facet not in self._facet_sets:
            postings = self.facet(facet)
            self._facet_sets[facet] = {key: postings.any_of((key,)) for key in postings}
        by_value = self._facet_sets[facet].items()
        return BitMap().union(*(among & found for value, found in by_value if accepts(value)))

    def word_searcher(self) -> "WordSearcher":
        return self._words.searcher(lambda: self._records_at(self.everything), self._passages)

    def word_searcher_for(self, positions: BitMap) -> "WordSearcher":
        """One that knows only these objects, and is not kept."""
        return WordIndex[ObjectRecord]().searcher(lambda: self._records_at(positions), self._passages)

    @cached_property
    def _passages(self) -> Callable[[ObjectRecord], Iterable[Passage]]:
        return partial(object_passages, self.names.classes)

    def _records_at(self, positions: BitMap) -> list[ObjectRecord | None]:
        records: list[ObjectRecord | None] = list(self.objects.records)
        for at in positions.flip(0, len(records)):
            records[at] = None
        return records

    def _entries(self, facet: str, positions: Iterable[int]) -> Entries:
        (field, keys), records = _FACETS[facet], self.objects.records
        return ((position, keys(getattr(records[position], field))) for position in positions)

    def unmet(self, position: int, known: Closure) -> list[Choice]:
        classes = known.reasons.keys()
        return [choice for choice in self.objects.requires[position] if classes.isdisjoint(choice)]

    def ready(self, known: Closure, among: BitMap, short: int = 0) -> BitMap:
        """Those of the objects that have at most `short` requirements unmet, and are in use."""
        found = BitMap()
        if self.objects.withdrawn:
            among = among - BitMap(self.objects.withdrawn)
        if len(among) > _FEW_OBJECTS:
            if self._ready is None:
                from skillglue.index.requirements import RequirementIndex

                with collector_paused():
                    self._ready = RequirementIndex(self.objects.requires, len(self.names.ids)), BitMap()
            indexed, stale = self._ready
            found = (indexed.ready(known.reasons, short) - stale) & among
            among = among & stale
        found.update([position for position in among if len(self.unmet(position, known)) <= short])
        return found

    @cached_property
    def _taught_groups(self) -> set[str]:
        ids = self.names.ids
        taught = (*self.teachers, *self.part_teachers)
        return {self.connections.group(ids[number]) for number in taught if isinstance(number, int)}

    def is_unconnected(self, number: int) -> bool:
        """Whether objects teach something, and no mapping leads from any of it to this class's taxonomy."""
        return (
            number < self.names.classes.defined
            and bool(self._taught_groups)
            and self.connections.group(self.names.ids[number]) not in self._taught_groups
        )
