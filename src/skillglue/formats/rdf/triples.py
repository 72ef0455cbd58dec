"""An RDF graph as plain strings, grouped by predicate, so that it can be interpreted in bulk."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from skillglue.formats.rdf.terms import RDF
from skillglue.model import LimitError, Location

MAX_PREFIX = 2_000  # characters; every name that uses a prefix or base gets its own copy of it

Pair = tuple[str, str]
Text = tuple[str, str, str]  # subject, text, language or ""


def is_named(node: str) -> bool:
    """Every IRI has been made absolute, and no blank node's id holds a colon."""
    return ":" in node


def refuse_long_prefixes(namespaces: Iterable[str], location: Location) -> None:
    if any(len(namespace) > MAX_PREFIX for namespace in namespaces):
        message = f"a prefix or base is longer than the limit of {MAX_PREFIX:,} characters. Shorten it."
        raise LimitError(message, location)


def resolve(base: str, iri: str) -> str:
    if re.match(r"[A-Za-z][\w+.-]*:", iri):
        return iri
    if iri[:1] in ("#", ""):
        return base.partition("#")[0] + iri
    # urljoin resolves only the schemes that it knows, and drops the "#" with which OWL tools end a base.
    if not base.endswith("#") and (url := re.fullmatch(r"([^/]*//[^/]*)(.*)", base)):
        return url[1] + urljoin(
            "/" + url[2].lstrip("/"), "./" + iri if iri[0] != "/" else "/" + iri.lstrip("/")
        )
    return base + iri


@dataclass
class Triples:
    syntax: str
    instances: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by rdf:type
    links: defaultdict[str, list[Pair]] = field(default_factory=lambda: defaultdict(list))
    texts: defaultdict[str, list[Text]] = field(default_factory=lambda: defaultdict(list))
    # By subject, predicate and text. Only a reasoner needs them, so None means that they are not kept.
    datatypes: dict[tuple[str, str, str], str] | None = None
    prefixes: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # what the syntax holds besides, and why

    def groups(self) -> list[tuple[str, list[Any]]]:
        """Each predicate with its links, and again with its texts."""
        return [*self.links.items(), *self.texts.items()]

    def typed(self, types: Iterable[str]) -> list[str]:
        nodes: list[str] = []
        for kind in types:
            nodes += self.instances.get(kind, ())
        return nodes

    def linked(self, *predicates: str) -> list[Pair]:
        return [pair for predicate in predicates for pair in self.links.get(predicate, ())]

    def values(self, predicate: str) -> dict[str, str]:
        """One value for each subject, be it a node or a text."""
        return dict(self.linked(predicate)) | {node: text for node, text, _ in self.texts.get(predicate, ())}

    def add_text(self, subject: str, predicate: str, text: str, language: str, datatype: str) -> None:
        self.texts[predicate].append((subject, text, language))
        if datatype and self.datatypes is not None:
            self.datatypes[subject, predicate, text] = datatype

    def members(self, head: str) -> list[str] | None:
        """The nodes of an RDF list. None if it is cut short, forks, loops or holds a text."""
        members: dict[str, str] = {}  # by cell
        while head != RDF + "nil":
            if head not in self._cells or head in members:
                return None
            members[head], head = self._cells[head]
        return list(members.values())

    @cached_property
    def _cells(self) -> dict[str, Pair]:
        firsts, rests = self.linked(RDF + "first"), self.linked(RDF + "rest")
        first, rest = dict(firsts), dict(rests)
        forks = {cell for cell, node in firsts if first[cell] != node}
        forks.update(cell for cell, node in rests if rest[cell] != node)
        return {cell: (first[cell], rest[cell]) for cell in (first.keys() & rest.keys()) - forks}
