"""All that one file holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from skillglue.model.findings import Finding, Location
from skillglue.model.objects import ObjectRecord
from skillglue.model.statements import Statement, Taxonomy


@dataclass(frozen=True, slots=True)
class Source:
    """What a reader returns. Facts about classes are plain tuples, since files hold them by the 100,000."""

    name: str  # the file as the user named it
    format: str  # what it was taken for, in words; empty for a file in a folder that was not understood
    taxonomies: Sequence[Taxonomy] = ()
    labels: Sequence[tuple[str, str, str]] = ()  # class id, text, language or ""; preferred ones first
    synonyms: Sequence[tuple[str, str]] = ()  # class id, text; these help to find a class but never name it
    codes: Sequence[tuple[str, str]] = ()  # class id, code
    aliases: Mapping[str, str] = field(default_factory=dict)  # a second id, such as a CASE uri -> class id
    deprecated: Collection[str] = ()
    prefixes: Mapping[str, str] = field(default_factory=dict)  # for CURIEs: prefix -> namespace
    imports: Sequence[str] = ()  # ontology IRIs, never fetched; the catalog reports those not loaded
    ontology_ids: Sequence[str] = ()  # the IRIs under which another file may import this one
    statements: Sequence[Statement] = ()  # their ends are class ids or aliases
    # Their ends are names that a person typed, and `objects` holds one cell, which may list a split's parts.
    typed_statements: Sequence[Statement] = ()
    objects: Sequence[ObjectRecord] = ()  # in the default sequence
    skipped: Mapping[str, int] = field(default_factory=dict)  # what was left out and why -> how many
    findings: Sequence[Finding] = ()

    @property
    def location(self) -> Location:
        return Location(self.name)
