"""Taxonomies in JSON-LD. A remote context is never fetched: a built-in one stands in for it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyoxigraph import RdfFormat

from skillglue.formats.content import Content
from skillglue.formats.rdf import syntaxes, terms
from skillglue.formats.rdf.graph import read_triples
from skillglue.formats.rdf.triples import Triples, refuse_long_prefixes
from skillglue.model import Finding, Location, Severity, Source, UnknownFormatError

_KNOWN_CONTEXT = r"https?://(credreg\.net/ctdl(asn)?/schema/context/json|www\.w3\.org/2004/02/skos/core)"


def recognises(content: Content) -> bool:
    value = from_rdf_json(content.json) or content.json
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and not first.keys().isdisjoint(("@context", "@graph", "@id"))


def read(content: Content) -> Source:
    value, findings = with_built_in_context(from_rdf_json(content.json) or content.json, content.location)
    triples = from_json(value, content.location, content.base, content.graphs is not None)
    try:
        source = read_triples(triples, content.name, content.graphs)
    except UnknownFormatError as error:
        message = " Note that ".join([error.message, *(finding.message for finding in findings[:1])])
        raise UnknownFormatError(message, content.location) from error
    return replace(source, findings=[*findings, *source.findings])


def from_json(value: Any, location: Location, base: str, datatypes: bool) -> Triples:
    try:
        return syntaxes.gather("JSON-LD", json.dumps(value), RdfFormat.JSON_LD, base, datatypes, location)
    except SyntaxError as error:
        raise syntaxes.invalid("JSON-LD", error, location) from error


def from_rdf_json(value: Any) -> list[dict[str, Any]]:
    """RDF/JSON, in which ASN publishes, as JSON-LD. Empty for any other JSON."""
    if not isinstance(value, dict) or not all(":" in subject for subject in value):
        return []

    def term(stated: dict[str, Any]) -> dict[str, Any]:
        if stated["type"] != "literal":
            return {"@id": stated["value"]}
        return {"@value": stated["value"]} | ({"@language": stated["lang"]} if stated.get("lang") else {})

    try:
        return [
            {"@id": subject} | {predicate: list(map(term, listed)) for predicate, listed in about.items()}
            for subject, about in value.items()
        ]
    except (AttributeError, KeyError, TypeError):
        return []


def with_built_in_context(value: Any, location: Location) -> tuple[Any, list[Finding]]:
    """The document with no remote context, and a finding for each that the built-in one may not match."""
    addresses = _remove_remote_contexts(value, location)
    findings = [
        Finding(
            "missing-context",
            Severity.WARNING,
            f"the JSON-LD context {address} is never fetched, so only the usual terms of SKOS, OWL and "
            "CTDL-ASN were understood. Put the context itself in the file.",
            location,
        )
        for address in addresses
        if not re.match(_KNOWN_CONTEXT, address)
    ]
    return {"@context": _built_in_context(), "@graph": value} if addresses else value, findings


def _remove_remote_contexts(value: Any, location: Location) -> list[str]:
    addresses: list[str] = []
    stack = [value]
    while stack:
        node = stack.pop()
        if type(node) is list:
            stack += node
        elif type(node) is dict:
            if "@context" in node:
                contexts = node["@context"] if type(node["@context"]) is list else [node["@context"]]
                refuse_long_prefixes(_context_iris(contexts), location)
                addresses += (context for context in contexts if type(context) is str)
                addresses += (str(c.pop("@import")) for c in contexts if type(c) is dict and "@import" in c)
                node["@context"] = [context for context in contexts if type(context) is not str]
            for key, child in node.items():
                if key != "@context":
                    stack.append(child)
                if addresses and type(child) is dict and "@value" in child:
                    node[key] = [child]  # or it would be taken for a map of languages
    return list(dict.fromkeys(addresses))


def _context_iris(contexts: list[Any]) -> Iterator[str]:
    for context in contexts:
        for term in context.values() if type(context) is dict else ():
            if type(iri := term.get("@id") if type(term) is dict else term) is str:
                yield iri


def _built_in_context() -> dict[str, Any]:
    context: dict[str, Any] = {
        **terms.PREFIXES,
        "id": "@id",
        "type": "@type",
        "uri": "@id",
        "graph": "@graph",
    }
    context |= {name: terms.SKOS + name for name in ("Concept", "ConceptScheme")}
    links = (
        *terms.RELATIONS,
        *terms.IN_SCHEME,
        *terms.HAS_TOP,
        terms.DCTERMS + "isPartOf",
        terms.IMPORTS,
        *terms.PREREQUISITE,
    )
    texts = (*terms.LABELS, *terms.SYNONYMS, *terms.CODES, *terms.DESCRIPTIONS, *terms.KINDS)
    for predicates, definition in ((links, {"@type": "@id"}), (texts, {"@container": "@language"})):
        for predicate in predicates:
            for prefix, namespace in terms.PREFIXES.items():
                if predicate.startswith(namespace) and prefix != "skosxl":
                    name = predicate.removeprefix(namespace)
                    context[f"{prefix}:{name}"] = {"@id": predicate, **definition}
                    if prefix == "skos" or predicate == terms.DCTERMS + "title":
                        context[name] = context[f"{prefix}:{name}"]
    return context
