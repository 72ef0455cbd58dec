"""What an object's tags come to: who meets its requirements, what else it covers, and its neighbours."""

from collections.abc import Mapping, Sequence
from heapq import nsmallest
from itertools import chain
from typing import NamedTuple

from skillglue.catalog import gate
from skillglue.catalog.catalog import Catalog
from skillglue.catalog.search import Hit, Match
from skillglue.knowledge import Closure, Proof, prove, reach


class TeacherHits(NamedTuple):
    hits: list[Hit]  # the first few, each with its proof
    has_more: bool


class CoveredClasses(NamedTuple):
    proofs: dict[str, Proof]  # of the first few classes, by id
    total: int


class LinkedObjects(NamedTuple):
    suffices: dict[str, bool]  # the first few, by id: whether the earlier object is all that the later needs
    total: int


def teachers_of(catalog: Catalog, id: str, any_of: Sequence[str], limit: int) -> TeacherHits:
    """The other objects that each cover one of these classes or, if there are none, teach part of one."""
    classes = filter(catalog.classes.__contains__, any_of)
    searches = (catalog.search([name], limit=limit + 2, match=Match.PART) for name in classes)
    hits = [hit for results in searches for hit in results.hits if hit.id != id]
    best = {hit.id: hit for hit in hits if hit.match is Match.COVERS} or {hit.id: hit for hit in hits}
    return TeacherHits(list(best.values())[:limit], len(best) > limit)


def consequences_of(catalog: Catalog, id: str, limit: int) -> CoveredClasses:
    """The classes that an object covers without naming them. Those of other taxonomies come first."""
    index = catalog._index
    ids, taught = index.names.ids, index.objects.teaches[index.objects.position[id]]
    closure, home = Closure(index.rules, taught), index.names.classes.home
    own = {home.get(ids[number]) for number in taught}
    further = sorted((n for n in closure.reasons if n not in taught), key=lambda n: home.get(ids[n]) in own)
    return CoveredClasses(
        {ids[number]: prove(closure, number, ids) for number in further[:limit]}, len(further)
    )


def leaders_of(catalog: Catalog, id: str, limit: int) -> LinkedObjects:
    """The objects that cover any of this one's prerequisites, or part of one."""
    index = catalog._index
    gate.require_read(index, gate.CHECKING)
    own = index.objects.position[id]
    choices = index.objects.requires[own]
    covering = [index.covering(choice) for choice in choices]
    parts = index.covering(Closure(index.rules, chain.from_iterable(choices)).reasons)
    lacks = {at: sum(at not in each for each in covering) for at in parts if at != own}
    return _fewest_lacks(catalog, lacks, limit)


def followers_of(catalog: Catalog, id: str, limit: int) -> LinkedObjects:
    """The objects with a prerequisite that this one covers, or covers part of."""
    index = catalog._index
    gate.require_read(index, gate.CHECKING)
    own = index.objects.position[id]
    covered = Closure(index.rules, index.objects.teaches[own])
    helped = set(reach(index.rules.up, covered.reasons))
    lacks = {
        at: len(index.unmet(at, covered))
        for at, choices in enumerate(index.objects.requires)
        if at != own and not helped.isdisjoint(chain.from_iterable(choices))
    }
    return _fewest_lacks(catalog, lacks, limit)


def _fewest_lacks(catalog: Catalog, lacks: Mapping[int, int], limit: int) -> LinkedObjects:
    records, first = catalog._index.objects.records, nsmallest(limit, lacks, key=lacks.__getitem__)
    return LinkedObjects({records[at].id: not lacks[at] for at in first}, len(lacks))
