"""The Alignment format of the OAEI, with EDOAL's named classes and unions."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from skillglue.formats import numerals
from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.headings import normalise
from skillglue.formats.mapping_force import Force, Unclear, read_force, with_force
from skillglue.formats.markup import local_name, parse_xml
from skillglue.formats.rdf.qualified import unread_annotation
from skillglue.formats.rdf.terms import RDF, UNIVERSAL, XML
from skillglue.formats.rdf.triples import refuse_long_prefixes, resolve
from skillglue.model import Finding, Location, Relation, Source, Statement

if TYPE_CHECKING:
    from lxml.etree import _Element

# name -> its relation, and whether entity2 is its subject
_RELATIONS = {
    **dict.fromkeys(("=", "≡", "equivalence", "equivrelation"), (Relation.SAME, False)),
    **dict.fromkeys(("<", "<=", "subsumedby", "subsumedrelation"), (Relation.BROAD, False)),
    **dict.fromkeys((">", ">=", "subsumes", "subsumerelation"), (Relation.BROAD, True)),
}
_DENIALS = ("%", "!=", "<>", "≠", "⊥", "disjoint", "incompatible", "incompatrelation")
_REFERENCES = (f"{{{RDF}}}resource", f"{{{RDF}}}about", "resource", "about")


def recognises(content: Content) -> bool:
    pattern = r"(\{.*heterogeneity/alignment.*\})?Alignment"
    return any(re.fullmatch(pattern, str(element.tag)) for element in content.elements)


def read(document: Document) -> Source:
    root = parse_xml(document)
    refuse_long_prefixes((element.get(f"{{{XML}}}base", "") for element in root.iter()), document.location)
    skipped: Counter[str] = Counter()
    findings = []
    statements: dict[tuple[object, ...], Statement] = {}
    author, method = (root.findtext(f".//{{*}}{name}", "").strip() for name in ("creator", "method"))
    for cell in root.iter("{*}Cell"):  # any namespace: the usual one lacks its "#"
        location = Location(document.name, line=cell.sourceline)
        fields = {local_name(child): (child.text or "").strip() for child in cell}
        force = _force(fields, location)
        if isinstance(force, Finding):
            findings.append(force)
            force = Force.IN_FORCE
        found = _statements(cell, fields, location)
        if isinstance(found, str):
            skipped[found] += 1
            continue
        name = _iri(cell) or cell.get("cid", "")
        for stated in found:
            provenance = stated._replace(id=name, author=fields.get("creator", author), justification=method)
            if (kept := with_force(provenance, force)) is None:
                skipped["cells that are rejected or not yet accepted"] += 1
            elif _sureness(kept) > _sureness(statements.setdefault(key := (*kept[:3], kept.negated), kept)):
                statements[key] = kept
    return Source(
        document.name,
        "Alignment format",
        statements=list(statements.values()),
        skipped=dict(skipped),
        findings=findings,
    )


def _sureness(statement: Statement) -> float:
    return 1.0 if statement.confidence is None else statement.confidence


def _force(fields: Mapping[str, str], location: Location) -> Force | Finding:
    """What a cell's further elements, such as a matcher's `status`, say of it."""
    force = Force.IN_FORCE
    for name, text in fields.items():
        if name not in ("entity1", "entity2", "relation", "measure") and text:
            read = read_force(normalise(name), (text,))
            if isinstance(read, Unclear):
                return unread_annotation(name, text, location)
            force = min(force, read[text]) if read else force
    return force


def _statements(cell: "_Element", fields: Mapping[str, str], location: Location) -> list[Statement] | str:
    """What the cell states, or why it is skipped."""
    name = fields.get("relation", "")
    word = name.rpartition(".")[2].lower()
    if (meaning := _RELATIONS.get("=" if word in _DENIALS else word)) is None:
        return f"cells with the relation {name[:60]!r}, which is not used"
    first, second = cell.find("{*}entity1"), cell.find("{*}entity2")
    if first is None or second is None:
        return "cells that lack an entity"
    relation, inverse = meaning
    lower, upper = _classes(first), _classes(second)
    if inverse or (relation is Relation.SAME and len(lower) > 1):
        lower, upper = upper, lower
    if not lower or not upper or (len(lower) > 1 and relation is Relation.SAME):
        return "cells about properties, individuals or class expressions, which never cover"
    if lower == upper or not UNIVERSAL.isdisjoint(lower + upper):
        return "cells that relate a class to itself or to owl:Thing"
    # Some matchers' scores pass 1.
    confidence = numerals.confidence(fields.get("measure", ""), location, most=math.inf)
    return [Statement(member, relation, upper, location, confidence, word in _DENIALS) for member in lower]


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
