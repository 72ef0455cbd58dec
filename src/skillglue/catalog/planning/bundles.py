"""Co-requisites for a planner that knows only prerequisites: objects that go together become one."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.courses.corequisites import MOST_TOGETHER, Helpers
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, cycles
from skillglue.model import LimitError, ObjectRecord, Tag, Timing

_MOST_TRIES = 20_000  # for each of the two searches, besides a few for each object


class _Bundle(NamedTuple):
    members: frozenset[int]  # positions
    earlier: frozenset[Choice]  # what their co-requisites leave to earlier terms


class Bundles:
    """`index` has a bundle in place of each object with co-requisites, for each way to meet them.

    Terms have no length here, so a co-requisite that lies on no cycle is as good as a prerequisite.
    """

    def __init__(self, index: Index, knows: Sequence[int]) -> None:
        self.index = self._stated = index
        self.members: Mapping[int, Sequence[int]] = {}  # by a bundle's position
        self.is_complete = True  # False where too many objects could share a strict co-requisite
        self._corequisites = index.objects.corequisites
        if not self._corequisites:
            return
        self._entry = Closure(index.rules, knows)
        self._helpers = Helpers(index.rules, index.objects.teaches)
        ties: dict[int, list[int]] = {}
        self._sharers: dict[int, list[int]] = {}  # by object: those that need it in their term
        for position, needs in self._corequisites.items():
            for choice, timing in needs:
                for helper in self._helpers.of(choice):
                    ties.setdefault(position, []).append(helper)
                    if timing is Timing.IN_TERM:
                        ties.setdefault(helper, []).append(position)
                        self._sharers.setdefault(helper, []).append(position)
        self._cycle = {position: cycle[0] for cycle in cycles(ties) for position in cycle}
        self._replace_objects(self._search())

    def steps(self, positions: Iterable[int]) -> list[Sequence[int]]:
        """A plan's objects and bundles, each as the objects that it stands for."""
        return [self.members.get(position, (position,)) for position in positions]

    def _search(self) -> list[_Bundle]:
        """The least bundles of each object, and then the larger ones in which objects share a member."""
        found: dict[_Bundle, None] = {}
        most = _MOST_TRIES + MOST_TOGETHER * len(self._corequisites)
        pending = deque(_Bundle(frozenset((position,)), frozenset()) for position in self._corequisites)
        seen = set(pending)
        for sharing in (False, True):
            while pending and len(seen) <= most * (1 + sharing):
                bundle = pending.popleft()
                if (ways := self._ways_on(bundle)) is None:
                    found[bundle] = None
                    ways = list(self._shared(bundle)) if sharing else []
                for way in ways:
                    if len(way.members) > MOST_TOGETHER:
                        self.is_complete = False
                    elif way not in seen:
                        seen.add(way)
                        pending.append(way)
            if pending and not sharing:
                location = self._stated.objects.records[min(pending[0].members)].location
                message = f"co-requisites can be combined in more than {most:,} ways. Name fewer choices."
                raise LimitError(message, location)
            self.is_complete &= not pending
            pending.extend(found)
        return list(found)

    def _ways_on(self, bundle: _Bundle) -> list[_Bundle] | None:
        """The ways to get nearer to meeting the first co-requisite that is unmet, or None if none is."""
        members, earlier = bundle
        together = BitMap(members)
        for position in together:
            for choice, timing in self._corequisites.get(position, ()):
                helpers, cone = self._helpers.of(choice), self._helpers.cone(choice)
                assumed = [] if timing is Timing.IN_TERM else [c[0] for c in earlier if len(c) == 1]
                brought = filter(self._entry.__contains__, cone.classes)
                known = Closure(self._stated.rules, chain(assumed, brought), cone)
                is_deferred = choice in earlier and (timing is Timing.BY_TERM or not helpers)
                if is_deferred or self._helpers.meet(choice, together, known):
                    continue
                deferred: list[Choice] = [choice]  # with no helper, it lets the planner name what is lacking
                if timing is Timing.IN_TERM:
                    deferred = [] if helpers else deferred
                else:
                    if helpers.intersect(together):  # earlier terms may give the rest of a split
                        parts = ((part,) for part in cone.part_of)
                        deferred += [
                            part
                            for part in parts
                            if self._helpers.of(part) and not self._helpers.meet(part, together, known)
                        ]
                    helpers = BitMap(h for h in helpers if self._cycle.get(h, h) == self._cycle.get(position))
                return [
                    *(_Bundle(members | {helper}, earlier) for helper in helpers - together),
                    *(_Bundle(members, earlier | {other}) for other in deferred),
                ]
        return None

    def _shared(self, bundle: _Bundle) -> Iterator[_Bundle]:
        sharers = set(chain.from_iterable(self._sharers.get(member, ()) for member in bundle.members))
        return (bundle._replace(members=bundle.members | {at}) for at in sorted(sharers - bundle.members))

    def _replace_objects(self, bundles: Sequence[_Bundle]) -> None:
        objects, ids = self._stated.objects, self._stated.names.ids
        uses = Counter[str]()
        records = []
        for members, earlier in bundles:
            own = [objects.records[position] for position in sorted(members)]
            name = " with ".join(record.id for record in own)
            uses[name] += 1 + (len(own) > 1 and name in objects)
            requires = dict.fromkeys(
                chain(*(objects.requires[at] for at in sorted(members)), sorted(earlier))
            )
            records.append(
                ObjectRecord(
                    name if uses[name] == 1 else f"{name} ({uses[name]})",
                    "",
                    tuple(tuple(Tag(ids[number]) for number in choice) for choice in requires),
                    tuple((Tag(ids[number]),) for at in sorted(members) for number in objects.teaches[at]),
                    None,
                    own[0].location,
                )
            )
        self.index = self._stated.changed(records, [objects.records[at].id for at in self._corequisites])
        position = self.index.objects.position
        self.members = {position[r.id]: sorted(b.members) for r, b in zip(records, bundles, strict=True)}
