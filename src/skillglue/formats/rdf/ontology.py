"""What a graph means: its classes, their names, their schemes and the statements between them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from skillglue.formats.objects.fields import NAMESPACE
from skillglue.formats.rdf import axioms, terms
from skillglue.formats.rdf.terms import DCTERMS, OWL, RDFS, SKOS, SKOSXL
from skillglue.formats.rdf.triples import Text, Triples, is_named
from skillglue.model import (
    Finding,
    Location,
    ObjectRecord,
    Relation,
    Severity,
    Source,
    Statement,
    Taxonomy,
    UnknownFormatError,
)

_DEPRECATED, _VERSION = OWL + "deprecated", OWL + "versionIRI"
_DESCRIPTION, _LITERAL_FORM = DCTERMS + "description", SKOSXL + "literalForm"
_USED = frozenset(
    chain(axioms.PREDICATES, terms.LABELS, terms.SYNONYMS, terms.CODES, terms.IN_SCHEME, terms.HAS_TOP)
) | {terms.IMPORTS, _DEPRECATED, _VERSION, _LITERAL_FORM}


def interpret(triples: Triples, name: str) -> Source:
    location = Location(name)
    skipped = triples.skipped.copy()
    classes = dict.fromkeys([node for node in triples.typed(terms.CLASS_TYPES) if ":" in node])
    membership = _membership(triples, classes)
    schemes = [
        node for node in (*triples.typed(terms.SCHEME_TYPES), *membership.values()) if node not in classes
    ]
    schemes = list(filter(is_named, dict.fromkeys(schemes)))
    ontologies = list(filter(is_named, dict.fromkeys(triples.typed([terms.ONTOLOGY]))))
    barred = _barred(triples, classes, schemes + ontologies)
    for node in terms.UNIVERSAL:
        classes.pop(node, None)

    statements = axioms.statements(triples, barred, location, skipped)
    labels = _labels(triples)
    if untyped := [label[0] for label in labels if label[0] not in classes and label[0] not in barred]:
        classes.update(dict.fromkeys(_used_as_classes(untyped, triples, statements, membership)))
    titles = _titles([label for label in labels if label[0] in barred])
    whole = next(iter(schemes if len(schemes) == 1 else ontologies), name)
    groups = _by_scheme(classes, membership, statements) if len(schemes) > 1 else {"": list(classes)}
    objects = _objects(triples, location)
    findings = list(_misspellings(triples, location))
    if not (classes or statements or objects or ontologies or schemes or findings or +skipped):
        message = (
            f"it is {triples.syntax}, but states no OWL classes, SKOS concepts, competencies or mappings."
        )
        raise UnknownFormatError(message, location)
    _count_the_rest(triples, classes, barred, skipped)
    flagged = [
        node for node, flag in triples.values(_DEPRECATED).items() if flag.strip().lower() in ("true", "1")
    ]
    return Source(
        name,
        f"{_vocabulary(triples)} ({triples.syntax})",
        taxonomies=[
            Taxonomy(scheme or whole, titles.get(scheme or whole) or os.path.basename(name) or name, members)
            for scheme, members in groups.items()
            if members
        ],
        labels=[label for label in labels if label[0] in classes],
        synonyms=[text[:2] for text in _texts(triples, terms.SYNONYMS) if text[0] in classes],
        codes=_codes(triples, barred),
        deprecated=frozenset(flagged + triples.typed([OWL + "DeprecatedClass"])).difference(barred),
        prefixes=triples.prefixes,
        imports=list(dict.fromkeys(target for _, target in triples.linked(terms.IMPORTS))),
        ontology_ids=ontologies + [version for _, version in triples.linked(_VERSION)] + schemes,
        statements=statements,
        objects=objects,
        skipped=dict(+skipped),
        findings=findings,
    )


def _barred(triples: Triples, classes: dict[str, None], wholes: list[str]) -> dict[str, str]:
    """The named nodes that are no classes, each with the reason for which its statements are skipped."""
    barred = dict.fromkeys(triples.typed(terms.PROPERTY_TYPES), "mappings of properties, which never cover")
    barred |= dict.fromkeys(wholes, "links to a scheme or a document, which is not a class")
    barred = {node: reason for node, reason in barred.items() if node not in classes}
    return barred | dict.fromkeys(terms.UNIVERSAL, "statements about owl:Thing or owl:Nothing")


def _membership(triples: Triples, classes: dict[str, None]) -> dict[str, str]:
    """The scheme that each class names. Of several, one that it is a top of, or else the first."""
    pairs = [(top, scheme) for scheme, top in triples.linked(*terms.HAS_TOP)] + triples.linked(
        *terms.IN_SCHEME
    )
    if terms.ASN_STATEMENT in triples.instances:
        pairs += [pair for pair in triples.linked(DCTERMS + "isPartOf") if pair[0] in classes]
    return {node: scheme for node, scheme in reversed(pairs) if scheme not in classes and is_named(scheme)}


def _by_scheme(
    classes: Iterable[str], membership: dict[str, str], statements: list[Statement]
) -> dict[str, list[str]]:
    """A class that names no scheme is in that of its nearest ancestor that does, or else under ""."""
    children = defaultdict(list)
    for statement in statements:
        if statement.relation is Relation.SUBCLASS:
            children[statement.objects[0]].append(statement.subject)
    scheme_of, queue = dict(membership), sorted(membership)
    for parent in queue:
        for child in children.get(parent, ()):
            if child not in scheme_of:
                scheme_of[child] = scheme_of[parent]
                queue.append(child)
    groups = defaultdict(list)
    for node in classes:
        groups[scheme_of.get(node, "")].append(node)
    return groups


def _used_as_classes(
    labelled: list[str], triples: Triples, statements: list[Statement], membership: dict[str, str]
) -> list[str]:
    """Labelled nodes that lack a class's type, but are in a scheme or a statement, or have no other type."""
    used = {node for node, _, _ in triples.texts.get(SKOS + "prefLabel", ())}
    used.difference_update(*triples.instances.values())
    used.update(membership, (s.subject for s in statements), *(s.objects for s in statements))
    return [node for node in labelled if node in used and is_named(node)]


