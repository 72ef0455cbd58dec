"""Suggestions as lines for a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from skillglue.catalog import Catalog
from skillglue.model.reviews import ReviewRow
from skillglue.model.text import counted
from skillglue.render.phrases import Phrases
from skillglue.render.text.lines import Lines


def suggestion_lines(catalog: Catalog, rows: Sequence[ReviewRow], noun: str, plural: str = "") -> Lines:
    say = Phrases(catalog)
    pending = [row for row in rows if row.accepted is None]
    for (item, is_tag), candidates in groupby(pending, key=lambda row: (row.item, row.is_tag)):
        yield say.item(item) if is_tag else say.show(item)
        for row in candidates:
            yield f"  {row.confidence or 0:.2f}  {row.relation:<9}  {say.classes(row.classes)}"
            if row.why:
                yield f"{'':19}{row.why}"
        yield ""
    yield _summary(rows, noun, plural)
    if pending:
        yield "None is in force until it is accepted. To decide on them, add -o review.csv or -o review.xlsx."


def written_lines(path: str, rows: Sequence[ReviewRow], noun: str, plural: str = "") -> Lines:
    yield f"Wrote {path}. {_summary(rows, noun, plural)}"
    if any(row.accepted is None for row in rows):
        yield "Put yes or no under “decision”, and name the file as a source. Only a yes is in force."


def _summary(rows: Sequence[ReviewRow], noun: str, plural: str) -> str:
    items = [row.item for row in rows if row.accepted is None]
    accepted = sum(1 for row in rows if row.accepted)
    rejected = len(rows) - len(items) - accepted
    said = f"{counted(len(items), 'suggestion')} for {counted(len(set(items)), noun, plural)}"
    decided = f", besides {accepted:,} accepted and {rejected:,} rejected" if accepted or rejected else ""
    return f"{said if items else 'Nothing new to suggest'}{decided}."
