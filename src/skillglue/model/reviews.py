"""Suggested tags and mappings, and what people have decided about them."""

from typing import NamedTuple

from skillglue.model.findings import Location
from skillglue.model.objects import TagKind
from skillglue.model.statements import Relation, Statement

REQUIRES = "requires"
TAG_KINDS = (*map(str, TagKind), REQUIRES)
MAPPINGS = "mappings"  # as the kind of a review queue
MAPPING_RELATIONS = {
    "same": Relation.SAME,
    "includes": Relation.NARROW,
    "part of": Relation.BROAD,
    "close": Relation.CLOSE,
    "related": Relation.RELATED,
}
# How an accepted row was arrived at, as proofs say it.
SUGGESTED, ADDED = REVIEWED = ("suggested and accepted", "added in review")
IN_MATRIX = "marked in a curriculum matrix"
UNWRITTEN = Location("suggestions")  # of a row that is in no file yet


class ReviewRow(NamedTuple):
    """Reads "item RELATION classes". It is in force only once it is accepted, whatever its confidence."""

    item: str  # the object that is tagged, or the class that is mapped from
    relation: str  # one of TAG_KINDS or MAPPING_RELATIONS
    classes: tuple[str, ...]  # several are a split's parts, or a requirement's alternatives
    accepted: bool | None = None  # None while it is pending
    confidence: float | None = None
    why: str = ""
    location: Location = UNWRITTEN
    item_label: str = ""  # the title or label that the reviewer saw
    label: str = ""  # and that of the classes
    decision: str = ""  # as typed
    notes: tuple[tuple[str, str], ...] = ()  # the reviewer's own columns: heading and cell

    @property
    def is_tag(self) -> bool:
        return self.relation in TAG_KINDS

    @property
    def key(self) -> tuple[str, str, tuple[str, ...]]:
        """What the row says. Two rows with one key are about the same thing."""
        return self.item, self.relation, tuple(sorted(self.classes))

    @property
    def verdict(self) -> str:
        return {True: "yes", False: "no", None: ""}[self.accepted]

    @property
    def justification(self) -> str:
        if self.why == IN_MATRIX:
            return IN_MATRIX
        return ADDED if self.confidence is None and not self.why else SUGGESTED

    def statements(self) -> list[Statement]:
        """What accepting a mapping states. The confidence is left out, since a person has overruled it."""
        relation = MAPPING_RELATIONS[self.relation]
        if relation is Relation.SAME:
            ends = [(self.item, self.classes)]
        elif relation is Relation.NARROW:
            relation, ends = Relation.BROAD, [(other, (self.item,)) for other in self.classes]
        else:
            ends = [(self.item, (other,)) for other in self.classes]
        how = self.justification
        return [Statement(one, relation, others, self.location, justification=how) for one, others in ends]


class ReviewScope(NamedTuple):
    """What one review queue is about. It is all that names a queue, so any server can make the same one."""

    kind: str = "addresses"  # of tag, or MAPPINGS
    taxonomy: str = ""  # the one whose classes are suggested. For tags, "" is every one.
    source: str = ""  # the taxonomy that is mapped from
    all: bool = False  # also for the objects that have tags of this kind
    uploaded: bool = False  # the pending rows of the loaded review tables, and no new suggestions

    @property
    def is_tags(self) -> bool:
        return self.kind != MAPPINGS
