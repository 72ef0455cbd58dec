"""Suggestions, and the decisions on earlier ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from skillglue.model import InputError
from skillglue.model.reviews import ReviewRow

KINDS = ("addresses", "teaches", "requires")
SAME, INCLUDES, PART_OF, CLOSE = RELATIONS = ("same", "includes", "part of", "close")
CONFIDENT = 0.5

Progress = Callable[[int, int], None]  # told how many items are done, and of how many


@dataclass(frozen=True, slots=True)
class TagSuggestion:
    object: str
    kind: str  # one of KINDS
    class_id: str
    confidence: float  # the estimated chance that the row is right as it stands
    why: str

    def as_row(self) -> ReviewRow:
        return ReviewRow(self.object, self.kind, (self.class_id,), None, self.confidence, self.why)


@dataclass(frozen=True, slots=True)
class MappingSuggestion:
    """Reads "source RELATION targets". Only a split has several targets."""

    source: str
    relation: str  # one of RELATIONS
    targets: tuple[str, ...]
    confidence: float
    why: str

    def as_row(self) -> ReviewRow:
        return ReviewRow(self.source, self.relation, self.targets, None, self.confidence, self.why)


class NearClass(NamedTuple):
    class_id: str
    confidence: float
    why: str


class TagDecision(NamedTuple):
    object: str
    kind: str
    class_id: str
    accepted: bool


class MappingDecision(NamedTuple):
    source: str
    relation: str
    targets: tuple[str, ...]
    accepted: bool


def require_limit(limit: int) -> None:
    if not isinstance(limit, int) or limit < 1:
        raise InputError(f"the limit is {limit!r}. Give a whole number from 1 up.")
