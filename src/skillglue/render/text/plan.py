"""Plans and mended courses as lines for a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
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


def fix_lines(catalog: Catalog, result: Fix) -> Lines:
    say = Phrases(catalog)
    changes = dict.fromkeys(result.moved, "moved") | dict.fromkeys(result.inserted, "inserted")
    if changes:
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
    for place, name in enumerate(result.objects, 1):
        time = catalog.objects[name].minutes
        yield f"{place:>4}. {say.item(name)}{'' if time is None else f', {minutes(time)}'}"
    yield say.plan(result)
