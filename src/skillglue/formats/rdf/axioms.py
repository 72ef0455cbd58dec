"""The statements that a graph makes about classes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from itertools import repeat
from operator import itemgetter
from typing import Any

from skillglue.formats import numerals
from skillglue.formats.rdf import terms
from skillglue.formats.rdf.terms import (
    EQUIVALENT_CLASS,
    INTERSECTION,
    OWL,
    RELATIONS,
    SSSOM,
    SUBCLASS_OF,
    UNIONS,
)
from skillglue.formats.rdf.triples import Pair, Triples, is_named
from skillglue.model import Location, Relation, Statement

_ANONYMOUS = "restrictions and other statements about anonymous classes, which only reasoning uses"
_PARTLY_NAMED = "unions that are no split, since a member is not a named class or the list is damaged"
_ITSELF = "statements that relate a class to itself"
_QUALIFIED = (OWL + "annotatedSource", OWL + "annotatedProperty", OWL + "annotatedTarget")
_QUALIFIERS = (SSSOM + "confidence", SSSOM + "predicate_modifier", SSSOM + "mapping_justification")
PREDICATES = (
    *RELATIONS,
    *UNIONS,
    INTERSECTION,
    *_QUALIFIED,
    *_QUALIFIERS,
    terms.RDF + "first",
    terms.RDF + "rest",
)

_FIRST, _SECOND = itemgetter(0), itemgetter(1)


def statements(
    triples: Triples, barred: dict[str, str], location: Location, skipped: Counter[str]
) -> list[Statement]:
    """Each statement once, by relation and then in file order. `barred` says why a node is no class."""
    pairs: defaultdict[Relation, list[Pair]] = defaultdict(list)
    for predicate, (relation, inverse) in RELATIONS.items():
        if links := triples.links.get(predicate):
            if predicate in terms.ORDERED_CHILDREN and terms.RDF + "first" in triples.links:
                links = [(a, child) for a, b in links for child in triples.members(b) or [b]]
            pairs[relation] += [(b, a) for a, b in links] if inverse else links
        skipped["relations to a text, where an IRI is needed"] += len(triples.texts.get(predicate, ()))
    splits, parents, used = _expressions(triples, barred.keys(), skipped)
    pairs[Relation.SUBCLASS] += parents
    pairs[Relation.SAME] += [(whole, parts[0]) for whole, parts in splits if len(parts) == 1]

    qualified = dict.fromkeys(_qualified(triples, location))
    found: list[Statement] = []
    for relation, stated in pairs.items():
        unique = dict.fromkeys(stated)
        for statement in qualified:
            if statement.relation is relation:
                unique.pop((statement.subject, statement.objects[0]), None)
        found += _in_bulk(_between_classes(unique.keys(), barred, used, skipped), relation, location)
    found += (Statement(whole, Relation.SAME, parts, location) for whole, parts in splits if len(parts) > 1)
    found += (s for s in qualified if _between_classes({(s.subject, s.objects[0])}, barred, used, skipped))
    return found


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


def _expressions(
    triples: Triples, barred: Set[str], skipped: Counter[str]
) -> tuple[list[tuple[str, tuple[str, ...]]], list[Pair], set[Pair]]:
    """Splits from unions, parents from intersections, and the links to anonymous classes that gave them."""
    unions, intersections = triples.linked(*UNIONS), triples.linked(INTERSECTION)
    if not unions and not intersections:
        return [], [], set()
    equivalences = triples.linked(EQUIVALENT_CLASS)
    equal = _named_by_anonymous(equivalences + [(b, a) for a, b in equivalences])
    below = _named_by_anonymous(triples.linked(SUBCLASS_OF))
    splits: dict[tuple[str, frozenset[str]], tuple[str, tuple[str, ...]]] = {}
    parents: list[Pair] = []
    used: set[Pair] = set()
    for node, head in unions:
        parts = tuple(dict.fromkeys(triples.members(head) or ()))
        for whole in [node] if is_named(node) else equal[node]:
            used.update([(whole, node), (node, whole)])
            if parts and all(map(is_named, parts)) and barred.isdisjoint((whole, *parts)):
                splits.setdefault((whole, frozenset(parts)), (whole, parts))
            else:
                skipped[_PARTLY_NAMED] += 1
    for node, head in intersections:
        members = triples.members(head) or ()
        for child in [node] if is_named(node) else equal[node] + below[node]:
            parents += ((child, member) for member in members)
            used.update([(child, node), (node, child)] if members else ())
    return list(splits.values()), parents, used


def _named_by_anonymous(links: list[Pair]) -> defaultdict[str, list[str]]:
    named = defaultdict(list)
    for subject, node in links:
        if not is_named(node) and is_named(subject):
            named[node].append(subject)
    return named


def _qualified(triples: Triples, location: Location) -> Iterator[Statement]:
    """Mappings as SSSOM writes them in RDF: annotated axioms that may be unsure, or denied."""
    confidences, modifiers, justifications = map(triples.values, _QUALIFIERS)
    sources, predicates, targets = (dict(triples.linked(predicate)) for predicate in _QUALIFIED)
    for axiom in confidences | modifiers | justifications:
        if axiom in sources and axiom in targets and predicates.get(axiom) in RELATIONS:
            relation, inverse = RELATIONS[predicates[axiom]]
            a, b = (targets[axiom], sources[axiom]) if inverse else (sources[axiom], targets[axiom])
            place = location._replace(within=sources[axiom])
            confidence = numerals.confidence(confidences.get(axiom, ""), place)
            yield Statement(a, relation, (b,), location, confidence, negated=bool(modifiers.get(axiom)))
