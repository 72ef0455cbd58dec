"""A document as the formats see it: unpacked, with its syntax told and its opening parsed once for all."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skillglue.formats.document import ZIP_MAGIC, Document
from skillglue.formats.markup import local_name, opening_elements, parse_json
from skillglue.model import InputError, UnknownFormatError

if TYPE_CHECKING:
    from lxml.etree import _Element

_SHEETS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
_TURTLE = (".ttl", ".nt", ".nq", ".n3", ".trig")
ONTOLOGY_SUFFIXES = (".owl", ".owx", ".rdf", ".rdfs", ".skos")
OFFICE_SUFFIXES = (".docx", ".odt", ".pptx", ".odp")
_JSON = (".json", ".jsonld")
MARKUP_SUFFIXES = (*_TURTLE, *ONTOLOGY_SUFFIXES, *_JSON, ".xml")
_COMMENTS = r"(?:\s|#[^\r\n]*)*+"
_XML_OPENING = r"<([?!]|[\w.:-]+\s+[\w.:-]+\s*=)"
_BARE_TAG = r"<[\w.-]+\s*/?>"  # in Turtle, this is a relative IRI
_JSON_OPENING = r'\{\s*["}]|\[\s*[{\]]'
_TURTLE_OPENING = rf"{_COMMENTS}(@prefix|@base|(?i:prefix\s+[^\s:]*:|base)\s*<|<[^>\n]*>\s+[<a]|_:)"
_OTHER_SYNTAXES = {
    "OWL functional syntax": r"(Prefix|Ontology)\s*\(",
    "Manchester syntax": r"(Prefix|Ontology|Class):\s",
    "OBO format": r"format-version:|\[Term\]",
}


@dataclass(frozen=True)
class Content(Document):
    base: str = ""  # what relative ids resolve against; no two documents that are read together share one
    graphs: list[Any] | None = field(default=None, repr=False)  # collects each graph's Triples for a reasoner

    @cached_property
    def syntax(self) -> str:
        """One of xml, json, turtle, table and zip, or empty. An extension such as .owl does not tell."""
        data, suffix = self.data, self.suffix
        if suffix in _SHEETS:
            return "table"
        if suffix in OFFICE_SUFFIXES:
            message = "it is a text document or slides. Copy its table into a spreadsheet."
            raise UnknownFormatError(message, self.location)
        if data.startswith(ZIP_MAGIC):
            return "table" if _is_workbook(self) else "zip"
        if suffix in MARKUP_SUFFIXES and (not data or data.isspace()):
            raise InputError("it is empty. Get a fresh copy, or remove it.", self.location)
        head = self.head
        if re.match(_XML_OPENING, head) or (re.match(_BARE_TAG, head) and suffix not in _TURTLE):
            return "xml"
        for syntax, opening in _OTHER_SYNTAXES.items():
            if re.match(f"{_COMMENTS}(?:{opening})", head):
                remedy = "Save it as Turtle or RDF/XML, in Protégé or with `robot convert`."
                raise UnknownFormatError(f"it is in {syntax}, which is not read. {remedy}", self.location)
        if suffix in _TURTLE or re.match(_TURTLE_OPENING, head):
            return "turtle"
        if suffix in _JSON or re.match(_JSON_OPENING, head):
            return "json"
        return {".txt": "table", "": "table", ".xml": "xml"}.get(suffix, "")

    @cached_property
    def head(self) -> str:
        """The start of the text, without leading blanks."""
        return self.data[: 1 << 16].decode(json.detect_encoding(self.data), "ignore").lstrip()

    @cached_property
    def json(self) -> Any:
        return parse_json(self)

    @cached_property
    def elements(self) -> list["_Element"]:
        """The first few XML elements, which tell a file's format even if it is damaged further on."""
        return opening_elements(self)

    @property
    def element_names(self) -> list[str]:
        """Those of `elements`, in lower case and without namespaces."""
        return [local_name(element).lower() for element in self.elements]


def _is_workbook(document: Document) -> bool:
    from skillglue.formats.archive import open_archive

    is_ods = b"opendocument.spreadsheet" in document.data[:128]
    return is_ods or "xl/workbook.xml" in open_archive(document).namelist()
