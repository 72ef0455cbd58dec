"""1EdTech CASE 1.0 and 1.1 packages. Most real exports fail the official schema, so none is applied."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from typing import Any

from skillglue.formats.content import Content
from skillglue.model import (
    Aspect,
    Finding,
    InputError,
    Location,
    Relation,
    Severity,
    Source,
    Statement,
    Taxonomy,
)

ASSOCIATIONS = {
    "ischildof": Relation.SUBCLASS,
    "ispartof": Relation.SUBCLASS,
    "exactmatchof": Relation.SAME,
    "isrelatedto": Relation.RELATED,
    "replacedby": Relation.REPLACED_BY,
    "precedes": Relation.PRECEDES,
}
# CASE has no type for these. Each is written as the nearest one, and named in an extension.
NARROWED = {Relation.BROAD: "isPartOf", Relation.CLOSE: "isRelatedTo", Relation.BEFORE: "precedes"}
RELATION_KEY = "skillglue:relation"

_ENDS = ("origin", "destination")
_PREREQUISITE = re.compile("prereq|require|depend|buildson", re.IGNORECASE)

_Node = dict[str, Any]


def recognises(content: Content) -> bool:
    value = content.json
    return isinstance(value, dict) and not _unwrap(value).keys().isdisjoint(
        ("CFDocument", "CFItems", "CFAssociations")
    )


def read(document: Content) -> Source:
    package, location = _unwrap(document.json), document.location
    headers = _nodes(package, "CFDocument", location)
    header = headers[0] if headers else {}
    skipped: Counter[str] = Counter()
    items, findings = _items(_nodes(package, "CFItems", location), location, skipped)
    uris = {identifier: _text(item.get("uri")) for identifier, item in items.items()}
    uses = Counter(uris.values())
    aliases = {uri: item for item, uri in uris.items() if uri and uses[uri] == 1 and uri not in items}
    header_ids = [name for key in ("identifier", "uri") if (name := _text(header.get(key)))]
    codes = {item: code for item, node in items.items() if (code := _text(node.get("humanCodingScheme")))}

    statements = []
    associations = _nodes(package, "CFAssociations", location)
    # A part may lie in another framework, but a child's parent is in its own.
    parents = (_end(link, "destination", aliases) for link in associations if _kind(link) == "ischildof")
    missing_parents = set(parents) - items.keys()
    for (origin, relation, destination), identifier in _links(
        associations, items.keys(), aliases, set(header_ids) - items.keys(), skipped
    ).items():
        place = Location(document.name, within=f"item {codes.get(origin, origin)}")
        statements.append(Statement(origin, relation, (destination,), place, id=identifier))
        if relation is Relation.SUBCLASS and origin in items and destination in missing_parents:
            message = f"its parent, {destination}, is no item of this package. Correct the identifier."
            findings.append(Finding("dangling-reference", Severity.WARNING, message, place))
    findings += unread_associations((_text(link.get("associationType")) for link in associations), location)
    skipped["rubrics, which say nothing about coverage"] = len(_list(package.get("CFRubrics")))

    language = _text(header.get("language"))
    taxonomy = Taxonomy(
        header_ids[0] if header_ids else document.name,
        _text(header.get("title")) or document.name,
        list(items),
        local_ids=all(len(item) < 16 and ":" not in item for item in items),  # neither UUIDs nor IRIs
    )
    return Source(
        document.name,
        "CASE package",
        taxonomies=[taxonomy] if items else [],
        labels=[
            (item, text, _text(node.get("language")) or language)
            for item, node in items.items()
            for text in dict.fromkeys(
                _text(node.get(key)) for key in ("fullStatement", "abbreviatedStatement")
            )
            if text
        ],
        synonyms=_values(items, "conceptKeywords"),
        codes=list(codes.items()),
        descriptions=[
            (item, text, _text(items[item].get("language")) or language)
            for item, text in _values(items, "notes")
        ],
        levels=_values(items, "educationLevel", "educationalLevel"),
        types=_values(items, "CFItemType"),
        orders=_orders(associations, items.keys(), aliases),
        aliases=aliases,
        deprecated={s.subject for s in statements if s.relation is Relation.REPLACED_BY},
        ontology_ids=header_ids,
        statements=statements,
        skipped=dict(+skipped),
        findings=findings,
    )


def sequence_number(text: str) -> int | None:
    """A class's place among its siblings. None if the text is no whole number."""
    whole = re.fullmatch(r"(-?[0-9]{1,9})(\.0*)?", text)
    return int(whole[1]) if whole else None


def _unwrap(value: _Node) -> _Node:
    inner = value.get("CFPackage")
    return inner if isinstance(inner, dict) else value


def _text(value: Any) -> str:
    return str(value).strip() if type(value) in (str, int, float) else ""


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _values(items: dict[str, _Node], *keys: str) -> list[tuple[str, str]]:
    """Each item's texts under these keys, which may hold one or a list."""
    stated = ((item, value) for item, node in items.items() for key in keys for value in _list(node.get(key)))
    return [(item, text) for item, value in stated if (text := _text(value))]


