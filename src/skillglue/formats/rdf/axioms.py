"""The statements that a graph makes about classes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import repeat
from operator import itemgetter
from typing import Any

from skillglue.formats.mapping_force import with_force
from skillglue.formats.rdf import qualified, terms
from skillglue.formats.rdf.expressions import Expressions
from skillglue.formats.rdf.qualified import Qualified
from skillglue.formats.rdf.terms import INTERSECTION, RELATIONS, UNIONS
from skillglue.formats.rdf.triples import Pair, Triples
from skillglue.model import Location, Relation, Statement

_ANONYMOUS = "restrictions and other statements about anonymous classes, which only reasoning uses"
_ITSELF = "statements that relate a class to itself"
_NOT_IN_FORCE = "mappings that are rejected or not yet accepted"
PREDICATES = (
    *RELATIONS,
    *UNIONS,
    INTERSECTION,
    *qualified.PREDICATES,
    terms.RDF + "first",
    terms.RDF + "rest",
)

_FIRST, _SECOND = itemgetter(0), itemgetter(1)


def statements(
    triples: Triples,
    spoken_of: Sequence[Qualified],
    barred: dict[str, str],
    location: Location,
    skipped: Counter[str],
) -> list[Statement]:
    """Each statement once, by relation and then in file order. `barred` says why a node is no class."""
    pairs: defaultdict[Relation, list[Pair]] = defaultdict(list)
    for predicate, (relation, inverse) in RELATIONS.items():
        if links := triples.links.get(predicate):
            if predicate in terms.ORDERED_CHILDREN and terms.RDF + "first" in triples.links:
                links = [(a, child) for a, b in links for child in triples.members(b) or [b]]
            pairs[relation] += [(b, a) for a, b in links] if inverse else links
        skipped["relations to a text, where an IRI is needed"] += len(triples.texts.get(predicate, ()))
    expressions = Expressions(triples, barred.keys(), location, skipped)
    for statement in expressions.statements:
        if len(statement.objects) == 1:
            pairs[statement.relation].append((statement.subject, statement.objects[0]))

    # What is said about a statement replaces the bare one.
    used = expressions.used
    said = [
        (plain, force)
        for statement, force in spoken_of
        for plain in expressions.spelled_out(statement)
        if len(plain.objects) > 1
        or _between_classes({(plain.subject, plain.objects[0])}, barred, used, skipped)
    ]
    replaced = {key for statement, _ in said for key in _keys(statement)}
    found: list[Statement] = []
    for relation, stated in pairs.items():
        unique = dict.fromkeys(stated)
        for subject, kind, objects in replaced:
            if kind is relation and len(objects) == 1:
                unique.pop((subject, min(objects)), None)
        found += _in_bulk(_between_classes(unique.keys(), barred, used, skipped), relation, location)
    joint = {_keys(s)[0]: s for s in expressions.statements if len(s.objects) > 1}
    found += (statement for key, statement in joint.items() if key not in replaced)
    kept = [with_force(statement, force) for statement, force in said]
    skipped[_NOT_IN_FORCE] += kept.count(None)
    return found + list(dict.fromkeys(map(_as_mapping, filter(None, kept))))


def _keys(statement: Statement) -> list[tuple[str, Relation, frozenset[str]]]:
    """What a statement says, and for an equivalence also from its other end."""
    subject, relation, objects = statement[:3]
    keys = [(subject, relation, frozenset(objects))]
    if relation is Relation.SAME and len(objects) == 1:
        keys.append((objects[0], relation, frozenset([subject])))
    return keys


def _as_mapping(statement: Statement) -> Statement:
    """A subclass axiom that is unsure, denied or justified as in SSSOM is a mapping, not hierarchy."""
    is_qualified = statement.confidence is not None or statement.negated
    is_qualified = is_qualified or statement.justification.startswith(terms.SEMAPV)
    if is_qualified and statement.relation is Relation.SUBCLASS:
        return statement._replace(relation=Relation.BROAD)
    return statement


def _between_classes(
    pairs: Set[Pair], barred: dict[str, str], used: Set[Pair], skipped: Counter[str]
) -> list[Pair]:
    kept = []
    for pair in pairs:
        a, b = pair
        if ":" not in a or ":" not in b:  # is_named, without the call
            skipped[_ANONYMOUS] += pair not in used
        elif a in barred or b in barred:
            skipped[barred.get(a) or barred[b]] += 1
        elif a == b:
            skipped[_ITSELF] += 1
        else:
            kept.append(pair)
    return kept


def _in_bulk(pairs: list[Pair], relation: Relation, location: Location) -> Iterator[Statement]:
    """Three times as fast as calling Statement, whose constructor is written in Python."""
    subjects, objects = map(_FIRST, pairs), zip(map(_SECOND, pairs))
    defaults = map(repeat, Statement._field_defaults.values())
    rows = zip(subjects, repeat(relation), objects, repeat(location), *defaults, strict=False)
    new: Any = tuple.__new__
    return map(new, repeat(Statement), rows)
