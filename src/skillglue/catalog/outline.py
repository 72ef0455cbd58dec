"""The classes that a report lists, as a tree."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from skillglue.index.build import taxonomies_named
from skillglue.index.hierarchy import own_parents
from skillglue.index.index import Index
from skillglue.model import TagKind, Taxonomy
from skillglue.model.cancellation import stop_if_cancelled

_Line = tuple[int, int | None, int]  # a class, its parent and its depth


def outline(
    index: Index, taxonomy: str | None, tags: Callable[[Index], Iterable[int]]
) -> tuple[tuple[Taxonomy, ...], list[_Line]]:
    """The named taxonomy or else all, and their classes. Where none is loaded, the classes are the `tags`."""
    names = index.names
    loaded = names.classes.taxonomies.values()
    chosen = tuple(loaded if taxonomy is None else taxonomies_named(names.classes, taxonomy))
    members = chain.from_iterable(names.numbers(t.classes) for t in chosen) if chosen else tags(index)
    return chosen, list(_tree(index, list(dict.fromkeys(members))))


def tags_in_use(index: Index) -> list[int]:
    objects, names = index.objects, index.names
    used = set(chain(chain.from_iterable(objects.teaches), *set(chain.from_iterable(objects.requires))))
    used.update(number for at in objects.stated for number in objects.tagged(at, *TagKind))
    ids = names.ids
    return [n for n in sorted(used - objects.completions()) if ids[n] not in names.ambiguous]


def _tree(index: Index, members: Sequence[int]) -> Iterator[_Line]:
    """Each class after its parent. A trusted cycle is cut above the class at which it closes."""
    unplaced = set(members)
    parent_of = {n: next((p for p in own_parents(index, n) if p in unplaced), None) for n in members}
    children: dict[int, list[int]] = {}
    ordered = _in_stated_order(index, members)
    for number in reversed(ordered):
        if (parent := parent_of[number]) is not None:
            children.setdefault(parent, []).append(number)
    for root in chain((n for n in ordered if parent_of[n] is None), members):
        if root not in unplaced:
            continue
        climbed = set()
        while root not in climbed and (parent := parent_of[root]) is not None:
            climbed.add(root)
            root = parent
        pending: list[_Line] = [(root, None, 0)]
        while pending:
            stop_if_cancelled()
            number, _, depth = row = pending.pop()
            unplaced.remove(number)
            yield row
            pending += [(child, number, depth + 1) for child in children.get(number, ()) if child != root]


def _in_stated_order(index: Index, members: Sequence[int]) -> Sequence[int]:
    """Each taxonomy's classes by their place among siblings. Those with none follow, in file order."""
    classes, ids = index.names.classes, index.names.ids
    if not classes.orders:
        return members
    return [
        number
        for _, run in groupby(members, lambda n: classes.home.get(ids[n]))
        for number in sorted(run, key=lambda n: classes.orders.get(ids[n], math.inf))
    ]
