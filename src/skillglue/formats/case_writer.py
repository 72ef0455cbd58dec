"""A framework as a CASE 1.1 package."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from skillglue.formats.case import NARROWED, RELATION_KEY
from skillglue.formats.fields import NAMESPACE
from skillglue.model import Class, Relation
from skillglue.model.conversions import OutgoingFramework, without_unions

# CASE requires a time, and no source states one. A clock or a file's date would differ from run to run.
UNKNOWN_TIME = "1970-01-01T00:00:00+00:00"

_TYPES = {
    Relation.SUBCLASS: "isChildOf",
    Relation.SAME: "exactMatchOf",
    Relation.RELATED: "isRelatedTo",
    Relation.REPLACED_BY: "replacedBy",
    Relation.PRECEDES: "precedes",
}
_Node = dict[str, Any]


def write(framework: OutgoingFramework, extension: str) -> bytes:
    taxonomy = framework.taxonomies[0]
    identifier = _uuid(taxonomy.id.removeprefix("urn:uuid:"), taxonomy.id)
    document = {"title": taxonomy.title, "identifier": identifier, "uri": taxonomy.id}
    links = {name: _link(framework, name) for name in framework.iris}
    package = {
        "CFDocument": {
            **document,
            "creator": "Unknown",
            "caseVersion": "1.1",
            "lastChangeDateTime": UNKNOWN_TIME,
        },
        "CFItems": [_item(described, links[name]) for name, described in framework.classes.items()],
        "CFAssociations": list(_associations(framework, links, document)),
    }
    return (json.dumps(package, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


def _uuid(own: str, seed: str) -> str:
    """An id that is a UUID stays. Any other gets one that depends on the seed alone."""
    try:
        if str(uuid := UUID(own)) == own.lower() and uuid.version in range(1, 6):
            return str(uuid)
    except ValueError:
        pass
    return str(uuid5(NAMESPACE_URL, seed))


def _link(framework: OutgoingFramework, name: str) -> _Node:
    described, iri = framework.describe(name), framework.iris[name]
    title = described.code or described.label or name
    if name in framework.outside:  # its own framework says what its UUID is
        return {"title": title, "identifier": iri, "uri": iri}
    seed = f"{framework.taxonomies[0].id} {iri}" if iri.startswith(NAMESPACE) else iri
    return {"title": title, "identifier": _uuid(name, seed), "uri": iri}


def _item(described: Class, link: _Node) -> _Node:
    language = described.labels[0].language if described.labels else ""
    others = (label.text for label in described.labels[1:] if label.language == language)
    item = {
        "identifier": link["identifier"],
        "uri": link["uri"],
        "fullStatement": described.label or described.code or described.id,
        "abbreviatedStatement": next(others, ""),
        "humanCodingScheme": described.code,
        "CFItemType": described.type,
        "conceptKeywords": described.synonyms,
        "notes": described.description,
        "language": language,
        "educationLevel": described.levels,
        "lastChangeDateTime": UNKNOWN_TIME,
    }
    return {key: value for key, value in item.items() if value}


def _associations(framework: OutgoingFramework, links: dict[str, _Node], document: _Node) -> Iterator[_Node]:
    stated = (s for s in without_unions(framework.statements) if not s.negated)
    pairs = dict.fromkeys((s.subject, s.relation, s.objects[0]) for s in stated)
    parents: dict[str, list[_Node]] = {}
    for child, relation, parent in pairs:
        if relation is Relation.SUBCLASS and child in framework.classes:
            parents.setdefault(child, []).append(links[parent])
    places: Counter[str] = Counter()
    for name, described in framework.classes.items():
        for above in parents.get(name, [document]):
            places[above["uri"]] += 1
            place = places[above["uri"]] if described.order is None else described.order
            yield _association(links[name], "isChildOf", above) | {"sequenceNumber": place}
    for origin, relation, destination in pairs:
        if relation in NARROWED:
            association = _association(links[origin], NARROWED[relation], links[destination], relation)
            yield association | {"extensions": {RELATION_KEY: str(relation)}}
        elif relation is not Relation.SUBCLASS or origin not in framework.classes:
            yield _association(links[origin], _TYPES[relation], links[destination])


def _association(origin: _Node, kind: str, destination: _Node, narrowed: str = "") -> _Node:
    identifier = _uuid("", f"{origin['identifier']} {kind}{narrowed} {destination['identifier']}")
    return {
        "identifier": identifier,
        "uri": f"urn:uuid:{identifier}",
        "associationType": kind,
        "originNodeURI": origin,
        "destinationNodeURI": destination,
        "lastChangeDateTime": UNKNOWN_TIME,
    }
