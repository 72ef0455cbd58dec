"""Learning objects: as files state them, and as a catalog understands them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from skillglue.model.findings import Location

DIFFICULTIES = ("very easy", "easy", "medium", "difficult", "very difficult")  # LOM's scale, ascending

# Requiring the class COMPLETED + an object's id means that this object must come first.
COMPLETED = "urn:skillglue:completed:"


class Contributor(NamedTuple):
    name: str
    role: str = "author"  # a LOM role
    organisation: bool = False


class Part(NamedTuple):
    id: str
    title: str = ""


@dataclass(frozen=True, slots=True)
class Metadata:
    description: str = ""
    url: str = ""
    languages: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    contributors: tuple[Contributor, ...] = ()
    difficulty: str = ""  # one of DIFFICULTIES
    ages: tuple[int | None, int | None] | None = None  # youngest and oldest; None is an open end
    levels: tuple[str, ...] = ()
    licences: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()  # of an assembly, in order
    minutes_incomplete: bool = False  # some part has no study time, so the total is too low
    other: tuple[tuple[str, str], ...] = ()  # a table's further columns: header and cell


NO_METADATA = Metadata()


class Tag(NamedTuple):
    """One mention of a class. It is never split."""

    name: str  # an IRI, an id, a code or a label
    label: str = ""  # shown if nothing defines the class, and tried if `name` is no IRI and matches nothing


# A string is a table's cell as typed: only the catalog knows which commas belong to a label.
# Otherwise each entry is a choice of tags; what is taught has one tag to an entry.
Tags: TypeAlias = str | tuple[tuple[Tag, ...], ...]


@dataclass(frozen=True, slots=True)
class Schedule:
    """What a file says of when an object is taken. Most say nothing."""

    term: str = ""
    credits: float | None = None
    corequisites: Tags = ()
    strict_corequisites: Tags = ()
    ordered: bool = True  # False in a collection, whose objects come in no order
    in_degree_plan: bool = False  # its table has credits or co-requisites, even if its own cells are empty


NO_SCHEDULE = Schedule()


class ObjectRecord(NamedTuple):
    """A learning object as its file states it, before names are matched to classes."""

    id: str
    title: str
    requires: Tags | None  # None: the source has no such column or field, so requirements are inferred
    teaches: Tags
    minutes: float | None
    location: Location
    metadata: Metadata = NO_METADATA
    schedule: Schedule = NO_SCHEDULE


@dataclass(frozen=True, slots=True)
class LearningObject:
    id: str
    title: str = ""
    requires: tuple[tuple[str, ...], ...] = ()  # every choice is needed; any one class of it will do
    teaches: tuple[str, ...] = ()
    minutes: float | None = None
    metadata: Metadata = NO_METADATA
    inferred: bool = field(default=False, compare=False)  # `requires` came from prerequisites
    location: Location | None = field(default=None, compare=False)
    # Labels by class id, where known, so that the object can be written without its catalog.
    labels: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)  # raised while it was assembled
    corequisites: tuple[tuple[str, ...], ...] = ()  # choices, covered in the same term or earlier
    strict_corequisites: tuple[tuple[str, ...], ...] = ()  # choices, covered in the same term
    term: str = ""
    credits: float | None = None
    ordered: bool = True  # False in a collection, whose objects come in no order
