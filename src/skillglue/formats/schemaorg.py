"""Learning objects in schema.org JSON-LD and its profiles: LRMI, AMB and Bioschemas."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from skillglue.formats import exact_values
from skillglue.formats.document import Document
from skillglue.formats.linked_nodes import Node, nodes_of
from skillglue.formats.object_fields import NAMESPACE as SG
from skillglue.formats.object_fields import (
    Choices,
    Notes,
    decode_name,
    distinct,
    one_line,
    printable,
    says_none,
)
from skillglue.model import (
    COMPLETED,
    DIFFICULTIES,
    Contributor,
    Location,
    Metadata,
    ObjectRecord,
    Part,
    Source,
    Tag,
    UnknownFormatError,
)

_LEARNING_TYPES = {"LearningResource", "Course", "TrainingMaterial", "Quiz", "Syllabus"}
_WORK_TYPES = {
    *("CreativeWork", "Article", "Book", "Chapter", "VideoObject", "AudioObject", "DigitalDocument"),
    *("PresentationDigitalDocument", "HowTo", "CourseInstance", "EducationEvent"),
}
_REQUIRES = ("competencyRequired", "coursePrerequisites", "programPrerequisites")
_EDUCATIONAL = {*_REQUIRES, "teaches", "assesses", "educationalAlignment", "learningResourceType"}
_WRAPPERS = ("@graph", "@included", "itemListElement", "dataFeedElement", "item", "mainEntity")
_ROLES = {
    **dict.fromkeys(("author", "creator"), "author"),
    "publisher": "publisher",
    "editor": "editor",
    "provider": "content provider",
    "contributor": "unknown",
}
_READ = {
    *(*_REQUIRES, *_ROLES, "teaches", "educationalAlignment", "name", "headline", "description", "url"),
    *("identifier", "timeRequired", "inLanguage", "keywords", "encodingFormat", "fileFormat", "license"),
    *("typicalAgeRange", "educationalLevel", "hasPart", "@graph", "@included"),
    *(
        SG + term
        for term in ("id", "requires", "difficulty", "level", "licence", "minutesIncomplete", "exact")
    ),
}
_LEFT_OUT = {
    "about": "subjects under `about`, which teach nothing",
    "assesses": "competencies under `assesses`, which teach nothing",
    "duration": "playing times, which are not study time",
}


def holds_objects(json_value: Any) -> bool:
    return bool(_objects(nodes_of(json_value)[0])[0])


def read(document: Document, json_value: Any) -> Source:
    """One object, a list of them, an `ItemList` or a `@graph`, in the order stated."""
    outermost, everything = nodes_of(json_value)
    objects, others = _objects(outermost)
    if not objects:
        message = "the JSON holds no schema.org learning resource. Give each the type LearningResource."
        raise UnknownFormatError(message, document.location)
    names, notes = _Names(objects, everything), Notes()
    records = []
    for number, node in enumerate(objects, 1):
        name = _object_id(node) or f"{document.name}#{number}"
        records.append(_record(node, name, Location(document.name, within=name), names, notes))
    used = {value for node in objects for values in node.properties.values() for value in values}
    notes.skipped["entries that are not learning resources"] += sum(node not in used for node in others)
    return notes.source(document.name, "schema.org JSON-LD", records)


def _is_object(node: Node) -> bool:
    if node.types & _LEARNING_TYPES:
        return True
    return bool((node.types or node.in_schema_context) and _EDUCATIONAL.intersection(node.properties))


def _objects(outermost: list[Node]) -> tuple[list[Node], list[Node]]:
    """The learning objects, and the other entries beside them."""
    entries, seen, pending = [], set(), outermost[::-1]
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        inner = node.values(*(_WRAPPERS[:2] if _is_object(node) else _WRAPPERS))
        pending += reversed(_in_position(value for value in inner if isinstance(value, Node)))
        if _is_object(node) or not inner:
            entries.append(node)
    # A plain work beside other things may only describe them, as a header describes a taxonomy.
    if all(node.types & _WORK_TYPES or _is_object(node) for node in entries) and len(outermost) == len(
        entries
    ):
        return entries, []
    return [node for node in entries if _is_object(node)], [node for node in entries if not _is_object(node)]


def _in_position(values: Iterable[Any]) -> list[Any]:
    """By `position` where every entry has one, and otherwise as stated."""
    entries = list(values)
    stated = [entry.text("position")[:18] if isinstance(entry, Node) else "" for entry in entries]
    if not all(map(str.isdecimal, stated)):
        return entries
    return [entries[index] for index in sorted(range(len(entries)), key=lambda index: int(stated[index]))]


def _texts(node: Node, *names: str) -> tuple[str, ...]:
    """Values that are meant as words, so a node's label comes before its address."""
    return distinct(
        one_line(value if isinstance(value, str) else value.label or value.iri or value.text("url"))
        for value in node.values(*names)
    )


