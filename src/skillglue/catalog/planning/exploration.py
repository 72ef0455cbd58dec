"""Finding the objects that lead to what is wanted."""

from collections.abc import Iterable, Iterator
from itertools import chain

from skillglue.catalog.courses.agenda import Agenda
from skillglue.catalog.planning.minutes import Minutes
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure


class Exploration(Agenda):
    """An agenda that finds its own objects: depth first from what is wanted, the shortest teacher first.

    It is a local fixed point (Liu and Smolka, 1998), so one way to a goal costs little in any catalog.
    """

    def __init__(self, index: Index, knows: Iterable[int], minutes: Minutes) -> None:
        super().__init__(Closure(index.rules, knows), index.objects.requires, index.objects.teaches)
        self._index = index
        self._minutes = minutes
        self._sought: set[Choice] = set()

    def can_meet(self, wanted: Choice) -> bool:
        """Whether any course at all covers the choice. If so, `taken` now holds one."""
        self.awaited.append(wanted)
        path: list[tuple[Choice, Iterator[None]]] = []
        while self.awaited or path:
            if self.awaited:
                if (choice := self.awaited.pop()) not in self._sought:
                    self._sought.add(choice)
                    path.append((choice, self._attempts(choice)))
            elif self.is_met(path[-1][0]) or next(path[-1][1], True):
                path.pop()
        return self.is_met(wanted)

    def _attempts(self, choice: Choice) -> Iterator[None]:
        """Try one more way to meet the choice at each step."""
        for position in sorted(self._index.teachers.any_of(choice), key=self._minutes.of):
            self.offer(position)
            yield None
        for other in chain.from_iterable(map(self._index.rules.helpers, choice)):
            self.awaited.append((other,))
            yield None
