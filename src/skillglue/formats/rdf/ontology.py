"""What a graph means: its classes, their names, their schemes and the statements between them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from skillglue.formats.fields import NAMESPACE
from skillglue.formats.rdf import axioms, facts, terms
from skillglue.formats.rdf.ids import with_stated_ids
from skillglue.formats.rdf.qualified import Qualifications
from skillglue.formats.rdf.terms import DCTERMS, OWL, SKOS
from skillglue.formats.rdf.triples import Triples, is_named
from skillglue.model import (
    Aspect,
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
_USED = frozenset(
    chain(axioms.PREDICATES, terms.LABELS, terms.SYNONYMS, terms.CODES, terms.IN_SCHEME, terms.HAS_TOP)
) | {
    *terms.DESCRIPTIONS,
    *terms.LEVELS,
    *terms.KINDS,
    *terms.POSITIONS,
    terms.IMPORTS,
    _DEPRECATED,
    _VERSION,
    facts.LITERAL_FORM,
}


def interpret(triples: Triples, name: str) -> Source:
    location = Location(name)
    skipped = triples.skipped.copy()
    classes = dict.fromkeys([node for node in triples.typed(terms.CLASS_TYPES) if ":" in node])
    listings = _listings(triples, classes)
    listed_in = (scheme for some in listings.values() for scheme in some)
    schemes = [node for node in (*triples.typed(terms.SCHEME_TYPES), *listed_in) if node not in classes]
    schemes = list(filter(is_named, dict.fromkeys(schemes)))
    ontologies = list(filter(is_named, dict.fromkeys(triples.typed([terms.ONTOLOGY]))))
    barred = _non_classes(triples, classes, schemes + ontologies)
    for node in terms.UNIVERSAL | terms.NO_TERM:
        classes.pop(node, None)

    qualifications = Qualifications(triples, location)
    statements = axioms.statements(triples, list(qualifications), barred, location, skipped)
    labels = facts.read_labels(triples)
    if untyped := [label[0] for label in labels if label[0] not in classes and label[0] not in barred]:
        classes.update(dict.fromkeys(_used_as_classes(untyped, triples, statements, listings)))
    titles = facts.read_titles([label for label in labels if label[0] in barred])
    whole = next(iter(schemes if len(schemes) == 1 else ontologies), name)
    groups = _by_scheme(classes, listings, statements) if len(schemes) > 1 else {"": list(classes)}
    objects = _objects(triples, location)
    findings = [
        *_misspellings(triples, location),
        *qualifications.findings,
        *_prerequisites(triples, location),
    ]
    if not (classes or statements or objects or ontologies or schemes or findings or +skipped):
        message = (
            f"it is {triples.syntax}, but states no OWL classes, SKOS concepts, competencies or mappings."
        )
        raise UnknownFormatError(message, location)
    _count_the_rest(triples, classes, barred, skipped)
    flagged = [
        node for node, flag in triples.values(_DEPRECATED).items() if flag.strip().lower() in ("true", "1")
    ]
    source = Source(
        name,
        f"{_vocabulary(triples)} ({triples.syntax})",
        taxonomies=[
            Taxonomy(scheme or whole, titles.get(scheme or whole) or os.path.basename(name) or name, members)
            for scheme, members in groups.items()
            if members
        ],
        labels=[label for label in labels if label[0] in classes],
        synonyms=[text[:2] for text in facts.read_texts(triples, terms.SYNONYMS) if text[0] in classes],
        codes=facts.read_codes(triples, barred),
        descriptions=facts.read_descriptions(triples, classes, labels),
        levels=facts.read_values(triples, terms.LEVELS, classes, labels),
        types=facts.read_values(triples, terms.KINDS, classes, labels),
        orders=facts.read_orders(triples, classes),
        deprecated=frozenset(flagged + triples.typed([OWL + "DeprecatedClass"])).difference(barred),
        aliases={text: node for node, text, _ in triples.texts.get(terms.ALIAS, ()) if node in classes},
        prefixes=triples.prefixes,
        imports=list(dict.fromkeys(target for _, target in triples.linked(terms.IMPORTS))),
        ontology_ids=ontologies + [version for _, version in triples.linked(_VERSION)] + schemes,
        statements=statements,
        objects=objects,
        skipped=dict(+skipped),
        findings=findings,
    )
    ids = {node: text.strip() for node, text in triples.values(terms.CLASS_ID).items() if node in classes}
    uses = Counter(ids.values())
    return with_stated_ids(source, {node: text for node, text in ids.items() if text and uses[text] == 1})


def _non_classes(triples: Triples, classes: dict[str, None], wholes: list[str]) -> dict[str, str]:
    """The named nodes that are no classes, each with the reason for which its statements are skipped."""
    barred = dict.fromkeys(triples.typed(terms.PROPERTY_TYPES), "mappings of properties, which never cover")
    barred |= dict.fromkeys(wholes, "links to a scheme or a document, which is not a class")
    barred = {node: reason for node, reason in barred.items() if node not in classes}
    barred |= dict.fromkeys(terms.NO_TERM, "mappings of a class to nothing")
    return barred | dict.fromkeys(terms.UNIVERSAL, "statements about owl:Thing or owl:Nothing")


def _listings(triples: Triples, classes: dict[str, None]) -> dict[str, dict[str, None]]:
    """The schemes that each class is said to be in."""
    pairs = [(top, scheme) for scheme, top in triples.linked(*terms.HAS_TOP)] + triples.linked(
        *terms.IN_SCHEME
    )
    if terms.ASN_STATEMENT in triples.instances:
        pairs += [pair for pair in triples.linked(DCTERMS + "isPartOf") if pair[0] in classes]
    listings: dict[str, dict[str, None]] = {}
    for node, scheme in pairs:
        if scheme not in classes and is_named(scheme):
            listings.setdefault(node, {})[scheme] = None
    return listings


def _by_scheme(
    classes: Iterable[str], listings: dict[str, dict[str, None]], statements: list[Statement]
) -> dict[str, list[str]]:
    """A class that names no scheme is in those of its nearest ancestor that does, or else under ""."""
    children = defaultdict(list)
    for statement in statements:
        if statement.relation is Relation.SUBCLASS:
            children[statement.objects[0]].append(statement.subject)
    scheme_of, queue = dict(listings), sorted(listings)
    for parent in queue:
        for child in children.get(parent, ()):
            if child not in scheme_of:
                scheme_of[child] = scheme_of[parent]
                queue.append(child)
    groups = defaultdict(list)
    for node in classes:
        for scheme in scheme_of.get(node, ("",)):
            groups[scheme].append(node)
    return groups


def _used_as_classes(
    labelled: list[str], triples: Triples, statements: list[Statement], listed: Iterable[str]
) -> list[str]:
    """Labelled nodes that lack a class's type, but are in a scheme or a statement, or have no other type."""
    used = {node for node, _, _ in triples.texts.get(SKOS + "prefLabel", ())}
    used.difference_update(*triples.instances.values())
    used.update(listed, (s.subject for s in statements), *(s.objects for s in statements))
    return [node for node in labelled if node in used and is_named(node)]


