"""JSON-LD as nodes with schema.org's plain property names, using only what the file itself defines.

A JSON-LD processor would need the remote contexts, and those are never fetched.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from skillglue.formats.fields import NAMESPACE, one_line
from skillglue.formats.rdf.triples import resolve

_SCHEMA = re.compile(
    r"https?://(?:(?:www\.)?schema\.org|(?:www\.)?bioschemas\.org(?:/types|/terms)?|purl\.org/dcx/lrmi-terms)/"
    r"|https?://www\.w3\.org/2004/02/skos/core#(?=prefLabel)|(?:schema|sdo|lrmi|bioschemas):|skos:(?=prefLabel)"
)
_SCHEMA_CONTEXT = re.compile(r"schema\.org|bioschemas\.org|lrmi|/kim/amb/")
_ALIASES = {"id": "@id", "type": "@type"}  # as the contexts of schema.org and AMB define them


class TermScope:
    """The terms that are in force at some place in the file."""

    def __init__(self, stated: Any = None, outer: "TermScope | None" = None) -> None:
        self.stated, self.outer = stated, outer
        self.terms: dict[str, str] = dict(outer.terms if outer else _ALIASES)
        self.is_schema: bool = bool(outer and outer.is_schema)
        self._names: dict[str, str] = {}
        for entry in stated if isinstance(stated, list) else [stated]:
            for term, meaning in entry.items() if isinstance(entry, dict) else [("", entry)]:
                iri = meaning.get("@id") if isinstance(meaning, dict) else meaning
                if isinstance(iri, str):
                    self.terms[term] = iri
                    self.is_schema |= bool(_SCHEMA_CONTEXT.search(iri))

    def expand(self, iri: str) -> str:
        prefix, colon, rest = iri.partition(":")
        if colon and prefix and not rest.startswith("//") and self.terms.get(prefix, "@")[:1] != "@":
            return self.terms[prefix] + rest
        return iri

    def identifier(self, iri: str) -> str:
        base = self.terms.get("@base", "")
        if base and ":" not in iri:
            return resolve(base, iri)
        return self.expand(iri)

    def name(self, key: str) -> str:
        """A keyword, one of schema.org's plain names, or the IRI of any other property or type."""
        if key not in self._names:
            iri = self.expand(self.terms.get(key, key))
            if ":" not in iri and not iri.startswith("@"):
                iri = self.terms.get("@vocab", "") + iri
            match = _SCHEMA.match(iri)
            self._names[key] = iri[match.end() :] if match else iri
        return self._names[key]


@dataclass(slots=True, eq=False)
class Node:
    id: str = ""
    types: frozenset[str] = frozenset()
    in_schema_context: bool = False
    properties: dict[str, list["Node | str"]] = field(default_factory=dict)
    json: Any = None  # the value of a JSON literal

    def values(self, *names: str) -> list["Node | str"]:
        return [value for name in names for value in self.properties.get(name, ())]

    def text(self, *names: str) -> str:
        """The first text under the first of these properties that has any."""
        for name in names:
            for value in self.properties.get(name, ()):
                if isinstance(value, str) and value.strip():
                    return value
        return ""

    @property
    def iri(self) -> str:
        return "" if self.id.startswith("_:") else self.id

    @property
    def label(self) -> str:
        return one_line(self.text("name", "prefLabel", "targetName", "headline", "alternateName"))


def nodes_of(json_value: Any) -> tuple[list[Node], list[Node]]:
    """The outermost nodes, and all nodes. Those with one id are merged, so a reference leads to its node."""
    by_id: defaultdict[tuple[str, str], Node] = defaultdict(Node)
    outermost: list[Node | str] = []
    everything: dict[Node, None] = {}
    pending = [(json_value, TermScope(), outermost)]
    latest = TermScope()
    while pending:
        value, context, into = pending.pop()
        if isinstance(value, list):
            pending += [(entry, context, into) for entry in reversed(value)]
        elif isinstance(value, dict):
            if "@context" in value:  # in a list, each object tends to repeat the same one
                if latest.outer is not context or latest.stated != value["@context"]:
                    latest = TermScope(value["@context"], context)
                context = latest
            fields = [(context.name(key), entry) for key, entry in value.items() if key != "@context"]
            named = dict(fields)
            if named.get("@type") == "@json":
                into.append(Node(json=named.get("@value")))
            elif wrapper := next((key for key in ("@value", "@list", "@set") if key in named), None):
                pending.append((named[wrapper], context, into))
            else:
                name = context.identifier(iri.strip()) if isinstance(iri := named.get("@id"), str) else ""
                node = by_id[name, str(named.get(NAMESPACE + "id"))] if name else Node()
                node.id = name
                everything[node] = None
                into.append(node)
                pending += reversed(list(_fill(node, fields, context)))
        elif value is not None:
            into.append(str(value))
    for node in by_id.values():  # each mention of a node may repeat what is known of it
        for key, values in node.properties.items():
            if len(values) > 1 and key != "hasPart":
                values[:] = dict.fromkeys(values)
    return [node for node in outermost if isinstance(node, Node)], list(everything)


def _fill(
    node: Node, fields: list[tuple[str, Any]], context: TermScope
) -> Iterator[tuple[Any, TermScope, list[Node | str]]]:
    """Set a node's types and plain texts, and yield the values that are still to be read."""
    node.in_schema_context |= context.is_schema
    for name, value in fields:
        if name == "@type":
            kinds = value if isinstance(value, list) else [value]
            node.types |= {context.name(kind) for kind in kinds if isinstance(kind, str)}
        elif name != "@id" and value is not None:
            into = node.properties.setdefault(name, [])
            if isinstance(value, str):
                into.append(value)
            elif name in ("name", "prefLabel", "description") and _is_language_map(value):
                yield list(value.values()), context, into
            else:
                yield value, context, into


def _is_language_map(value: Any) -> bool:
    return isinstance(value, dict) and not any(key.startswith("@") for key in value)
