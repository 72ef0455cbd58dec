"""A plain framework table: `id, label, parent`, and optionally `code`."""

import re
from collections import Counter
from dataclasses import replace

from skillglue.formats import headings
from skillglue.formats.fields import NO_VALUE
from skillglue.formats.spreadsheet_writer import unprotect
from skillglue.formats.tables.column_groups import numbered_columns
from skillglue.formats.tables.frameworks.framework_builder import FrameworkBuilder
from skillglue.formats.tables.table import Table
from skillglue.model import Relation, Source, Statement
from skillglue.model.text import is_iri

_LIST = re.compile("[;|\n]")
_TRANSLATION = re.compile(r"label@([\w-]+)", re.IGNORECASE)
_NO_PARENT = NO_VALUE | {"–", "—", "0", "0.0", "root", "\\n"}


def recognises(table: Table) -> bool:
    """Objects may have a parent or a label too, but they teach, or take time."""
    names = set(map(headings.strip_number, table.names))
    if not names.isdisjoint((*headings.TEACHES, *headings.MINUTES)):
        return False
    if numbered_columns(table, headings.PARENT):
        return table.has(*headings.CLASS_ID, *headings.CODE, *headings.LABEL, "child")
    flat = table.has(*headings.CLASS_ID, *headings.CODE) and table.has("label", "preflabel", "preferredlabel")
    return flat and names.isdisjoint((*headings.REQUIRES, *headings.TO))


def read(table: Table) -> Source:
    table = replace(table, columns=[list(map(unprotect, cells)) for cells in table.columns])
    naming = (headings.CLASS_ID, headings.CODE, (*headings.LABEL, "child", "description"))
    typed_ids, codes, labels = (table.cells(*names) for names in naming)
    ids = [name or code or label for name, code, label in zip(typed_ids, codes, labels, strict=True)]
    builder = FrameworkBuilder(table, ids, codes, labels)
    builder.used.update(table.find(*names) for names in naming)
    builder.read_details()
    _read_translations(builder)
    aliases = _aliases(builder)
    for column in builder.columns_named(headings.PARENT):
        for name, parent, location in zip(ids, table.columns[column], table.locations(), strict=True):
            if not (name and parent):
                continue
            if builder.candidates(parent) or not (parent.lower() in _NO_PARENT or _LIST.search(parent)):
                builder.link(name, Relation.SUBCLASS, parent, location)
            elif _LIST.search(parent):  # the catalog splits lists
                builder.typed_statements.append(Statement(name, Relation.SUBCLASS, (parent,), location))
    builder.read_prerequisites()
    return replace(builder.source("framework table", builder.taxonomy()), aliases=aliases)


def _read_translations(builder: FrameworkBuilder) -> None:
    """Columns such as "label@de". The plain label stays the first."""
    table = builder.table
    for column, heading in enumerate(table.header):
        if translation := _TRANSLATION.fullmatch(heading):
            for name, text in builder.take(table.names[column]):
                builder.translations.setdefault(name, []).append((text, translation[1].lower()))
    for name, labels in builder.translations.items():
        label = builder.labels.setdefault(name, labels[0][0])
        labels.sort(key=lambda translated: translated[0] != label)
        if labels[0][0] != label:
            labels.insert(0, (label, ""))


def _aliases(builder: FrameworkBuilder) -> dict[str, str]:
    """The IRIs in the column "alias" that each stand for one class."""
    if not any(map(is_iri, builder.table.cells("alias"))):
        return {}
    pairs = dict.fromkeys(builder.take("alias"))
    uses = Counter(iri for _, iri in pairs)
    return {iri: name for name, iri in pairs if is_iri(iri) and uses[iri] == 1 and iri not in builder.classes}
