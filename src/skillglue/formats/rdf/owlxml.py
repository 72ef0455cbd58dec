"""OWL/XML as Triples, after the W3C's "OWL 2 Mapping to RDF Graphs", section 2."""

from itertools import count, pairwise
from typing import TYPE_CHECKING

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.markup import local_name, parse_xml
from skillglue.formats.rdf.graph import read_triples
from skillglue.formats.rdf.terms import (
    ANNOTATED,
    IMPORTS,
    ONTOLOGY,
    OWL,
    PREFIXES,
    RDF,
    RDFS,
    RELATIONS,
    XML,
    XSD,
)
from skillglue.formats.rdf.triples import Triples, is_named, refuse_long_prefixes, resolve
from skillglue.model import InputError, Location, Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_XML = f"{{{XML}}}"
_ENTITIES = {
    "Class": OWL + "Class",
    "Datatype": RDFS + "Datatype",
    "ObjectProperty": OWL + "ObjectProperty",
    "DataProperty": OWL + "DatatypeProperty",
    "AnnotationProperty": OWL + "AnnotationProperty",
    "NamedIndividual": OWL + "NamedIndividual",
}
# Axioms that are one triple between each two neighbouring operands.
_BINARY = {
    "SubClassOf": RDFS + "subClassOf",
    "EquivalentClasses": OWL + "equivalentClass",
    "DatatypeDefinition": OWL + "equivalentClass",
    "InverseObjectProperties": OWL + "inverseOf",
    "SameIndividual": OWL + "sameAs",
    **{f"Equivalent{kind}Properties": OWL + "equivalentProperty" for kind in ("Object", "Data")},
    **{f"Sub{kind}PropertyOf": RDFS + "subPropertyOf" for kind in ("Object", "Data", "Annotation")},
    **{f"{kind}PropertyDomain": RDFS + "domain" for kind in ("Object", "Data", "Annotation")},
    **{f"{kind}PropertyRange": RDFS + "range" for kind in ("Object", "Data", "Annotation")},
}
_TRAITS = (
    "Functional",
    "InverseFunctional",
    "Reflexive",
    "Irreflexive",
    "Symmetric",
    "Asymmetric",
    "Transitive",
)
_CHARACTERISTICS = {f"{trait}ObjectProperty": f"{OWL}{trait}Property" for trait in _TRAITS} | {
    "FunctionalDataProperty": OWL + "FunctionalProperty"
}
_GROUPS = {
    "DisjointClasses": "AllDisjointClasses",
    "DisjointObjectProperties": "AllDisjointProperties",
    "DisjointDataProperties": "AllDisjointProperties",
    "DifferentIndividuals": "AllDifferent",
}
_LISTS = {"DisjointUnion": OWL + "disjointUnionOf", "HasKey": OWL + "hasKey"}
_CARDINALITIES = {
    "MinCardinality": ("minCardinality", "minQualifiedCardinality"),
    "MaxCardinality": ("maxCardinality", "maxQualifiedCardinality"),
    "ExactCardinality": ("cardinality", "qualifiedCardinality"),
}


def recognises(content: Content) -> bool:
    roots = content.elements[:1]
    return any(root.tag == f"{{{OWL}}}Ontology" and f"{{{RDF}}}about" not in root.attrib for root in roots)


def read(content: Content) -> Source:
    triples = from_xml(content, content.base, content.graphs is not None)
    return read_triples(triples, content.name, content.graphs)


def from_xml(document: Document, base: str, datatypes: bool) -> Triples:
    root = parse_xml(document)
    prefixes = (prefix.get("IRI", "") for prefix in root.iterchildren("{*}Prefix"))
    refuse_long_prefixes(
        [*prefixes, root.get(_XML + "base") or root.get("ontologyIRI", "")], document.location
    )
    translation = _Translation(root, base, datatypes)
    for element in root:
        try:
            translation.axiom(element)
        except (KeyError, IndexError, ValueError) as error:
            cause = f"the prefix {error} is not declared" if type(error) is _UnknownPrefixError else ""
            message = (
                f"<{local_name(element)}> is not valid OWL/XML: {cause or 'a part is missing or unknown'}."
            )
            location = Location(document.name, line=element.sourceline)
            raise InputError(f"{message} Mend it, or save the ontology again.", location) from error
    return translation.triples


