"""Writing a review table, and reading the one that it would replace."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from skillglue.formats.document import open_document
from skillglue.formats.spreadsheet_writer import Row, as_csv, as_xlsx, by_heading
from skillglue.formats.tables import review_table
from skillglue.formats.tables.review_table import TAGS, ReviewLayout
from skillglue.formats.tables.table import read_tables
from skillglue.model import InputError, Location, ReadOptions
from skillglue.model.reviews import MAPPING_RELATIONS, TAG_KINDS, ReviewRow


def read_replaced(path: str, layout: ReviewLayout, options: ReadOptions) -> Sequence[ReviewRow]:
    """The rows at a path that is to be written. It is refused if it holds anything that would be lost."""
    if PurePath(path).suffix.lower() not in ("", ".csv", ".txt", ".xlsx"):
        raise InputError("a review table is CSV or xlsx. End the name in .csv or .xlsx.", Location(path))
    if not os.path.isdir(PurePath(path).parent):
        raise InputError("its folder does not exist. Check the path.", Location(path))
    if not os.path.isfile(path) or not os.path.getsize(path):
        return ()
    tables = read_tables(replace(open_document(path), options=options))
    if not tables:
        return ()
    if not any(review_table.layout_of(table) is layout for table in tables):
        fault = f"it exists, and is no review table of {'tags' if layout is TAGS else 'mappings'}"
    elif len(tables) > 1:
        fault = "writing it again would lose its other sheets"
    elif any(tables[0].preamble):
        fault = "writing it again would lose the rows above its header"
    else:
        return review_table.read(tables[0]).review_rows
    raise InputError(f"{fault}. Nothing was changed. Write to another name.", Location(path))


def encode(rows: Sequence[ReviewRow], layout: ReviewLayout, extension: str) -> bytes:
    own = list(dict.fromkeys(name for row in rows if row.notes for name in by_heading(row.notes)))
    lines: list[Row] = [(*layout, *(heading for heading, _ in own))]
    for row in rows:
        notes = by_heading(row.notes) if row.notes else {}
        classes = (" or " if row.is_tag else "; ").join(row.classes)
        claim = row.item, row.item_label, row.relation, classes, row.label
        judgement = "" if row.confidence is None else row.confidence, row.why, row.decision or row.verdict
        lines.append((*claim, *judgement, *(notes.get(name, "") for name in own)))
    if extension.lower() == ".xlsx":
        relations = TAG_KINDS if layout is TAGS else list(MAPPING_RELATIONS)
        return as_xlsx(lines, "Review", {"decision": ("yes", "no"), layout.relation: relations})
    return as_csv(lines)
