"""The Alignment format of the OAEI, with EDOAL's named classes and unions."""

import math
import re
from collections import Counter
from typing import TYPE_CHECKING

from skillglue.formats import numerals
from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.markup import local_name, parse_xml
from skillglue.formats.rdf.terms import RDF, UNIVERSAL
from skillglue.formats.rdf.triples import resolve
from skillglue.model import Location, Relation, Source, Statement

if TYPE_CHECKING:
    from lxml.etree import _Element

# name -> its relation, and whether entity2 is its subject
_RELATIONS = {
    **dict.fromkeys(("=", "≡", "equivalence", "equivrelation"), (Relation.SAME, False)),
    **dict.fromkeys(("<", "<=", "subsumedby", "subsumedrelation"), (Relation.BROAD, False)),
    **dict.fromkeys((">", ">=", "subsumes", "subsumerelation"), (Relation.BROAD, True)),
}
_REFERENCES = (f"{{{RDF}}}resource", f"{{{RDF}}}about", "resource", "about")


def recognises(content: Content) -> bool:
    pattern = r"(\{.*heterogeneity/alignment.*\})?Alignment"
    return any(re.fullmatch(pattern, str(element.tag)) for element in content.elements)


def read(document: Document) -> Source:
    skipped: Counter[str] = Counter()
    statements: dict[tuple[str, Relation, tuple[str, ...]], Statement] = {}
    for cell in parse_xml(document).iter("{*}Cell"):  # any namespace: the usual one lacks its "#"
        stated = _statement(cell, Location(document.name, line=cell.sourceline))
        if isinstance(stated, str):
            skipped[stated] += 1
        elif _sureness(stated) > _sureness(statements.setdefault(stated[:3], stated)):
            statements[stated[:3]] = stated
    return Source(
        document.name, "Alignment format", statements=list(statements.values()), skipped=dict(skipped)
    )


def _sureness(statement: Statement) -> float:
    return 1.0 if statement.confidence is None else statement.confidence


def _statement(cell: "_Element", location: Location) -> Statement | str:
    """What the cell states, or why it is skipped."""
    fields = {local_name(child): child for child in cell}
    name, measure = (
        (fields[key].text or "").strip() if key in fields else "" for key in ("relation", "measure")
    )
    if (meaning := _RELATIONS.get(name.rpartition(".")[2].lower())) is None:
        return f"cells with the relation {name[:60]!r}, which is not used"
    if "entity1" not in fields or "entity2" not in fields:
        return "cells that lack an entity"
    relation, inverse = meaning
    whole, parts = _classes(fields["entity1"]), _classes(fields["entity2"])
    if inverse or (relation is Relation.SAME and len(whole) > 1):
        whole, parts = parts, whole
    if len(whole) != 1 or not parts or (len(parts) > 1 and relation is not Relation.SAME):
        return "cells about properties, individuals or class expressions, which never cover"
    if whole == parts or not UNIVERSAL.isdisjoint(whole + parts):
        return "cells that relate a class to itself or to owl:Thing"
    confidence = numerals.confidence(measure, location, most=math.inf)  # some matchers' scores pass 1
    return Statement(whole[0], relation, parts, location, confidence)


def _classes(entity: "_Element") -> tuple[str, ...]:
    """One named class, or the members of a union if all are named classes, or else nothing."""
    if iri := _iri(entity):
        return (iri,)
    members = list(entity)
    if len(members) != 1:
        return ()
    if local_name(members[0]) == "Class" and [local_name(child) for child in members[0]] == ["or"]:
        members = list(members[0][0])
    iris = [_iri(member) if local_name(member) == "Class" else "" for member in members]
    return tuple(dict.fromkeys(iris)) if all(iris) else ()


def _iri(element: "_Element") -> str:
    iri = next(filter(None, map(element.get, _REFERENCES)), "").strip()
    return resolve(element.base, iri) if iri and ":" not in iri and element.base else iri
