"""Taking objects as soon as they can start."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush

from skillglue.index.tags import Choice
from skillglue.knowledge import Closure


class Agenda:
    """An offered object is taken at once, or waits until it can be. Of several, the lowest goes first."""

    def __init__(
        self,
        known: Closure,
        requires: Sequence[Sequence[Choice]],
        teaches: Sequence[Sequence[int]] | Mapping[int, Sequence[int]],
    ) -> None:
        self.known = known
        self.taken: list[int] = []
        self.learnt: list[int] = []  # the classes that have become known
        self.offered: set[int] = set()
        self.awaited: list[Choice] = []  # each choice that has held an object up
        self._requires = requires
        self._teaches = teaches
        self._classes = known.reasons.keys()
        self._waiting: dict[int, list[tuple[int, int]]] = {}  # by class: an object and which of its choices
        self._met: dict[int, int] = {}  # how many of its first choices are known to be met

    def is_met(self, choice: Choice) -> bool:
        return not self._classes.isdisjoint(choice)

    def has_taken(self, item: int) -> bool:
        return self._met.get(item) == len(self._requires[item])

    def offer(self, item: int) -> None:
        if item not in self.offered:
            self.offered.add(item)
            if self._advance(item, 0):
                self.taken.append(item)
                self.learn(self._teaches[item])

    def learn(self, classes: Iterable[int]) -> None:
        ready: list[int] = []
        while True:
            self.learnt += (new := self.known.learn(classes))
            for number in new:
                for item, awaited in self._waiting.pop(number, ()):
                    if self._met[item] == awaited and self._advance(item, awaited + 1):
                        heappush(ready, item)
            if not ready:
                return
            self.taken.append(heappop(ready))
            classes = self._teaches[self.taken[-1]]

    def _advance(self, item: int, met: int) -> bool:
        choices = self._requires[item]
        while met < len(choices) and not self._classes.isdisjoint(choices[met]):
            met += 1
        self._met[item] = met
        if met == len(choices):
            return True
        self.awaited.append(choices[met])
        for number in choices[met]:
            self._waiting.setdefault(number, []).append((item, met))
        return False
