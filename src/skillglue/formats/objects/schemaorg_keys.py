"""The keys of a schema.org file that are not read: which are harmless, and which the user has explained."""

import re
from collections.abc import Collection, Iterable, Iterator

from skillglue.formats.fields import NAMESPACE as SG
from skillglue.formats.fields import one_line
from skillglue.formats.likely_roles import likely_role
from skillglue.formats.objects.jsonld_nodes import Node
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.schemaorg_nodes import TAG_PROPERTIES
from skillglue.model import Location, TagKind

_PROPERTY_OF_ROLE: dict[str, str] = {
    **{role: role for role in ("description", "url", "keywords", "author", "publisher")},
    **{role: SG + role for role in ("id", "difficulty", "level", "licence", *TagKind)},
    **dict.fromkeys(("minutes", "hours", "seconds", "duration"), "timeRequired"),
    "title": "name",
    "requires": "competencyRequired",
    "language": "inLanguage",
    "format": "encodingFormat",
    "age": "typicalAgeRange",
    "status": "creativeWorkStatus",
}
_UNITS = {"minutes": "M", "hours": "H", "seconds": "S"}
_NUMBER = re.compile(r"[0-9]+([.,][0-9]+)?")
_COUNTED_APART = {
    "about": "subjects under `about`, which teach nothing",
    "duration": "playing times, which are not study time",
}
# These describe a work or point to others, so they may name classes and objects and mean no requirement.
_DESCRIPTIVE = {
    *("alternateName", "alternativeHeadline", "audience", "citation", "courseCode", "educationalUse"),
    *("genre", "educationalCredentialAwarded", "encoding", "exampleOfWork", "isBasedOn", "isBasedOnUrl"),
    *("isPartOf", "isRelatedTo", "learningResourceType", "mainEntityOfPage", "mentions", "position"),
    *("recordedAt", "relatedLink", "sameAs", "subjectOf", "translationOfWork", "workExample"),
    *("workTranslation", "category", "strand", "subject", "tags", "topic", "trailer", "video", "audio"),
    "associatedMedia",
}


def apply_roles(nodes: Iterable[Node], notes: Notes) -> None:
    """Move the values of each key that the user has given a role to the property that has this role."""
    for node in nodes:
        for key in [key for key in node.properties if notes.role(key)]:
            role, values = notes.role(key), node.properties.pop(key)
            if unit := _UNITS.get(role):
                values = [
                    f"PT{v}{unit}" if isinstance(v, str) and _NUMBER.fullmatch(v) else v for v in values
                ]
            if role in _PROPERTY_OF_ROLE:
                node.properties.setdefault(_PROPERTY_OF_ROLE[role], [])[:0] = values
            else:
                notes.unused[key] += 1


def judge_keys(node: Node, read: Collection[str], location: Location, notes: Notes) -> None:
    """Account for each of a node's keys that is not among those `read`."""
    for key, values in node.properties.items():
        if key in read:
            continue
        if key in _COUNTED_APART:
            notes.skipped[_COUNTED_APART[key]] += len(values)
        elif key in _DESCRIPTIVE:
            notes.unused[key] += 1
        else:
            inner = [value for value in values if isinstance(value, Node)]
            role = "requires" if any(map(_states_competencies, inner)) else ""
            notes.unknown("key", key, _names(values), location, role)


def _states_competencies(node: Node) -> bool:
    """Whether a node is a competency, or it or a node just inside it has some."""
    inner = (value for key, values in node.properties.items() if key not in _DESCRIPTIVE for value in values)
    keys = (key for each in (node, *inner) if isinstance(each, Node) for key in each.properties)
    return "AlignmentObject" in node.types or any(
        key in TAG_PROPERTIES or likely_role(key) == "requires" for key in keys
    )


def _names(values: Iterable[Node | str]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield one_line(value)
        else:
            code = value.text("termCode", "targetUrl", "url")
            yield from filter(None, (value.iri, code, value.label or "an entry"))
