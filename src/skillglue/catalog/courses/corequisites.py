"""Which objects can meet a co-requisite by being taken in the same term."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain

from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, Cone, Rules

MOST_TOGETHER = 16  # objects that are taken together where no term says so


class Helpers:
    """Objects are items: places in `teaches`, which lists what each of them teaches."""

    def __init__(self, rules: Rules, teaches: Sequence[Sequence[int]]) -> None:
        self._rules = rules
        self._teaches = teaches
        self._cones: dict[Choice, Cone] = {}
        self._helpers: dict[Choice, frozenset[int]] = {}
        self._teachers: dict[int, list[int]] = {}
        for item, taught in enumerate(teaches):
            for number in taught:
                self._teachers.setdefault(number, []).append(item)

    def cone(self, choice: Choice) -> Cone:
        if choice not in self._cones:
            self._cones[choice] = self._rules.cone(choice)
        return self._cones[choice]

    def of(self, choice: Choice) -> frozenset[int]:
        """The items that teach something that can help to cover the choice."""
        if choice not in self._helpers:
            teachers = (self._teachers.get(number, ()) for number in self.cone(choice).classes)
            self._helpers[choice] = frozenset(chain.from_iterable(teachers))
        return self._helpers[choice]

    def meet(self, choice: Choice, items: Iterable[int], known: Container[int]) -> bool:
        """Whether these items cover the choice, together with what is known."""
        cone = self.cone(choice)
        taught = chain.from_iterable(map(self._teaches.__getitem__, items))
        closure = Closure(self._rules, chain(filter(known.__contains__, cone.classes), taught), cone)
        return any(number in closure for number in choice)
