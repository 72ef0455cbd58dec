"""A plain framework table: `id, label, parent`, and optionally `code`."""

import re

from skillglue.formats.tables import headings
from skillglue.formats.tables.framework_builder import FrameworkBuilder, numbered_columns
from skillglue.formats.tables.table import Table
from skillglue.model import Relation, Source, Statement

_LIST = re.compile("[;|\n]")
_NO_PARENT = frozenset({"-", "–", "—", "0", "n/a", "na", "nan", "0.0", "null", "none", "root", "\\n"})


def recognises(table: Table) -> bool:
    """Objects may have a parent or a label too, but they teach, or take time."""
    names = set(map(headings.unnumbered, table.names))
    if not names.isdisjoint((*headings.TEACHES, *headings.MINUTES)):
        return False
    if numbered_columns(table, headings.PARENT):
        return table.has(*headings.CLASS_ID, *headings.CODE, *headings.LABEL, "child")
    flat = table.has(*headings.CLASS_ID, *headings.CODE) and table.has("label", "preflabel", "preferredlabel")
    return flat and names.isdisjoint((*headings.REQUIRES, *headings.TO))


def read(table: Table) -> Source:
    naming = (headings.CLASS_ID, headings.CODE, (*headings.LABEL, "child", "description"))
    typed_ids, codes, labels = (table.cells(*names) for names in naming)
    ids = [name or code or label for name, code, label in zip(typed_ids, codes, labels, strict=True)]
    builder = FrameworkBuilder(table, ids, codes, labels)
    builder.used.update(table.find(*names) for names in naming)
    builder.read_details()
    for column in builder.columns_named(headings.PARENT):
        for name, parent, location in zip(ids, table.columns[column], table.locations(), strict=True):
            if not (name and parent):
                continue
            if builder.candidates(parent) or not (parent.lower() in _NO_PARENT or _LIST.search(parent)):
                builder.link(name, Relation.SUBCLASS, parent, location)
            elif _LIST.search(parent):  # the catalog splits lists
                builder.typed_statements.append(Statement(name, Relation.SUBCLASS, (parent,), location))
    builder.read_prerequisites()
    return builder.source("framework table", builder.taxonomy())
