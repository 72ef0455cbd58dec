"""Learning objects: as files state them, and as a catalog understands them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from skillglue.model.courses import Timing
from skillglue.model.findings import Location
from skillglue.model.text import shorten

DIFFICULTIES = ("very easy", "easy", "medium", "difficult", "very difficult")  # LOM's scale, ascending

# Requiring the class COMPLETED + an object's id means that this object must come first.
COMPLETED = "urn:skillglue:completed:"


class TagKind(StrEnum):
    """What an object does for a class. Each is also a field of LearningObject."""

    TEACHES = "teaches"  # covers the class and all under it
    ADDRESSES = "addresses"  # covers a class with no subclasses, and teaches part of any other
    INTRODUCES = "introduces"  # this and the rest never cover
    PRACTISES = "practises"
    ASSESSES = "assesses"


CONTRIBUTIONS = tuple(TagKind)[1:]  # the kinds other than `teaches`
PARTIAL_KINDS = (TagKind.ADDRESSES, TagKind.INTRODUCES, TagKind.PRACTISES)  # these teach some of a class
# The reasons why an object teaches nobody.
STATUSES = ("draft", "unpublished", "retired", "for instructors")


class Contributor(NamedTuple):
    name: str
    role: str = "author"  # a LOM role
    organisation: bool = False


class Part(NamedTuple):
    id: str
    title: str = ""
    url: str = ""
    term: str = ""  # the one in which the assembly places it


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
    status: str = ""  # one of STATUSES; empty for an object that is in use


NO_METADATA = Metadata()


class Tag(NamedTuple):
    """One mention of a class. It is never split."""

    name: str  # an IRI, an id, a code or a label
    label: str = ""  # shown if nothing defines the class, and tried if `name` is no IRI and matches nothing
    scheme: str = ""  # the taxonomy or document in which `name` is a code, as the file spells it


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
    contributions: tuple[tuple[TagKind, Tags], ...] = ()  # its tags of the kinds other than `teaches`

    @property
    def catalog_code(self) -> str:
        """Such as "MATH 125", where a table gives a prefix and a number besides the id."""
        cells = {heading.casefold(): cell for heading, cell in self.metadata.other}
        code = f"{cells.get('prefix', '')} {cells['number']}".strip() if "number" in cells else ""
        return code if code[:1].isalpha() else ""

    @property
    def numbered_title(self) -> str:
        """Such as `5 “Physics II”`, where the id is a bare number, which alone tells a reader nothing."""
        is_bare = self.id.isdecimal() and self.title not in ("", self.id)
        return f"{self.id} “{shorten(self.title)}”" if is_bare else ""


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
    addresses: tuple[str, ...] = ()
    introduces: tuple[str, ...] = ()
    practises: tuple[str, ...] = ()
    assesses: tuple[str, ...] = ()
    # Those of `addresses` that have no subclasses in the catalog that the object came from.
    fully_addressed: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # By class id, the scheme of each code that no loaded taxonomy defines, so that it can be written too.
    schemes: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    # By class id, the IRI or title of the loaded taxonomy that defines it.
    taxonomies: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    # An assembly's loaded parts by id, so that a cartridge can describe each.
    members: Mapping[str, "LearningObject"] = field(default_factory=dict, compare=False, repr=False)

    @property
    def covers(self) -> tuple[str, ...]:
        """The classes that a learner gains from it."""
        return () if self.metadata.status else (*self.teaches, *self.fully_addressed)

    @property
    def requirements(self) -> dict[Timing, tuple[tuple[str, ...], ...]]:
        """Its choices under each timing."""
        stated = self.requires, self.corequisites, self.strict_corequisites
        return dict(zip(Timing, stated, strict=True))

    @property
    def tags(self) -> dict[TagKind, tuple[str, ...]]:
        """Its classes under each kind that it has."""
        return {kind: classes for kind in TagKind if (classes := getattr(self, kind))}
