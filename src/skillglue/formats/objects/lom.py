"""Learning Object Metadata (IEEE 1484.12), in the IEEE and IMS bindings and their national profiles."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.fields import (
    contributions,
    decode_name,
    distinct,
    one_each,
    one_line,
    schedule_of,
    status_named,
)
from skillglue.formats.markup import Element, all_text, children, folded_name, parse_xml
from skillglue.formats.objects import exact_values
from skillglue.formats.objects.lom_tags import RecordTags
from skillglue.formats.objects.lom_values import first_text, identifier, read_vcard, terms, texts
from skillglue.formats.objects.notes import Notes
from skillglue.model import (
    DIFFICULTIES,
    Contributor,
    Location,
    Metadata,
    ObjectRecord,
    Severity,
    Source,
    TagKind,
    UnknownFormatError,
)

EXTENSION_LANGUAGE = "x-sg-exact"  # marks the annotation that holds exact values
ROLES = (
    *("author", "publisher", "unknown", "initiator", "terminator", "validator", "editor"),
    *("graphical designer", "technical implementer", "content provider", "technical validator"),
    *("educational validator", "script writer", "instructional designer", "subject matter expert"),
)
# Common Cartridge's roles for those who run a course. LOM's own "teacher" also marks lesson plans.
INSTRUCTORS = ("instructor", "mentor")
_DESCRIPTIVE = {
    *("metametadata", "coverage", "structure", "aggregationlevel", "interactivitytype", "interactivitylevel"),
    *("learningresourcetype", "semanticdensity", "context", "learningcontext", "description", "language"),
}
_SECTIONS = ("general", "lifecycle", "technical", "educational", "rights")


def recognises(content: Content) -> bool:
    names = content.element_names
    return "lom" in names or names[:1] == ["oai-pmh"] or (names[:1] == ["record"] and "general" in names)


def read(document: Document) -> Source:
    """One record, or each record inside a wrapper such as an OAI-PMH response."""
    root, notes = parse_xml(document), Notes(document.options)
    if not (objects := read_records(root, document.location, notes)):
        raise UnknownFormatError("the XML holds no LOM record. Export it as LOM.", document.location)
    _note_harvest(root, document, notes)
    binding = "IEEE LOM" if next(root.iter("{*}langstring"), None) is None else "LOM (IMS binding)"
    return notes.source(document.name, binding, objects)


def read_records(root: Element, file: Location, notes: Notes) -> list[ObjectRecord]:
    """Every record under the root, each with an id."""
    objects: list[ObjectRecord] = []
    for element in records_in(root):
        record = read_record(element, file, notes)
        address = record.metadata.url if "://" in record.metadata.url else ""
        unnamed = (file.within or file.file) + ("" if element is root else f"#{len(objects) + 1}")
        name = record.id or _harvest_id(element) or address or record.title or unnamed
        objects.append(record._replace(id=name))
        notes.assign([name])
    return objects


def records_in(root: Element) -> Iterator[Element]:
    for element in root.iter("{*}lom", "{*}LOM", "{*}Lom", "{*}record"):
        # IMS Meta-data 1.1 calls its root "record", as OAI-PMH calls an envelope.
        if folded_name(element.tag) == "lom" or children(element)["general"]:
            yield element


def _harvest_id(element: Element) -> str:
    envelope = next(element.iterancestors("{*}record"), None)
    return "" if envelope is None else decode_name(envelope.findtext("{*}header/{*}identifier") or "")


def _note_harvest(root: Element, document: Document, notes: Notes) -> None:
    for envelope in root.iter("{*}record"):
        if next(records_in(envelope), None) is None:
            notes.skipped["harvested records that are deleted or are not LOM"] += 1
    for token in root.iter("{*}resumptionToken"):
        if all_text(token).strip():
            message = "this is one page of a harvest. Load the other pages too."
            location = Location(document.name, line=token.sourceline)
            notes.warn("partial-harvest", message, location, Severity.INFO)


def read_record(
    element: Element, file: Location, notes: Notes, staff: Collection[str] = INSTRUCTORS
) -> ObjectRecord:
    """One `lom` element. The id is empty if it states none. One meant only for `staff` teaches nobody."""
    location = file._replace(line=element.sourceline)
    sections = children(element)
    general, lifecycle, technical, educational, rights = (
        children(*sections.pop(name, ())) for name in _SECTIONS
    )
    tags = RecordTags(file, notes)
    for classification in sections.pop("classification", ()):
        tags.add_classification(classification)
    for relation in sections.pop("relation", ()):
        tags.add_relation(relation)
    notes.skipped["playing times, which are not study time"] += len(technical.pop("duration", ()))
    places = distinct(decode_name(all_text(place)) for place in technical.pop("location", ()))
    metadata = Metadata(
        description="\n\n".join(texts(general.pop("description", ()))),
        url=next((place for place in places if "://" in place), places[0] if places else ""),
        languages=distinct(map(_language, texts(general.pop("language", ())))),
        keywords=texts(general.pop("keyword", ())),
        formats=distinct(
            re.sub(r"^https?://.*?/media-?types/", "", text) for text in texts(technical.pop("format", ()))
        ),
        contributors=tuple(dict.fromkeys(_contributors(lifecycle.pop("contribute", ()), notes))),
        difficulty=_difficulty(educational.pop("difficulty", ()), notes),
        ages=notes.ages(texts(educational.pop("typicalagerange", ()))),
        levels=distinct(tags.levels),
        licences=texts(rights.pop("description", ())),
        parts=tuple(tags.parts),
        status=_status(lifecycle.pop("status", ()), educational.pop("intendedenduserrole", ()), staff),
    )
    times = [time for stated in educational.pop("typicallearningtime", ()) for time in _times(stated)]
    minutes = notes.study_time((text for text, _ in times), _at(file, times[0][1]) if times else location)
    name = identifier([*general.pop("identifier", ()), *general.pop("catalogentry", ())])
    title = first_text(general.pop("title", ()))
    requires = None if tags.requires is None else distinct(tags.requires)
    teaches, others = one_each(tags.by_kind[TagKind.TEACHES]), contributions(tags.by_kind)
    schedule = schedule_of(map(distinct, tags.corequisites.values()))
    record = ObjectRecord(name, title, requires, teaches, minutes, location, metadata, schedule, others)
    for annotation in sections.pop("annotation", ()):
        strings = annotation.iter("{*}string")
        exact = next((text for text in strings if text.get("language") == EXTENSION_LANGUAGE), None)
        if exact is None:
            notes.unused["annotation"] += 1
        else:
            record = exact_values.with_exact_values(record, all_text(exact), notes)
    for left in (sections, general, educational):
        judge_elements({key: left.pop(key) for key in list(left) if key not in _DESCRIPTIVE}, file, notes)
    for left in (sections, general, lifecycle, technical, educational, rights):
        notes.unused.update({key: len(elements) for key, elements in left.items()})
    return record


def _at(file: Location, element: Element) -> Location:
    return file._replace(line=element.sourceline)


def _language(text: str) -> str:
    return "" if text in ("none", "x-none") else text.rpartition("/")[2]


def _times(element: Element) -> list[tuple[str, Element]]:
    parts = children(element)
    stated = parts["duration"] + parts["datetime"] or [element]
    return [(one_line(time.text or ""), time) for time in stated]


def _difficulty(elements: Iterable[Element], notes: Notes) -> str:
    stated = [[term for term in terms([element]) if term in DIFFICULTIES] for element in elements]
    notes.skipped["difficulties that are not on LOM's scale"] += stated.count([])
    return max((levels[0] for levels in stated if levels), key=DIFFICULTIES.index, default="")


def _contributors(elements: Iterable[Element], notes: Notes) -> Iterator[Contributor]:
    for element in elements:
        parts = children(element)
        roles = ["author" if term == "creator" else term for term in terms(parts["role"])]
        role = next((term for term in roles if term in ROLES), "unknown")
        for entity in parts["entity"] + parts["centity"]:
            if contributor := read_vcard(all_text(entity), role):
                yield contributor
            else:
                notes.skipped["contributors with no name"] += 1


def _status(stated: Iterable[Element], users: Iterable[Element], staff: Collection[str]) -> str:
    if (roles := set(terms(users))) and roles.issubset(staff):
        return "for instructors"
    return next(filter(None, map(status_named, terms(stated))), "")


def judge_elements(elements: Mapping[str, list[Element]], file: Location, notes: Notes) -> None:
    """Account for elements that no standard has in their place, by local name."""
    for name, some in elements.items():
        for element in some:
            inner = {folded_name(each.tag) for each in element.iter()}
            holds_tags = {"purpose", "taxon"} <= inner or {"kind", "resource"} <= inner
            role = "requires" if holds_tags else "duration" if "typicallearningtime" in inner else ""
            notes.unknown("element", name, map(one_line, element.itertext()), _at(file, element), role)
