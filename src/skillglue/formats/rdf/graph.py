"""RDF graphs as sources: Turtle, RDF/XML, and the graphs of rdflib and owlready2."""

from dataclasses import replace
from typing import Any

from skillglue.formats.content import Content
from skillglue.formats.rdf.ids import with_plain_names
from skillglue.formats.rdf.ontology import interpret
from skillglue.formats.rdf.terms import CLASS_TYPES, PROPERTY_TYPES, RDF
from skillglue.formats.rdf.triples import Triples
from skillglue.model import InputError, Source


def recognises(content: Content) -> bool:
    if content.syntax == "turtle":
        return True
    return content.element_names[:1] == ["rdf"] or any(
        f"{{{RDF}}}about" in root.attrib for root in content.elements[:1]
    )


def read(content: Content) -> Source:
    from skillglue.formats.rdf import syntaxes

    datatypes = content.graphs is not None
    if content.syntax == "turtle":
        triples = syntaxes.from_turtle(content, content.base, datatypes)
    else:
        triples = syntaxes.from_xml(content, content.elements[0], content.base, datatypes)
    return read_triples(triples, content.name, content.graphs)


def name_of(graph: Any) -> str:
    """The name of an rdflib graph or an owlready2 ontology. Neither library is imported to tell which."""
    if _is_rdflib(graph):
        return "graph"
    if hasattr(type(graph), "imported_ontologies") and hasattr(type(graph), "save"):
        return str(graph.base_iri).rstrip("#")
    kinds = "a path, an rdflib.Graph or an owlready2 Ontology"
    raise InputError(f"a source must be {kinds}, not {type(graph).__name__}. Pass each as its own argument.")


def read_in_memory(graph: Any, base: str, graphs: list[Triples] | None) -> Source:
    from skillglue.formats.rdf import syntaxes

    if _is_rdflib(graph):
        name = f"rdflib graph {base.rstrip('/').partition('~')[2]}".strip()  # a second one is numbered
        triples = syntaxes.from_graph(graph, base, graphs is not None)
    else:
        name = name_of(graph)
        triples = syntaxes.from_owlready(graph, name, base, graphs is not None)
    return with_plain_names(read_triples(triples, name, graphs))


def read_triples(triples: Triples, name: str, graphs: list[Triples] | None) -> Source:
    source = interpret(triples, name)
    if graphs is not None:
        graphs.append(triples)
    if properties := frozenset(triples.typed(PROPERTY_TYPES)):
        source = replace(source, properties=properties.difference(triples.typed(CLASS_TYPES)))
    return source


def _is_rdflib(graph: Any) -> bool:
    return hasattr(graph, "namespace_manager") and hasattr(type(graph), "triples")
