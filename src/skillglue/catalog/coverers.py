"""The quick way to `covers`, for questions that name their classes by id."""

from collections.abc import Iterable
from functools import cached_property

from skillglue.index.names import Names
from skillglue.knowledge import MOST_COVERERS_KEPT, Rules, covers, reach

_COLLECTIONS = frozenset({set, list, tuple, frozenset})


class Coverers:
    """Each class's coverers as ids. Turning every name into a number would take most of a question's time."""

    def __init__(self, names: Names, rules: Rules) -> None:
        self._names = names
        self._rules = rules
        self._above: dict[str, tuple[str, ...]] = {}

    def covers(self, known: Iterable[str], name: str) -> bool:
        if type(known) in _COLLECTIONS and (ids := frozenset(known)) <= self._ids:
            if not ids.isdisjoint(self._above.get(name) or self._look_up(name)):
                return True
            if not self._rules.splits_of:
                return False
        return covers(self._rules, set(self._names.numbers(known)), self._names.number[name])

    @cached_property
    def _ids(self) -> frozenset[str]:
        return frozenset(self._names.number)

    def _look_up(self, name: str) -> tuple[str, ...]:
        above = tuple(map(self._names.ids.__getitem__, reach(self._rules.up, (self._names.number[name],))))
        if len(above) <= MOST_COVERERS_KEPT:
            self._above[above[0]] = above
        return above
