"""Coverage as lines for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.model.text import counted, listing
from skillglue.render.phrases import Phrases
from skillglue.render.text.lines import Lines

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage


def coverage_lines(catalog: Catalog, result: Coverage) -> Lines:
    say = Phrases(catalog)
    for row in result.rows:
        objects = listing(row.objects[:3], omitted=row.object_count - len(row.objects[:3]))
        line = f"{row.status.replace('_', ' '):<14}{'  ' * min(row.depth, 20)}{say.show(row.id)}"
        yield f"{line}: {objects}" if objects else line
    counts = ", ".join(
        f"{count:,} {status.replace('_', ' ')}" for status, count in result.counts.items() if count
    )
    if result.rows:
        yield f"{counted(len(result.rows), 'class', 'classes')}: {counts}."
    else:
        yield "There is no class to report on. `skillglue info` says what each file was taken for."
    if any(row.status == "loosely" for row in result.rows):
        yield "Loosely: only a close or related match leads there, and those never cover."
    if result.untagged_count:
        first = listing(result.untagged[:3], omitted=result.untagged_count - len(result.untagged[:3]))
        yield f"Untagged, and so not counted: {counted(result.untagged_count, 'object')} ({first})."
        yield "To tag them: skillglue suggest tags SOURCE... -o tags.csv"
    if any(count for status, count in result.counts.items() if status == "not_connected"):
        yield "Not connected: no mapping leads there from what the objects teach. Load a crosswalk."
        yield "To draft one: skillglue suggest mappings SOURCE... --from THIS --to THAT -o mappings.csv"
    if len(result.taxonomies) > 1:
        yield f"These are {len(result.taxonomies):,} taxonomies. --taxonomy picks one."
