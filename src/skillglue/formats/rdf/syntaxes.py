"""RDF's syntaxes, and graphs that are already in memory, as Triples."""

import io
import re
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, RdfFormat, Triple, parse

from skillglue.formats.document import Document
from skillglue.formats.markup import MAX_DEPTH, check_xml, local_name, parse_xml, too_deep, unicode_text
from skillglue.formats.rdf.terms import RDF, REIFIED, TYPE, XML
from skillglue.formats.rdf.triples import Triples, refuse_long_prefixes
from skillglue.model import InputError, LimitError, Location

if TYPE_CHECKING:
    from lxml.etree import _Element
    from rdflib import Graph

_MAX_EXPANSION = 100  # characters of IRIs for each one in the file
_DEEP_TRIPLE_TERM = rf"(?:\)>>(?:\s|#[^\r\n]*)*+){{{MAX_DEPTH + 1}}}"
# Attributes that published files leave without a namespace, such as `lang` in ACM's classification.
_UNQUALIFIED = {"lang": XML} | dict.fromkeys(
    ("about", "resource", "ID", "nodeID", "parseType", "datatype", "type"), RDF
)


def from_turtle(document: Document, base: str, datatypes: bool) -> Triples:
    """Turtle, with N-Triples as its subset and TriG as its superset; or N-Quads."""
    text = unicode_text(document)
    if ")>>" in text and re.search(_DEEP_TRIPLE_TERM, text):  # the parser would overflow its stack
        raise too_deep(document.location)
    name = {".nq": "N-Quads", ".nt": "N-Triples", ".trig": "TriG"}.get(document.suffix, "Turtle")
    syntax = RdfFormat.N_QUADS if name == "N-Quads" else RdfFormat.TRIG
    try:
        return gather(name, text, syntax, base, datatypes, document.location)
    except SyntaxError as error:
        raise invalid(name, error, Location(document.name, line=error.lineno)) from error


def from_xml(document: Document, root: "_Element", base: str, datatypes: bool) -> Triples:
    triples = _gather_xml(document, root, base, datatypes)
    triples.prefixes = {prefix: iri for prefix, iri in root.nsmap.items() if prefix}
    return triples


def _gather_xml(document: Document, root: "_Element", base: str, datatypes: bool) -> Triples:
    """pyoxigraph accepts a file that is cut short and has no limits, so libxml2 sees every file first."""
    refuse_long_prefixes([*root.nsmap.values(), root.get(f"{{{XML}}}base", "")], document.location)
    if not root.getroottree().docinfo.doctype and b"\0" not in document.data[:4]:
        check_xml(document)
        try:
            return gather("RDF/XML", document.data, RdfFormat.RDF_XML, base, datatypes, document.location)
        except SyntaxError:
            pass  # perhaps only a form of XML that pyoxigraph does not know
    try:
        return gather(
            "RDF/XML", _plain_xml(parse_xml(document)), RdfFormat.RDF_XML, base, datatypes, document.location
        )
    except SyntaxError as error:
        raise invalid("RDF/XML", error, document.location) from error


def _plain_xml(root: "_Element") -> bytes:
    """UTF-8 with no DTD or CDATA, and with the attributes of older tools spelled as the standard has them."""
    from lxml import etree

    marked: Any = root.xpath("//*[@*[not(namespace-uri())] or @rdf:ID]", namespaces={"rdf": RDF})
    for element in marked:
        for name in [name for name in element.attrib if not name.startswith("{")]:
            value = element.attrib.pop(name)
            if name in _UNQUALIFIED:
                element.set(f"{{{_UNQUALIFIED[name]}}}{name}", value)
        # An rdf:ID may not repeat or start with a digit. On a property, in lower case, it is no node's id.
        if local_name(element)[0].isupper() and (name := element.attrib.pop(f"{{{RDF}}}ID", "")):
            element.set(f"{{{RDF}}}about", "#" + name)
    return etree.tostring(root, encoding="utf-8")


def invalid(syntax: str, error: SyntaxError, location: Location) -> InputError:
    cause = re.sub(r"^Parser error (at|between) line [^:]*: ", "", " ".join(error.msg.split()))[:300]
    return InputError(f"the {syntax} is not valid: {cause}. Mend it, or get a fresh copy.", location)


def gather(
    name: str, data: str | bytes, syntax: RdfFormat, base: str, datatypes: bool, location: Location
) -> Triples:
    """This loop is most of the time that a load takes, so it calls as little as it can."""
    triples = Triples(name, datatypes={} if datatypes else None)
    instances, links, texts = triples.instances, triples.links, triples.texts
    # Lenient, because published files have IRIs with spaces. Only JSON-LD allows a colon in a blank node.
    quads: Any = parse(data, syntax, base_iri=base, lenient=True, rename_blank_nodes=name == "JSON-LD")
    room = _MAX_EXPANSION * len(data) + 1_000_000
    for quad in quads:
        subject, predicate, term = quad.subject.value, quad.predicate.value, quad.object
        kind = type(term)
        if kind is Triple:
            value = _add_quoted(triples, subject, predicate, term)
        elif kind is Literal:
            texts[predicate].append((subject, term.value, value := term.language or ""))
            if triples.datatypes is not None:
                value = triples.datatypes[subject, predicate, term.value] = term.datatype.value
        elif predicate == TYPE:
            instances[value := term.value].append(subject)
        else:
            links[predicate].append((subject, value := term.value))
        if (room := room - len(subject) - len(predicate) - len(value)) < 0:
            message = f"its prefixes expand past the limit of {_MAX_EXPANSION} times its size. Shorten them."
            raise LimitError(message, location)
    refuse_long_prefixes(quads.prefixes.values(), location)
    triples.prefixes = quads.prefixes
    return triples


def _add_quoted(triples: Triples, subject: str, predicate: str, quoted: Any) -> str:
    """An annotated triple, as in `:a skos:exactMatch :b {| … |}`, becomes a reification. Returns its IRIs."""
    if predicate != RDF + "reifies" or type(quoted.object) in (Literal, Triple):
        triples.skipped["quoted triples, which assert nothing"] += 1
        return ""
    for role, node in zip(REIFIED, quoted, strict=True):
        triples.links[role].append((subject, node.value))
    return str(quoted)


def from_graph(graph: "Graph", base: str, datatypes: bool) -> Triples:
    import rdflib

    def node(term: Any) -> str:
        if type(term) is rdflib.BNode:
            return str(term).replace(":", "%3A")
        return str(term) if ":" in term else base + str(term)

    triples = Triples("rdflib graph", datatypes={} if datatypes else None)
    rows = graph.quads() if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    for subject, term, value, *_ in rows:
        predicate = str(term)
        if type(value) is rdflib.Literal:
            triples.add_text(node(subject), predicate, str(value), value.language or "", value.datatype or "")
        elif predicate == TYPE:
            triples.instances[node(value)].append(node(subject))
        else:
            triples.links[predicate].append((node(subject), node(value)))
    for group in (*triples.instances.values(), *(rows for _, rows in triples.groups())):
        group.sort()  # a graph's own order changes from run to run
    triples.prefixes = {prefix: str(namespace) for prefix, namespace in graph.namespaces()}
    return triples


def from_owlready(ontology: Any, name: str, base: str, datatypes: bool) -> Triples:
    stream = io.BytesIO()
    ontology.save(stream, format="ntriples")
    triples = from_turtle(Document(name, stream.getvalue()), base, datatypes)
    triples.syntax = "owlready2 ontology"
    return triples