def _texts(triples: Triples, predicates: Sequence[str]) -> list[Text]:
    """Each text once. SKOS-XL and older OBO files put the text on a node of its own."""
    forms = defaultdict(list)
    if any(predicate in triples.links for predicate in predicates):
        for node, text, language in chain(
            *(triples.texts.get(p, ()) for p in (_LITERAL_FORM, RDFS + "label"))
        ):
            forms[node].append((text, language))
    found: list[Text] = []
    for predicate in predicates:
        found += triples.texts.get(predicate, ())
        found += ((node, *form) for node, holder in triples.linked(predicate) for form in forms[holder])
    stripped = [(node, kept, language) for node, text, language in found if (kept := text.strip())]
    return list(dict.fromkeys(stripped)) if sum(p in triples.texts for p in predicates) > 1 else stripped


def _labels(triples: Triples) -> list[Text]:
    """An ASN statement's text is its description. Any other class's description is no label."""
    described = set(triples.typed([terms.ASN_STATEMENT]))
    descriptions = _texts(triples, [_DESCRIPTION]) if described else []
    return _texts(triples, terms.LABELS) + [text for text in descriptions if text[0] in described]


def _titles(labels: list[Text]) -> dict[str, str]:
    """The first in English or in no language, or else the first."""
    ranked = sorted(labels, key=lambda label: label[2][:2].lower() not in ("", "en"))
    return {node: text for node, text, _ in reversed(ranked)}


def _codes(triples: Triples, barred: dict[str, str]) -> list[tuple[str, str]]:
    return [
        (node, code) for node, code, _ in _texts(triples, terms.CODES) if ":" in node and node not in barred
    ]


def _objects(triples: Triples, location: Location) -> list[ObjectRecord]:
    own = [
        (node, terms.TYPE, kind)
        for kind, nodes in triples.instances.items()
        if kind.startswith(NAMESPACE)
        for node in nodes
    ]
    for predicate, rows in triples.groups():
        if predicate.startswith(NAMESPACE):
            own += ((row[0], predicate, row[1]) for row in rows)
    if not own:
        return []
    from skillglue.formats.objects.vocabulary import object_records

    return object_records(own, location)


def _vocabulary(triples: Triples) -> str:
    names = {"ctdlasn": "CTDL-ASN", "/ASN/schema/": "ASN", SKOS: "SKOS", OWL: "OWL"}
    return next((name for mark, name in names.items() if any(mark in k for k in triples.instances)), "RDF")


def _count_the_rest(
    triples: Triples, classes: dict[str, None], barred: dict[str, str], skipped: Counter[str]
) -> None:
    others = {
        node
        for kind, nodes in triples.instances.items()
        if kind not in terms.CLASS_TYPES and not kind.startswith(NAMESPACE)
        for node in nodes
    }
    others.update(text[0] for predicate in terms.LABELS for text in triples.texts.get(predicate, ()))
    others -= barred.keys() - set(triples.typed(terms.PROPERTY_TYPES))
    skipped["properties, individuals and other nodes, which are not classes"] = sum(
        is_named(node) and node not in classes for node in others
    )
    used = _USED | {_DESCRIPTION, DCTERMS + "isPartOf"} if terms.ASN_STATEMENT in triples.instances else _USED
    unused: Counter[str] = Counter()
    for predicate, rows in triples.groups():
        if predicate not in used and not predicate.startswith(NAMESPACE):
            unused[re.split("[#/]", predicate)[-1]] += len(rows)
    names = sorted(unused, key=lambda name: (-unused[name], name))
    listed = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
    skipped[f"triples whose property plays no part in coverage ({listed})"] = unused.total()


def _misspellings(triples: Triples, location: Location) -> Iterator[Finding]:
    """A slip such as skos:exactmatch or rdfs:subclassOf is valid RDF, and would lose a statement unseen."""

    def loosely(term: str) -> str:
        return re.sub(r"^https?|[\W_]", "", term.lower())

    intended = {loosely(term): term for term in terms.RELATIONS}
    for predicate in sorted((triples.links.keys() | triples.texts.keys()) - _USED - terms.SKOS_PROPERTIES):
        meant = intended.get(loosely(predicate))
        if meant or predicate.startswith(SKOS):
            remedy = f"Write <{meant}>." if meant else "SKOS has no such property: check its spelling."
            message = f"statements that use <{predicate}> were skipped. {remedy}"
            yield Finding("unknown-property", Severity.WARNING, message, location)
