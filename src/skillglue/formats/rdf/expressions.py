"""OWL's unions and intersections, as statements about named classes."""

from collections import Counter
from collections.abc import Mapping, Set

from skillglue.formats.rdf.terms import EQUIVALENT_CLASS, INTERSECTION, RELATIONS, SUBCLASS_OF, UNIONS
from skillglue.formats.rdf.triples import Pair, Triples, is_named
from skillglue.model import Location, Relation, Statement

_PARTLY_NAMED = "unions that are no split, since a member is not a named class or the list is damaged"


class Expressions:
    """What unions and intersections say of named classes. `used` has the links that gave it."""

    def __init__(self, triples: Triples, barred: Set[str], location: Location, skipped: Counter[str]) -> None:
        self._barred = barred
        self._skipped = skipped
        self._unions = {node: triples.members(head) for node, head in triples.linked(*UNIONS)}
        self._intersections = {node: triples.members(head) for node, head in triples.linked(INTERSECTION)}
        self.statements: list[Statement] = []
        self.used: set[Pair] = set()
        if not self._unions and not self._intersections:
            return
        for predicates, expand in ((UNIONS, self._equal_to_union), ((INTERSECTION,), self._under_all)):
            for node, head in triples.linked(*predicates):
                if is_named(node):
                    self.statements += expand(
                        Statement(node, Relation.SAME, (), location), triples.members(head)
                    )
        for predicate in (EQUIVALENT_CLASS, SUBCLASS_OF):
            for a, b in triples.linked(predicate):
                if not (is_named(a) and is_named(b)):
                    self.statements += self.spelled_out(Statement(a, RELATIONS[predicate][0], (b,), location))

    def spelled_out(self, stated: Statement) -> list[Statement]:
        """A statement whose ends may be anonymous, as statements about named classes."""
        low, high = stated.subject, stated.objects[0]
        if is_named(low) and is_named(high):
            return [stated]
        is_equivalence = stated.relation is Relation.SAME
        if is_equivalence and is_named(high):
            low, high = high, low
        found = []
        if is_named(low) and high in self._unions:
            expand = self._equal_to_union if is_equivalence else self._under_union
            found = expand(stated._replace(subject=low), self._unions[high])
        elif not is_equivalence or is_named(low):
            # Each member of a union is under all that the union is under.
            for member in [low] if is_named(low) else _named_leaves(low, self._unions):
                parents = [high] if is_named(high) else _named_leaves(high, self._intersections)
                found += self._under_all(stated._replace(subject=member), parents)
        if found or high in self._unions:
            self.used.add((stated.subject, stated.objects[0]))
        return found

    def _equal_to_union(self, stated: Statement, members: list[str] | None) -> list[Statement]:
        if parts := self._parts(stated.subject, members):
            return [stated._replace(objects=parts)]
        named = (part for member in members or () for part in _named_leaves(member, self._unions))
        return [
            under
            for part in named
            for under in self._under_all(stated._replace(subject=part), [stated.subject])
        ]

    def _under_union(self, stated: Statement, members: list[str] | None) -> list[Statement]:
        parts = self._parts(stated.subject, members)
        relation = Relation.BROAD if len(parts) > 1 else stated.relation
        return [stated._replace(relation=relation, objects=parts)] if parts else []

    def _under_all(self, stated: Statement, members: list[str] | None) -> list[Statement]:
        if stated.negated:  # it does not tell which of these fails
            return []
        parents = (
            parent for member in members or () for parent in _named_leaves(member, self._intersections)
        )
        return [stated._replace(relation=Relation.SUBCLASS, objects=(parent,)) for parent in parents]

    def _parts(self, whole: str, members: list[str] | None) -> tuple[str, ...]:
        """A union's members, with those of unions inside it. Empty unless all are classes."""
        parts = tuple(
            dict.fromkeys(part for member in members or () for part in _leaves(member, self._unions))
        )
        if parts and all(map(is_named, parts)) and self._barred.isdisjoint((whole, *parts)):
            return parts
        self._skipped[_PARTLY_NAMED] += 1
        return ()


def _named_leaves(node: str, lists: Mapping[str, list[str] | None]) -> list[str]:
    return list(filter(is_named, _leaves(node, lists)))


def _leaves(node: str, lists: Mapping[str, list[str] | None]) -> list[str]:
    """The node itself, or what is inside it if it is one of these anonymous lists, to any depth."""
    leaves, queue, seen = [], [node], {node}
    for current in queue:
        if is_named(current) or not (members := lists.get(current)):
            leaves.append(current)
            continue
        queue += [member for member in dict.fromkeys(members) if member not in seen]
        seen.update(members)
    return leaves
