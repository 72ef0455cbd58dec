"""How well objects match one goal, and why."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.index import Index
from skillglue.knowledge import Closure, Cone, Proof, prove
from skillglue.model import Statement


class Match(StrEnum):
    """From the strongest to the weakest."""

    COVERS = "covers"  # the goal is in the closure of what the object teaches
    PART = "part"  # that closure and the goal's only overlap
    LOOSE = "loose"  # one close or related match would make it cover


class Reason(NamedTuple):
    """Why an object matches a goal. `proof` starts from what the object teaches.

    For a part, it ends at a class that the goal also covers, as `onward` proves.
    For a loose match, it ends at one end of `link`, and `onward` leads from the other end to the goal.
    """

    goal: str
    match: Match
    proof: Proof
    link: Statement | None = None
    onward: Proof | None = None


class Goal:
    def __init__(self, index: Index, number: int) -> None:
        self._index = index
        self.number = number

    def tiers(self) -> Iterator[BitMap]:
        """For each kind of match in turn, the objects that match at least that well."""
        index = self._index
        yield index.covering((self.number,))
        found = index.covering(self._closure.reasons)
        yield found
        if index.knowledge.loose:
            above = set(index.rules.above(self.number))
            sure = [near for near, far, _ in self._links if far in above]
            found = found | index.covering(sure)
            # A match to one part of a split helps only the objects that teach the other parts.
            for near, far, _ in self._links:
                if far not in above:
                    found.update([at for at in index.covering((near,)) - found if self._with(at, far)])
        yield found

    def reason(self, position: int) -> Reason:
        """Why this object, which must be in one of the tiers, matches."""
        index, ids = self._index, self._index.names.ids
        goal, taught = ids[self.number], index.objects.teaches[position]
        if closure := self._with(position):
            return Reason(goal, Match.COVERS, prove(closure, self.number, ids))
        shared = [number for number in taught if number in self._closure]
        closure = Closure(index.rules, shared[:1] or taught)
        for number in closure.reasons:
            if number in self._closure:
                return Reason(
                    goal, Match.PART, prove(closure, number, ids), None, prove(self._closure, number, ids)
                )
        return next(
            Reason(goal, Match.LOOSE, prove(closure, near, ids), link, prove(onward, self.number, ids))
            for near, far, link in self._links
            if near in closure and (onward := self._with(position, far))
        )

    def _with(self, position: int, *extra: int) -> Closure | None:
        """The closure of an object's teaching and some more, if that covers the goal."""
        closure = Closure(self._index.rules, (*extra, *self._index.objects.teaches[position]), self._cone)
        return closure if self.number in closure else None

    @cached_property
    def _closure(self) -> Closure:
        return Closure(self._index.rules, (self.number,))

    @cached_property
    def _cone(self) -> Cone:
        return self._index.rules.cone((self.number,))

    @cached_property
    def _links(self) -> list[tuple[int, int, Statement]]:
        """The loose matches whose far end could help to cover the goal."""
        links = self._index.knowledge.loose_links
        return [(near, far, link) for far in self._cone.classes for near, link in links.get(far, ())]
