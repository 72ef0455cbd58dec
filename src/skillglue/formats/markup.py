"""The one XML parse and the one JSON parse. Nothing outside the document is ever read."""

import json
from typing import TYPE_CHECKING, Any

from skillglue.formats.document import Document
from skillglue.model import InputError, LimitError, Location

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_DEPTH = 256  # of XML elements (libxml2's own limit), and of JSON arrays and objects


def parse_xml(document: Document) -> "_Element":
    """The root element, with the DTD's own entities expanded, and no comments or processing instructions."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(document.data, parser)
    except etree.XMLSyntaxError as error:
        location = Location(document.name, line=error.lineno)
        raise InputError(f"the XML is not well formed: {error.msg}. Mend it there.", location) from error


def parse_json(document: Document) -> Any:
    try:
        return json.loads(document.data)
    except json.JSONDecodeError as error:
        message = f"the JSON is not well formed at column {error.colno}: {error.msg}. Mend it there."
        raise InputError(message, Location(document.name, line=error.lineno)) from error
    except ValueError as error:
        raise InputError(f"the JSON cannot be read: {error}. Save it as UTF-8.", document.location) from error
    except RecursionError as error:
        message = f"it nests deeper than the limit of {MAX_DEPTH} levels. Flatten it."
        raise LimitError(message, document.location) from error
