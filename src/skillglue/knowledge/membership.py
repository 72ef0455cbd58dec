"""Which taxonomy a class is in, and which statements a taxonomy makes about itself."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from skillglue.knowledge.roll_up import ROLLED_UP
from skillglue.model import INFERRED, Statement


class Membership(NamedTuple):
    home: Callable[[str], str | None]  # a class's taxonomy; None where no loaded one defines it
    defining: Collection[tuple[str, str]]  # each file with each taxonomy that it defines

    def is_own(self, statement: Statement) -> bool:
        """Whether a taxonomy's own file, a reasoner or a roll-up states this of that taxonomy alone."""
        home = self.home(statement.subject)
        location = statement.location
        return (
            home is not None
            and (
                location == INFERRED or location.within == ROLLED_UP or (location.file, home) in self.defining
            )
            and all(self.home(name) == home for name in statement.objects)
        )
