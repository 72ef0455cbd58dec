"""What an object's tags come to: who meets each requirement, and what else each taught class covers."""

from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple

from skillglue.catalog.catalog import Catalog
from skillglue.catalog.search import Hit, Match
from skillglue.knowledge import Closure, Proof, prove


class Teachers(NamedTuple):
    hits: list[Hit]  # the first few, each with its proof
    has_more: bool


class Consequences(NamedTuple):
    proofs: dict[str, Proof]  # of the first few classes, by id
    total: int


class Followers(NamedTuple):
    lacking: dict[str, int]  # the first few, by id, each with how many of its requirements remain
    total: int


def teachers_of(catalog: Catalog, id: str, any_of: Sequence[str], limit: int) -> Teachers:
    """The other objects that each cover one of these classes."""
    searches = (
        catalog.search([c], limit=limit + 2, match=Match.COVERS) for c in any_of if c in catalog.classes
    )
    hits = {hit.id: hit for results in searches for hit in results.hits if hit.id != id}
    return Teachers(list(hits.values())[:limit], len(hits) > limit)


def consequences_of(catalog: Catalog, id: str, limit: int) -> Consequences:
    """The classes that an object covers without naming them. Those of other taxonomies come first."""
    index = catalog._index
    ids, taught = index.names.ids, index.objects.teaches[index.objects.position[id]]
    closure, home = Closure(index.rules, taught), index.names.classes.home
    own = {home.get(ids[number]) for number in taught}
    further = sorted((n for n in closure.reasons if n not in taught), key=lambda n: home.get(ids[n]) in own)
    return Consequences(
        {ids[number]: prove(closure, number, ids) for number in further[:limit]}, len(further)
    )


def followers_of(catalog: Catalog, id: str, limit: int) -> Followers:
    """The objects with a requirement that this one covers. Those that need nothing else come first."""
    index = catalog._index
    objects, own = index.objects, index.objects.position[id]
    covered = Closure(index.rules, objects.teaches[own])
    lacks = {
        at: len(unmet)
        for at, choices in enumerate(objects.requires)
        if choices and at != own and len(unmet := index.unmet(at, covered)) < len(choices)
    }
    first = nsmallest(limit, lacks, key=lacks.__getitem__)
    return Followers({objects.records[at].id: lacks[at] for at in first}, len(lacks))
