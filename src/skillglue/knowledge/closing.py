"""The minimal sets of classes that would close a gap."""

from collections.abc import Collection, Sequence
from itertools import chain

from pyroaring import FrozenBitMap

from skillglue.knowledge.closure import Closure
from skillglue.knowledge.rules import Rules, Split
from skillglue.knowledge.walks import components, explore
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.spaces import SetFamily
from skillglue.spaces.labels import check_count
from skillglue.spaces.unions import check_limit, minimal_unions

_Ways = list[FrozenBitMap]  # sets of classes that each suffice


def closing_sets(known: Closure, goal: int, ids: Sequence[str], max_states: int) -> SetFamily:
    """Every minimal set that, added to what is known, covers the goal. Exact under the closure.

    Sets that are not minimal are dropped only where they could multiply, and at the end. Dropping them at
    each of many nested splits would take far longer than listing the result.
    """
    check_count(max_states, "max_states")
    rules = known.rules
    if goal in known:
        return SetFamily((), [()])
    enough_alone = set(rules.above(goal))
    alone: dict[int, FrozenBitMap] = {}
    splits: dict[int, list[Split]] = {}

    def parts_for(number: int) -> list[int]:
        # A larger set that holds one of the goal's own ancestors is not minimal.
        above = () if number in known else rules.above(number)
        alone[number] = FrozenBitMap(above if number == goal else set(above) - enough_alone)
        splits[number] = helpful_splits(rules, list(alone[number]), enough_alone.union(above))
        check_limit(len(alone[number]) if splits[number] else 0, max_states)
        return [part for split in splits[number] for part in split.parts]

    parts = explore(parts_for, (goal,))
    number_of = {ids[number]: number for number in set(chain.from_iterable(alone.values()))}
    joint: dict[int, _Ways] = {number: [FrozenBitMap()] if number in known else [] for number in parts}

    def ways_to(number: int, without: FrozenBitMap) -> _Ways:
        single = [FrozenBitMap((other,)) for other in alone[number] - without]
        return single + [way for way in joint[number] if not way.intersect(without)]

    def minimal(*choices: _Ways) -> _Ways:
        """The minimal unions of one way from each."""
        named = [[[ids[number] for number in way] for way in ways] for ways in choices]
        return [
            FrozenBitMap(map(number_of.__getitem__, way)) for way in minimal_unions(named, (), max_states)
        ]

    def ways_through(split: Split, whole: int) -> _Ways:
        """Less those that hold a class which alone covers the whole."""
        *others, most = choices = sorted((ways_to(part, alone[whole]) for part in split.parts), key=len)
        if any(len(ways) != 1 for ways in others):
            return minimal(*choices)
        forced = FrozenBitMap(chain.from_iterable(ways[0] for ways in others))
        return [way | forced for way in most]

    def settle(number: int, is_circular: bool) -> bool:
        """Says whether the class's ways have changed."""
        stop_if_cancelled()
        by_split = [ways_through(split, number) for split in splits[number]]
        ways = list(chain.from_iterable(by_split))
        if is_circular or len(ways) > max_states or sum(len(some) > 1 for some in by_split) > 1:
            ways = minimal(ways)
        before, joint[number] = joint[number], ways
        return is_circular and set(before) != set(ways)

    for circle in components(parts):
        is_circular = len(circle) > 1 or circle[0] in parts[circle[0]]
        while sum(settle(number, is_circular) for number in reversed(circle) if splits[number]):
            pass
    ways = ways_to(goal, FrozenBitMap())
    return SetFamily(
        sorted(number_of), [[ids[n] for n in way] for way in (minimal(ways) if joint[goal] else ways)]
    )


def helpful_splits(rules: Rules, wholes: Collection[int], enough_alone: set[int]) -> list[Split]:
    """The splits of these classes, less those with a part that would be enough by itself."""
    return [
        split
        for whole in wholes
        for split in rules.splits_of.get(whole, ())
        if enough_alone.isdisjoint(split.parts)
    ]
