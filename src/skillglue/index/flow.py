"""Sets of objects carried along a graph, so that every class gets its set in one pass."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from pyroaring import BitMap

from skillglue.knowledge.walks import components


def flow(
    successors: Mapping[int, Sequence[int]], own: Callable[[int], BitMap]
) -> Iterator[tuple[int, BitMap]]:
    """Each node, with its own objects and those of all that leads to it. The bitmaps are shared: only read.

    Every node must be a key. A bitmap is kept only until its successors have had it.
    """
    weight: dict[int, float] = {}
    for component in components(successors):
        below = sum(weight.get(successor, 0.0) for node in component for successor in successors[node])
        weight.update(dict.fromkeys(component, 1.0 + below))
    # Small branches go first, so that few large bitmaps wait at any time.
    by_weight = {
        n: sorted(f, key=weight.__getitem__, reverse=True) if f[1:] else f for n, f in successors.items()
    }
    arrived: dict[int, list[BitMap]] = {}
    for component in reversed(components(by_weight)):
        objects = _union(chain.from_iterable((*arrived.pop(node, ()), own(node)) for node in component))
        for node in component:
            yield node, objects
        for successor in set(chain.from_iterable(map(successors.__getitem__, component))).difference(
            component
        ):
            arrived.setdefault(successor, []).append(objects)


def _union(bitmaps: Iterable[BitMap]) -> BitMap:
    some = list({id(bitmap): bitmap for bitmap in bitmaps if bitmap}.values())
    if len(some) < 2:
        return some[0] if some else BitMap()
    return some[0] | some[1] if len(some) == 2 else BitMap.union(*some)