def _prerequisites(triples: Triples, location: Location) -> Iterator[Finding]:
    if count := len(triples.linked(*terms.PREREQUISITE)):
        message = (
            f"its prerequisiteAlignment links ({count:,}) were not read, since editions of CTDL-ASN disagree "
            'on which end comes first. State them in a table with the columns "before" and "after".'
        )
        yield Finding("unread-prerequisites", Severity.WARNING, message, location, (Aspect.REQUIREMENTS,))


def _objects(triples: Triples, location: Location) -> list[ObjectRecord]:
    own = [
        (node, terms.TYPE, kind)
        for kind, nodes in triples.instances.items()
        if kind.startswith(NAMESPACE)
        for node in nodes
    ]
    for predicate, rows in triples.groups():
        if predicate.startswith(NAMESPACE) and predicate not in terms.ABOUT_CLASSES:
            own += ((row[0], predicate, row[1]) for row in rows)
    if not own:
        return []
    from skillglue.formats.likely_roles import likely_role
    from skillglue.formats.rdf.vocabulary import object_records

    # The vocabulary refuses these, where passing over them would lose an object's requirements.
    described = {node for node, predicate, _ in own if predicate != NAMESPACE + "label"}
    for predicate, rows in triples.groups():
        if not predicate.startswith(NAMESPACE) and likely_role(predicate):
            own += ((row[0], predicate, row[1]) for row in rows if row[0] in described)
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
    used = _USED | {DCTERMS + "isPartOf"} if terms.ASN_STATEMENT in triples.instances else _USED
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
