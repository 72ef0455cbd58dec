"""What stands above a class: in its own taxonomy, and by way of splits."""

from collections.abc import Callable, Mapping, Sequence

from skillglue.index.index import Index
from skillglue.knowledge import Split, reach
from skillglue.model import Relation


def own_parents(index: Index, number: int) -> list[int]:
    """A class's parents in its own taxonomy, by the statements in force and in their order."""
    rules, ids, home = index.rules, index.names.ids, index.names.classes.home
    taxonomy = home.get(ids[number])
    return [
        parent
        for parent in (rules.up.get(number, ()) if taxonomy is not None else ())
        if home.get(ids[parent]) == taxonomy
        and rules.statement_of(parent, number).relation is Relation.SUBCLASS
    ]


def completers(
    up: Mapping[int, Sequence[int]], split: Split, spend: Callable[[int], None] = lambda steps: None
) -> list[int]:
    """The classes with edges down to every part, but not to the whole. `spend` is told each walk's length."""
    common: set[int] = set()
    for part in sorted(split.parts, key=lambda part: len(up[part])):
        seen, above = {part, split.whole}, [part]
        for number in above:
            for parent in up.get(number, ()):
                if parent not in seen:
                    seen.add(parent)
                    above.append(parent)
        spend(len(above))
        common = common.intersection(above) if common else set(above)
        if not common:
            return []
    needless = list(reach(up, (split.whole,)))
    spend(len(needless))
    return sorted(common.difference(needless))
