"""A framework as triples, in the words of SKOS or of OWL."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from skillglue.formats.fields import printable
from skillglue.formats.provenance import justification_of
from skillglue.formats.rdf import terms
from skillglue.formats.rdf.ids import iri_of
from skillglue.formats.rdf.terms import DCTERMS, OWL, RDF, RDFS, SEMAPV, SKOS, SSSOM, TYPE, XSD
from skillglue.model import Class, Relation, Statement
from skillglue.model.conversions import OutgoingFramework

_Node = NamedNode | BlankNode
_KIND, _POSITION = terms.KINDS[0], "http://schema.org/position"
_IN_BOTH = {
    Relation.CLOSE: SKOS + "closeMatch",
    Relation.RELATED: SKOS + "relatedMatch",
    Relation.REPLACED_BY: DCTERMS + "isReplacedBy",
    Relation.BEFORE: terms.PREREQUISITE_OF,
    Relation.PRECEDES: terms.PRECEDES,
}


class Dialect(NamedTuple):
    class_type: str
    label: str
    predicates: Mapping[Relation, str]


IN_SKOS = Dialect(
    SKOS + "Concept",
    SKOS + "prefLabel",
    _IN_BOTH
    | {
        Relation.SUBCLASS: SKOS + "broader",
        Relation.BROAD: SKOS + "broadMatch",
        Relation.SAME: SKOS + "exactMatch",
    },
)
IN_OWL = Dialect(
    OWL + "Class",
    RDFS + "label",
    _IN_BOTH
    | {
        Relation.SUBCLASS: terms.SUBCLASS_OF,
        Relation.BROAD: terms.SUBCLASS_OF,
        Relation.SAME: terms.EQUIVALENT_CLASS,
    },
)


class _Nodes(dict[str, NamedNode]):
    def __missing__(self, iri: str) -> NamedNode:
        node = self[iri] = NamedNode(iri)
        return node


class FrameworkTriples:
    """Iterate it once. Blank nodes are numbered, so that the same framework gives the same bytes."""

    def __init__(self, framework: OutgoingFramework, dialect: Dialect) -> None:
        self._framework = framework
        self._dialect = dialect
        self._terms = _Nodes()
        self._classes = {name: NamedNode(iri) for name, iri in framework.iris.items()}
        self._blanks = (BlankNode(f"n{number}") for number in count(1))

    def __iter__(self) -> Iterator[Triple]:
        framework = self._framework
        about: dict[str, list[Statement]] = {}
        for statement in framework.statements:
            about.setdefault(statement.subject, []).append(statement)
        for taxonomy in framework.taxonomies:
            scheme = NamedNode(taxonomy.id)
            yield from self._scheme(scheme, taxonomy.title, list(taxonomy.classes), about)
            for name in taxonomy.classes:
                yield from self._class(framework.classes[name], scheme)
                for statement in about.pop(name, ()):
                    yield from self._statement(statement)
        for statements in about.values():
            for statement in statements:
                yield from self._statement(statement)
        if self._dialect is IN_OWL:  # OWL's tools show only the annotations that are declared
            for iri, node in list(self._terms.items()):
                if not iri.startswith((RDF, RDFS, OWL)) and iri not in (
                    SKOS + "ConceptScheme",
                    SSSOM + "Mapping",
                ):
                    yield self._link(node, TYPE, OWL + "AnnotationProperty")

    def _say(self, subject: _Node, predicate: str, value: _Node | Literal) -> Triple:
        return Triple(subject, self._terms[predicate], value)

    def _link(self, subject: _Node, predicate: str, iri: str) -> Triple:
        return self._say(subject, predicate, NamedNode(iri))

    def _scheme(
        self, scheme: NamedNode, title: str, names: Sequence[str], about: Mapping[str, Sequence[Statement]]
    ) -> Iterator[Triple]:
        taxonomies = self._framework.taxonomies
        if self._dialect is IN_OWL and scheme.value == taxonomies[0].id:
            yield self._link(scheme, TYPE, terms.ONTOLOGY)
        if self._dialect is IN_SKOS or len(taxonomies) > 1:
            yield self._link(scheme, TYPE, SKOS + "ConceptScheme")
        yield self._say(scheme, self._dialect.label, _text(title))
        for name in names if self._dialect is IN_SKOS else ():
            if not any(s.relation is Relation.SUBCLASS for s in about.get(name, ())):
                yield self._say(scheme, SKOS + "hasTopConcept", self._classes[name])

    def _class(self, described: Class, scheme: NamedNode) -> Iterator[Triple]:
        framework, name, say = self._framework, described.id, self._say
        node = self._classes[name]
        yield say(node, TYPE, self._terms[self._dialect.class_type])
        if self._dialect is IN_SKOS or len(framework.taxonomies) > 1:
            yield say(node, SKOS + "inScheme", scheme)
        if node.value != name and node.value != iri_of(name):
            yield say(node, terms.CLASS_ID, _text(name))
        for alias in framework.aliases.get(name, ()):
            if alias != node.value:
                yield say(node, terms.ALIAS, _text(alias))
        languages = set()
        for text, language in described.labels:  # SKOS allows one preferred label in a language
            yield say(
                node, RDFS + "label" if language in languages else self._dialect.label, _text(text, language)
            )
            languages.add(language)
        for code in framework.codes.get(name, ()):
            yield say(node, SKOS + "notation", _text(code))
        for synonym in described.synonyms:
            yield say(node, SKOS + "altLabel", _text(synonym))
        for description in framework.descriptions.get(name, ()):
            yield say(node, SKOS + "definition", _text(*description))
        for level in described.levels:
            yield say(node, DCTERMS + "educationLevel", _text(level))
        if described.type:
            yield say(node, _KIND, _text(described.type))
        if described.order is not None:
            yield say(node, _POSITION, Literal(described.order))
        if described.deprecated:
            yield say(node, OWL + "deprecated", Literal(True))

    def _statement(self, statement: Statement) -> Iterator[Triple]:
        """A denial is only spoken of, in SSSOM's words, since tools take an annotated axiom as stated."""
        subject, predicate = self._classes[statement.subject], self._dialect.predicates[statement.relation]
        if not statement.negated:
            target, union = self._target(statement)
            yield self._say(subject, predicate, target)
            yield from union
        # In OWL, only this tells a broad match from a link of the hierarchy.
        is_owl_match = statement.relation is Relation.BROAD and self._dialect is IN_OWL
        has_provenance = statement.confidence is not None or statement.author or statement.justification
        is_mapping = statement.relation not in (Relation.SUBCLASS, Relation.BEFORE, Relation.PRECEDES)
        if statement.negated or is_owl_match or (is_mapping and has_provenance):
            yield from self._provenance(statement, subject, predicate)

    def _provenance(self, statement: Statement, subject: NamedNode, predicate: str) -> Iterator[Triple]:
        node, (target, union) = next(self._blanks), self._target(statement)
        justification, remark = justification_of(statement)
        yield self._link(node, TYPE, SSSOM + "Mapping")
        for role, value in zip(terms.MAPPED, (subject, NamedNode(predicate), target), strict=True):
            yield self._say(node, role, value)
        yield self._link(node, SSSOM + "mapping_justification", SEMAPV + justification)
        if statement.confidence is not None:
            number = f"{Decimal(str(statement.confidence)):f}"
            yield self._say(node, SSSOM + "confidence", Literal(number, datatype=NamedNode(XSD + "decimal")))
        modifier = "Not" if statement.negated else ""
        for term, text in (
            ("predicate_modifier", modifier),
            ("author_label", statement.author),
            ("comment", remark),
        ):
            if text:
                yield self._say(node, SSSOM + term, _text(text))
        yield from union

    def _target(self, statement: Statement) -> tuple[_Node, list[Triple]]:
        """A statement's one object, or else the union of its objects, with the triples that make it."""
        if len(statement.objects) == 1:
            return self._classes[statement.objects[0]], []
        union, *cells = (next(self._blanks) for _ in range(len(statement.objects) + 1))
        triples = [self._link(union, TYPE, OWL + "Class"), self._say(union, OWL + "unionOf", cells[0])]
        rests: list[_Node] = [*cells[1:], NamedNode(RDF + "nil")]
        for cell, name, rest in zip(cells, statement.objects, rests, strict=True):
            triples += (
                self._say(cell, RDF + "first", self._classes[name]),
                self._say(cell, RDF + "rest", rest),
            )
        return union, triples


def _text(text: str, language: str = "") -> Literal:
    try:
        return Literal(printable(text), language=language.replace("_", "-") or None)
    except ValueError:  # a language such as "English (UK)"
        return Literal(printable(text))
