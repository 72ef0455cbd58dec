"""Triples as a file's bytes, or as an rdflib graph."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from pyoxigraph import BlankNode, Literal, RdfFormat, Triple, serialize

from skillglue.formats.fields import NAMESPACE, PLAIN_NAME
from skillglue.formats.rdf import terms
from skillglue.formats.rdf.ids import iri_of

if TYPE_CHECKING:
    import rdflib

_PREFIXES = {
    **{
        name: terms.PREFIXES[name]
        for name in ("rdf", "rdfs", "owl", "xsd", "skos", "dcterms", "asn", "sssom")
    },
    "schema": "http://schema.org/",
    "semapv": terms.SEMAPV,
    "sg": NAMESPACE,
    "sg-name": PLAIN_NAME,
}
_SYNTAXES = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES}


def usable_prefixes(prefixes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Those that every syntax can declare."""
    return {
        name: iri
        for name, iri in prefixes
        if name.isascii() and name.replace("-", "_").isidentifier() and name[0] != "_"
        if not name.lower().startswith("xml") and iri_of(iri) == iri
    }


def as_bytes(triples: Iterable[Triple], prefixes: Iterable[tuple[str, str]], extension: str) -> bytes:
    """pyoxigraph streams them in order. rdflib is several times slower, and its order varies by run."""
    syntax = _SYNTAXES.get(extension, RdfFormat.RDF_XML)
    return serialize(triples, format=syntax, prefixes=_with_own(prefixes)) or b""


def as_graph(triples: Iterable[Triple], prefixes: Iterable[tuple[str, str]]) -> "rdflib.Graph":
    import rdflib

    @cache
    def term(node: Any) -> Any:
        if isinstance(node, Literal):
            is_text = node.language or node.datatype.value == terms.XSD + "string"
            return rdflib.Literal(node.value, node.language, None if is_text else node.datatype.value)
        return rdflib.BNode() if isinstance(node, BlankNode) else rdflib.URIRef(node.value)

    graph = rdflib.Graph(bind_namespaces="core")
    for name, iri in _with_own(prefixes).items():
        graph.bind(name, iri)
    graph.addN((term(t.subject), term(t.predicate), term(t.object), graph) for t in triples)
    return graph


def _with_own(prefixes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The sources' prefixes are kept, since objects may be tagged with CURIEs."""
    return usable_prefixes(prefixes) | _PREFIXES
