"""What a reasoner must not be told.

The catalog sets doubtful statements aside, but cannot tell which of a reasoner's conclusions rest on them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from skillglue.formats.terms import EQUIVALENT_CLASS, INTERSECTION, SUBCLASS_OF, UNIONS
from skillglue.formats.triples import Triples, is_named
from skillglue.model import COVERING, Relation, Source, Statement

Edge = tuple[str, str]  # a class, and one that covers it
_LEAST_CONFIDENCE = 0.5


def edges(sources: Sequence[Source]) -> set[Edge]:
    return _all_edges(statement for statement in _covering(sources) if not statement.negated)


def doubtful_edges(sources: Sequence[Source]) -> set[Edge]:
    """The edges that only doubtful statements give: unsure or denied mappings, and those on cycles."""
    statements = list(_covering(sources))
    denied = {(s.relation, edge) for s in statements if s.negated for edge in _edges(s)}
    kept = [
        s
        for s in statements
        if (s.confidence is None or s.confidence >= _LEAST_CONFIDENCE)
        and denied.isdisjoint((s.relation, edge) for edge in _edges(s))
    ]
    kept = _without_cycles(kept, (Relation.SAME, Relation.BROAD))
    return edges(sources) - _all_edges(_without_cycles(kept, (Relation.SUBCLASS,)))


def withheld_links(graph: Triples, doubtful: set[Edge]) -> set[tuple[str, str, str]]:
    """The triples that state a doubtful edge, be it directly or through a union or an intersection."""
    withheld = set()
    members: defaultdict[str, list[str]] = defaultdict(list)
    for predicate in (*UNIONS, INTERSECTION):
        for node, head in graph.linked(predicate):
            listed = graph.members(head) or []
            if not is_named(node):
                members[node] += listed
            elif any((node, member) in doubtful or (member, node) in doubtful for member in listed):
                withheld.add((node, predicate, head))
    for predicate in (SUBCLASS_OF, EQUIVALENT_CLASS):
        for a, b in graph.linked(predicate):
            stated = [(x, y) for x in members.get(a, [a]) for y in members.get(b, [b])]
            if predicate == EQUIVALENT_CLASS:
                stated += [(y, x) for x, y in stated]
            if not doubtful.isdisjoint(stated):
                withheld.add((a, predicate, b))
    return withheld


def _covering(sources: Sequence[Source]) -> Iterator[Statement]:
    """A typed statement counts where its names are ids: only the catalog can resolve any other."""
    aliases = {alias: node for source in sources for alias, node in source.aliases.items()}
    for statement in chain.from_iterable(chain(s.statements, s.typed_statements) for s in sources):
        if statement.relation in COVERING:
            subject, *objects = (aliases.get(node, node) for node in (statement.subject, *statement.objects))
            yield statement._replace(subject=subject, objects=tuple(objects))


def _edges(statement: Statement) -> list[Edge]:
    subject, objects = statement.subject, statement.objects
    if statement.is_split:
        return [(part, subject) for part in objects]
    both_ways = statement.relation is Relation.SAME
    return [(subject, objects[0]), (objects[0], subject)] if both_ways else [(subject, objects[0])]


def _all_edges(statements: Iterable[Statement]) -> set[Edge]:
    return set(chain.from_iterable(map(_edges, statements)))


def _without_cycles(statements: list[Statement], relations: tuple[Relation, ...]) -> list[Statement]:
    """Drop statements of these relations from each strongly connected component that has a one-way edge."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not (pairs := _all_edges(statements)):
        return statements
    index = {node: number for number, node in enumerate(set(chain(*pairs)))}
    ends = ([index[a] for a, _ in pairs], [index[b] for _, b in pairs])
    matrix = coo_array(([True] * len(pairs), ends), shape=(len(index), len(index)))
    component = dict(zip(index, connected_components(matrix, connection="strong")[1].tolist(), strict=True))

    def within(statement: Statement) -> set[int]:
        return {component[a] for a, b in _edges(statement) if component[a] == component[b]}

    tangled = set().union(*(within(s) for s in statements if s.is_split or s.relation is not Relation.SAME))
    return [s for s in statements if s.relation not in relations or tangled.isdisjoint(within(s))]
