"""What kind of file this is. Its content decides, since an extension such as .owl tells little."""

import io
import json
import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote

from skillglue.formats.document import Document
from skillglue.formats.markup import local_name, opening_elements, parse_json, parse_xml
from skillglue.formats.terms import CLASS_TYPES, OWL, PROPERTY_TYPES, RDF
from skillglue.model import InputError, Source, UnknownFormatError

if TYPE_CHECKING:
    from skillglue.formats.triples import Triples

_SHEETS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
_TURTLE = (".ttl", ".nt", ".nq", ".n3", ".trig")
_ONTOLOGIES = (".owl", ".owx", ".rdf", ".rdfs", ".skos")
_JSON = (".json", ".jsonld")
_MARKUP = (*_TURTLE, *_ONTOLOGIES, *_JSON, ".xml")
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


class Reader:
    """Reads files of any kind. With `keep_graphs`, it keeps what a reasoner will need."""

    def __init__(self, keep_graphs: bool) -> None:
        self.keep_graphs = keep_graphs
        self.graphs: list[Triples] = []
        self.properties: set[str] = set()
        self._names: Counter[str] = Counter()

    def read(self, packed: Document) -> Source:
        document = packed.unpacked()
        kind = _kind(document)
        if kind == "xml":
            return self._read_xml(document)
        if kind == "package":
            from skillglue.formats import package

            return package.read(document)
        if kind == "sheets":
            from skillglue.formats import sheets

            return sheets.read(document)
        try:
            return self._read_json(document) if kind == "json" else self._read_turtle(document)
        except InputError as error:
            if document.suffix in (*_MARKUP, ".txt", ""):
                raise
            # A SPARQL query opens like Turtle, and JSON Lines like JSON. Neither is a damaged file.
            raise UnknownFormatError(error.message, error.location) from error

    def read_graph(self, graph: Any) -> Source:
        """An rdflib graph or an owlready2 ontology. Neither library is imported to find out which."""
        from skillglue.formats import rdf

        if hasattr(graph, "namespace_manager") and hasattr(type(graph), "triples"):
            base = self._base("graph")
            name = "rdflib graph" + (f" {self._names['graph']}" if self._names["graph"] > 1 else "")
            return self._interpret(rdf.from_graph(graph, base, self.keep_graphs), name)
        if hasattr(type(graph), "imported_ontologies") and hasattr(type(graph), "save"):
            name = graph.base_iri.rstrip("#")
            return self._interpret(rdf.from_owlready(graph, name, self._base(name), self.keep_graphs), name)
        kinds = "a path, an rdflib.Graph or an owlready2 Ontology"
        raise InputError(
            f"a source must be {kinds}, not {type(graph).__name__}. Pass each as its own argument."
        )

    def _read_turtle(self, document: Document) -> Source:
        from skillglue.formats import rdf

        triples = rdf.from_turtle(document, self._base(document.name), self.keep_graphs)
        return self._interpret(triples, document.name)

    def _read_xml(self, document: Document) -> Source:
        opening = opening_elements(document)
        names = [local_name(element).lower() for element in opening]
        tags = [str(element.tag) for element in opening]
        if any(re.fullmatch(r"(\{.*heterogeneity/alignment.*\})?Alignment", tag) for tag in tags):
            from skillglue.formats import alignment

            return alignment.read(document)
        if names[:1] == ["manifest"]:
            from skillglue.formats import package

            return package.read(document)
        if tags[:1] == [f"{{{OWL}}}Ontology"] and f"{{{RDF}}}about" not in opening[0].attrib:
            from skillglue.formats import owlxml

            triples = owlxml.from_xml(document, self._base(document.name), self.keep_graphs)
            return self._interpret(triples, document.name)
        if opening and (names[0] == "rdf" or f"{{{RDF}}}about" in opening[0].attrib):
            from skillglue.formats import rdf

            triples = rdf.from_xml(document, opening[0], self._base(document.name), self.keep_graphs)
            return self._interpret(triples, document.name)
        if "lom" in names or names[:1] == ["oai-pmh"]:
            from skillglue.formats import lom

            return lom.read(document)
        if document.suffix in _ONTOLOGIES or (not opening and document.suffix == ".xml"):
            parse_xml(document)  # damage is the better explanation, if there is any
        root = f"its root element is <{local_name(opening[0])}>" if opening else "it has no root element"
        message = f"{root}, so it is not RDF/XML, OWL/XML, an alignment, LOM or a package manifest."
        raise (InputError if document.suffix in _ONTOLOGIES else UnknownFormatError)(
            message, document.location
        )

    def _read_json(self, document: Document) -> Source:
        from skillglue.formats import case

        value = parse_json(document)
        if case.is_package(value):
            return case.read(document, value)
        from skillglue.formats import schemaorg

        if schemaorg.holds_objects(value):
            return schemaorg.read(document, value)
        first = value[0] if isinstance(value, list) and value else value
        if not isinstance(first, dict) or first.keys().isdisjoint(("@context", "@graph", "@id")):
            message = "it is JSON, but neither a CASE package (no CFItems) nor JSON-LD (no @context)."
            raise UnknownFormatError(message, document.location)
        from skillglue.formats import jsonld

        value, findings = jsonld.with_built_in_context(value, document.location)
        triples = jsonld.from_json(value, document.location, self._base(document.name), self.keep_graphs)
        try:
            source = self._interpret(triples, document.name)
        except UnknownFormatError as error:
            message = " Note that ".join([error.message, *(finding.message for finding in findings[:1])])
            raise UnknownFormatError(message, document.location) from error
        return replace(source, findings=[*findings, *source.findings])

    def _interpret(self, triples: "Triples", name: str) -> Source:
        from skillglue.formats.ontology import interpret

        source = interpret(triples, name)
        if properties := set(triples.typed(PROPERTY_TYPES)):
            self.properties |= properties.difference(triples.typed(CLASS_TYPES))
        if self.keep_graphs:
            self.graphs.append(triples)
        return source

    def _base(self, name: str) -> str:
        """What relative IRIs resolve against: the file's own name, so no two files share one."""
        file = re.split(r"[/\\]", name)[-1].removesuffix(".gz")
        self._names[file] += 1
        repeat = f"~{self._names[file]}" if self._names[file] > 1 else ""
        return f"local://{quote(file, errors='replace')}{repeat}/"


def _kind(document: Document) -> Literal["xml", "json", "turtle", "sheets", "package"]:
    data, suffix, location = document.data, document.suffix, document.location
    if suffix in _SHEETS:
        return "sheets"
    if data.startswith(b"PK\x03\x04"):
        return "sheets" if _is_workbook(document) else "package"
    if suffix in _MARKUP and (not data or data.isspace()):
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
    if suffix in _ONTOLOGIES:
        raise InputError("it is not RDF/XML, Turtle, JSON-LD or OWL/XML. Get a fresh copy.", location)
    if suffix == ".xml":
        return "xml"
    raise UnknownFormatError(
        "it is none of the kinds that are read: RDF, OWL/XML, CASE, an alignment, a table (.csv, .tsv, "
        ".xlsx, .ods), LOM, schema.org JSON-LD or a content package.",
        location,
    )


def _is_workbook(document: Document) -> bool:
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(document.data)) as archive:
            return (
                "xl/workbook.xml" in archive.namelist() or b"opendocument.spreadsheet" in document.data[:128]
            )
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False  # the package reader says what is wrong
