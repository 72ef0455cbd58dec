"""Search results as lines for a terminal."""

from __future__ import annotations

from skillglue.catalog import Catalog
from skillglue.catalog.search import Results
from skillglue.catalog.wording import CROSSWALK_REMEDY
from skillglue.model.text import counted
from skillglue.render.phrases import Phrases, minutes
from skillglue.render.text.lines import Lines, indent


def search_lines(catalog: Catalog, results: Results, offset: int, proofs: bool) -> Lines:
    say = Phrases(catalog)
    for hit in results.hits:
        time = catalog.objects[hit.id].minutes
        match = f"{hit.match:<6} " if results.goals else ""
        yield f"{match}{say.item(hit.id)}{'' if time is None else f', {minutes(time)}'}"
        yield from indent((f"still needs {say.choice(choice)}" for choice in hit.missing), 4)
        for reason in hit.reasons if proofs else ():
            yield from indent(say.reason(hit.id, reason), 4)
    yield from summary_lines(say, results, offset)


def summary_lines(say: Phrases, results: Results, offset: int | None = None) -> Lines:
    for goal in results.not_connected:
        yield f"{say.show(goal)} is not connected to any taxonomy that the objects teach."
        yield CROSSWALK_REMEDY
    found, shown = f"{counted(results.total, 'object')} found", len(results.hits)
    which = f"{shown:,} of them" if offset is None else f"{offset + 1:,} to {offset + shown:,}"
    yield f"{found}; these are {which}." if 0 < shown < results.total else f"{found}."
