"""Learning Object Metadata (IEEE 1484.12), in the IEEE and IMS bindings and their national profiles."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.markup import parse_xml
from skillglue.formats.objects import exact_values, vcards
from skillglue.formats.objects.elements import Element, all_text, children, folded_name
from skillglue.formats.objects.fields import NAMESPACE, Choices, decode_name, distinct, one_line, says_none
from skillglue.formats.objects.notes import Notes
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

ANY_OF = NAMESPACE + "anyOf"  # as a classification's keyword, makes its taxon paths a choice
EXTENSION_LANGUAGE = "x-sg-exact"  # marks the annotation that holds exact values
ROLES = (
    *("author", "publisher", "unknown", "initiator", "terminator", "validator", "editor"),
    *("graphical designer", "technical implementer", "content provider", "technical validator"),
    *("educational validator", "script writer", "instructional designer", "subject matter expert"),
)
# By its stem, since a purpose that is passed over for its spelling would hide a gap.
_REQUIRES = re.compile("pr[eé] ?r?r[eé]qu|voraussetz|vorkenn|voorkennis|prior knowledge")
_TEACHES = {
    *("educational objective", "educational objectives", "learning objective", "learning outcome"),
    *("competency", "competencies", "competence", "compétence", "objectif pédagogique", "lernziel"),
}
_SECTIONS = ("general", "lifecycle", "technical", "educational", "rights")


def recognises(content: Content) -> bool:
    names = content.element_names
    return "lom" in names or names[:1] == ["oai-pmh"] or (names[:1] == ["record"] and "general" in names)


def read(document: Document) -> Source:
    """One record, or each record inside a wrapper such as an OAI-PMH response."""
    root, notes = parse_xml(document), Notes()
    objects: list[ObjectRecord] = []
    for element in records_in(root):
        record = read_record(element, document.location, notes)
        address = record.metadata.url if "://" in record.metadata.url else ""
        unnamed = document.name if element is root else f"{document.name}#{len(objects) + 1}"
        name = record.id or _harvest_id(element) or address or record.title or unnamed
        objects.append(record._replace(id=name))
    if not objects:
        raise UnknownFormatError("the XML holds no LOM record. Export it as LOM.", document.location)
    _note_harvest(root, document, notes)
    binding = "IEEE LOM" if next(root.iter("{*}langstring"), None) is None else "LOM (IMS binding)"
    return notes.source(document.name, binding, objects)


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
            notes.findings.append(Finding("partial-harvest", Severity.INFO, message, location))


def read_record(element: Element, file: Location, notes: Notes) -> ObjectRecord:
    """One `lom` element. The id is empty if it states none."""
    location = file._replace(line=element.sourceline)
    sections = children(element)
    general, lifecycle, technical, educational, rights = fields = [
        children(*sections.pop(name, ())) for name in _SECTIONS
    ]
    requires, teaches, levels = _classifications(sections.pop("classification", ()), file, notes)
    notes.skipped["playing times, which are not study time"] += len(technical.pop("duration", ()))
    places = distinct(decode_name(all_text(place)) for place in technical.pop("location", ()))
    metadata = Metadata(
        description="\n\n".join(_texts(general.pop("description", ()))),
        url=next((place for place in places if "://" in place), places[0] if places else ""),
        languages=distinct(map(_language, _texts(general.pop("language", ())))),
        keywords=_texts(general.pop("keyword", ())),
        formats=distinct(
            re.sub(r"^https?://.*?/media-?types/", "", text) for text in _texts(technical.pop("format", ()))
        ),
        contributors=tuple(dict.fromkeys(_contributors(lifecycle.pop("contribute", ()), notes))),
        difficulty=_difficulty(educational.pop("difficulty", ()), notes),
        ages=notes.ages(_texts(educational.pop("typicalagerange", ()))),
        levels=levels,
        licences=_texts(rights.pop("description", ())),
        parts=tuple(_parts(sections.pop("relation", ()), notes)),
    )
    times = [time for stated in educational.pop("typicallearningtime", ()) for time in _times(stated)]
    minutes = notes.study_time((text for text, _ in times), _at(file, times[0][1]) if times else location)
    name = _identifier([*general.pop("identifier", ()), *general.pop("catalogentry", ())])
    title = _first_text(general.pop("title", ()))
    record = ObjectRecord(name, title, requires, teaches, minutes, location, metadata)
    for annotation in sections.pop("annotation", ()):
        strings = annotation.iter("{*}string")
        exact = next((text for text in strings if text.get("language") == EXTENSION_LANGUAGE), None)
        if exact is None:
            notes.unused["annotation"] += 1
        else:
            record = exact_values.restored(record, all_text(exact), notes)
    for left in (sections, *fields):
        for key, elements in left.items():
            notes.unused[key] += len(elements)
    return record


def _at(file: Location, element: Element) -> Location:
    return file._replace(line=element.sourceline)


def _raw_text(element: Element) -> str:
    """A LangString's first text, of which the others are translations, or a plain element's own."""
    for string in element:
        if (text := all_text(string)).strip():
            return text
    return element.text or ""


def _texts(elements: Iterable[Element]) -> tuple[str, ...]:
    return distinct(one_line(_raw_text(element)) for element in elements)


def _first_text(elements: Iterable[Element]) -> str:
    for element in elements:
        if text := one_line(_raw_text(element)):
            return text
    return ""


def _identifier(elements: Iterable[Element]) -> str:
    for element in elements:
        for entry in children(element)["entry"] if len(element) else [element]:
            if name := decode_name(_raw_text(entry)):
                return name
    return ""


@lru_cache(maxsize=1024)
def _word(value: str) -> str:
    """A vocabulary value in plain lower-case words, from `Educational Objective` or a URI's last part."""
    last = re.split("[/#]", value.rstrip("/"))[-1]
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", last).lower()))


