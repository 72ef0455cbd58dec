"""A review table: suggested tags or mappings, each with a person's decision."""

from collections.abc import Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple

from skillglue.formats import numerals
from skillglue.formats.headings import normalise
from skillglue.formats.mapping_force import Force, Unclear, read_force
from skillglue.formats.spreadsheet_writer import unprotect
from skillglue.formats.tables.column_hints import Hint, hint_of
from skillglue.formats.tables.mappings.mapping_columns import NOT_IN_FORCE
from skillglue.formats.tables.mappings.mapping_rows import relation_of
from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, Aspect, Finding, InputError, Severity, Source
from skillglue.model.reviews import MAPPING_RELATIONS, TAG_KINDS, ReviewRow
from skillglue.model.text import quoted


class ReviewLayout(NamedTuple):
    """The headings, in the order in which they are written."""

    item: str
    item_label: str
    relation: str
    classes: str
    label: str
    confidence: str = "confidence"
    why: str = "why"
    decision: str = "decision"


TAGS = ReviewLayout("object", "title", "kind", "class", "label")
MAPPINGS = ReviewLayout("from", "from label", "relation", "to", "to label")

_VERDICTS = {Force.IN_FORCE: True, Force.REJECTED: False, Force.UNDECIDED: None}
_ONLY_SEEN = ("done", "reviewed", "checked", "complete", "final", "geprüft")  # as a rejected row is, too
_RELATION_WORDS = {relation: word for word, relation in MAPPING_RELATIONS.items()}


def layout_of(table: Table) -> ReviewLayout | None:
    """It is known even when it has lost its decisions, or else all its rows would be taken as stated."""
    has = table.has
    for layout in (TAGS, MAPPINGS):
        if sum(map(has, layout)) >= len(layout) - 1 or table.names[:6] == list(map(normalise, layout[:6])):
            return layout
    if has("object") and has("class"):
        return TAGS if has("decision") or sum(map(has, ("kind", "label", "confidence", "why"))) > 1 else None
    marks = has("decision") + has("why") + has("confidence") + has("from label", "to label")
    return MAPPINGS if has("from") and has("to") and has("decision", "why") and marks > 1 else None


def recognises(table: Table) -> bool:
    return layout_of(table) is not None


def read(table: Table) -> Source:
    layout = layout_of(table)
    assert layout
    if not table.has("decision"):
        message = (
            'it is a review table with no "decision" column, so none of its rows can be in force. '
            'Add it, with yes in each row that holds, or name it with --column "HEADING=decision".'
        )
        raise InputError(message, table.location())
    decision = table.require("decision")
    verdicts = _verdicts(table, decision)
    ends = [table.require(name) for name in (layout.item, layout.relation, layout.classes)]
    for column in ends:
        _refuse_blanks(table, column, verdicts)
    known = set(map(normalise, layout))
    own = [column for column, name in enumerate(table.names) if name not in known]
    rows = map(
        ReviewRow,
        _texts(table.columns[ends[0]]),
        table.parse(ends[1], _kind if layout is TAGS else _relation),
        [(cell,) if cell else () for cell in _texts(table.columns[ends[2]])],
        verdicts,
        map(cache(_confidence), table.cells("confidence")),
        _texts(table.cells("why")),
        table.locations(),
        _texts(table.cells(layout.item_label)),
        _texts(table.cells(layout.label)),
        _texts(table.columns[decision]),
        zip(*(zip(repeat(table.header[c]), _texts(table.columns[c])) for c in own), strict=True)
        if own
        else repeat(()),
    )
    idle = len(table) - verdicts.count(True)
    return Source(
        table.name,
        f"review table of {'tags' if layout is TAGS else 'mappings'}",
        review_rows=list(rows),
        skipped={NOT_IN_FORCE: idle} if idle else {},
        findings=_second_opinions(table, own, verdicts),
    )


def _texts(cells: Sequence[str]) -> list[str]:
    return list(map(unprotect, cells))


def _verdicts(table: Table, column: int) -> list[bool | None]:
    def verdict(cell: str) -> bool | None:
        forces = read_force("decision", [unprotect(cell)])
        if forces is None or isinstance(forces, Unclear) or cell.casefold() in _ONLY_SEEN:
            raise InputError(f'"{cell[:60]}" is no decision. Write yes or no, or leave the cell empty.')
        return _VERDICTS[forces[unprotect(cell)]]

    verdicts, cells = table.parse(column, verdict), table.columns[column]
    ticks = {cell.lower() for cell, accepted in zip(cells, verdicts, strict=True) if accepted}
    if "x" in ticks and len(ticks) > 1:
        message = f'"x" beside "{min(ticks - {"x"})}" may be a tick or a cross. Write yes or no.'
        raise table.error([cell.lower() for cell in cells].index("x"), column, message)
    return verdicts


def _refuse_blanks(table: Table, column: int, verdicts: Sequence[bool | None]) -> None:
    for row, (cell, accepted) in enumerate(zip(table.columns[column], verdicts, strict=True)):
        if accepted and not cell:
            raise table.error(row, column, "the cell is empty, but the row is accepted. Fill it in.")


def _kind(cell: str) -> str:
    word = cell.lower().replace("practices", "practises")
    fitting = [kind for kind in TAG_KINDS if word in (kind, kind[:-1], kind.removesuffix("es"))]
    if cell and not fitting:
        raise InputError(f'"{cell[:60]}" is no kind of tag. Write {quoted(TAG_KINDS, "or")}.')
    return fitting[0] if cell else ""


def _relation(cell: str) -> str:
    relation, negated = relation_of(cell)
    if cell and (negated or relation not in _RELATION_WORDS):
        words = quoted(list(MAPPING_RELATIONS), "or")
        raise InputError(f'"{cell[:60]}" is not a relation here. Write {words}, and decide yes or no.')
    return _RELATION_WORDS[relation] if relation else ""


def _confidence(cell: str) -> float | None:
    """Nothing depends on it, so a damaged one stops nothing."""
    try:
        return numerals.confidence(unprotect(cell))
    except InputError:
        return None


def _second_opinions(table: Table, own: Sequence[int], verdicts: Sequence[bool | None]) -> list[Finding]:
    """A finding for each of the reviewer's own columns that rejects an accepted row, or adds to it."""
    findings = []
    for column in (column for column in own if table.roles.get(column) != HARMLESS):
        beside = {cell for cell, accepted in zip(table.columns[column], verdicts, strict=True) if accepted}
        forces = read_force(table.names[column], sorted(beside))
        if isinstance(forces, dict) and Force.REJECTED in forces.values():
            why = 'it rejects a row that "decision" accepts'
            findings.append(table.unread(column, why, "decision", Aspect.MAPPINGS, Aspect.TEACHING))
        elif any(table.columns[column]) and hint_of(table.header[column]) is Hint.REQUIREMENTS:
            message = (
                f'the column "{table.header[column]}" was not read, and its heading suggests requirements. '
                f'Add rows of the kind "requires", or --column "{table.header[column]}={HARMLESS}".'
            )
            bears_on = (Aspect.REQUIREMENTS,)
            findings.append(Finding("unread-column", Severity.WARNING, message, table.location(), bears_on))
    return findings
