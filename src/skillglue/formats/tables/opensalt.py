"""OpenSALT's sheets `CF Doc`, `CF Item` and `CF Association`, and its one-sheet CSV."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from skillglue.formats.case import ASSOCIATIONS
from skillglue.formats.tables.framework_builder import FrameworkBuilder
from skillglue.formats.tables.headings import normalise
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import InputError, Relation, Source, Statement

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TEXTS = ("identifier", "humanCodingScheme", "fullStatement", "abbreviatedStatement", "smartLevel")


def _is_items(table: Table) -> bool:
    return table.has("fullStatement")


def _is_associations(table: Table) -> bool:
    return table.has("associationType") and any(name.lower().startswith("origin") for name in table.header)


def recognises(table: Table) -> bool:
    return _is_items(table) or _is_associations(table) or normalise(table.sheet) == "cfdoc"


def read(tables: Sequence[Table]) -> Source:
    listings, links = list(filter(_is_items, tables)), list(filter(_is_associations, tables))
    if len(listings) != 1:
        message = 'an OpenSALT file needs one sheet of items, with a "fullStatement" column, and this has '
        raise InputError(f"{message}{len(listings)}. Export the whole framework again.", tables[0].location())
    items = listings[0]
    about = [table for table in tables if len(table) and not _is_items(table) and not _is_associations(table)]
    document_id, title = (about[0].cells(name)[0] if about else "" for name in ("identifier", "title"))
    typed_ids, codes, texts, short_texts, levels = map(items.cells, _TEXTS)
    ids = [next(filter(None, names), "") for names in zip(typed_ids, codes, levels, texts, strict=True)]
    builder = FrameworkBuilder(items, ids, codes, texts)
    builder.synonyms += filter(all, zip(ids, short_texts, strict=True))
    if nameless := ids.count(""):
        builder.skipped["rows that name no class"] = nameless
    placed = {child for table in links for child in _read_associations(table, builder, document_id)}
    _read_association_columns(builder, ids)
    placed.update(compress(ids, items.cells("isChildOf")))
    _read_levels(builder, ids, levels, placed)
    taxonomy = builder.taxonomy(title, document_id, local_ids=not all(map(_UUID.fullmatch, builder.classes)))
    kind = "OpenSALT workbook" if items.sheet else "OpenSALT CSV"
    return builder.source(kind, taxonomy)


def _ends(table: Table, side: str) -> list[tuple[str, str]]:
    """The identifier or else the URI, and the code."""
    cells = (table.cells(f"{side}Node{name}") for name in ("Identifier", "URI", "HumanCodingScheme"))
    return [(identifier or uri, code) for identifier, uri, code in zip(*cells, strict=True)]


def _read_associations(table: Table, builder: FrameworkBuilder, document_id: str) -> set[str]:
    """Returns the items whose place in the tree is stated."""
    placed = set()
    ends = _ends(table, "origin"), _ends(table, "destination")
    for kind, origin, destination, location in zip(
        table.cells("associationType"), *ends, table.locations(), strict=True
    ):
        relation, in_tree = ASSOCIATIONS.get(normalise(kind)), normalise(kind) == "ischildof"
        # A code alone means an item of this framework; an identifier may mean one of any.
        found = [
            [name] if name else builder.candidates(code) if code else []
            for name, code in (origin, destination)
        ]
        if relation is None:
            builder.skipped[f'associations of the unused type "{kind[:60]}"'] += 1
        elif any(len(names) != 1 for names in found):
            message = "an end of the association has no identifier, nor a code that names one item. Add one."
            builder.dangle("associations with an end that names no one item", message, location)
        else:
            (subject,), (target,) = found
            placed.update([subject] if in_tree else [])
            if document_id not in (subject, target):
                (builder.link if in_tree else builder.state)(subject, relation, target, location)
            elif not in_tree:
                builder.skipped["associations with the framework as a whole"] += 1
    return placed


def _read_association_columns(builder: FrameworkBuilder, ids: list[str]) -> None:
    """A link may leave the file under a name, which only the catalog can look up."""
    table = builder.table
    used = [table.find(name) for name in _TEXTS]
    for column, heading in enumerate(map(normalise, table.header)):
        if (relation := ASSOCIATIONS.get(heading)) is None:
            continue
        used.append(column)
        for name, cell, location in zip(ids, table.columns[column], table.locations(), strict=True):
            if not (name and cell):
                continue
            if heading == "ischildof" or builder.candidates(cell) or "://" in cell:
                builder.link(name, relation, cell, location)
            else:
                builder.typed_statements.append(Statement(name, relation, (cell,), location))
    builder.skipped.update(unread_columns(table, used))


def _read_levels(builder: FrameworkBuilder, ids: list[str], levels: Sequence[str], placed: set[str]) -> None:
    """An item at smart level 1.2.1 lies under that at 1.2, unless an association places it."""
    holders: defaultdict[str, set[str]] = defaultdict(set)
    for name, level in zip(ids, levels, strict=True):
        holders[level].add(name)
    for name, level, location in zip(ids, levels, builder.table.locations(), strict=True):
        above = level.rpartition(".")[0]
        if name in placed or not above:
            continue
        if len(holders[above]) == 1:
            builder.state(name, Relation.SUBCLASS, min(holders[above]), location)
        else:
            message = (
                f'{len(holders[above])} items have the smartLevel "{above}", so "{level}" has no one parent. '
            )
            message += "Correct the levels, in a column formatted as text."
            builder.dangle("links whose parent was not found", message, location)
