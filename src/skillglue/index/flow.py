"""Sets of objects carried along a graph, so that every class gets its set in one pass."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from pyroaring import BitMap

from skillglue.knowledge.closures import unite
from skillglue.knowledge.walks import components, explore
from skillglue.model.cancellation import stop_if_cancelled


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
        stop_if_cancelled()
        objects = unite(chain.from_iterable((*arrived.pop(node, ()), own(node)) for node in component))
        for node in component:
            yield node, objects
        for successor in set(chain.from_iterable(map(successors.__getitem__, component))).difference(
            component
        ):
            arrived.setdefault(successor, []).append(objects)


class Inheritance:
    """Each class's own set with those of all above it, worked out when first asked for and then kept."""

    def __init__(
        self, parents: Callable[[int], Iterable[int]], own: Callable[[Sequence[int]], BitMap]
    ) -> None:
        self._parents = parents
        self._own = own
        self._sets: dict[int, BitMap] = {}

    def of(self, number: int) -> BitMap:
        parents, sets = self._parents, self._sets
        if number not in sets:
            new = explore(lambda below: (n for n in parents(below) if n not in sets), (number,))
            for equals in components(new):
                above = (sets[n] for below in equals for n in parents(below) if n in sets)
                sets.update(dict.fromkeys(equals, unite([self._own(equals), *above])))
        return sets[number]
