"""What each schema.org node stands for (an object, a class or a required course), and the objects' order."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

from skillglue.formats.fields import NAMESPACE as SG
from skillglue.formats.fields import PLAIN_NAME, Choices, decode_name, distinct, one_line
from skillglue.formats.objects.jsonld_nodes import Node
from skillglue.model import COMPLETED, ObjectRecord, Tag, TagKind
from skillglue.model.text import is_iri

_LEARNING_TYPES = {"LearningResource", "Course", "TrainingMaterial", "Quiz", "Syllabus"}
WORK_TYPES = {
    *("CreativeWork", "Article", "Book", "Chapter", "VideoObject", "AudioObject", "DigitalDocument"),
    *("PresentationDigitalDocument", "HowTo", "CourseInstance", "EducationEvent"),
}
REQUIRES = ("competencyRequired", "coursePrerequisites", "programPrerequisites")
# The role of each property that holds tags. An alignment's own type overrides it.
TAG_PROPERTIES: dict[str, str] = {
    **dict.fromkeys(REQUIRES, "requires"),
    **{SG + kind: kind for kind in TagKind},
    "teaches": TagKind.TEACHES,
    "assesses": TagKind.ASSESSES,
    "educationalAlignment": TagKind.ADDRESSES,
}
PARTS = ("hasPart", "syllabusSections", "hasCourse")
_WRAPPERS = ("@graph", "@included", "itemListElement", "dataFeedElement", "item", "mainEntity")
_FRAGMENT = re.compile(r"([^:#\s]+\.\w+)?(#\S+)")
_EDUCATIONAL = {*REQUIRES, "teaches", "assesses", "educationalAlignment", "learningResourceType"}


def is_object(node: Node) -> bool:
    if node.types & _LEARNING_TYPES:
        return True
    return bool((node.types or node.in_schema_context) and _EDUCATIONAL.intersection(node.properties))


def texts(node: Node, *names: str) -> tuple[str, ...]:
    """Values that are meant as words, so a node's label comes before its address."""
    return distinct(
        one_line(value if isinstance(value, str) else value.label or value.iri or value.text("url"))
        for value in node.values(*names)
    )


def addresses(node: Node, *names: str) -> tuple[str, ...]:
    return distinct(
        one_line(value if isinstance(value, str) else value.iri or value.text("url", "value") or value.label)
        for value in node.values(*names)
    )


def _is_address(name: str) -> bool:
    return "://" in name or name.startswith("#")


def _stated_id(node: Node) -> str:
    return decode_name(node.text(SG + "id") or node.iri)


def object_id(node: Node) -> str:
    return _stated_id(node) or next(iter(addresses(node, "url", "identifier")), "") or node.label


class Mentions:
    """Turns mentions into tags, knowing what else the file holds."""

    def __init__(self, document: str, objects: list[Node], everything: list[Node]) -> None:
        self._document = posixpath.normpath(document)
        self._objects: defaultdict[str, set[str]] = defaultdict(set)
        for node in objects:
            for name in distinct((node.iri, node.label, *addresses(node, "url", "identifier"))):
                self._objects[name].add(object_id(node))
        self._terms: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for node in everything:
            if (address := node.text("targetUrl", "url")) and (node.label or node.text("termCode")):
                self._terms[address].add((node.text("termCode"), node.label))

    def term(self, value: Node | str) -> Tag | None:
        if isinstance(value, str):
            return Tag(name) if (name := decode_name(value)) else None
        # An address that several terms share is their framework's page, and would make them one class.
        address = value.text("targetUrl", "url") or next(iter(addresses(value, "targetUrl", "url")), "")
        frameworks = addresses(value, "inDefinedTermSet", "educationalFramework")
        if address in frameworks or self._is_shared(address):
            address = ""
        code = value.text("termCode", "identifier")
        label = value.label or one_line(value.text("targetDescription", "description"))
        name = (value.iri if "AlignmentObject" not in value.types else "") and _stated_id(value)
        is_relative = bool(name and label) and ":" not in value.iri
        name = name or decode_name(address or code) or label or _stated_id(value)
        is_code = name != label or name == code
        scheme = frameworks[0] if frameworks and is_code else self._document if is_relative else ""
        if name in (value.iri, address):  # not a code, nor a name that this product encoded
            name, scheme = self._resolve_fragment(name, scheme)
        if scheme.startswith("#"):
            scheme = self._document + scheme
        return Tag(name, "" if label == name else label, "" if is_iri(name) else scheme) if name else None

    def _resolve_fragment(self, name: str, scheme: str) -> tuple[str, str]:
        """A fragment belongs to the document that it names, and otherwise to this one."""
        if not (reference := _FRAGMENT.fullmatch(name)):
            return name, scheme
        file, fragment = reference.groups()
        beside = file and posixpath.normpath(posixpath.join(posixpath.dirname(self._document), file))
        return fragment, beside or scheme or self._document

    def _is_shared(self, address: str) -> bool:
        terms = self._terms.get(address, ())
        return len(terms) > 1 and (len(terms) > 8 or len({code or label for code, label in terms}) > 1)

    def requirement(self, value: Node | str, own_id: str) -> Tag | None:
        """A class, or the completion of another course."""
        if isinstance(value, str):
            name, label = decode_name(value), ""
            is_course = _is_address(name) and name in self._objects
        else:
            name, label = object_id(value), value.label
            is_course = is_object(value) or bool(value.types & WORK_TYPES)
            is_course |= not value.types and _is_address(name) and name in self._objects
            is_course &= not value.iri.startswith(PLAIN_NAME)  # a table's class may share an object's id
        known = self._objects.get(name, ())
        course = next(iter(known)) if len(known) == 1 else name
        return (
            Tag(COMPLETED + course, label) if is_course and course not in ("", own_id) else self.term(value)
        )


