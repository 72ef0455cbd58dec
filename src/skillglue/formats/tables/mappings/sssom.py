"""SSSOM TSV, the Simple Standard for Sharing Ontological Mappings."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from skillglue.formats import numerals
from skillglue.formats.document import Document
from skillglue.formats.mapping_force import Force, agreement_force, with_force
from skillglue.formats.rdf.terms import NO_TERM, OWL, RDF, RDFS, RELATIONS, SKOS, SSSOM, UNIVERSAL
from skillglue.formats.rdf.triples import refuse_long_prefixes
from skillglue.formats.spreadsheet_writer import unprotect
from skillglue.formats.tables import delimited
from skillglue.formats.tables.mappings.mapping_columns import NOT_IN_FORCE, Forces, confidences
from skillglue.formats.tables.table import Table
from skillglue.model import Finding, InputError, LimitError, Location, Relation, Severity, Source, Statement

MAX_METADATA = 1 << 20  # characters of YAML

_BUILT_IN = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "sssom": SSSOM}
_PROPERTY_PREDICATES = (OWL + "equivalentProperty", RDFS + "subPropertyOf")
# The standard's own columns, as `normalise` spells them. Any other may hold a decision.
_STANDARD = re.compile(
    "(subject|object|predicate|mapping|match|similarity|semanticsimilarity|curation|cardinality)(?!status).*|"
    "confidence|revieweragreement"
)
_EXACT = SKOS + "exactMatch"
_DIFFERS = re.compile(r"[#/:](?:is_?)?(?:different|differs|disjoint|distinct|not?[A-Z_]|No[A-Z])\w*$")


def recognises(table: Table) -> bool:
    return table.has("predicate_id") and table.has("subject_id", "object_id")


def read(table: Table, document: Document) -> Source:
    return read_mappings(table, _metadata(table, document))


def read_mappings(table: Table, metadata: dict[str, Any]) -> Source:
    """A set's mappings, with what it says of itself as text."""
    prefixes = _prefixes(metadata, table)
    undeclared: dict[str, Finding] = {}
    subjects, predicates, objects = (
        _iris(table, name, _BUILT_IN | prefixes, undeclared)
        for name in ("subject_id", "predicate_id", "object_id")
    )
    types = zip(table.cells("subject_type"), table.cells("object_type"), strict=True)
    kind = cache(lambda of_subject, of_object: _other_kind(metadata, of_subject, of_object))
    modifier = table.find("predicate_modifier")
    denials = [False] * len(table) if modifier is None else table.parse(modifier, _is_denial)
    of_set = metadata.get("mapping_set_confidence")
    usual = numerals.confidence(of_set, Location(table.name)) if isinstance(of_set, str) else None
    sure = [usual if own is None else own for own in confidences(table, table.find("confidence"))]
    statements, skipped = [], Counter[str]()
    forces = Forces(table, (at for at, name in enumerate(table.names) if not _STANDARD.fullmatch(name)))
    in_force = map(min, forces.of_rows, _agreements(table))
    qualifiers = zip(sure, denials, *_provenance(table, metadata), strict=True)
    columns = (subjects, predicates, objects, types, qualifiers, in_force, table.cells("predicate_id"))
    for subject, predicate, target, pair, qualifier, force, typed, location in zip(
        *columns, table.locations(), strict=True
    ):
        if predicate not in RELATIONS and _DIFFERS.search(predicate) and not qualifier[1]:
            predicate, qualifier = _EXACT, (qualifier[0], True, *qualifier[2:])
        if reason := kind(*pair) or _reason_to_skip(subject, predicate, target, typed):
            skipped[reason] += 1
            continue
        relation, inverse = RELATIONS[predicate]
        if relation is Relation.SUBCLASS:  # stated by a mapping, not by the taxonomy itself
            relation = Relation.BROAD
        first, second = (target, subject) if inverse else (subject, target)
        if kept := with_force(Statement(first, relation, (second,), location, *qualifier), force):
            statements.append(kept)
        else:
            skipped[NOT_IN_FORCE] += 1
    return Source(
        table.name,
        "SSSOM mappings",
        labels=_labels(table, subjects + objects, statements),
        prefixes=prefixes,
        statements=statements,
        skipped=dict(skipped),
        findings=[*undeclared.values(), *forces.findings],
    )


def _agreements(table: Table) -> Sequence[Force]:
    column = table.find("reviewer_agreement")
    return [Force.IN_FORCE] * len(table) if column is None else table.parse(column, agreement_force)


