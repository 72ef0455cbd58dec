"""All about one class: what it covers, what suffices for it, and how some knowledge stands to it."""

from collections.abc import Sequence

from skillglue.catalog.gaps import Gap, Outset, Walk
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Proof, prove
from skillglue.knowledge.closing import closing_sets
from skillglue.model.display import Displayed
from skillglue.spaces import SetFamily


class Explanation(Displayed):
    """It has a `proof` if what is known covers the class, and otherwise a `gap`."""

    def __init__(self, index: Index, goal: int, knows: Sequence[int]) -> None:
        self._index = index
        self._goal = goal
        ids = index.names.ids
        walk = Walk(Outset(index, knows), ())
        self._known = walk.attainment.timeline.closure
        self.id = ids[goal]
        self.knows = tuple(ids[number] for number in knows)
        self.proof: Proof | None = prove(self._known, goal, ids) if goal in self._known else None
        self.gap: Gap | None = None if self.proof else walk.gap((goal,), 1)

    @property
    def covers(self) -> tuple[str, ...]:
        """The other classes that this one covers, nearest first."""
        covered = Closure(self._index.rules, (self._goal,)).reasons
        return tuple(self._index.names.ids[number] for number in covered)[1:]

    def closing_sets(self, max_states: int = 100_000) -> SetFamily:
        """Every minimal set of classes that, added to what is known, covers this one."""
        return closing_sets(self._known, self._goal, self._index.names.ids, max_states)
