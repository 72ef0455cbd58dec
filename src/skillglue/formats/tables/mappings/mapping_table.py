"""A plain mapping table: `from, relation, to`, with further columns that may qualify a row."""

import re
from collections import Counter
from collections.abc import Iterator, Set

from skillglue.formats import headings
from skillglue.formats.headings import normalise, resembles
from skillglue.formats.mapping_force import with_force
from skillglue.formats.tables.column_groups import numbered_columns
from skillglue.formats.tables.mappings.mapping_columns import NOT_IN_FORCE, Forces, confidences
from skillglue.formats.tables.mappings.mapping_rows import MappingRows
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import Aspect, Finding, Severity, Source, Statement

_LIKELIHOOD = ("probability", "likelihood", "measure", "konfidenz", "confiance", "confianza")
_ID = ("id", "mappingid", "recordid")
_AUTHOR = ("author", "creator", "mappedby", "createdby", "reviewer", "reviewedby", "checkedby")
_JUSTIFICATION = ("justification", "why", "reason", "rationale", "method", "comment", "comments", "notes")
_FURTHER_PART = re.compile(
    r"(and|also|plus|with|(second|third|2nd|3rd|other|further|additional|extra)?(parts?|to|targets?))\d*|"
    r"(to|target)[b-e]|(unnamed|column)[1-9]\d*"
)
_PLACES = re.compile("parent|strand|domain|area|group|category|topic|label|name")  # these name classes too
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")


def recognises(table: Table) -> bool:
    ends = (headings.FROM, headings.TO)
    return table.has(*headings.RELATION) and all(numbered_columns(table, names) for names in ends)


def read(table: Table) -> Source:
    verb = table.require(*headings.RELATION)
    origins, targets = numbered_columns(table, headings.FROM), numbered_columns(table, headings.TO)
    origin, target = origins[0], targets[0]
    confidence = _confidence_column(table)
    provenance = [table.find(*names) for names in (_ID, _AUTHOR, _JUSTIFICATION)]
    used = {*origins, verb, *targets, confidence}
    further = [column for column in range(len(table.header)) if column not in used]
    forces = Forces(table, further)
    findings = [
        *forces.findings,
        *_possible_parts(table, set(further).difference(forces.columns), origin, target),
    ]
    skipped = Counter(unread_columns(table, (*used, *provenance, *forces.columns)))
    # A person's decision overrules the confidence of whatever suggested the row.
    sure = confidences(table, None if table.has("decision") else confidence)
    details = zip(
        *(table.columns[c] if c is not None else [""] * len(table) for c in provenance), strict=True
    )
    rows = MappingRows(table, origins, verb, targets)
    statements = []
    for at, (location, detail) in enumerate(zip(table.locations(), details, strict=True)):
        subject, word, cell = rows.subjects[at], rows.words[at], rows.objects[at]
        relation, negated = rows.meanings[at]
        if rows.maps_to_nothing(at):
            skipped["rows that map a class to nothing"] += 1
            findings += rows.continuation(at)
        elif relation is None:
            skipped[f'rows with the unknown relation "{word[:60]}"'] += 1
            findings.append(rows.unknown_relation(at))
        elif at not in rows.joined:
            stated = Statement(subject, relation, (cell,), location, sure[at], negated, *detail)
            if kept := with_force(stated, forces.of_rows[at]):
                statements.append(kept)
            else:
                skipped[NOT_IN_FORCE] += 1
    return Source(
        table.name, "mapping table", typed_statements=statements, skipped=dict(skipped), findings=findings
    )


def _possible_parts(table: Table, further: Set[int], origin: int, target: int) -> Iterator[Finding]:
    """The columns that may hold further parts of a split, by their place, heading or cells."""
    targets, names = set(table.columns[target]) - {""}, table.names
    for column in sorted(further - table.roles.keys()):
        cells, name = table.columns[column], names[column]
        rows = zip(cells, table.columns[origin], table.columns[target], strict=True)
        others = {cell for cell, *ends in rows if cell and cell not in ends}
        if (not table.header[column] and column > target) or _FURTHER_PART.fullmatch(name):
            suspect = any(not _DATE.match(cell) for cell in others)
        else:
            named = [cell for cell in others & targets if not cell.isdecimal()]
            suspect = 2 * len(named) > len(others) and not _PLACES.search(name)
        if not suspect:
            continue
        why = "it may hold further parts of a split"
        if table.header[column]:
            yield table.unread(column, why, "to", Aspect.MAPPINGS)
        else:
            message = f'a column has no heading, and {why}. Head it "to 2", or "notes" if it is harmless.'
            yield Finding("unread-column", Severity.WARNING, message, table.location(), (Aspect.MAPPINGS,))


def _confidence_column(table: Table) -> int | None:
    """Found even when misspelt, since without it a doubtful row would count as sure."""
    misspelt = (heading for heading in table.header if resembles(normalise(heading), ("confidence",)))
    return table.find(*headings.CONFIDENCE, *_LIKELIHOOD, *misspelt)
