"""The difference between two versions, as lines for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.model.text import counted, listing
from skillglue.render.phrases import Phrases
from skillglue.render.text.lines import Lines, indent

if TYPE_CHECKING:
    from skillglue.catalog.diff import Diff


def diff_lines(old: Catalog, new: Catalog, result: Diff) -> Lines:
    was, now = Phrases(old), Phrases(new)
    for tag in result.retired:
        replacement = f"; replaced by {now.classes(tag.replacements)}" if tag.replacements else ""
        yield f"RETIRED {was.show(tag.id)} ({tag.fate}), used by {listing(tag.objects)}{replacement}"
    for heading, say, changes, verb in (
        ("STOPPED", was, result.stopped, "lost"),
        ("STARTED", now, result.started, "new"),
    ):
        for change in changes:
            if not change.was:
                yield f"NEW GAP {now.item(change.object)} needs {now.choice(change.any_of)}"
                continue
            needed = change.was if say is was else change.any_of
            yield f"{heading} {say.item(change.object)} needs {say.choice(needed)}"
            yield from indent(f"{verb}: {say.statement(statement)}" for statement in change.statements)
    brought = sum(not change.was for change in result.stopped)
    if brought:
        yield f"New objects bring {counted(brought, 'gap')}."
    stopped = len(result.stopped) - brought
    yield (
        f"{counted(len(result.retired), 'tag')} retired; {counted(stopped, 'requirement')} "
        f"stopped being covered, and {len(result.started):,} started."
    )
