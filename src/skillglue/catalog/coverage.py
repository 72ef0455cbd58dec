"""How much of each class of a framework the objects teach."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.outline import outline, tags_in_use
from skillglue.index.flow import flow
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Completion, Split, cycles, reach
from skillglue.knowledge.walks import explore, reverse
from skillglue.model import InputError, Taxonomy
from skillglue.model.display import Displayed


class Status(StrEnum):
    """A class gets the first that applies."""

    FULL = "full"  # in the closure of what all the objects teach
    PARTLY = "partly"  # something that it covers is, or is addressed, introduced or practised
    LOOSELY = "loosely"  # it would be, if close and related matches covered
    NOT_TAUGHT = "not_taught"
    NOT_CONNECTED = "not_connected"  # no mapping leads from anything taught to its taxonomy


class Row(NamedTuple):
    id: str
    parent: str | None
    depth: int  # 0 for a root
    status: Status
    objects: tuple[str, ...]  # the first of those behind the status, in the default sequence
    object_count: int


@dataclass(frozen=True, slots=True)
class Coverage(Displayed):
    taxonomies: tuple[Taxonomy, ...]  # empty where none is loaded, and the rows are the objects' tags
    counts: Mapping[Status, int]
    rows: tuple[Row, ...]  # each class once, after its first parent; siblings in their stated order
    untagged: tuple[str, ...] = ()  # the first of the objects that name no class, and so may teach anything
    untagged_count: int = 0

    def __repr__(self) -> str:
        return f"<Coverage: {self.counts[Status.FULL]:,} of {len(self.rows):,} classes fully taught>"


def coverage(index: Index, taxonomy: str | None = None, most_objects: int | None = 20) -> Coverage:
    if most_objects is not None and most_objects < 0:
        raise InputError(f"most_objects is {most_objects}. Give 0 or more, or None for all.")
    names, records = index.names, index.objects.records
    chosen, tree = outline(index, taxonomy, tags_in_use)
    teaching = _Teaching(index)
    behind = {
        number: (tuple([records[at].id for at in islice(objects, most_objects)]), len(objects))
        for number, objects in teaching.objects(number for number, _, _ in tree)
    }
    ids = names.ids
    rows = tuple(
        Row(ids[n], None if up is None else ids[up], depth, teaching.status(n), *behind.get(n, ((), 0)))
        for n, up, depth in tree
    )
    counts = Counter(row.status for row in rows)
    untagged = index.objects.untagged()
    first = tuple(records[at].id for at in untagged[:most_objects])
    return Coverage(chosen, {status: counts[status] for status in Status}, rows, first, len(untagged))


class _Teaching:
    """What the objects teach together, and which of them stand behind each class.

    In the graph that carries the objects, node n holds those that cover class n, and ~n those that teach
    any of it.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        rules = index.rules
        taught = sorted(number for number in index.teachers if isinstance(number, int))
        self._alone = set(reach(rules.down, taught))  # some one object covers each of these
        closure = Closure(rules, taught)
        self._full = set(closure.reasons)
        self._up = Completion(rules).up
        self._down = reverse(self._up)
        touched = (number for number in index.part_teachers if isinstance(number, int))
        self._begun = set(reach(self._up, self._full.union(touched)))
        self._cycle = {number: cycle[0] for cycle in cycles(self._down) for number in cycle}
        links = index.knowledge.loose_links
        closure.learn([far for near in links if near in self._full for far, _ in links[near]])
        self._reasons = closure.reasons

    def status(self, number: int) -> Status:
        if number in self._begun:
            return Status.FULL if number in self._full else Status.PARTLY
        if number in self._reasons:
            return Status.LOOSELY
        return Status.NOT_CONNECTED if self._index.is_unconnected(number) else Status.NOT_TAUGHT

    def objects(self, classes: Iterable[int]) -> Iterator[tuple[int, BitMap]]:
        wanted = {
            ~n if n in self._begun and n not in self._full else n
            for n in classes
            if n in self._begun or n in self._reasons
        }
        for node, objects in flow(reverse(explore(self._sources, wanted)), self._tagged):
            if node in wanted:
                yield max(node, ~node), objects

    def _tagged(self, node: int) -> BitMap:
        if node >= 0:
            return self._index.teachers.any_of((node,))
        return self._index.teachers.any_of((~node,)) | self._index.part_teachers.any_of((~node,))

    def _sources(self, node: int) -> Sequence[int]:
        rules, full = self._index.rules, self._full
        if node < 0:
            below = [~child for child in self._down.get(~node, ()) if child in self._begun]
            return [*below, ~node] if ~node in full and not self._is_passed_on(~node) else below
        above = rules.up.get(node, ())
        if node in self._alone:
            return [parent for parent in above if parent in self._alone]
        reason = self._reasons[node]
        proving = reason.parts if isinstance(reason, Split) else () if reason is None else (reason,)
        if node in full:
            return proving
        near = [other for other, _ in self._index.knowledge.loose_links.get(node, ()) if other in full]
        return [*proving, *near, *(parent for parent in above if parent in self._reasons)]

    def _is_passed_on(self, number: int) -> bool:
        """Whether the objects that cover a class reach its ancestors anyway, so its bitmap need not wait.

        They do by way of an only parent, or of a child with several parents.
        """
        up, cycle = self._up, self._cycle.get
        return number in self._alone and (
            len(up.get(number, ())) < 2
            or any(
                len(up[child]) > 1 and cycle(child, child) != cycle(number, number)
                for child in self._index.rules.down.get(number, ())
            )
        )
