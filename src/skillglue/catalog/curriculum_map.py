"""The curriculum map: what each object does for each outcome."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

from skillglue.catalog.outline import outline, tags_in_use
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Completion, reach
from skillglue.model import InputError, LimitError, TagKind, Taxonomy, Term
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.display import Displayed
from skillglue.model.messages import argument

MAX_MARKS = 1_000_000
_MAX_STEPS = 30_000_000  # classes visited, over all the objects
# In the order in which a learner meets them.
KINDS = (TagKind.ADDRESSES, TagKind.INTRODUCES, TagKind.PRACTISES, TagKind.TEACHES, TagKind.ASSESSES)


class Basis(StrEnum):
    """Why a cell has a mark."""

    STATED = "stated"  # the object has this very tag
    IMPLIED = "implied"  # its tags of this kind cover the outcome
    PART = "part"  # they reach only something that the outcome covers


class Extent(StrEnum):
    """How much of an outcome all the objects together master, or assess."""

    FULL = "full"
    PARTLY = "partly"
    NEVER = "never"


class Mark(NamedTuple):
    """`teaches` means mastered, so it is never PART: teaching a part only addresses the outcome."""

    kind: TagKind
    basis: Basis


class Outcome(NamedTuple):
    id: str
    parent: str | None
    depth: int  # 0 for a root
    mastered: Extent
    assessed: Extent
    connected: bool  # False if no mapping leads to its taxonomy from anything that is taught


class MapRow(NamedTuple):
    object: str
    term: str
    cells: Mapping[str, tuple[Mark, ...]]  # by outcome, in the map's order; empty ones are left out
    other_tags: Mapping[TagKind, tuple[str, ...]]  # the classes that it states and that are not on the map


@dataclass(frozen=True, slots=True)
class CurriculumMap(Displayed):
    taxonomies: tuple[Taxonomy, ...]  # empty where none is loaded, and the outcomes are the objects' tags
    outcomes: tuple[Outcome, ...]  # each after its first parent
    rows: tuple[MapRow, ...]  # in the course's order, without objects that teach nobody

    def __repr__(self) -> str:
        return f"<CurriculumMap: {len(self.rows):,} objects by {len(self.outcomes):,} outcomes>"


def curriculum_map(
    index: Index, terms: Sequence[Term], taxonomy: str | None, depth: int | None
) -> CurriculumMap:
    if depth is not None and depth < 1:
        raise InputError(argument("depth") + f" is {depth}. It counts levels, so give 1 or more.")
    names, objects = index.names, index.objects
    chosen, whole_tree = outline(index, taxonomy, _tags)
    tree = [(number, parent, level) for number, parent, level in whole_tree if depth is None or level < depth]
    if not tree:
        raise InputError("there is no outcome to map. Load a framework, or tag the objects.")
    marker = _Marker(index, [number for number, _, _ in tree])
    placed = [(objects.find(name), term.name) for term in terms for name in term.objects]
    placed = [(at, term) for at, term in placed if at not in objects.withdrawn]
    rows = tuple(marker.row(at, term) for at, term in placed)
    mastered = marker.reached(TagKind.TEACHES, tuple({n for at, _ in placed for n in objects.teaches[at]}))
    tested = {number for at, _ in placed for number in objects.tagged(at, TagKind.ASSESSES)}
    assessed = marker.reached(TagKind.ASSESSES, tuple(tested))
    outcomes = tuple(
        Outcome(
            names.ids[number],
            None if parent is None else names.ids[parent],
            level,
            mastered.get(number, Extent.NEVER),
            assessed.get(number, Extent.NEVER),
            number in assessed or not index.is_unconnected(number),
        )
        for number, parent, level in tree
    )
    return CurriculumMap(chosen, outcomes, rows)


def _tags(index: Index) -> list[int]:
    """A matrix's outcome that no course has a mark for is the one that matters most."""
    names = index.names
    headed = (tag for source in names.classes.sources for m in source.matrices for tag in m.outcomes)
    return [*chain.from_iterable(names.meant_by(tag)[1] for tag in headed), *tags_in_use(index)]


class _Marker:
    """Carries tags to the outcomes. Objects with the same tags share the work."""

    def __init__(self, index: Index, outcomes: Sequence[int]) -> None:
        self._index = index
        self._place = {number: place for place, number in enumerate(outcomes)}
        self._completions = index.objects.completions()
        self._up = Completion(index.rules).up
        self._marks = self._steps = 0
        self.reached = cache(self._reached)

    def row(self, position: int, term: str) -> MapRow:
        stop_if_cancelled()
        objects, ids = self._index.objects, self._index.names.ids
        found: dict[int, dict[TagKind, Basis]] = {}
        others = {}
        for kind in KINDS:
            stated = self._classes(objects.tagged(position, kind))
            tags = self._classes(objects.teaches[position]) if kind is TagKind.TEACHES else stated
            own = set(stated)
            for number, extent in self.reached(kind, tags).items():
                marks = found.setdefault(number, {})
                if extent is Extent.FULL:
                    marks[kind] = Basis.STATED if number in own else Basis.IMPLIED
                else:
                    marks.setdefault(TagKind.ADDRESSES if kind is TagKind.TEACHES else kind, Basis.PART)
            if outside := [ids[number] for number in stated if number not in self._place]:
                others[kind] = tuple(outside)
        self._spend(marks=sum(map(len, found.values())))
        cells = {ids[number]: _cell(found[number]) for number in sorted(found, key=self._place.__getitem__)}
        return MapRow(objects.records[position].id, term, cells, others)

    def _classes(self, tags: Iterable[int]) -> tuple[int, ...]:
        return tuple([number for number in tags if number not in self._completions])

    def _reached(self, kind: TagKind, tags: tuple[int, ...]) -> Mapping[int, Extent]:
        """Only teaching passes down: to introduce or assess a class is not to do so for all under it."""
        covered: Collection[int] = Closure(self._index.rules, tags).reasons
        above = reach(self._up, covered if kind is TagKind.TEACHES else tags)
        self._spend(steps=len(covered) + len(above))
        return {n: Extent.FULL if n in covered else Extent.PARTLY for n in above if n in self._place}

    def _spend(self, marks: int = 0, steps: int = 0) -> None:
        self._marks += marks
        self._steps += steps
        if self._marks > MAX_MARKS:
            cause = f"the map would have more than the limit of {MAX_MARKS:,} marks. Narrow it with "
            raise LimitError(cause + argument("taxonomy") + " or " + argument("depth") + ".")
        if self._steps > _MAX_STEPS:
            raise LimitError("the objects' tags cover too many classes for one map. Load fewer objects.")


def _cell(marks: Mapping[TagKind, Basis]) -> tuple[Mark, ...]:
    """Addressing goes without saying where the outcome is mastered."""
    silent = TagKind.TEACHES in marks and marks.get(TagKind.ADDRESSES) is not Basis.STATED
    return tuple(
        Mark(kind, marks[kind]) for kind in KINDS if kind in marks and not (silent and kind is KINDS[0])
    )