def _addresses(node: Node, *names: str) -> tuple[str, ...]:
    return distinct(
        one_line(value if isinstance(value, str) else value.iri or value.text("url", "value") or value.label)
        for value in node.values(*names)
    )


def _stated_id(node: Node) -> str:
    return decode_name(node.text(SG + "id") or node.iri)


def _object_id(node: Node) -> str:
    return _stated_id(node) or next(iter(_addresses(node, "url", "identifier")), "") or node.label


class _Names:
    """Turns mentions into tags, knowing what else the file holds."""

    def __init__(self, objects: list[Node], everything: list[Node]) -> None:
        self._objects: defaultdict[str, set[str]] = defaultdict(set)
        for node in objects:
            for name in distinct((node.iri, node.label, *_addresses(node, "url", "identifier"))):
                self._objects[name].add(_object_id(node))
        self._terms: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for node in everything:
            if (address := node.text("targetUrl", "url")) and (node.label or node.text("termCode")):
                self._terms[address].add((node.text("termCode"), node.label))

    def term(self, value: Node | str) -> Tag | None:
        if isinstance(value, str):
            return Tag(name) if (name := decode_name(value)) else None
        # An address that several terms share is their framework's page, and would make them one class.
        address = value.text("targetUrl", "url") or next(iter(_addresses(value, "targetUrl", "url")), "")
        frameworks = _addresses(value, "inDefinedTermSet", "educationalFramework")
        if address in frameworks or self._is_shared(address):
            address = ""
        code = value.text("termCode", "identifier")
        label = value.label or one_line(value.text("targetDescription", "description"))
        name = (value.iri if "AlignmentObject" not in value.types else "") and _stated_id(value)
        name = name or decode_name(address or code) or label or _stated_id(value)
        return Tag(name, "" if label == name else label) if name else None

    def _is_shared(self, address: str) -> bool:
        terms = self._terms.get(address, ())
        return len(terms) > 1 and (len(terms) > 8 or len({code or label for code, label in terms}) > 1)

    def requirement(self, value: Node | str, under: str) -> Tag | None:
        """A class, or the completion of a course."""
        if isinstance(value, str):
            name, label = decode_name(value), ""
            is_course = under != "competencyRequired" and "://" in name and name in self._objects
        else:
            name, label = _object_id(value), value.label
            bare = under != "competencyRequired" and not value.types and value.properties.keys() <= {"name"}
            is_course = _is_object(value) or bool(value.types & _WORK_TYPES or (bare and value.iri))
        if not (is_course and name):
            return self.term(value)
        known = self._objects.get(name, ())
        return Tag(COMPLETED + (next(iter(known)) if len(known) == 1 else name), label)


