"""What files say about classes."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from skillglue.model.findings import Location


class Relation(StrEnum):
    """Each reads "subject RELATION objects". Readers turn an inverse, such as skos:narrower, around."""

    SUBCLASS = "subclass"  # hierarchy: the object covers the subject
    BROAD = "broad"  # mapping: the object covers the subject, or several objects do together
    NARROW = "narrow"  # in typed statements only, where the cell may list several: the subject covers each
    SAME = "same"  # mapping: an equivalence with one object, a split with several
    CLOSE = "close"
    RELATED = "related"
    REPLACED_BY = "replaced_by"
    BEFORE = "before"  # the subject is a prerequisite of the object
    PRECEDES = "precedes"  # order alone; a prerequisite only where the user says that it means so


COVERING = frozenset({Relation.SUBCLASS, Relation.BROAD, Relation.SAME})
LOOSE = frozenset({Relation.CLOSE, Relation.RELATED, Relation.REPLACED_BY})

INFERRED = Location("HermiT")  # where a reasoner's conclusions stand


class Statement(NamedTuple):
    """One stated fact. Several objects stand for their union, under SAME or BROAD."""

    subject: str
    relation: Relation
    objects: tuple[str, ...]
    location: Location
    confidence: float | None = None
    negated: bool = False
    id: str = ""  # such as a CASE association's identifier
    author: str = ""
    justification: str = ""  # how it was arrived at, such as SSSOM's mapping_justification

    @property
    def is_split(self) -> bool:
        return len(self.objects) > 1 and self.relation is Relation.SAME


@dataclass(frozen=True, slots=True)
class Taxonomy:
    """The classes that one file, or one concept scheme in it, defines."""

    id: str  # its IRI or identifier; the file's name where it has none
    title: str
    classes: Collection[str]  # ids, in file order
    local_ids: bool = False  # ids such as "1.2", which another table may use for something else


class Label(NamedTuple):
    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Class:
    """A topic or competency, as results show it."""

    id: str
    code: str = ""
    label: str = ""
    taxonomy: str = ""  # a Taxonomy's id; empty where no loaded taxonomy defines the class
    deprecated: bool = False
    description: str = ""
    levels: tuple[str, ...] = ()
    type: str = ""  # the framework's word for it, such as "Cluster"
    order: int | None = None  # its place among its siblings, where the framework states one
    labels: tuple[Label, ...] = ()  # in every language; `label` is one of them
    synonyms: tuple[str, ...] = ()
