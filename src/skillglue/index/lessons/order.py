"""The order that lessons state, each among its siblings."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from skillglue.index.lessons.paths import Parts


def stated_order(
    paths: Sequence[Parts], orders: Sequence[float | None], tagged: Sequence[bool]
) -> list[int] | None:
    """The lessons in order, or None if that leaves the place of a tagged one open.

    A folder's place is that of its index. Lessons with the same number go by name, as on a site.
    """
    stated = {path: order for path, order in zip(paths, orders, strict=True) if order is not None}
    placing = [path for path, is_tagged in zip(paths, tagged, strict=True) if is_tagged]
    children: dict[Parts, set[Parts]] = defaultdict(set)
    for path in placing:
        for size in range(len(path)):
            children[path[:size]].add(path[: size + 1])

    def among_siblings(at: int) -> list[tuple[float, str]]:
        return [(stated.get(paths[at][: size + 1], inf), name) for size, name in enumerate(paths[at])]

    if all(len(siblings) == 1 or siblings <= stated.keys() for siblings in children.values()):
        return sorted(range(len(paths)), key=among_siblings)
    if len({stated[path] for path in placing if path in stated}) == len(placing):  # numbered throughout
        return sorted(range(len(paths)), key=lambda at: stated.get(paths[at], inf))
    return None
