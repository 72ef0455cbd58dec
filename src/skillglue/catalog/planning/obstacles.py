"""Why no course reaches a class."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillglue.catalog.errors import UnreachableError
from skillglue.catalog.planning.exploration import Exploration
from skillglue.index.index import Index
from skillglue.knowledge import cycles, reach
from skillglue.knowledge.closing import helpful_splits
from skillglue.knowledge.walks import explore, reverse
from skillglue.model.text import listing


class _Deadlock(NamedTuple):
    positions: list[int]
    classes: list[int]  # what these objects wait for


class Obstacles:
    """The root causes behind unreachable classes. Finding them uses the exploration up.

    They are read from a graph of what waits for what, whose nodes are classes and, as ~position, objects.
    """

    def __init__(self, index: Index, exploration: Exploration, unreachable: Sequence[int]) -> None:
        self._index = index
        self._exploration = exploration
        self._unreachable = unreachable
        self._waits = explore(
            lambda node: self._ways_to(node) if node >= 0 else self._lacks(~node), unreachable
        )
        self.untaught = [node for node, awaited in self._waits.items() if not awaited]
        self.deadlocks = self._deadlocks()

    def _ways_to(self, number: int) -> list[int]:
        """A class's teachers, the nearest classes above it that have any, and the parts that it lacks."""
        index, up = self._index, self._index.rules.up
        ways = [~position for position in index.teachers.any_of((number,))]
        climbed, above = [number], {number}
        for current in climbed:
            for coverer in up.get(current, ()):
                if coverer not in above:
                    above.add(coverer)
                    (ways if index.teachers.any_of((coverer,)) else climbed).append(coverer)
        for split in helpful_splits(index.rules, climbed, above):
            missing = [part for part in split.parts if not self._exploration.can_meet((part,))]
            # Where nothing of a split is taught, the class itself is the better name for the lack.
            if len(missing) < len(split.parts) or index.covering(missing):
                ways += missing
        return ways

    def _lacks(self, position: int) -> list[int]:
        choices = self._index.objects.requires[position]
        return [number for choice in choices if not self._exploration.can_meet(choice) for number in choice]

    def _deadlocks(self) -> list[_Deadlock]:
        """The cycles that still stand once all that they wait for outside themselves is granted."""
        exploration, deadlocks = self._exploration, []
        exploration.learn(self.untaught)
        pending = cycles(self._waits)[::-1]
        while pending:
            cycle = pending.pop()
            standing = dict.fromkeys(filter(self._still_waits, cycle))
            if len(standing) < len(cycle):
                pending += cycles({node: self._waits[node] for node in standing})[::-1]
                continue
            required = {number for node in cycle if node < 0 for number in self._waits[node]}
            if classes := [node for node in cycle if node in required]:
                deadlocks.append(_Deadlock(sorted(~node for node in cycle if node < 0), classes))
            else:  # splits that lead only to one another
                self.untaught += cycle
            exploration.learn(classes or cycle)
            pending.append(cycle)
        return deadlocks

    def _still_waits(self, node: int) -> bool:
        known = self._exploration.known
        return node not in known if node >= 0 else bool(self._index.unmet(~node, known))

    def _objects(self, deadlock: _Deadlock) -> tuple[str, ...]:
        records = self._index.objects.records
        return tuple(records[at].id for at in deadlock.positions)

    def deadlock_behind(self) -> dict[int, tuple[str, ...]]:
        """For each class that waits for a deadlock, the ids of that deadlock's objects."""
        waiters = reverse(self._waits)
        behind: dict[int, tuple[str, ...]] = {}
        for deadlock in self.deadlocks:
            behind.update(dict.fromkeys(deadlock.classes, self._objects(deadlock)))
        for node in reach(waiters, list(behind)):
            for waiter in waiters.get(node, ()):
                behind.setdefault(waiter, behind[node])
        return behind

    def error(self) -> UnreachableError:
        names = self._index.names

        def shown(numbers: Iterable[int]) -> str:
            return listing([names.show(names.ids[number]) for number in numbers])

        unclear = [number for number in self.untaught if names.ids[number] in names.ambiguous]
        untaught = [number for number in self.untaught if names.ids[number] not in names.ambiguous]
        causes = [f"nothing teaches {shown(untaught)}"] if untaught else []
        causes += [f"the requirement {shown(unclear)} fits several classes"] if unclear else []
        for deadlock in self.deadlocks[:3]:
            objects = [f"“{name}”" for name in self._objects(deadlock)]
            waits = "wait on one another" if len(objects) > 1 else "waits on itself"
            causes.append(f"{listing(objects)} {waits} for {shown(deadlock.classes)}")
        causes += [f"further deadlocks: {len(self.deadlocks) - 3:,}"] if len(self.deadlocks) > 3 else []
        blocking = [*self.untaught, *(number for deadlock in self.deadlocks for number in deadlock.classes)]
        down, teachers = self._index.rules.down, self._index.teachers
        parents = [number for number in untaught if teachers.any_of(down.get(number, ()))]
        hint = (
            f" Parts of {shown(parents)} are taught: name those, or roll up the taxonomy." if parents else ""
        )
        return UnreachableError(
            f"no course reaches {shown(self._unreachable)}: {'; '.join(causes)}. "
            "Add an object that teaches what is missing, correct a requirement, or state it as known." + hint,
            [names.ids[number] for number in self._unreachable],
            [names.ids[number] for number in blocking],
        )