class _UnknownPrefixError(KeyError):
    pass


class _Translation:
    """Expressions are translated by recursion, which the XML parser's limit on nesting bounds."""

    def __init__(self, root: "_Element", base: str, datatypes: bool) -> None:
        self.triples = Triples("OWL/XML", datatypes={} if datatypes else None)
        self._blanks = count()
        self._iris: dict[str, str] = {}
        self._base = resolve(base, root.get(_XML + "base") or root.get("ontologyIRI", ""))
        declared = {p.get("name", ""): p.get("IRI", "") for p in root.iterchildren("{*}Prefix")}
        self.triples.prefixes = {name: resolve(self._base, iri) for name, iri in declared.items()}
        self._ontology = resolve(self._base, root.get("ontologyIRI", ""))
        self.triples.instances[ONTOLOGY].append(self._ontology)
        if version := root.get("versionIRI"):
            self._link(self._ontology, OWL + "versionIRI", resolve(self._base, version))

    def axiom(self, element: "_Element") -> None:
        name = local_name(element)
        operands = [child for child in element if child.tag != f"{{{OWL}}}Annotation"]
        if name == "Declaration":
            self.triples.instances[_ENTITIES[local_name(operands[0])]].append(self._node(operands[0]))
        elif name in ("AnnotationAssertion", "ObjectPropertyAssertion", "DataPropertyAssertion"):
            predicate, subject, value = operands
            if local_name(predicate) == "ObjectInverseOf":
                predicate, subject, value = predicate[0], value, subject
            self._state(self._node(subject), link := self._node(predicate), value)
            if link in RELATIONS and local_name(value) != "Literal":
                self._annotate(element, link, self.triples.links[link][-1:])
        elif name == "Annotation":
            self._state(self._ontology, self._node(operands[0]), operands[1])
        elif name == "Import":
            self._link(self._ontology, IMPORTS, self._iri((element.text or "").strip()))
        elif name == "SubObjectPropertyOf" and local_name(operands[0]) == "ObjectPropertyChain":
            self._link(self._node(operands[1]), OWL + "propertyChainAxiom", self._list(list(operands[0])))
        elif name in _BINARY:
            self._annotate(element, _BINARY[name], self._binary(name, list(map(self._node, operands))))
        elif name in _LISTS:
            self._link(self._node(operands[0]), _LISTS[name], self._list(operands[1:]))
        elif name in _GROUPS:
            self._link(self._blank(OWL + _GROUPS[name]), OWL + "members", self._list(operands))
        elif name in _CHARACTERISTICS:
            self.triples.instances[_CHARACTERISTICS[name]].append(self._node(operands[0]))
        elif name == "ClassAssertion":
            self.triples.instances[self._node(operands[0])].append(self._node(operands[1]))
        elif name in ("NegativeObjectPropertyAssertion", "NegativeDataPropertyAssertion"):
            node = self._blank(OWL + "NegativePropertyAssertion")
            roles = (
                "assertionProperty",
                "sourceIndividual",
                "targetValue" if "Data" in name else "targetIndividual",
            )
            for role, operand in zip(roles, operands, strict=True):
                self._state(node, OWL + role, operand)
        elif name != "Prefix":
            self.triples.skipped[f"<{name}> elements, which are no OWL 2 axioms"] += 1

    def _binary(self, name: str, nodes: list[str]) -> list[tuple[str, str]]:
        if name == "EquivalentClasses":  # a named class first, so that each expression is tied to it
            first, *others = sorted(nodes, key=lambda node: not is_named(node))
            pairs = [(first, other) for other in others]
        else:
            pairs = list(pairwise(nodes))
            if not pairs or (name == "SubClassOf" and len(pairs) > 1):
                raise ValueError(name)
        self.triples.links[_BINARY[name]] += pairs
        return pairs

    def _annotate(self, axiom: "_Element", predicate: str, pairs: list[tuple[str, str]]) -> None:
        """Keep what is said of a link between classes, which may be that it is unsure or denied."""
        annotations = axiom.findall(f"{{{OWL}}}Annotation")
        for subject, target in pairs if annotations and predicate in RELATIONS else ():
            node = self._blank(OWL + "Axiom")
            for role, end in zip(ANNOTATED, (subject, predicate, target), strict=True):
                self._link(node, role, end)
            for *_, name, value in annotations:
                self._state(node, self._node(name), value)

    def _node(self, element: "_Element") -> str:
        if (iri := element.get("IRI")) is not None:
            return self._iri(iri)
        if (curie := element.get("abbreviatedIRI")) is not None:
            return self._expand(curie)
        name = local_name(element)
        if name in ("IRI", "AbbreviatedIRI"):
            return (self._iri if name == "IRI" else self._expand)((element.text or "").strip())
        if name == "AnonymousIndividual":
            return "i" + element.attrib["nodeID"].replace(":", "%3A")
        return self._expression(element, name)

    def _expression(self, element: "_Element", name: str) -> str:
        operands = list(element)
        on_data = name.startswith("Data")
        kind = name.removeprefix("Object").removeprefix("Data")
        predicate = OWL + kind[:1].lower() + kind[1:]
        expression_type = RDFS + "Datatype" if on_data else OWL + "Class"
        if kind in ("UnionOf", "IntersectionOf", "OneOf"):
            self._link(node := self._blank(expression_type), predicate, self._list(operands))
        elif kind == "ComplementOf":
            predicate = OWL + "datatypeComplementOf" if on_data else predicate
            self._state(node := self._blank(expression_type), predicate, operands[0])
        elif kind == "InverseOf":
            self._state(node := self._blank(), predicate, operands[0])
        elif name == "DatatypeRestriction":
            self._state(node := self._blank(expression_type), OWL + "onDatatype", operands[0])
            self._link(node, OWL + "withRestrictions", self._list(operands[1:]))
        elif name == "FacetRestriction":
            self._state(node := self._blank(), self._iri(element.attrib["facet"]), operands[0])
        else:
            self._state(node := self._blank(OWL + "Restriction"), OWL + "onProperty", operands[0])
            if kind in ("SomeValuesFrom", "AllValuesFrom", "HasValue"):
                self._state(node, predicate, operands[1])
            elif kind == "HasSelf":
                self.triples.add_text(node, predicate, "true", "", XSD + "boolean")
            else:
                predicate = OWL + _CARDINALITIES[kind][len(operands) - 1]
                self.triples.add_text(
                    node, predicate, element.attrib["cardinality"], "", XSD + "nonNegativeInteger"
                )
                for filler in operands[1:]:
                    self._state(node, OWL + ("onDataRange" if on_data else "onClass"), filler)
        return node

    def _list(self, members: list["_Element"]) -> str:
        cells = [self._blank() for _ in members] + [RDF + "nil"]
        for member, (cell, rest) in zip(members, pairwise(cells), strict=True):
            self._state(cell, RDF + "first", member)
            self._link(cell, RDF + "rest", rest)
        return cells[0]

    def _state(self, subject: str, predicate: str, value: "_Element") -> None:
        if value.tag == f"{{{OWL}}}Literal":
            datatype = self._iri(iri) if (iri := value.get("datatypeIRI")) else ""
            self.triples.add_text(
                subject, predicate, value.text or "", value.get(_XML + "lang", ""), datatype
            )
        else:
            self._link(subject, predicate, self._node(value))

    def _link(self, subject: str, predicate: str, node: str) -> None:
        self.triples.links[predicate].append((subject, node))

    def _blank(self, kind: str = "") -> str:
        node = f"b{next(self._blanks)}"
        if kind:
            self.triples.instances[kind].append(node)
        return node

    def _iri(self, iri: str) -> str:
        """Some writers put a CURIE where an IRI belongs."""
        if iri not in self._iris:
            prefix, colon, rest = iri.partition(":")
            is_curie = colon and prefix in self.triples.prefixes and not rest.startswith("//")
            self._iris[iri] = self._expand(iri) if is_curie else resolve(self._base, iri)
        return self._iris[iri]

    def _expand(self, curie: str) -> str:
        prefix, _, rest = (curie if ":" in curie else ":" + curie).partition(":")
        namespace = self.triples.prefixes.get(prefix) or PREFIXES.get(prefix)
        if namespace is None:
            raise _UnknownPrefixError(prefix)
        return namespace + rest
