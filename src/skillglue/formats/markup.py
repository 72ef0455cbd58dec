"""The one XML parse and the one JSON parse. Nothing outside the document is ever read."""

import io
import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from skillglue.formats.document import Document
from skillglue.model import Error, InputError, LimitError, Location

if TYPE_CHECKING:
    from lxml.etree import XMLSyntaxError, _Element

    Element: TypeAlias = _Element
else:
    Element = object  # lxml is imported only when there is XML to parse

MAX_DEPTH = 256  # of XML elements (libxml2's own limit), and of JSON arrays and objects
_OPENING_ELEMENTS = 64


def too_deep(location: Location) -> LimitError:
    return LimitError(f"it nests deeper than the limit of {MAX_DEPTH} levels. Flatten it.", location)


def parse_xml(document: Document) -> Element:
    """The root element, with the DTD's own entities expanded, and no comments or processing instructions."""
    root: Element = _run_xml_parser(document, None)
    return root


def check_xml(document: Document) -> None:
    """Raise what `parse_xml` would, in half the time and without building a tree."""
    _run_xml_parser(document, _NoTree())


def opening_elements(document: Document) -> list[Element]:
    """The first few elements, which tell a file's kind even if it is damaged further on."""
    from lxml import etree

    elements = []
    events = etree.iterparse(io.BytesIO(_xml_bytes(document)), events=("start",), resolve_entities=False)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            elements.append(element)
            if len(elements) == _OPENING_ELEMENTS:
                break
    return elements


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def folded_name(tag: object) -> str:
    """A tag's or attribute's local name in lower case, since each binding has its own namespace."""
    return tag.rpartition("}")[2].lower() if isinstance(tag, str) else ""


def children(*parents: Element) -> defaultdict[str, list[Element]]:
    """The parents' children by local name, in order."""
    groups = defaultdict(list)
    for parent in parents:
        for child in parent:
            groups[folded_name(child.tag)].append(child)
    return groups


def attribute(element: Element, name: str) -> str:
    """The value of the attribute with this lower-case local name, or ""."""
    for key, value in element.items():
        if folded_name(key) == name:
            return value.strip()
    return ""


def all_text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


class _NoTree:
    def close(self) -> None:
        """A parser target with no other method is told of nothing, so the parse stays in C."""


def _xml_bytes(document: Document) -> bytes:
    """Blank lines above the declaration, which a paste often leaves, move below it."""
    if match := re.match(rb"(\s+)(<\?xml [^>]*>)", document.data):
        return match[2] + match[1] + document.data[match.end() :]
    return document.data


def _run_xml_parser(document: Document, target: Any) -> Any:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities="internal", remove_comments=True, remove_pis=True, target=target
    )
    try:
        return etree.fromstring(_xml_bytes(document), parser)
    except etree.XMLSyntaxError as error:
        raise _xml_error(error, Location(document.name, line=error.lineno)) from error


def _xml_error(error: "XMLSyntaxError", location: Location) -> Error:
    cause = re.sub(r"\s*, line \d+, column \d+$", "", error.msg or "it is empty")
    if "Excessive depth" in cause:
        return too_deep(location)
    if re.search("amplification|entity (nesting|reference loop)", cause):
        message = "its entities expand past the limit of five times the file's size. Write their text out."
        return LimitError(message, Location(location.file))
    if "XML_PARSE_HUGE" in cause:
        return LimitError("one text or value is longer than the limit of 10 MB. Shorten it.", location)
    if re.match("Entity .* not defined", cause):
        return InputError(f"{cause}. External entities are never read: write the text out.", location)
    return InputError(f"the XML is not well formed: {cause}. Mend it there, or get a fresh copy.", location)


def unicode_text(document: Document) -> str:
    """The text of a format whose standard allows only Unicode."""
    try:
        return document.data.decode(json.detect_encoding(document.data))
    except UnicodeDecodeError as error:
        location = Location(document.name, line=document.data.count(b"\n", 0, error.start) + 1)
        raise InputError("the text is not valid UTF-8. Save the file as UTF-8.", location) from error


def parse_json(document: Document) -> Any:
    text = unicode_text(document)
    try:
        value = json.loads(text)
        _refuse_deep_json(value, document.location)
        if "\\ud" in text or "\\uD" in text:  # half of a surrogate pair could never be printed or stored
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        message = f"the JSON is not well formed at column {error.colno}: {error.msg}. Mend it there."
        raise InputError(message, Location(document.name, line=error.lineno)) from error
    except RecursionError as error:
        raise too_deep(document.location) from error
    except LimitError:
        raise
    except ValueError as error:
        message = (
            "the JSON holds half of a \\u surrogate pair, or a number of thousands of digits. Remove it."
        )
        raise InputError(message, document.location) from error
    return value


def _refuse_deep_json(value: Any, location: Location) -> None:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]
    if level:
        raise too_deep(location)
