"""Plans and mended courses as lines for a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import fsum
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.model.text import counted
from skillglue.render.phrases import Phrases, minutes
from skillglue.render.text.lines import MOST_LISTED, Lines

if TYPE_CHECKING:
    from skillglue.catalog.planning import Plan
    from skillglue.catalog.planning.fix import Fix


def _around_changes(say: Phrases, order: Sequence[str], changes: Mapping[str, str]) -> Lines:
    """A long sequence shows only each change and its neighbours."""

    def is_shown(at: int) -> bool:
        return len(order) <= MOST_LISTED or any(name in changes for name in order[max(0, at - 1) : at + 2])

    for shown, places in groupby(range(len(order)), is_shown):
        if shown:
            yield from (
                f"{at + 1:>5}. {changes.get(order[at], ''):<8} {say.item(order[at])}" for at in places
            )
        else:
            yield f"{'…':>5}  {len(list(places)):,} unchanged"


def _term_lines(catalog: Catalog, result: Fix) -> Lines:
    say, was = Phrases(catalog), {move.object: move.was for move in result.moves}
    moved, inserted = set(result.moved), set(result.inserted)
    limit = f", with at most {result.max_credits:g} credits in a term" if result.max_credits else ""
    yield f"The mended plan{limit}:"
    for term in result.course.terms:
        credits = fsum(catalog.objects[name].credits or 0 for name in term.objects)
        load = f", {credits:g} credits" if credits else ""
        heading = f"Term “{term.name}”" if term.name else "In no term"
        yield f"  {heading}: {counted(len(term.objects), 'object')}{load}"
        for name in term.objects:
            if name in inserted:
                yield f"    inserted {say.item(name)}"
            elif name in moved:
                yield f"    moved    {say.item(name)}{f', from term “{was[name]}”' if was.get(name) else ''}"


def fix_lines(catalog: Catalog, result: Fix) -> Lines:
    say = Phrases(catalog)
    changes = dict.fromkeys(result.moved, "moved") | dict.fromkeys(result.inserted, "inserted")
    if changes and any(term.name for term in result.course.terms):
        yield from _term_lines(catalog, result)
    elif changes:
        yield "The mended sequence:"
        yield from _around_changes(say, result.order, changes)
    else:
        yield "No reordering helps." if result.blocked else "The sequence needs no mending."
    for stuck in result.blocked:
        yield f"BLOCKED {say.item(stuck.object)}"
        yield f"  {say.blocked(stuck)}"
    yield say.fix(result)


def plan_lines(catalog: Catalog, result: Plan) -> Lines:
    say = Phrases(catalog)
    joined = {name: step[0] for step in result.together for name in step[1:]}
    for place, name in enumerate(result.objects, 1):
        together = f", in one term with {joined[name]}" if name in joined else ""
        time = catalog.objects[name].minutes
        yield f"{place:>4}. {say.item(name)}{'' if time is None else f', {minutes(time)}'}{together}"
    yield say.plan(result)