def objects_in(outermost: list[Node]) -> tuple[list[Node], list[Node]]:
    """The learning objects, and the other entries beside them."""
    entries, seen, pending = [], set(), outermost[::-1]
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        inner = node.values(*(_WRAPPERS[:2] if is_object(node) else _WRAPPERS))
        pending += reversed(in_position(value for value in inner if isinstance(value, Node)))
        if is_object(node) or not inner:
            entries.append(node)
    # A plain work beside other things may only describe them, as a header describes a taxonomy.
    if all(node.types & WORK_TYPES or is_object(node) for node in entries) and len(outermost) == len(entries):
        return entries, []
    return [node for node in entries if is_object(node)], [node for node in entries if not is_object(node)]


def order_parts_first(objects: list[Node]) -> dict[Node, Node | None]:
    """Each object, with the whole that it is a part of. A nested part that states competencies is one too.

    A whole that came first would cover what its own parts require.
    """
    listed, seen = set(objects), set()
    wholes: dict[Node, Node | None] = {}
    pending: list[tuple[Node, Node | None, bool]] = [(node, None, False) for node in reversed(objects)]
    while pending:
        node, whole, is_done = pending.pop()
        if is_done:
            wholes[node] = whole
        elif node not in seen:
            seen.add(node)
            parts = [part for part in in_position(node.values(*PARTS)) if isinstance(part, Node)]
            counted = [part for part in parts if part in listed or _has_competencies(part)]
            pending += [(node, whole, True), *((part, node, False) for part in reversed(counted))]
    return wholes


def _has_competencies(part: Node) -> bool:
    return bool(part.values(*TAG_PROPERTIES, *PARTS))


def with_inherited_requirements(
    records: dict[Node, ObjectRecord], wholes: dict[Node, Node | None]
) -> list[ObjectRecord]:
    """What a whole requires is needed before its first part, so none of its parts can supply it."""
    first_parts = {whole: part for part, whole in reversed(wholes.items()) if whole}
    for node in reversed(records):
        if (part := first_parts.get(node)) and (needed := records[node].requires):
            united = distinct((*cast(Choices, needed), *cast(Choices, records[part].requires or ())))
            records[part] = records[part]._replace(requires=united)
    return list(records.values())


def in_position(values: Iterable[Any]) -> list[Any]:
    """By `position` where every entry has exactly one, and otherwise as stated."""
    entries = list(values)
    stated = [_position(entry) if isinstance(entry, Node) else "" for entry in entries]
    if not all(map(str.isdecimal, stated)):
        return entries
    return [entries[index] for index in sorted(range(len(entries)), key=lambda index: int(stated[index]))]


def _position(node: Node) -> str:
    return node.text("position")[:18] if len(node.properties.get("position", ())) == 1 else ""
