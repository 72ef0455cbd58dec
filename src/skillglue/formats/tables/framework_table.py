"""A plain framework table: `id, label, parent`, and optionally `code`."""

import re
from dataclasses import replace

from skillglue.formats.tables import further_columns, headings
from skillglue.formats.tables.framework_builder import FrameworkBuilder
from skillglue.formats.tables.headings import resembles, unnumbered
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import InputError, Relation, Source, Statement

_LIST = re.compile("[;|\n]")
_NO_PARENT = frozenset({"-", "–", "—", "0", "n/a", "na", "nan", "0.0", "null", "none", "root", "\\n"})


def recognises(table: Table) -> bool:
    """Objects may have a parent or a label too, but they teach, or take time."""
    names = set(map(unnumbered, table.names))
    if not names.isdisjoint((*headings.TEACHES, *headings.MINUTES)):
        return False
    if _parent_columns(table):
        return table.has(*headings.CLASS_ID, *headings.CODE, *headings.LABEL, "child")
    flat = table.has(*headings.CLASS_ID, *headings.CODE) and table.has("label", "preflabel", "preferredlabel")
    return flat and names.isdisjoint((*headings.REQUIRES, *headings.TO))


def read(table: Table) -> Source:
    naming = (headings.CLASS_ID, headings.CODE, (*headings.LABEL, "child", "description"))
    typed_ids, codes, labels = (table.cells(*names) for names in naming)
    parents = _parent_columns(table)
    used = [*parents, *(table.find(*names) for names in naming)]
    if not parents:
        _refuse_misspelt_columns(table, used)
    ids = [name or code or label for name, code, label in zip(typed_ids, codes, labels, strict=True)]
    builder = FrameworkBuilder(table, ids, codes, labels)
    builder.used.update(used)
    builder.read_details()
    for column in parents:
        for name, parent, location in zip(ids, table.columns[column], table.locations(), strict=True):
            if not (name and parent):
                continue
            if builder.candidates(parent) or not (parent.lower() in _NO_PARENT or _LIST.search(parent)):
                builder.link(name, Relation.SUBCLASS, parent, location)
            elif _LIST.search(parent):  # the catalog splits lists
                builder.typed_statements.append(Statement(name, Relation.SUBCLASS, (parent,), location))
    builder.used.add(table.find(*headings.REQUIRES))
    for name, cell, location in zip(ids, table.cells(*headings.REQUIRES), table.locations(), strict=True):
        if name and cell:
            builder.typed_statements.append(Statement(cell, Relation.BEFORE, (name,), location))
    if nameless := ids.count(""):
        builder.skipped["rows that name no class"] = nameless
    builder.skipped.update(unread_columns(table, builder.used))
    further = list(
        further_columns.of_classes(table, [name for names in naming for name in names], builder.used)
    )
    return replace(builder.source("framework table", builder.taxonomy()), further_columns=further)


def _parent_columns(table: Table) -> list[int]:
    names = list(map(unnumbered, table.names))
    best = next((name for name in headings.PARENT if name in names), None)
    return [column for column, name in enumerate(names) if name == best]


def _refuse_misspelt_columns(table: Table, used: list[int | None]) -> None:
    for column, heading in enumerate(table.header):
        name = unnumbered(heading)
        for meant in (headings.PARENT, headings.REQUIRES, headings.TEACHES):
            if column not in (*used, *table.roles) and (meant[0] in name or resembles(name, meant)):
                message = f'there is no "{meant[0]}" column, and "{heading}" may be meant as one. Rename it.'
                raise InputError(message, table.location())
