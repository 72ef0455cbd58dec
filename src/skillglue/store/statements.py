"""The classes, mappings and review decisions that are made in a store, and the source that they amount to."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from skillglue.model import Aspect, Finding, Location, Relation, Severity, Source, Statement, Taxonomy
from skillglue.model.changes import ChangeKind, DecideMapping, DecideTag, SaveCourse, StateMapping
from skillglue.model.reviews import REQUIRES, ReviewRow
from skillglue.model.source import CHANGES
from skillglue.model.text import listing
from skillglue.store.contents import ClassEdit, StoreContents
from skillglue.store.keys import KeyMap
from skillglue.store.registry import Identified

# A change of one of these kinds patches or rebuilds the index, but no source is parsed for it.
STATEMENT_KINDS = (ChangeKind.CLASS, ChangeKind.MAPPING, ChangeKind.DECISION)

_Naming = TypeVar("_Naming", bound=StateMapping | DecideTag | DecideMapping | SaveCourse)


def translate(change: _Naming, of_class: Callable[[str], str], of_object: Callable[[str], str]) -> _Naming:
    """The change with other names for its classes and objects: keys for ids, or the reverse."""
    match change:
        case StateMapping():
            return replace(
                change, subject=of_class(change.subject), objects=tuple(map(of_class, change.objects))
            )
        case DecideTag():
            return replace(change, object=of_object(change.object), class_id=of_class(change.class_id))
        case DecideMapping():
            return replace(
                change, source=of_class(change.source), targets=tuple(map(of_class, change.targets))
            )
    assert isinstance(change, SaveCourse)
    course = change.course
    terms = tuple(replace(term, objects=tuple(map(of_object, term.objects))) for term in course.terms)
    return replace(change, course=replace(course, terms=terms, knows=tuple(map(of_class, course.knows))))


def subject_of(change: StateMapping | DecideTag | DecideMapping | SaveCourse) -> tuple[ChangeKind, str]:
    """What a change is about, once it holds keys. A later change about the same thing replaces it."""
    match change:
        case StateMapping():
            return ChangeKind.MAPPING, json.dumps([change.subject, change.relation, *sorted(change.objects)])
        case DecideTag():
            return ChangeKind.DECISION, json.dumps(["tag", change.object, change.kind, change.class_id])
        case DecideMapping():
            return ChangeKind.DECISION, json.dumps(
                ["mapping", change.source, change.relation, *sorted(change.targets)]
            )
    return ChangeKind.COURSE, change.name


def statement_sources(contents: StoreContents, identified: Identified) -> list[Source]:
    """What the store's changes add to its sources."""
    edits: Mapping[str, ClassEdit] = dict(
        sorted(contents[ChangeKind.CLASS].items(), key=lambda e: (e[1].label, e[0]))
    )
    mappings: list[StateMapping] = [mapping for _, mapping in sorted(contents[ChangeKind.MAPPING].items())]
    decisions: list[DecideTag | DecideMapping] = [d for _, d in sorted(contents[ChangeKind.DECISION].items())]
    if not (edits or mappings or decisions):
        return []
    keys, findings = identified.class_keys, []

    def holds(place: Location, *ends: str, bears_on: tuple[Aspect, ...] = ()) -> bool:
        if lost := [keys.id_of(key) for key in ends if keys.is_lost(key)]:
            message = f"it is not in force, since {listing(lost)} has gone. Make it again, or discard it."
            findings.append(Finding("lost-class", Severity.WARNING, message, place, bears_on))
        return not lost

    labels, statements = [], []
    for key, edit in edits.items():
        place = Location(CHANGES, within=f"class “{edit.label}”")
        if holds(place, key):
            labels.append((keys.id_of(key), edit.label, ""))
        if edit.parent is not None and holds(place, edit.parent):
            statements.append(Statement(key, Relation.SUBCLASS, (keys.id_of(edit.parent),), place))
    for stored in mappings:
        mapping = translate(stored, keys.id_of, str)
        place = Location(CHANGES, within=f"mapping of {mapping.subject}")
        # Without a prerequisite that has gone, what remains would seem to need nothing.
        is_needed = stored.relation is Relation.BEFORE and not any(map(keys.is_lost, stored.objects))
        if holds(
            place, stored.subject, *stored.objects, bears_on=(Aspect.REQUIREMENTS,) if is_needed else ()
        ):
            said = Statement(mapping.subject, mapping.relation, mapping.objects, place)
            statements.append(said._replace(negated=mapping.negated, justification=mapping.justification))
    taxonomies = list(_taxonomies(edits, identified))
    added = {key: edit.id for key, edit in contents[ChangeKind.OBJECT].items() if edit.is_new}
    rows = []
    for decision in decisions:
        row = _review_row(
            translate(decision, keys.id_of, lambda k: added.get(k) or identified.object_keys.id_of(k))
        )
        ends = (
            [decision.class_id] if isinstance(decision, DecideTag) else [decision.source, *decision.targets]
        )
        needs = (Aspect.REQUIREMENTS,) if row.relation == REQUIRES else ()
        if row.accepted and isinstance(decision, DecideTag) and decision.object not in added:
            findings += _lost_object(identified.object_keys, decision.object, row.location, needs)
        if not row.accepted or holds(row.location, *ends, bears_on=needs):
            rows.append(row)
    return [
        Source(
            CHANGES, "changes", taxonomies, labels, statements=statements, review_rows=rows, findings=findings
        )
    ]


def _lost_object(keys: KeyMap, key: str, place: Location, needs: tuple[Aspect, ...]) -> list[Finding]:
    """An accepted requirement of an object that has gone bears on whatever may have taken its place."""
    if not (needs and keys.is_lost(key) and (successors := tuple(keys.successors(key)))):
        return []
    message = f"it is not in force, since {keys.id_of(key)} has gone. Make it again, or discard it."
    return [Finding("lapsed-edit", Severity.WARNING, message, place, needs, successors)]


def _review_row(change: DecideTag | DecideMapping) -> ReviewRow:
    if isinstance(change, DecideTag):
        row = ReviewRow(change.object, change.kind, (change.class_id,))
    else:
        row = ReviewRow(change.source, change.relation, tuple(change.targets))
    place = Location(CHANGES, within=f"decision on {row.item}")
    return row._replace(
        accepted=change.accepted, confidence=change.confidence, why=change.why, location=place
    )


def _taxonomies(edits: Mapping[str, ClassEdit], identified: Identified) -> Iterator[Taxonomy]:
    """An added class joins the taxonomy of the nearest class above it that a source defines."""
    below: dict[str | None, list[str]] = {}
    for key in (key for key, edit in edits.items() if edit.is_new):
        top: str | None = key
        while top and top in edits and edits[top].is_new:
            top = edits[top].parent
        below.setdefault(top and identified.class_keys.id_of(top), []).append(key)
    for taxonomy in (taxonomy for source in identified.sources for taxonomy in source.taxonomies):
        if below and (added := [key for top in taxonomy.classes for key in below.pop(top, ())]):
            yield Taxonomy(taxonomy.id, taxonomy.title, added)
    if below:
        yield Taxonomy(CHANGES, "Added classes", [key for added in below.values() for key in added])
