"""The user's word on the tables that a function reads."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from skillglue.catalog import Catalog
from skillglue.catalog.loading import read_options
from skillglue.formats.document import Document
from skillglue.formats.roles import require_headings
from skillglue.formats.tables.table import read_table
from skillglue.model import ReadOptions

Columns: TypeAlias = Mapping[str, str] | None  # a heading -> its role


def options_for(
    columns: Columns, ignore: Iterable[str], *tables: Any, catalog: Catalog | None = None
) -> ReadOptions:
    """Each heading in `columns` must be in one of the tables, or in one of the catalog's sources."""
    options = read_options(columns, ignore)
    if options.columns:
        loaded = [heading for source in getattr(catalog, "sources", ()) for heading in source.headings]
        require_headings(options.columns, [*(str(h) for table in tables for h in _headings(table)), *loaded])
    return options


def _headings(table: Any) -> Iterable[object]:
    if isinstance(table, str | os.PathLike | Document):
        return read_table(table).header
    if hasattr(table, "columns"):
        return [*table.columns, *getattr(getattr(table, "index", None), "names", ())]
    if isinstance(table, Mapping):
        return [*table, *_headings(list(table.values()))]
    if isinstance(table, list | tuple):
        return {
            key for row in table for key in (row if isinstance(row, Mapping) else getattr(row, "_fields", ()))
        }
    return getattr(getattr(table, "dtype", None), "names", None) or ()
