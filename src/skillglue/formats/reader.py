"""Handing each file or graph to the module for its format, which is imported only then."""

import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from skillglue.formats.document import Document
from skillglue.formats.kinds import MARKUP_SUFFIXES, ONTOLOGY_SUFFIXES, kind_of
from skillglue.formats.markup import local_name, opening_elements, parse_json, parse_xml
from skillglue.formats.rdf.terms import CLASS_TYPES, OWL, PROPERTY_TYPES, RDF
from skillglue.model import InputError, Source, UnknownFormatError

if TYPE_CHECKING:
    from skillglue.formats.rdf.triples import Triples

_JSON_MARKS = re.compile(rb'"(@|CF|http://purl\.org/)|\0')  # of JSON-LD, CASE and ASN; UTF-16 hides them


class Reader:
    """Reads files of any kind. With `keep_graphs`, it keeps what a reasoner will need."""

    def __init__(self, keep_graphs: bool) -> None:
        self.keep_graphs = keep_graphs
        self.graphs: list[Triples] = []
        self.properties: set[str] = set()
        self._names: Counter[str] = Counter()

    def read(self, packed: Document) -> Source:
        document = packed.unpacked()
        kind = kind_of(document)
        if kind == "xml":
            return self._read_xml(document)
        if kind == "package":
            from skillglue.formats.packages import package

            return package.read(document)
        if kind == "sheets":
            from skillglue.formats.tables import sheets

            return sheets.read(document)
        try:
            return self._read_json(document) if kind == "json" else self._read_turtle(document)
        except InputError as error:
            is_settings = kind == "json" and not _JSON_MARKS.search(document.data)
            if document.suffix in (*MARKUP_SUFFIXES, ".txt", "") and not is_settings:
                raise
            # A SPARQL query opens like Turtle, and a tool's settings may hold comments. Neither is damaged.
            raise UnknownFormatError(error.message, error.location) from error

    def read_graph(self, graph: Any) -> Source:
        """An rdflib graph or an owlready2 ontology. Neither library is imported to find out which."""
        from skillglue.formats.rdf import syntaxes

        if hasattr(graph, "namespace_manager") and hasattr(type(graph), "triples"):
            base = self._base("graph")
            name = "rdflib graph" + (f" {self._names['graph']}" if self._names["graph"] > 1 else "")
            return self._interpret(syntaxes.from_graph(graph, base, self.keep_graphs), name)
        if hasattr(type(graph), "imported_ontologies") and hasattr(type(graph), "save"):
            name = graph.base_iri.rstrip("#")
            triples = syntaxes.from_owlready(graph, name, self._base(name), self.keep_graphs)
            return self._interpret(triples, name)
        kinds = "a path, an rdflib.Graph or an owlready2 Ontology"
        raise InputError(
            f"a source must be {kinds}, not {type(graph).__name__}. Pass each as its own argument."
        )

    def _read_turtle(self, document: Document) -> Source:
        from skillglue.formats.rdf import syntaxes

        triples = syntaxes.from_turtle(document, self._base(document.name), self.keep_graphs)
        return self._interpret(triples, document.name)

    def _read_xml(self, document: Document) -> Source:
        opening = opening_elements(document)
        names = [local_name(element).lower() for element in opening]
        tags = [str(element.tag) for element in opening]
        if any(re.fullmatch(r"(\{.*heterogeneity/alignment.*\})?Alignment", tag) for tag in tags):
            from skillglue.formats.rdf import alignment

            return alignment.read(document)
        if names[:1] == ["manifest"]:
            from skillglue.formats.packages import package

            return package.read(document)
        if tags[:1] == [f"{{{OWL}}}Ontology"] and f"{{{RDF}}}about" not in opening[0].attrib:
            from skillglue.formats.rdf import owlxml

            triples = owlxml.from_xml(document, self._base(document.name), self.keep_graphs)
            return self._interpret(triples, document.name)
        if opening and (names[0] == "rdf" or f"{{{RDF}}}about" in opening[0].attrib):
            from skillglue.formats.rdf import syntaxes

            triples = syntaxes.from_xml(document, opening[0], self._base(document.name), self.keep_graphs)
            return self._interpret(triples, document.name)
        if "lom" in names or names[:1] == ["oai-pmh"] or (names[:1] == ["record"] and "general" in names):
            from skillglue.formats.objects import lom

            return lom.read(document)
        if document.suffix in ONTOLOGY_SUFFIXES or (not opening and document.suffix == ".xml"):
            parse_xml(document)  # damage is the better explanation, if there is any
        root = f"its root element is <{local_name(opening[0])}>" if opening else "it has no root element"
        message = f"{root}, so it is not RDF/XML, OWL/XML, an alignment, LOM or a package manifest."
        raise (InputError if document.suffix in ONTOLOGY_SUFFIXES else UnknownFormatError)(
            message, document.location
        )

    def _read_json(self, document: Document) -> Source:
        from skillglue.formats import case

        value = parse_json(document)
        if case.is_package(value):
            return case.read(document, value)
        from skillglue.formats.objects import schemaorg
        from skillglue.formats.rdf import jsonld

        value = jsonld.from_rdf_json(value) or value
        if schemaorg.holds_objects(value):
            return schemaorg.read(document, value)
        first = value[0] if isinstance(value, list) and value else value
        if not isinstance(first, dict) or first.keys().isdisjoint(("@context", "@graph", "@id")):
            message = "it is JSON, but neither a CASE package (no CFItems) nor JSON-LD (no @context)."
            raise UnknownFormatError(message, document.location)
        value, findings = jsonld.with_built_in_context(value, document.location)
        triples = jsonld.from_json(value, document.location, self._base(document.name), self.keep_graphs)
        try:
            source = self._interpret(triples, document.name)
        except UnknownFormatError as error:
            message = " Note that ".join([error.message, *(finding.message for finding in findings[:1])])
            raise UnknownFormatError(message, document.location) from error
        return replace(source, findings=[*findings, *source.findings])

    def _interpret(self, triples: "Triples", name: str) -> Source:
        from skillglue.formats.rdf.ontology import interpret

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
