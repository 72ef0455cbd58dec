"""Learning objects in schema.org JSON-LD and its profiles: LRMI, AMB and Bioschemas."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.objects import exact_values
from skillglue.formats.objects.fields import NAMESPACE as SG
from skillglue.formats.objects.fields import Choices, distinct, one_line, printable, says_none
from skillglue.formats.objects.linked_nodes import Node, nodes_of
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.schemaorg_names import (
    REQUIRES,
    Names,
    addresses,
    object_id,
    texts,
)
from skillglue.formats.objects.schemaorg_order import (
    after_their_parts,
    in_position,
    objects_in,
    with_inherited_requirements,
)
from skillglue.model import (
    DIFFICULTIES,
    Contributor,
    Finding,
    Location,
    Metadata,
    ObjectRecord,
    Part,
    Severity,
    Source,
    Tag,
    UnknownFormatError,
)

_ROLES = {
    **dict.fromkeys(("author", "creator"), "author"),
    "publisher": "publisher",
    "editor": "editor",
    "provider": "content provider",
    "contributor": "unknown",
}
_READ = {
    *(*REQUIRES, *_ROLES, "teaches", "educationalAlignment", "name", "headline", "description", "url"),
    *(
        "identifier",
        "abstract",
        "timeRequired",
        "inLanguage",
        "keywords",
        "encodingFormat",
        "fileFormat",
        "license",
    ),
    *("typicalAgeRange", "educationalLevel", "hasPart", "@graph", "@included"),
    *(
        SG + term
        for term in ("id", "requires", "difficulty", "level", "licence", "minutesIncomplete", "exact")
    ),
}
_LIKE_REQUIRES = re.compile("pre-?requisite|competenc(y|ies)_?required", re.IGNORECASE)
_LEFT_OUT = {
    "about": "subjects under `about`, which teach nothing",
    "assesses": "competencies under `assesses`, which teach nothing",
    "duration": "playing times, which are not study time",
}


def recognises(content: Content) -> bool:
    return holds_objects(_json_ld(content))


def read(content: Content) -> Source:
    return read_json(content, _json_ld(content))


def holds_objects(json_value: Any) -> bool:
    return bool(objects_in(nodes_of(json_value)[0])[0])


def _json_ld(content: Content) -> Any:
    from skillglue.formats.rdf.jsonld import from_rdf_json

    return from_rdf_json(content.json) or content.json


def read_json(document: Document, json_value: Any) -> Source:
    """One object, a list of them, an `ItemList` or a `@graph`, in the order stated."""
    outermost, everything = nodes_of(json_value)
    objects, others = objects_in(outermost)
    if not objects:
        message = "the JSON holds no schema.org learning resource. Give each the type LearningResource."
        raise UnknownFormatError(message, document.location)
    wholes = after_their_parts(objects)
    objects = list(wholes)
    names, notes = Names(objects, everything), Notes()
    records = []
    for number, node in enumerate(objects, 1):
        name = object_id(node) or f"{document.name}#{number}"
        records.append(_record(node, name, Location(document.name, within=name), names, notes))
    records = with_inherited_requirements(dict(zip(objects, records, strict=True)), wholes)
    used = {value for node in objects for values in node.properties.values() for value in values}
    notes.skipped["entries that are not learning resources"] += sum(node not in used for node in others)
    return notes.source(document.name, "schema.org JSON-LD", records)


def _record(node: Node, name: str, location: Location, names: Names, notes: Notes) -> ObjectRecord:
    stated: defaultdict[str, list[tuple[Node | str, str]]] = defaultdict(list)
    for under, values in node.properties.items():
        if under in ("teaches", "educationalAlignment", *REQUIRES):
            for value in values:
                stated[_meaning(value, under)].append((value, under))
        elif under in _LEFT_OUT:
            notes.skipped[_LEFT_OUT[under]] += len(values)
        elif _LIKE_REQUIRES.search(under) and under not in _READ:
            message = f"{under!r} is no property of schema.org, and was skipped. Write competencyRequired."
            notes.findings.append(Finding("unknown-property", Severity.WARNING, message, location))
        elif under not in _READ:
            notes.unused[under] += 1
    notes.skipped["alignments that neither teach nor require"] += len(stated[""])
    taught = [names.term(value) for value, _ in stated["teaches"]]
    notes.skipped["competencies that have no id or name"] += taught.count(None)
    has_field = stated["requires"] or node.properties.keys() & {*REQUIRES, SG + "requires"}
    levels = (value.label for value, _ in stated["level"] if isinstance(value, Node))
    record = ObjectRecord(
        name,
        node.label,
        _requirements(node, stated["requires"], location, names, notes) if has_field else None,
        tuple((tag,) for tag in distinct(filter(None, taught))),
        notes.study_time(texts(node, "timeRequired"), location),
        location,
        _metadata(node, levels, notes),
    )
    for exact in node.values(SG + "exact"):
        record = exact_values.restored(record, exact.json if isinstance(exact, Node) else exact, notes)
    return record


def _meaning(value: Node | str, under: str) -> str:
    """Whether a value "teaches", "requires", is a "level", or is none of these."""
    kind = "" if isinstance(value, str) else "".join(addresses(value, "alignmentType")[:1])
    kind = "".join(filter(str.isalpha, kind.rpartition("/")[2].lower()))
    if kind in ("educationallevel", "educationlevel"):
        return "level"
    if under in REQUIRES or kind in ("requires", "prerequisite", "prerequisites", "competencyrequired"):
        return "requires"
    return "teaches" if (kind or under) == "teaches" else ""


def _requirements(
    node: Node, stated: list[tuple[Node | str, str]], location: Location, names: Names, notes: Notes
) -> Choices:
    def tags(mentions: Iterable[tuple[Node | str, str]]) -> Iterator[Tag]:
        for value, under in mentions:
            if not (isinstance(value, str) and says_none(one_line(value))):
                tag = names.requirement(value, object_id(node))
                yield tag or notes.unchecked(f"an entry of {under}", "has no id or name", location)

    def members(entry: Node | str) -> list[Node | str]:
        return (isinstance(entry, Node) and entry.values(SG + "anyOf")) or [entry]

    choices = [
        distinct(tags((value, "a choice") for value in members(e))) for e in node.values(SG + "requires")
    ]
    grouped = {tag.name for choice in choices for tag in choice}
    return distinct([*choices, *((tag,) for tag in tags(stated) if tag.name not in grouped)])


def _metadata(node: Node, levels: Iterable[str], notes: Notes) -> Metadata:
    keywords = texts(node, "keywords")
    if len(keywords) == 1:  # schema.org: one text holds several keywords, separated by commas
        keywords = distinct(map(str.strip, keywords[0].split(",")))
    languages = (
        one_line(value if isinstance(value, str) else value.text("alternateName", "name") or value.iri)
        for value in node.values("inLanguage")
    )
    difficulty = node.text(SG + "difficulty")
    return Metadata(
        description=printable(node.text("description", "abstract")).strip(),
        url=next(iter(addresses(node, "url")), ""),
        languages=distinct(languages),
        keywords=keywords,
        formats=distinct(
            text
            for holder in (node, *node.values("encoding"))
            if isinstance(holder, Node)
            for text in texts(holder, "encodingFormat", "fileFormat")
        ),
        contributors=tuple(dict.fromkeys(_contributors(node, notes))),
        difficulty=difficulty if difficulty in DIFFICULTIES else "",
        ages=notes.ages(texts(node, "typicalAgeRange")),
        levels=distinct((*texts(node, "educationalLevel", SG + "level"), *levels)),
        licences=addresses(node, "license", SG + "licence"),
        parts=tuple(_parts(node, notes)),
        minutes_incomplete=node.text(SG + "minutesIncomplete").lower() == "true",
    )


def _contributors(node: Node, notes: Notes) -> Iterator[Contributor]:
    for under, role in _ROLES.items():
        for value in node.values(under):
            who = value if isinstance(value, Node) else Node(properties={"name": [value]})
            name = who.label or one_line(f"{who.text('givenName')} {who.text('familyName')}") or who.iri
            if name:
                kinds = ("Organization", "University", "School", "Corporation")
                yield Contributor(one_line(name), role, any(kind.endswith(kinds) for kind in who.types))
            else:
                notes.skipped["contributors with no name"] += 1


def _parts(node: Node, notes: Notes) -> Iterator[Part]:
    for value in in_position(node.values("hasPart")):
        part = value if isinstance(value, Node) else Node(value)
        if name := object_id(part):
            yield Part(name, part.label)
        else:
            notes.skipped["parts with no id or name"] += 1
