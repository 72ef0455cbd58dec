"""Mappings that a graph speaks about, and so may doubt, reject or deny: reified and annotated triples."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillglue.formats import numerals
from skillglue.formats.headings import CONFIDENCE, normalise
from skillglue.formats.mapping_force import Force, Unclear, agreement_force, read_force
from skillglue.formats.rdf import terms
from skillglue.formats.rdf.terms import RELATIONS, SSSOM
from skillglue.formats.rdf.triples import Triples, is_named
from skillglue.model import Aspect, Finding, InputError, Location, Relation, Severity, Statement

_FORMS = (terms.ANNOTATED, terms.MAPPED, terms.REIFIED, terms.NEGATED)
PREDICATES = (*(role for form in _FORMS for role in form), SSSOM + "mappings")

_CONFIDENCE = (*CONFIDENCE, "probability", "measure")
_AUTHOR = ("authorlabel", "authorid", "authoredby", "author", "creatorlabel", "creatorid", "creator")
_JUSTIFICATION = ("mappingjustification", "justification", "comment")
_MODIFIER, _AGREEMENT = "predicatemodifier", "revieweragreement"
# These are read by name, or say nothing against a mapping.
_NOT_DECISIONS = re.compile("|".join((*_CONFIDENCE, _MODIFIER, _AGREEMENT, ".*similarity.*", "isinferred")))


class Qualified(NamedTuple):
    statement: Statement  # either end may be an anonymous class
    force: Force


class Qualifications:
    """`findings` has the annotations that may reject a mapping, and were not read."""

    def __init__(self, triples: Triples, location: Location) -> None:
        self._triples = triples
        self._location = location
        self.findings: list[Finding] = []
        self._spoken_of = dict(self._triples_spoken_of())
        self._said: dict[str, dict[str, str]] = {}  # by annotation, then by node
        self._in_sssom: set[str] = set()
        for predicate, rows in triples.groups() if self._spoken_of else ():
            if predicate not in PREDICATES:
                said = {row[0]: row[1].strip() for row in rows if row[0] in self._spoken_of}
                self._said.setdefault(normalise(_last_part(predicate)), {}).update(said)
                self._in_sssom.update(said if predicate.startswith(SSSOM) else ())

    def _triples_spoken_of(self) -> Iterator[tuple[str, tuple[tuple[str, ...], str, str, str]]]:
        for form in _FORMS:
            subjects, predicates, targets = (dict(self._triples.linked(role)) for role in form)
            for node, predicate in predicates.items():
                if predicate in RELATIONS and node in subjects and node in targets:
                    yield node, (form, subjects[node], predicate, targets[node])

    def __iter__(self) -> Iterator[Qualified]:
        forces = self._forces()
        set_of = {node: whole for whole, node in self._triples.linked(SSSOM + "mappings")}
        of_sets = self._triples.values(SSSOM + "mapping_set_confidence")
        only_set = next(iter(of_sets)) if len(of_sets) == 1 and not set_of else ""
        predicates = {predicate for _, _, predicate, _ in self._spoken_of.values()}
        asserted = {predicate: set(self._triples.linked(predicate)) for predicate in predicates}
        for node, (form, subject, predicate, target) in self._spoken_of.items():
            negated = form is terms.NEGATED or bool(self._first(node, (_MODIFIER,)))
            # To speak of a triple is not to state it, except as SSSOM does.
            is_stated = (
                (subject, target) in asserted[predicate] or not is_named(subject) or not is_named(target)
            )
            if not (negated or is_stated or node in self._in_sssom or node in set_of):
                continue
            place = self._location._replace(within=subject)
            sure = self._first(node, _CONFIDENCE) or of_sets.get(set_of.get(node, only_set), "")
            try:
                force = min(
                    forces.get(node, Force.IN_FORCE), agreement_force(self._first(node, (_AGREEMENT,)))
                )
            except InputError as error:
                raise InputError(f"as a reviewer_agreement, {error.message}", place) from None
            relation, inverse = RELATIONS[predicate]
            low, high = (target, subject) if inverse else (subject, target)
            provenance = (
                node if is_named(node) else "",
                *(self._first(node, n) for n in (_AUTHOR, _JUSTIFICATION)),
            )
            confidence = numerals.confidence(sure, place)
            yield Qualified(
                Statement(low, relation, (high,), self._location, confidence, negated, *provenance), force
            )

    def _first(self, node: str, names: tuple[str, ...]) -> str:
        return next((self._said[name][node] for name in names if node in self._said.get(name, ())), "")

    def _forces(self) -> Mapping[str, Force]:
        """What annotations of any vocabulary, such as a status, say of each mapping."""
        forces: dict[str, Force] = {}
        for name, said in self._said.items():
            words = {node: _last_part(text) if "://" in text else text for node, text in said.items()}
            if not words or _NOT_DECISIONS.fullmatch(name):
                continue
            read = read_force(name, dict.fromkeys(words.values()))
            if isinstance(read, Unclear):
                if any(RELATIONS[self._spoken_of[node][2]][0] is not Relation.SUBCLASS for node in words):
                    self.findings.append(unread_annotation(name, read.cell, self._location))
            elif read:
                forces |= {
                    node: min(read[word], forces.get(node, Force.IN_FORCE)) for node, word in words.items()
                }
        return forces


def unread_annotation(name: str, value: str, location: Location) -> Finding:
    message = (
        f'the annotation "{name}" was not read, and "{value[:60]}" there may reject its mapping. '
        'Call it "status" or "confidence" if that is what it holds.'
    )
    return Finding("unread-annotation", Severity.WARNING, message, location, (Aspect.MAPPINGS,))


def _last_part(iri: str) -> str:
    return re.split("[#/]", iri)[-1]
