"""A catalog as an rdflib graph."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from skillglue.catalog import gate
from skillglue.catalog.convert.selection import chosen_taxonomies, gather, statements_in_force
from skillglue.formats.fields import NAMESPACE
from skillglue.formats.objects import writing
from skillglue.formats.rdf import terms
from skillglue.formats.rdf.framework_triples import IN_OWL, FrameworkTriples
from skillglue.formats.rdf.ids import iri_of
from skillglue.formats.rdf.serialising import as_graph
from skillglue.index.index import Index
from skillglue.knowledge import Closure

if TYPE_CHECKING:
    import rdflib

_ID, _POSITION, *_OF_TAGS = (NamedNode(NAMESPACE + term) for term in ("id", "position", "label", "scheme"))
_COVERS = NamedNode(terms.COVERS)


def graph(index: Index, covers: bool) -> "rdflib.Graph":
    gate.require_read(index, gate.TIMING)
    framework = gather(index, chosen_taxonomies(index, None), statements_in_force(index))
    objects = _object_triples(index, framework.iris, covers)
    return as_graph(chain(FrameworkTriples(framework, IN_OWL), objects), framework.prefixes.items())


def _object_triples(index: Index, iris: Mapping[str, str], covers: bool) -> Iterator[Triple]:
    objects, ids = index.objects, index.names.ids
    classes = {NamedNode(iri_of(name)): NamedNode(iri) for name, iri in iris.items()} if objects else {}
    completions = objects.completions()
    for place, (name, position) in enumerate(objects.position.items(), 1):
        node = stated = NamedNode(iri_of(name))
        if name in iris:  # an object and a class may both be "1"
            node = NamedNode(f"{NAMESPACE}object:{quote(name, safe='')}")
            yield Triple(node, _ID, Literal(name))
        yield Triple(node, _POSITION, Literal(place))
        turtle = writing.serialise(objects[name], "turtle")
        for quad in parse(turtle, RdfFormat.TURTLE, rename_blank_nodes=True):
            subject, predicate, value = quad.subject, quad.predicate, quad.object
            if subject in classes and predicate in _OF_TAGS:  # the framework says these itself
                continue
            value = classes.get(value, value) if isinstance(value, NamedNode) else value
            yield Triple(node if subject == stated else subject, predicate, value)
        for number in Closure(index.rules, objects.teaches[position]).reasons if covers else ():
            if number not in completions:
                yield Triple(node, _COVERS, NamedNode(iris.get(ids[number]) or iri_of(ids[number])))
