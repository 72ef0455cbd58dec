"""A plain mapping table: `from, relation, to`, and optionally `confidence`."""

import re
from collections import Counter

from skillglue.formats import numerals
from skillglue.formats.tables import headings
from skillglue.formats.tables.headings import normalise, resembles
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import Finding, InputError, Relation, Severity, Source, Statement

_WORDS = {
    Relation.SAME: "same sameas exact exactmatch exactmatchof equal equals equalto equivalent equivalentto "
    "equivalentclass = == ≡",
    Relation.NARROW: "includes include contains covers haspart narrowmatch broaderthan superclassof >",
    Relation.BROAD: "partof includedin containedin coveredby broadmatch narrowerthan subclassof childof <",
    Relation.CLOSE: "close closeto closematch similar similarto ≈ ~",
    Relation.RELATED: "related relatedto relatedmatch",
    Relation.REPLACED_BY: "replacedby",
    Relation.BEFORE: "before prerequisiteof prerequisitefor",
}
_RELATIONS = {word: relation for relation, words in _WORDS.items() for word in words.split()}
_RELATIONS |= {"skosbroader": Relation.BROAD, "skosnarrower": Relation.NARROW}
_NO_MATCH = frozenset({"none", "nomatch", "nomapping", "notermfound", "unmapped", "n/a", "-"})
# People use these in both directions, and the wrong one would let a part cover the whole.
_TWO_WAYS = frozenset({"broader", "narrower", "broad", "narrow", "parent", "child"})
_PHRASE = re.compile(r"(?:is |does )?(not )?(?:the |an? )?(?:\S*[#:](?=[a-z]))?(.*)", re.DOTALL)


def recognises(table: Table) -> bool:
    return all(table.has(*names) for names in (headings.FROM, headings.RELATION, headings.TO))


def read(table: Table) -> Source:
    origin, verb, target = (
        table.require(*names) for names in (headings.FROM, headings.RELATION, headings.TO)
    )
    meanings = table.parse(verb, _meaning)
    confidence = _confidence_column(table)
    skipped = Counter(unread_columns(table, (origin, verb, target, confidence)))
    statements, findings = [], []
    rows = zip(*(table.columns[column] for column in (origin, verb, target)), strict=True)
    for (subject, word, cell), (relation, negated), sure, location in zip(
        rows, meanings, confidences(table, confidence), table.locations(), strict=True
    ):
        if not (subject and cell) or word.lower().replace(" ", "") in _NO_MATCH:
            skipped["rows that map a class to nothing"] += 1
        elif relation is None:
            skipped[f'rows with the unknown relation "{word[:60]}"'] += 1
            message = f'"{word[:60]}" is not a relation, so the row is left out. '
            message += 'Write "same", "includes", "part of", "related" or a SKOS name such as exactMatch.'
            findings.append(Finding("unknown-relation", Severity.WARNING, message, location))
        else:
            statements.append(Statement(subject, relation, (cell,), location, sure, negated))
    return Source(
        table.name, "mapping table", typed_statements=statements, skipped=dict(skipped), findings=findings
    )


def _meaning(cell: str) -> tuple[Relation | None, bool]:
    """The relation, and whether it is denied. "same?" and "same (partly)" are not "same"."""
    text = " ".join(cell.lower().replace("_", " ").replace("-", " ").split())
    if text in ("different", "different from", "!=", "<>", "≠"):
        return Relation.SAME, True
    denial, word = _PHRASE.findall(text)[0]
    word = word.replace(" ", "")
    if word in _TWO_WAYS:
        if "skos" not in text:
            raise InputError(f'"{cell}" can be read in both directions. Write "includes" or "part of".')
        word = "skos" + word
    return _RELATIONS.get(word.removeprefix("is")), bool(denial)


def _confidence_column(table: Table) -> int | None:
    """Found even when misspelt, since without it a doubtful row would count as sure."""
    misspelt = (heading for heading in table.header if resembles(normalise(heading), ("confidence",)))
    return table.find(*headings.CONFIDENCE, *misspelt)


def confidences(table: Table, column: int | None) -> list[float | None]:
    if column is None:
        return [None] * len(table)
    unit = "%" if "%" in table.header[column] else ""

    def confidence(cell: str) -> float | None:
        if cell.lower() == "nan":  # an empty cell, as pandas writes it
            return None
        return numerals.confidence(cell + unit if cell[-1:].isdigit() else cell)

    return table.parse(column, confidence)