def _provenance(table: Table, metadata: dict[str, Any]) -> Iterator[Sequence[str]]:
    """Each row's id, author and justification. The set's creator stands in for an author."""
    creator = metadata.get("creator_label") or metadata.get("creator_id") or ""
    creators = "|".join(map(str, creator)) if isinstance(creator, list) else str(creator)
    named = [table.cells(name) for name in ("author_label", "author_id", "creator_label", "creator_id")]
    yield table.cells("record_id", "mapping_id")
    yield [unprotect(next(filter(None, names), creators)) for names in zip(*named, strict=True)]
    yield table.cells("mapping_justification", "match_type")


def _iris(table: Table, name: str, namespaces: dict[str, str], undeclared: dict[str, Finding]) -> list[str]:
    """A CURIE whose prefix is not declared stays as typed, and the prefix's first use gains a finding."""
    iris = []
    for row, cell in enumerate(table.cells(name)):
        prefix, colon, local = cell.partition(":")
        if colon and prefix in namespaces:
            iris.append(sys.intern(namespaces[prefix] + local))
            continue
        iris.append(cell)
        if colon and prefix not in undeclared and prefix != "urn" and not local.startswith("//"):
            message = f'the prefix of "{cell[:80]}" is not in the curie_map. Declare it there.'
            undeclared[prefix] = Finding("undeclared-prefix", Severity.WARNING, message, table.location(row))
    return iris


def _labels(table: Table, ends: list[str], statements: list[Statement]) -> list[tuple[str, str, str]]:
    texts = [*table.cells("subject_label"), *table.cells("object_label")]
    if not any(texts):
        return []
    mapped = {end for statement in statements for end in (statement.subject, *statement.objects)}
    return [
        (iri, unprotect(text), "")
        for iri, text in dict.fromkeys(zip(ends, texts, strict=True))
        if text and iri in mapped
    ]


def _other_kind(metadata: dict[str, Any], of_subject: str, of_object: str) -> str:
    """A type that the whole set declares holds for each row."""
    of_set = (metadata.get("subject_type"), metadata.get("object_type"))
    types = " ".join(text for text in (of_subject, of_object, *of_set) if isinstance(text, str)).lower()
    kinds = {"literal": "literals", "property": "properties", "composed": "composed entities"}
    return next((f"mappings of {plural}" for word, plural in kinds.items() if word in types), "")


def _reason_to_skip(subject: str, predicate: str, target: str, typed_predicate: str) -> str:
    if predicate in _PROPERTY_PREDICATES:
        return "mappings of properties"
    if not (subject and target) or subject in NO_TERM or target in NO_TERM:
        return "rows that map a class to nothing"
    if subject in UNIVERSAL or target in UNIVERSAL:
        return "mappings to owl:Thing or owl:Nothing"
    return "" if predicate in RELATIONS else f'rows with the unused predicate "{typed_predicate[:80]}"'


def _is_denial(cell: str) -> bool:
    if cell.lower() not in ("", "not", "na", "nan", "none", "null"):
        raise InputError(f'"{cell[:60]}" is not a modifier. Write Not, or leave the cell empty.')
    return cell.lower() == "not"


def _metadata(table: Table, document: Document) -> dict[str, Any]:
    """From the `#` lines, over that of a side file with the same stem."""
    stem = re.sub(r"\.\w+(\.gz)?$", "", re.split(r"[/\\]", document.name)[-1])
    metadata: dict[str, Any] = {}
    bare = stem.removesuffix(".sssom")
    starts = dict.fromkeys((stem, bare + ".sssom", bare))
    for name in (start + end for start in starts for end in (".yml", ".yaml")):
        if data := document.neighbour(name):
            place = Location(document.name, within=name)
            metadata = _yaml("".join(delimited.read_lines(data, place)), place)
            break
    embedded = "\n".join(line[1:] for line in table.preamble if line.startswith("#"))
    return metadata | _yaml(embedded, Location(table.name, within=table.sheet))


def _yaml(text: str, location: Location) -> dict[str, Any]:
    import yaml

    if len(text) > MAX_METADATA:
        raise LimitError(
            f"its metadata is over the limit of {MAX_METADATA:,} characters. Shorten it.", location
        )
    try:
        # BaseLoader keeps every value as text, so that the prefix NO does not become False.
        metadata = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        if "curie_map" not in text:
            return {}  # a remark in prose
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "unreadable")
        message = f"the metadata is not valid YAML ({problem}). Correct it."
        raise InputError(message, location._replace(line=mark and mark.line + 1)) from error
    return metadata if isinstance(metadata, dict) else {}


def _prefixes(metadata: dict[str, Any], table: Table) -> dict[str, str]:
    prefixes = metadata.get("curie_map") or {}
    if not isinstance(prefixes, dict) or not all(isinstance(iri, str) for iri in prefixes.values()):
        message = 'the curie_map is not a list of prefixes. Give each an indented line, as in "HP: http://…".'
        raise InputError(message, Location(table.name))
    refuse_long_prefixes(prefixes.values(), Location(table.name))
    return prefixes