def _orders(associations: list[_Node], items: Set[str], aliases: dict[str, str]) -> list[tuple[str, int]]:
    """An item's place among its siblings is stated on its link to their parent."""
    places = (
        (_end(link, "origin", aliases), sequence_number(_text(link["sequenceNumber"])))
        for link in associations
        if "sequenceNumber" in link and _kind(link) == "ischildof"
    )
    return [(item, place) for item, place in places if item in items and place is not None]


def _nodes(package: _Node, key: str, location: Location) -> list[_Node]:
    nodes = _list(package.get(key))
    for number, node in enumerate(nodes, 1):
        if not isinstance(node, dict):
            raise InputError(f"entry {number} of {key} is not a JSON object. Export it again.", location)
    return nodes


def _items(
    nodes: list[_Node], location: Location, skipped: Counter[str]
) -> tuple[dict[str, _Node], list[Finding]]:
    items: dict[str, _Node] = {}
    findings = []
    for number, node in enumerate(nodes, 1):
        identifier = _text(node.get("identifier")) or _text(node.get("uri"))
        if not identifier:
            skipped["items with neither an identifier nor a uri"] += 1
        elif (first := items.setdefault(identifier, node)) is not node:
            skipped["items whose identifier an earlier item has"] += 1
            if first.get("fullStatement") != node.get("fullStatement"):
                message = f"two different items have the identifier {identifier}. Give each its own."
                place = location._replace(within=f"entry {number} of CFItems")
                findings.append(Finding("duplicate-id", Severity.ERROR, message, place))
    return items, findings


def _links(
    associations: list[_Node],
    items: Set[str],
    aliases: dict[str, str],
    header_ids: set[str],
    skipped: Counter[str],
) -> dict[tuple[str, Relation, str], str]:
    """Each link once, with its association's identifier."""
    links: dict[tuple[str, Relation, str], str] = {}
    nodes = (association.get(end + "NodeURI") for association in associations for end in _ENDS)
    ends = ((_text(end.get("identifier")), _text(end.get("uri"))) for end in nodes if isinstance(end, dict))
    addresses = outside_addresses(ends, {*items, *aliases, *header_ids})
    for association in associations:
        kind = _text(association.get("associationType"))
        relation = _relation(association)
        origin, destination = (_end(association, end, aliases) for end in _ENDS)
        if relation is None:
            skipped[f"associations of the type {kind[:60]!r}, which is not used"] += 1
        elif not origin or not destination:
            skipped["associations that lack an origin or a destination"] += 1
        elif origin in header_ids or destination in header_ids:
            skipped["associations with the document, which is not an item"] += 1
        elif origin == destination:
            skipped["associations of an item with itself"] += 1
        else:
            links.setdefault((origin, relation, destination), _text(association.get("identifier")))
            # The second form of the link has no identifier, since two statements must not share one.
            links.setdefault(
                (addresses.get(origin, origin), relation, addresses.get(destination, destination)), ""
            )
    return links


def outside_addresses(ends: Iterable[tuple[str, str]], own_names: Set[str]) -> dict[str, str]:
    """The IRIs of classes outside a framework, by the identifier that an exporter made up beside each.

    `ends` has the identifier and the uri of each end of an association.
    """
    pairs = set(ends)
    uses = Counter(name for pair in pairs for name in pair)
    return {
        identifier: uri
        for identifier, uri in pairs
        if uri.startswith("http") and identifier not in uri and own_names.isdisjoint((identifier, uri))
        if uses[identifier] == uses[uri] == 1
    }


def unread_associations(kinds: Iterable[str], location: Location) -> list[Finding]:
    """CASE has no type for prerequisites, so publishers add their own, in either direction."""
    return [
        Finding(
            "unknown-relation",
            Severity.WARNING,
            f'associations of the type "{kind[:60]}" were not read, and may state prerequisites. '
            'Put them in a table with the columns "before" and "after".',
            location,
            (Aspect.REQUIREMENTS,),
        )
        for kind in dict.fromkeys(kinds)
        if _PREREQUISITE.search(kind.replace(" ", ""))
    ]


def _relation(association: _Node) -> Relation | None:
    kind, extensions = _kind(association), association.get("extensions")
    named = extensions.get(RELATION_KEY) if isinstance(extensions, dict) else None
    fitting = (relation for relation, word in NARROWED.items() if relation == named and word.lower() == kind)
    return next(fitting, ASSOCIATIONS.get(kind))


def _kind(association: _Node) -> str:
    return _text(association.get("associationType")).replace(" ", "").lower()


def _end(association: _Node, end: str, aliases: dict[str, str]) -> str:
    """The identifier, since uris differ between an item and its associations in real exports."""
    link = association.get(end + "NodeURI")
    link = link if isinstance(link, dict) else {"uri": link}
    identifier = _text(link.get("identifier")) or _text(association.get(end + "NodeIdentifier"))
    name = identifier or _text(link.get("uri"))
    return aliases.get(name, name)
