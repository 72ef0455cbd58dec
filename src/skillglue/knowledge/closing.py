"""The minimal sets of classes that would close a gap."""

from collections.abc import Collection, Sequence

from skillglue.knowledge.closure import Closure
from skillglue.knowledge.rules import Rules, Split
from skillglue.spaces import SetFamily, SkillMultiMap, minimal_competencies


def closing_sets(known: Closure, goal: int, ids: Sequence[str], max_states: int) -> SetFamily:
    """Every minimal set that, added to what is known, covers the goal. Exact under the closure."""
    rules = known.rules
    if goal in known:
        return SetFamily((), [()])
    enough_alone = set(rules.above(goal))
    alone: dict[int, list[frozenset[str]]] = {}
    splits: dict[int, list[Split]] = {}
    wanted = [goal]
    for number in wanted:
        if number in alone:
            continue
        # A larger set that holds one of the goal's own ancestors is not minimal.
        above = [other for other in rules.above(number) if number == goal or other not in enough_alone]
        alone[number] = [frozenset()] if number in known else [frozenset((ids[other],)) for other in above]
        splits[number] = [] if number in known else helpful_splits(rules, above, enough_alone.union(above))
        wanted += [part for split in splits[number] for part in split.parts]

    domain = sorted({name for sets in alone.values() for members in sets for name in members})

    def unions(ways: Sequence[Collection[frozenset[str]]]) -> frozenset[frozenset[str]]:
        items = [str(item) for item in range(len(ways))]
        multimap = SkillMultiMap(items, domain, dict(zip(items, ways, strict=True)))
        return frozenset(minimal_competencies(multimap, items, exact=False, max_states=max_states))

    def needed(part: int, whole: int) -> list[frozenset[str]]:
        """The ways to a part, less those that hold a class which alone covers the whole."""
        enough = frozenset().union(*alone[whole])
        return list(filter(enough.isdisjoint, ways[part]))

    ways = {number: frozenset(sets) for number, sets in alone.items()}
    while True:  # splits can depend on one another in a circle
        before = dict(ways)
        for number in reversed(ways):
            if splits[number]:
                joint = [unions([needed(part, number) for part in split.parts]) for split in splits[number]]
                ways[number] = unions([ways[number].union(*joint)])
        if ways == before:
            return SetFamily(domain, ways[goal])


def helpful_splits(rules: Rules, wholes: Collection[int], enough_alone: set[int]) -> list[Split]:
    """The splits of these classes, less those with a part that would be enough by itself."""
    return [
        split
        for whole in wholes
        for split in rules.splits_of.get(whole, ())
        if enough_alone.isdisjoint(split.parts)
    ]
