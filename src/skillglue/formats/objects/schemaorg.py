"""Learning objects in schema.org JSON-LD and its profiles: LRMI, AMB and Bioschemas."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.fields import (
    COREQUISITES,
    Choices,
    contributions,
    distinct,
    one_each,
    one_line,
    printable,
    says_none,
    schedule_of,
    status_named,
)
from skillglue.formats.fields import NAMESPACE as SG
from skillglue.formats.likely_roles import likely_role
from skillglue.formats.objects import exact_values
from skillglue.formats.objects.jsonld_nodes import Node, nodes_of
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.schemaorg_keys import apply_roles, judge_keys
from skillglue.formats.objects.schemaorg_nodes import (
    PARTS,
    REQUIRES,
    TAG_PROPERTIES,
    Mentions,
    addresses,
    in_position,
    object_id,
    objects_in,
    order_parts_first,
    texts,
    with_inherited_requirements,
)
from skillglue.model import (
    DIFFICULTIES,
    HARMLESS,
    Aspect,
    Contributor,
    Location,
    Metadata,
    ObjectRecord,
    Part,
    Source,
    Tag,
    TagKind,
    UnknownFormatError,
)
from skillglue.model.text import split_list

_ROLES = {
    **dict.fromkeys(("author", "creator"), "author"),
    "publisher": "publisher",
    "editor": "editor",
    "provider": "content provider",
    "contributor": "unknown",
}
_READ = {
    *(*TAG_PROPERTIES, *PARTS, *_ROLES, "name", "headline", "description", "abstract", "url", "identifier"),
    *("timeRequired", "inLanguage", "keywords", "encodingFormat", "fileFormat", "license", "typicalAgeRange"),
    *("educationalLevel", "creativeWorkStatus", "@graph", "@included"),
    *(
        SG + term
        for term in ("id", "requires", "difficulty", "level", "licence", "minutesIncomplete", "exact")
    ),
    *(SG + term for term in COREQUISITES.values()),
}
_ROLE_OF_ALIGNMENT: dict[str, str] = {
    **dict.fromkeys(("requires", "prerequisite", "prerequisites", "competencyrequired"), "requires"),
    **dict.fromkeys(("educationallevel", "educationlevel"), "level"),
    **dict.fromkeys(("educationalsubject", "readinglevel", "textcomplexity", "complexity"), HARMLESS),
    **{kind: kind for kind in TagKind},
    "practices": TagKind.PRACTISES,
}


def recognises(content: Content) -> bool:
    value = _json_ld(content)
    # A list's first entry usually tells, which spares a pass over the rest.
    return (isinstance(value, list) and holds_objects(value[:1])) or holds_objects(value)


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
    notes = Notes(document.options)
    apply_roles(everything, notes)
    objects, others = objects_in(outermost)
    if not objects:
        message = "the JSON holds no schema.org learning resource. Give each the type LearningResource."
        raise UnknownFormatError(message, document.location)
    wholes = order_parts_first(objects)
    mentions = Mentions(document.name, list(wholes), everything)
    records, omitted = {}, {}
    for number, node in enumerate(wholes, 1):
        name = object_id(node) or f"{document.name}#{number}"
        location = Location(document.name, within=name)
        records[node] = _record(node, name, location, mentions, notes)
        for part in node.values(*PARTS):
            if isinstance(part, Node) and part not in wholes:
                judge_keys(part, _READ | {"about", SG + "inTerm"}, location, notes)
        omitted[node] = notes.take_pending()
    for node, record in records.items():
        # What a whole leaves unread may be a requirement of its parts.
        parts = [records[part].id for part in node.values(*PARTS) if part in records]
        notes.assign([record.id, *parts], omitted[node])
    used = {value for node in wholes for values in node.properties.values() for value in values}
    for node in (node for node in others if node not in used):
        notes.skipped["entries that are not learning resources"] += 1
        for key in filter(likely_role, node.properties):
            notes.unknown("key", key, texts(node, key), document.location)
    return notes.source(document.name, "schema.org JSON-LD", with_inherited_requirements(records, wholes))


def _record(node: Node, name: str, location: Location, mentions: Mentions, notes: Notes) -> ObjectRecord:
    stated: defaultdict[str, list[tuple[Node | str, str]]] = defaultdict(list)
    for under in filter(TAG_PROPERTIES.__contains__, node.properties):
        for value in node.properties[under]:
            stated[_role(value, under, location, notes)].append((value, under))
    judge_keys(node, _READ, location, notes)
    notes.skipped["alignments that neither teach nor require"] += len(stated[HARMLESS])
    tags: dict[str, list[Tag | None]] = {
        kind: [mentions.term(value) for value, _ in stated[kind]] for kind in TagKind
    }
    if None in tags[TagKind.TEACHES]:
        message = "a competency that it teaches has no id or name. Give it one."
        notes.unread("unnamed-competency", message, location, Aspect.TEACHING)
    notes.skipped["competencies that have no id or name"] += sum(some.count(None) for some in tags.values())
    has_field = stated["requires"] or node.properties.keys() & {*REQUIRES, SG + "requires"}
    levels = (value.label for value, _ in stated["level"] if isinstance(value, Node))
    requires, *corequisites = _requirements(node, stated["requires"], location, mentions, notes)
    record = ObjectRecord(
        name,
        node.label,
        requires if has_field else None,
        one_each(tags[TagKind.TEACHES]),
        notes.study_time(texts(node, "timeRequired") or _workloads(node), location),
        location,
        _metadata(node, levels, notes),
        schedule_of(corequisites),
        contributions(tags),
    )
    for exact in node.values(SG + "exact"):
        entries = exact.json if isinstance(exact, Node) else exact
        record = exact_values.with_exact_values(record, entries, notes)
    return record


def _workloads(course: Node) -> Iterator[str]:
    for instance in course.values("hasCourseInstance"):
        if isinstance(instance, Node):
            yield from texts(instance, "courseWorkload")


def _role(value: Node | str, under: str, location: Location, notes: Notes) -> str:
    """One of TagKind, "requires", "level" or HARMLESS."""
    if isinstance(value, str) or not (stated := "".join(addresses(value, "alignmentType")[:1])):
        return TAG_PROPERTIES[under]
    kind = "".join(filter(str.isalpha, stated.rpartition("/")[2].lower()))
    role = notes.role(stated) or _ROLE_OF_ALIGNMENT.get(kind, "")
    if under in REQUIRES and role != "level":
        return "requires"
    if not role:
        names = (*addresses(value, "targetUrl"), value.label)
        notes.unknown("alignment type", stated, names, location)
    return role or HARMLESS


def _requirements(
    node: Node, stated: list[tuple[Node | str, str]], location: Location, mentions: Mentions, notes: Notes
) -> list[Choices]:
    """Its prerequisites, and then its co-requisites of each kind."""

    def tags(entries: Iterable[tuple[Node | str, str]]) -> Iterator[Tag]:
        for value, under in entries:
            if not (isinstance(value, str) and says_none(one_line(value))):
                tag = mentions.requirement(value, object_id(node))
                yield tag or notes.unchecked(f"an entry of {under}", "has no id or name", location)

    def members(entry: Node | str) -> list[Node | str]:
        return (isinstance(entry, Node) and entry.values(SG + "anyOf")) or [entry]

    before, *concurrent = kinds = [
        distinct(distinct(tags((value, "a choice") for value in members(e))) for e in node.values(SG + term))
        for term in ("requires", *COREQUISITES.values())
    ]
    grouped = {tag.name for choices in kinds for choice in choices for tag in choice}
    return [distinct([*before, *((tag,) for tag in tags(stated) if tag.name not in grouped)]), *concurrent]


def _metadata(node: Node, levels: Iterable[str], notes: Notes) -> Metadata:
    keywords = texts(node, "keywords")
    if len(keywords) == 1:  # schema.org: one text holds several keywords, separated by commas
        keywords = distinct(split_list(keywords[0], ","))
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
        status=next(filter(None, map(status_named, texts(node, "creativeWorkStatus"))), ""),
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
    for value in in_position(node.values(*PARTS)):
        part = value if isinstance(value, Node) else Node(value)
        if name := object_id(part):
            yield Part(name, part.label, next(iter(addresses(part, "url")), ""), part.text(SG + "inTerm"))
        else:
            notes.skipped["parts with no id or name"] += 1
