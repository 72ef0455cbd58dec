"""A requirement that is not covered, with its cause and its remedy."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from skillglue.model import Location, Requirement, Statement, TagKind
from skillglue.model.reviews import ReviewRow


class Cause(StrEnum):
    """Where several apply, a gap gets the first."""

    AMBIGUOUS = "ambiguous"  # the tag fits several classes
    DOUBTFUL = "doubtful"  # only statements that were set aside would cover it
    LATER = "later"  # a later object covers it; or, failing all else, the object itself does
    SAME_TERM = "same_term"  # an object that runs side by side with it covers it
    DEADLOCK = "deadlock"  # in a course of any order, what covers it waits for this object
    PARTLY = "partly"
    LOOSE = "loose"  # only a close or related match leads to it
    ELSEWHERE = "elsewhere"  # an object outside the sequence covers it
    NOT_CONNECTED = "not_connected"  # no mapping joins its taxonomy to what comes before
    NOWHERE = "nowhere"


class Need(NamedTuple):
    """One of: this class, or all the missing parts of one of the splits."""

    id: str
    taught_by: str | None  # an object after which the class would be covered
    splits: tuple["AllOf", ...]


class AllOf(NamedTuple):
    whole: str  # the needed class, or one that covers it
    parts: tuple[Need, ...]
    omitted: int  # further missing parts


class NearMiss(NamedTuple):
    """An earlier object whose tag would cover the requirement, if it were one that `teaches`."""

    object: str
    kind: TagKind
    tag: str


@dataclass(frozen=True, slots=True)
class Gap:
    object: str
    requirement: Requirement
    cause: Cause
    remedy: tuple[Need, ...]  # any one of these closes the gap
    location: Location | None = None
    inferred: bool = False
    taught_by: str | None = None
    missing: tuple[str, ...] = ()  # where it is partly taught. Empty if every child is, but no split says so
    missing_omitted: int = 0
    statements: tuple[Statement, ...] = ()  # the doubtful statements or loose matches
    place: int | None = None  # the object's, in the course, from 1
    term: str = ""  # the name of the object's term
    taught_at: int | None = None  # the place of `taught_by`, where that is another object of the course
    near_misses: tuple[NearMiss, ...] = ()  # the first few
    pending: tuple[ReviewRow, ...] = ()  # the likeliest undecided rows that would each close it

    @property
    def any_of(self) -> tuple[str, ...]:
        return self.requirement.any_of
