"""All that one file holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from skillglue.model.findings import Finding, Location
from skillglue.model.further_columns import FurtherColumn
from skillglue.model.objects import ObjectRecord, Tag
from skillglue.model.reviews import ReviewRow
from skillglue.model.statements import Statement, Taxonomy

# The source that holds the classes and mappings made in a store. Its labels win over those of files.
CHANGES = "changes in the store"
HARMLESS = "other"  # the role of a column that says nothing that a question depends on


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user says about a file, where its reader cannot tell."""

    columns: Mapping[str, str] = field(default_factory=dict)  # a heading, or a record's key -> its role
    ignore: tuple[str, ...] = ()  # the codes of findings whose unread parts are accepted as harmless

    def __or__(self, other: "ReadOptions") -> "ReadOptions":
        """Both together. Where they name one column, the right-hand role wins."""
        ignore = tuple(dict.fromkeys((*self.ignore, *other.ignore)))
        return ReadOptions({**self.columns, **other.columns}, ignore)


@dataclass(frozen=True, slots=True)
class UnknownField:
    """A record's field that is harmless unless its values name classes or objects, in any file."""

    finding: Finding  # what to report if they do
    values: Sequence[tuple[str, str]]  # an object's id, and a text that it has in this field


class Lesson(NamedTuple):
    """What a lesson's file holds besides the record that has the same location."""

    location: Location
    lines: Mapping[str, int]  # of each tag as typed
    path: str = ""  # of a file that holds only this lesson. Its id and its place then depend on the others
    has_id: bool = False
    aliases: tuple[str, ...] = ()  # other names that lessons may refer to it by, such as a slug
    order: float | None = None  # its stated place among its siblings
    body: str = ""  # the text under the front matter


@dataclass(frozen=True, slots=True)
class Matrix:
    """A sheet of courses by outcomes. Its rows are objects, unless another table lists those courses."""

    location: Location
    outcomes: Sequence[Tag]
    is_written: bool  # by `skillglue map`


NO_OPTIONS = ReadOptions()
# The fields of a Source that list tuples which begin with a class id.
CLASS_FACTS = ("labels", "synonyms", "codes", "descriptions", "levels", "types", "orders")


@dataclass(frozen=True, slots=True)
class Source:
    """What a reader returns. Facts about classes are plain tuples, since files hold them by the 100,000."""

    name: str  # the file as the user named it
    format: str  # what it was taken for, in words; empty for a file in a folder that was not understood
    taxonomies: Sequence[Taxonomy] = ()
    labels: Sequence[tuple[str, str, str]] = ()  # class id, text, language or ""; preferred ones first
    synonyms: Sequence[tuple[str, str]] = ()  # class id, text; these help to find a class but never name it
    codes: Sequence[tuple[str, str]] = ()  # class id, code
    descriptions: Sequence[tuple[str, str, str]] = ()  # class id, text, language or ""
    levels: Sequence[tuple[str, str]] = ()  # class id, educational level as the file spells it
    types: Sequence[tuple[str, str]] = ()  # class id, the framework's word for it, such as "Cluster"
    orders: Sequence[tuple[str, int]] = ()  # class id, its stated place among its siblings
    aliases: Mapping[str, str] = field(default_factory=dict)  # a second id, such as a CASE uri -> class id
    deprecated: Collection[str] = ()
    properties: Collection[str] = ()  # IRIs that an ontology declares as properties, and not as classes
    prefixes: Mapping[str, str] = field(default_factory=dict)  # for CURIEs: prefix -> namespace
    imports: Sequence[str] = ()  # ontology IRIs, never fetched; the catalog reports those not loaded
    ontology_ids: Sequence[str] = ()  # the IRIs under which another file may import this one
    statements: Sequence[Statement] = ()  # their ends are class ids or aliases
    # Their ends are names that a person typed, and `objects` holds one cell, which may list a split's parts.
    typed_statements: Sequence[Statement] = ()
    objects: Sequence[ObjectRecord] = ()  # in the default sequence
    review_rows: Sequence[ReviewRow] = ()  # their names are as typed; a cell may list several
    matrices: Sequence[Matrix] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)  # what was left out and why -> how many
    findings: Sequence[Finding] = ()
    further_columns: Sequence[FurtherColumn] = ()  # the index turns those that are not harmless into findings
    headings: Sequence[str] = ()  # of its tables, or its records' keys: all that a role can be given to
    unknown_fields: Sequence[UnknownField] = ()
    lessons: Sequence[Lesson] = ()  # one for each object, where these come from front matter or records
    title: str = ""  # of a content package as a whole
    options: ReadOptions = NO_OPTIONS  # those that it was read with

    @property
    def location(self) -> Location:
        return Location(self.name)


def rename_classes(source: Source, new_ids: Mapping[str, str]) -> Source:
    """The source with some of its class ids replaced."""
    if not new_ids:
        return source
    new, old_ids = new_ids.get, new_ids.keys()
    facts: dict[str, Any] = {
        kind: [(new(name, name), *fact) for name, *fact in getattr(source, kind)] for kind in CLASS_FACTS
    }
    return replace(
        source,
        taxonomies=[replace(t, classes=[new(name, name) for name in t.classes]) for t in source.taxonomies],
        **facts,
        aliases={alias: new(name, name) for alias, name in source.aliases.items()},
        deprecated=[new(name, name) for name in source.deprecated],
        statements=[
            s
            if s.subject not in new_ids and old_ids.isdisjoint(s.objects)
            else s._replace(subject=new(s.subject, s.subject), objects=tuple(new(o, o) for o in s.objects))
            for s in source.statements
        ],
    )
