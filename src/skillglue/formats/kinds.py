"""What kind of file this is. Its content decides, since an extension such as .owl tells little."""

import json
import re
from typing import Literal

from skillglue.formats.document import ZIP_MAGIC, Document
from skillglue.model import InputError, UnknownFormatError

_SHEETS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
_TURTLE = (".ttl", ".nt", ".nq", ".n3", ".trig")
ONTOLOGY_SUFFIXES = (".owl", ".owx", ".rdf", ".rdfs", ".skos")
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


def kind_of(document: Document) -> Literal["xml", "json", "turtle", "sheets", "package"]:
    data, suffix, location = document.data, document.suffix, document.location
    if suffix in _SHEETS:
        return "sheets"
    if data.startswith(ZIP_MAGIC):
        return "sheets" if _is_workbook(document) else "package"
    if suffix in MARKUP_SUFFIXES and (not data or data.isspace()):
        raise InputError("it is empty. Get a fresh copy, or remove it.", location)
    head = data[: 1 << 16].decode(json.detect_encoding(data), "ignore").lstrip()
    if re.match(_XML_OPENING, head) or (re.match(_BARE_TAG, head) and suffix not in _TURTLE):
        return "xml"
    for syntax, opening in _OTHER_SYNTAXES.items():
        if re.match(f"{_COMMENTS}(?:{opening})", head):
            remedy = "Save it as Turtle or RDF/XML, in Protégé or with `robot convert`."
            raise UnknownFormatError(f"it is in {syntax}, which is not read. {remedy}", location)
    if suffix in _TURTLE or re.match(_TURTLE_OPENING, head):
        return "turtle"
    if suffix in _JSON or re.match(_JSON_OPENING, head):
        return "json"
    if suffix in (".txt", ""):
        return "sheets"
    if suffix in ONTOLOGY_SUFFIXES:
        raise InputError("it is not RDF/XML, Turtle, JSON-LD or OWL/XML. Get a fresh copy.", location)
    if suffix == ".xml":
        return "xml"
    raise UnknownFormatError(
        "it is none of the kinds that are read: RDF, OWL/XML, CASE, an alignment, a table (.csv, .tsv, "
        ".xlsx, .ods), LOM, schema.org JSON-LD or a content package.",
        location,
    )


def _is_workbook(document: Document) -> bool:
    from skillglue.formats.archive import open_archive

    is_ods = b"opendocument.spreadsheet" in document.data[:128]
    return is_ods or "xl/workbook.xml" in open_archive(document).namelist()
