"""A learning object as IEEE LOM XML that the strict schema accepts, so with no foreign elements."""

import json
import re
from collections.abc import Iterable

from lxml import etree
from lxml.builder import ElementMaker

from skillglue.formats.durations import iso_duration
from skillglue.formats.fields import (
    COREQUISITES,
    NAMESPACE,
    age_text,
    decode_name,
    distinct,
    encode_name,
    printable,
)
from skillglue.formats.markup import Element
from skillglue.formats.objects import exact_values, lom
from skillglue.formats.objects.lom_tags import ANY_OF, TERM_LANGUAGE
from skillglue.formats.objects.lom_values import write_vcard
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.standard_values import language_code, media_type
from skillglue.model import CONTRIBUTIONS, LearningObject, Location, Metadata, Part, Timing

_LOM = "http://ltsc.ieee.org/xsd/LOM"
_E = ElementMaker(namespace=_LOM, nsmap={None: _LOM})
_REMARKS = {
    Timing.BY_TERM: "May be taken in the same term.",
    Timing.IN_TERM: "Must be taken in the same term.",
}


def serialise(described: LearningObject) -> bytes:
    return etree.tostring(record(described), encoding="UTF-8", xml_declaration=True, pretty_print=True)


def serialise_all(objects: Iterable[LearningObject]) -> bytes:
    """A record on each line, inside a plain wrapper. LOM itself defines none."""
    lines = (etree.tostring(record(described), encoding="UTF-8") for described in objects)
    return b"\n".join([b'<?xml version="1.0" encoding="UTF-8"?>\n<records>', *lines, b"</records>\n"])


def record(described: LearningObject, profile: str = "") -> Element:
    """The `lom` element. `profile` is the namespace of a cartridge's binding, which has no metadataSchema."""
    metadata = described.metadata
    sections = [
        _E.general(*_general(described)),
        _E.lifeCycle(*_life_cycle(metadata)),
        _E.metaMetadata(*([] if profile else [_E.metadataSchema("LOMv1.0")])),
        _E.technical(
            *map(_E.format, distinct(f if f == "non-digital" else media_type(f) for f in metadata.formats)),
            *([_E.location(printable(metadata.url))] if metadata.url else []),
        ),
        _E.educational(*_educational(described)),
        _E.rights(*_strings("description", "; ".join(metadata.licences))),
        *map(_part, metadata.parts),
    ]
    levels = [
        _classification("educational level", *_strings("description", text)) for text in metadata.levels
    ]
    root = _E.lom(*(section for section in sections if len(section)), *levels)
    # Tags have no exact values and are most of a record, so they go in after it is read.
    exact = exact_values.differences(described, lom.read_record(root, Location(""), Notes()))
    place = len(root) - len(levels)
    root[place:place] = list(_tags(described))
    if exact:
        root.append(
            _E.annotation(_E.description(_E.string(json.dumps(exact), language=lom.EXTENSION_LANGUAGE)))
        )
    return _in_namespace(root, profile) if profile else root


def _in_namespace(root: Element, namespace: str) -> Element:
    return etree.fromstring(etree.tostring(root).replace(_LOM.encode(), namespace.encode(), 1))


def _part(part: Part) -> Element:
    resource = _E.resource(_identifier(part.id))
    if part.url:
        resource.append(_E.identifier(_E.catalog("URL"), _E.entry(printable(part.url))))
    resource.extend(_strings("description", part.title))
    if part.term:
        resource.append(_E.description(_E.string(printable(part.term), language=TERM_LANGUAGE)))
    return _E.relation(_term("kind", "haspart"), resource)


def _strings(name: str, *texts: str) -> list[Element]:
    return [_E(name, _E.string(printable(text))) for text in texts if text]


def _term(name: str, value: str) -> Element:
    return _E(name, _E.source("LOMv1.0"), _E.value(value))


def exact_name(name: str) -> str:
    """The name, encoded if XML would change it."""
    return name if decode_name(name) == name else encode_name(name)


def _identifier(name: str) -> Element:
    written = exact_name(name)
    catalog = "URI" if re.match(r"urn:|[a-z]+://", written) else "local"
    return _E.identifier(_E.catalog(catalog), _E.entry(written))


def _general(described: LearningObject) -> Iterable[Element]:
    metadata = described.metadata
    yield _identifier(described.id)
    yield from _strings("title", described.title)
    yield from map(_E.language, distinct(map(language_code, metadata.languages)))
    yield from _strings("description", metadata.description)
    yield from _strings("keyword", *metadata.keywords)
    if metadata.parts:
        yield _term("structure", "linear")


def _life_cycle(metadata: Metadata) -> Iterable[Element]:
    if metadata.status:
        yield _term("status", "draft" if metadata.status == "draft" else "unavailable")
    for contributor in metadata.contributors:
        role = contributor.role if contributor.role in lom.ROLES else "unknown"
        yield _E.contribute(_term("role", role), _E.entity(write_vcard(contributor)))


def _educational(described: LearningObject) -> Iterable[Element]:
    metadata = described.metadata
    if metadata.ages:
        yield from _strings("typicalAgeRange", age_text(metadata.ages))
    if metadata.difficulty:
        yield _term("difficulty", metadata.difficulty)
    if described.minutes is not None:
        caveat = "At least this long: some parts state no study time." if metadata.minutes_incomplete else ""
        duration = _E.duration(iso_duration(described.minutes))
        yield _E.typicalLearningTime(duration, *_strings("description", caveat))


def _classification(purpose: str, *content: Element) -> Element:
    return _E.classification(_term("purpose", purpose), *content)


def _tags(described: LearningObject) -> Iterable[Element]:
    def path(name: str) -> Element:
        taxon = _E.taxon(_E.id(exact_name(name)), *_strings("entry", described.labels.get(name, "")))
        source = described.schemes.get(name) or described.taxonomies.get(name, "")
        return _E.taxonPath(*_strings("source", source), taxon)

    for timing, choices in described.requirements.items():
        for choice in choices:
            marks = {ANY_OF: "Any one of these is enough."} if choice[1:] else {}
            if timing in COREQUISITES:
                marks[NAMESPACE + COREQUISITES[timing]] = _REMARKS[timing]
            remark = _strings("description", " ".join(marks.values()))
            yield _classification("prerequisite", *map(path, choice), *remark, *_strings("keyword", *marks))
    if not described.requires and not described.inferred:
        yield _classification("prerequisite", *_strings("description", "None"))
    if described.teaches:
        yield _classification("educational objective", *map(path, described.teaches))
    for kind in CONTRIBUTIONS:  # under a purpose that no other reader takes for teaching
        if names := described.tags.get(kind):
            yield _classification("idea", *map(path, names), *_strings("keyword", NAMESPACE + kind))
