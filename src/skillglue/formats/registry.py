"""The list of formats, and the reading of one document by the format that recognises it.

To add a format, write a module with the two functions of `Format`, and give it a line in `FORMATS`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from skillglue.formats.content import MARKUP_SUFFIXES, ONTOLOGY_SUFFIXES, Content
from skillglue.formats.document import Document
from skillglue.formats.fields import NAMESPACE
from skillglue.formats.markup import local_name, parse_xml
from skillglue.formats.rdf.ids import with_plain_names
from skillglue.formats.repeated_ids import with_distinct_ids
from skillglue.model import InputError, Source, UnknownFormatError

if TYPE_CHECKING:
    from skillglue.formats.rdf.triples import Triples

# In the order in which they are asked. A module is imported only for the syntaxes or extensions beside it.
FORMATS = {
    "lessons.markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
    "tables.sheets": ("table",),
    "rdf.alignment": ("xml",),
    "rdf.owlxml": ("xml",),
    "rdf.graph": ("xml", "turtle"),
    "lessons.zipped": ("zip",),
    "objects.lom_zip": ("zip",),
    "objects.packages.package": ("xml", "zip"),
    "objects.lom": ("xml",),
    "case": ("json",),
    "tables.mappings.sssom_json": ("json",),
    "lessons.exercism": (".json",),
    "objects.schemaorg": ("json",),
    "rdf.jsonld": ("json",),
    "lessons.records": (".yml", ".yaml", ".json"),
}
# Of JSON-LD, CASE, ASN and lessons. UTF-16 hides them.
_JSON_MARKS = re.compile(
    rb'"(@|CF|http://purl\.org/|teaches"|dependsOn"|(prerequisites|requires)"\s*:\s*\[)|\0'
)


class Format(Protocol):
    def recognises(self, content: Content, /) -> bool: ...

    def read(self, content: Content, /) -> Source: ...


def read_document(document: Document, base: str, graphs: "list[Triples] | None" = None) -> Source:
    """Read one document. The result depends on the arguments alone, so it can be cached."""
    content = Content(
        document.name, document.unpacked().data, document.neighbour, document.options, base, graphs
    )
    try:
        reader = next((reader for reader in _candidates(content) if reader.recognises(content)), None)
        if reader is None:
            raise _unrecognised_error(content)
        source = reader.read(content)
    except InputError as error:
        if _only_resembles_its_syntax(content):
            raise UnknownFormatError(error.message, error.location) from error
        raise
    if NAMESPACE.encode() in content.data:  # which spares other files a pass over their ids
        source = with_plain_names(source)
    return replace(with_distinct_ids(source), options=document.options)


def _candidates(content: Content) -> Iterator[Format]:
    for module, takes in FORMATS.items():
        if content.suffix in takes or content.syntax in takes:
            yield cast(Format, import_module(f"skillglue.formats.{module}"))


def _only_resembles_its_syntax(content: Content) -> bool:
    """A SPARQL query opens like Turtle, and a tool's JSON settings may hold comments. Neither is damaged."""
    if content.suffix in FORMATS["lessons.markdown"] or content.suffix in (".yml", ".yaml"):
        return False
    if any(f'"{key}"'.encode() in content.data for key in content.options.columns):
        return False
    if content.syntax == "json" and not _JSON_MARKS.search(content.data):
        return True
    return content.syntax in ("json", "turtle") and content.suffix not in (*MARKUP_SUFFIXES, ".txt", "")


def _unrecognised_error(content: Content) -> InputError:
    """A file named as an ontology is taken to be damaged, and any other to be of another kind."""
    is_ontology = content.suffix in ONTOLOGY_SUFFIXES
    if content.syntax == "json":
        message = "it is JSON, but neither a CASE package (no CFItems), JSON-LD (no @context) nor lessons."
        return UnknownFormatError(message, content.location)
    if content.suffix in (".html", ".htm"):
        return UnknownFormatError("it is a web page.", content.location)
    if content.syntax == "xml":
        opening = content.elements
        if is_ontology or (not opening and content.suffix == ".xml"):
            parse_xml(content)  # damage is the better explanation, if there is any
        root = f"its root element is <{local_name(opening[0])}>" if opening else "it has no root element"
        message = f"{root}, so it is not RDF/XML, OWL/XML, an alignment, LOM or a package manifest."
    elif is_ontology:
        message = "it is not RDF/XML, Turtle, JSON-LD or OWL/XML. Get a fresh copy."
    else:
        message = (
            "it is none of the kinds that are read: RDF, OWL/XML, CASE, an alignment, a table (.csv, .tsv, "
            ".xlsx, .ods), lessons, LOM, schema.org JSON-LD or a content package."
        )
    return (InputError if is_ontology else UnknownFormatError)(message, content.location)
