"""Finding an order for some of a catalog's objects."""

from collections.abc import Sequence
from itertools import chain

from skillglue.catalog.courses.arrangement import Arrangement, Syllabus
from skillglue.catalog.courses.partners import choose_partners
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model import LimitError, Timing
from skillglue.model.text import quoted


def arrange(
    index: Index, positions: Sequence[int], knows: Sequence[int], earlier: Sequence[int] = ()
) -> Arrangement:
    """All the objects, if any order after the `earlier` ones works. Items are places in `positions`, from 0.

    A requirement that no order can cover is left out: it is a gap anyway, and must not hold up other objects.
    """
    objects, rules = index.objects, index.rules
    teaches = [objects.teaches[position] for position in positions]
    before = [*knows, *chain.from_iterable(objects.teaches[position] for position in earlier)]
    coverable = Closure(rules, chain(before, *teaches)).reasons.keys()
    in_term = Closure(rules, chain(knows, *teaches)).reasons.keys() if objects.corequisites else coverable
    requires = [[c for c in objects.requires[at] if not coverable.isdisjoint(c)] for at in positions]
    corequisites = {
        item: [
            (choice, timing)
            for choice, timing in needs
            if not (in_term if timing is Timing.IN_TERM else coverable).isdisjoint(choice)
        ]
        for item, at in enumerate(positions)
        if (needs := objects.corequisites.get(at))
    }
    syllabus, items = Syllabus(rules, requires, teaches, corequisites), range(len(positions))
    partners, undecided = choose_partners(syllabus, items, Closure(rules, knows), before)
    if undecided:
        records = [objects.records[positions[item]] for item in undecided]
        raise LimitError(
            f"the strict co-requisites of {quoted([record.id for record in records])} can be met in too many "
            "ways to tell whether some order works. Name the object that each means, or state the terms.",
            records[0].location,
        )
    return Arrangement(syllabus, items, Closure(rules, before), partners)


def best_effort(
    index: Index, positions: Sequence[int], knows: Sequence[int], earlier: Sequence[int]
) -> list[list[int]]:
    """All these objects in steps after the `earlier` ones, so that only root causes remain as gaps."""
    arrangement = arrange(index, positions, knows, earlier)
    for circle in arrangement.deadlocks():
        arrangement.force(circle[:1])
    for item in range(len(positions)):
        if item not in arrangement.taken:
            arrangement.force((item,))
    return [[positions[item] for item in step] for step in arrangement.steps]