def _terms(elements: Iterable[Element]) -> list[str]:
    """A vocabulary element's value, then the label that profiles with opaque values put beside it."""
    terms = []
    for element in elements:
        parts = children(element)
        for part in parts["value"] + parts["label"] or [element]:
            terms.append(_word(one_line(_raw_text(part))))
    return [term for term in terms if term]


def _language(text: str) -> str:
    return "" if text in ("none", "x-none") else text.rpartition("/")[2]


def _times(element: Element) -> list[tuple[str, Element]]:
    parts = children(element)
    stated = parts["duration"] + parts["datetime"] or [element]
    return [(one_line(time.text or ""), time) for time in stated]


def _difficulty(elements: Iterable[Element], notes: Notes) -> str:
    stated = [[term for term in _terms([element]) if term in DIFFICULTIES] for element in elements]
    notes.skipped["difficulties that are not on LOM's scale"] += stated.count([])
    return max((terms[0] for terms in stated if terms), key=DIFFICULTIES.index, default="")


def _contributors(elements: Iterable[Element], notes: Notes) -> Iterator[Contributor]:
    for element in elements:
        parts = children(element)
        terms = ["author" if term == "creator" else term for term in _terms(parts["role"])]
        role = next((term for term in terms if term in ROLES), "unknown")
        for entity in parts["entity"] + parts["centity"]:
            if contributor := vcards.contributor(all_text(entity), role):
                yield contributor
            else:
                notes.skipped["contributors with no name"] += 1


def _parts(relations: Iterable[Element], notes: Notes) -> Iterator[Part]:
    for relation in relations:
        parts = children(relation)
        kind = "".join(_terms(parts["kind"])[:1]).replace(" ", "")
        resource = children(*parts["resource"])
        title = _first_text(resource["description"])
        name = _identifier(resource["identifier"] + resource["catalogentry"]) or title
        if kind == "haspart" and name:
            yield Part(name, title)
        else:
            notes.skipped[f"relations of kind {kind!r}, which name neither a part nor a competency"] += 1


def _classifications(
    elements: Iterable[Element], file: Location, notes: Notes
) -> tuple[Choices | None, Choices, tuple[str, ...]]:
    """What is required, what is taught, and the educational levels."""
    requires: list[tuple[Tag, ...]] | None = None
    teaches: list[Tag] = []
    levels: list[str] = []
    for element in elements:
        parts = children(element)
        purposes = _terms(parts["purpose"])
        paths = [taxa for path in parts["taxonpath"] if any(taxa := _taxa(path))]
        meant = [tag for path in paths if (tag := path[-1])]
        if any(map(_REQUIRES.search, purposes)):
            requires = requires or []
            requires += _prerequisites(parts, paths, _at(file, element), notes)
        elif _TEACHES.intersection(purposes):
            teaches += meant
            notes.skipped["objectives that name no taxon"] += len(paths) - len(meant) if paths else 1
        elif "educational level" in purposes:
            levels += [tag.label or tag.name for tag in meant] or _texts(parts["description"])
        elif purposes:
            notes.skipped[f"classifications by {purposes[-1]!r}, which neither teach nor require"] += 1
        elif paths:
            message = "this classification has no purpose, so it neither teaches nor requires. Give it one."
            notes.findings.append(Finding("no-purpose", Severity.WARNING, message, _at(file, element)))
            notes.skipped["classifications with no purpose"] += 1
    taught = tuple((tag,) for tag in distinct(teaches))
    return None if requires is None else distinct(requires), taught, distinct(levels)


def _taxa(path: Element) -> list[Tag | None]:
    """A path from its root down, whether its taxa are listed or nested. None stands for an empty taxon."""
    taxa: list[Tag | None] = []
    for taxon in path.iter():
        if folded_name(taxon.tag) == "taxon":
            parts = children(taxon)
            name = decode_name(_raw_text(parts["id"][0])) if parts["id"] else ""
            label = _first_text(parts["entry"])
            taxa.append(Tag(name, label) if name else Tag(label) if label else None)
    return taxa


def _prerequisites(
    parts: dict[str, list[Element]], paths: list[list[Tag | None]], location: Location, notes: Notes
) -> list[tuple[Tag, ...]]:
    keywords = _texts(parts["keyword"])
    if not paths:  # stated in words alone, which still must not pass unnoticed
        words = keywords or _texts(parts["description"])
        return [(Tag(text),) for text in words if not says_none(text)]
    tags = [
        path[-1] or notes.unchecked(distinct(filter(None, path))[-1].name, "ends in an empty taxon", location)
        for path in paths
    ]
    return [tuple(tags)] if ANY_OF in keywords else [(tag,) for tag in tags]
