"""A table of prerequisites between classes: `before, after`."""

from collections import Counter

from skillglue.formats import headings
from skillglue.formats.tables import further_columns
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import Relation, Source, Statement

_EARLIER = (*headings.BEFORE, *headings.REQUIRES)
_LATER = (*headings.AFTER, *headings.SKILLS)  # as in `skill, prerequisites`


def recognises(table: Table) -> bool:
    return table.has(*_EARLIER) and table.has(*_LATER) and not table.has(*headings.TEACHES)


def read(table: Table) -> Source:
    before, after = table.require(*_EARLIER), table.require(*_LATER)
    statements: dict[tuple[str, str], Statement] = {}
    skipped = Counter(unread_columns(table, (before, after)))
    for first, then, location in zip(
        table.columns[before], table.columns[after], table.locations(), strict=True
    ):
        if not (first and then):
            skipped["rows with an empty end"] += 1
        elif (first, then) in statements:
            skipped["rows that repeat an earlier row"] += 1
        else:
            statements[first, then] = Statement(first, Relation.BEFORE, (then,), location)
    typed = list(statements.values())
    return Source(
        table.name,
        "prerequisites table",
        typed_statements=typed,
        skipped=dict(skipped),
        further_columns=[
            *further_columns.of_classes(table, _LATER, (before, after)),
            further_columns.of_dependants(table, after),
        ],
    )
