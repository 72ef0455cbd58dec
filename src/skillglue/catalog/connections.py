"""Which taxonomies are connected, directly or through others, by statements of any kind."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from skillglue.catalog.classes import Classes
from skillglue.knowledge import reach
from skillglue.model import COVERING, LOOSE, Statement


class Connections:
    def __init__(self, classes: Classes, statements: Sequence[Statement]) -> None:
        self._classes = classes
        self._statements = statements

    def group(self, name: str) -> str:
        """Equal for two classes just when their taxonomies are connected. An undefined class stands alone."""
        home = self._classes.home.get(name, name)
        return self._groups.get(home, home)

    @cached_property
    def _groups(self) -> Mapping[str, str]:
        home = self._classes.home.get
        linking = COVERING | LOOSE
        neighbours: dict[str, set[str]] = {}
        for subject, relation, objects, _, _, negated in self._statements:
            if relation in linking and not negated:
                for other in objects:
                    if (one := home(subject, subject)) != (two := home(other, other)):
                        neighbours.setdefault(one, set()).add(two)
                        neighbours.setdefault(two, set()).add(one)
        groups: dict[str, str] = {}
        for start in neighbours:
            if start not in groups:
                groups.update(dict.fromkeys(reach(neighbours, (start,)), start))
        return groups