def _record(node: Node, name: str, location: Location, names: _Names, notes: Notes) -> ObjectRecord:
    stated: defaultdict[str, list[tuple[Node | str, str]]] = defaultdict(list)
    for under, values in node.properties.items():
        if under in ("teaches", "educationalAlignment", *_REQUIRES):
            for value in values:
                stated[_meaning(value, under)].append((value, under))
        elif under in _LEFT_OUT:
            notes.skipped[_LEFT_OUT[under]] += len(values)
        elif under not in _READ:
            notes.unused[under] += 1
    notes.skipped["alignments that neither teach nor require"] += len(stated[""])
    taught = [names.term(value) for value, _ in stated["teaches"]]
    notes.skipped["competencies that have no id or name"] += taught.count(None)
    has_field = stated["requires"] or node.properties.keys() & {*_REQUIRES, SG + "requires"}
    levels = (value.label for value, _ in stated["level"] if isinstance(value, Node))
    record = ObjectRecord(
        name,
        node.label,
        _requirements(node, stated["requires"], location, names, notes) if has_field else None,
        tuple((tag,) for tag in distinct(filter(None, taught))),
        notes.study_time(_texts(node, "timeRequired"), location),
        location,
        _metadata(node, levels, notes),
    )
    for exact in node.values(SG + "exact"):
        record = exact_values.restored(record, exact.json if isinstance(exact, Node) else exact, notes)
    return record


def _meaning(value: Node | str, under: str) -> str:
    """Whether a value "teaches", "requires", is a "level", or is none of these."""
    kind = "" if isinstance(value, str) else "".join(_addresses(value, "alignmentType")[:1])
    kind = "".join(filter(str.isalpha, kind.rpartition("/")[2].lower()))
    if kind in ("educationallevel", "educationlevel"):
        return "level"
    if under in _REQUIRES or kind in ("requires", "prerequisite", "prerequisites", "competencyrequired"):
        return "requires"
    return "teaches" if (kind or under) == "teaches" else ""


def _requirements(
    node: Node, stated: list[tuple[Node | str, str]], location: Location, names: _Names, notes: Notes
) -> Choices:
    def tags(mentions: Iterable[tuple[Node | str, str]]) -> Iterator[Tag]:
        for value, under in mentions:
            if not (isinstance(value, str) and says_none(one_line(value))):
                tag = names.requirement(value, under)
                yield tag or notes.unchecked(f"an entry of {under}", "has no id or name", location)

    choices = [
        distinct(tags((value, "competencyRequired") for value in members or [entry]))
        for entry in node.values(SG + "requires")
        for members in [entry.values(SG + "anyOf") if isinstance(entry, Node) else []]
    ]
    grouped = {tag.name for choice in choices for tag in choice}
    return distinct([*choices, *((tag,) for tag in tags(stated) if tag.name not in grouped)])


def _metadata(node: Node, levels: Iterable[str], notes: Notes) -> Metadata:
    keywords = _texts(node, "keywords")
    if len(keywords) == 1:  # schema.org: one text holds several keywords, separated by commas
        keywords = distinct(map(str.strip, keywords[0].split(",")))
    languages = (
        one_line(value if isinstance(value, str) else value.text("alternateName", "name") or value.iri)
        for value in node.values("inLanguage")
    )
    difficulty = node.text(SG + "difficulty")
    return Metadata(
        description=printable(node.text("description", "abstract")).strip(),
        url=next(iter(_addresses(node, "url")), ""),
        languages=distinct(languages),
        keywords=keywords,
        formats=distinct(
            text
            for holder in (node, *node.values("encoding"))
            if isinstance(holder, Node)
            for text in _texts(holder, "encodingFormat", "fileFormat")
        ),
        contributors=tuple(dict.fromkeys(_contributors(node, notes))),
        difficulty=difficulty if difficulty in DIFFICULTIES else "",
        ages=notes.ages(_texts(node, "typicalAgeRange")),
        levels=distinct((*_texts(node, "educationalLevel", SG + "level"), *levels)),
        licences=_addresses(node, "license", SG + "licence"),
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
    for value in _in_position(node.values("hasPart")):
        part = value if isinstance(value, Node) else Node(value)
        if name := _object_id(part):
            yield Part(name, part.label)
        else:
            notes.skipped["parts with no id or name"] += 1
        if part.values("teaches", *_REQUIRES):
            notes.skipped["competencies of a part, which are not counted as the whole's"] += 1
