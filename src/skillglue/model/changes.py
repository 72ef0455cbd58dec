"""What a user can change in a store. A class is named by its id, code or label, and an object by its id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from skillglue.model.courses import Course
from skillglue.model.objects import ObjectRecord
from skillglue.model.source import NO_OPTIONS, ReadOptions
from skillglue.model.statements import Relation


class ChangeKind(StrEnum):
    SOURCE = "source"
    OBJECT = "object"
    CLASS = "class"
    MAPPING = "mapping"
    DECISION = "decision"
    COURSE = "course"


@dataclass(frozen=True, slots=True)
class PutSource:
    """Add a source, or a new version of one. Its options are added to those of the version before."""

    name: str  # a label: nothing is ever opened by it
    data: bytes = field(repr=False)
    options: ReadOptions = NO_OPTIONS
    origin: str = ""  # a digest of the path that it was imported from
    # Reads the files beside it. Those that its reader asks for are stored with it.
    neighbour: Callable[[str], bytes | None] | None = field(default=None, repr=False)
    may_be_unread: bool = False  # as in a folder, a file of no known format is then only a finding


@dataclass(frozen=True, slots=True)
class SetReadOptions:
    """Replace a stored source's options."""

    name: str
    options: ReadOptions


@dataclass(frozen=True, slots=True)
class RemoveSource:
    name: str


@dataclass(frozen=True, slots=True)
class OrderSources:
    """Put these stored sources in this order, in the places that they hold between them."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PutObject:
    """Add an object, or edit those fields of one in which this record differs from it.

    A record with no schedule leaves the term and the co-requisites as they are.
    """

    record: ObjectRecord
    before: str = ""  # the object that a new one precedes in the default sequence; with none, it comes last


@dataclass(frozen=True, slots=True)
class EditObject:
    id: str
    fields: Mapping[str, Any]  # such as "minutes" or "metadata.url" -> a value, as ObjectRecord holds it


@dataclass(frozen=True, slots=True)
class RemoveObject:
    id: str


@dataclass(frozen=True, slots=True)
class AddClass:
    label: str
    parent: str | None = None


@dataclass(frozen=True, slots=True)
class RenameClass:
    """A label from a file goes on naming the class, so the tags that use it still match."""

    name: str
    label: str


@dataclass(frozen=True, slots=True)
class StateMapping:
    """State that "subject RELATION objects", or deny it."""

    subject: str
    relation: Relation
    objects: tuple[str, ...]
    negated: bool = False
    justification: str = ""


@dataclass(frozen=True, slots=True)
class DecideTag:
    """Accept or reject a suggested tag. The fields are a review table's."""

    object: str
    kind: str
    class_id: str
    accepted: bool
    confidence: float | None = None
    why: str = ""


@dataclass(frozen=True, slots=True)
class DecideMapping:
    """Accept or reject a suggested mapping. The fields are a review table's."""

    source: str
    relation: str
    targets: tuple[str, ...]
    accepted: bool
    confidence: float | None = None
    why: str = ""


@dataclass(frozen=True, slots=True)
class SaveCourse:
    name: str
    course: Course
    account: tuple[str, ...] = ()  # what mending did to it, in sentences


@dataclass(frozen=True, slots=True)
class Discard:
    """Drop an edit, a class's change, a mapping, a decision or a course, by the key that it is listed by."""

    kind: ChangeKind
    key: str


@dataclass(frozen=True, slots=True)
class Undo:
    """Put back what one revision changed. That is a new revision, which can be undone in its turn."""

    revision: int


SourceChange: TypeAlias = PutSource | SetReadOptions | RemoveSource | OrderSources
ObjectChange: TypeAlias = PutObject | EditObject | RemoveObject
StatementChange: TypeAlias = AddClass | RenameClass | StateMapping | DecideTag | DecideMapping
Change: TypeAlias = SourceChange | ObjectChange | StatementChange | SaveCourse | Discard | Undo
