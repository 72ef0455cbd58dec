"""Sets of objects carried along a graph, so that every class gets its set in one pass."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from pyroaring import BitMap

from skillglue.knowledge import cycles


def flow(
    successors: Mapping[int, Sequence[int]], own: Callable[[int], BitMap]
) -> Iterator[tuple[int, BitMap]]:
    """Each node, with its own objects and those of all that leads to it. The bitmaps are shared: only read.

    Every node must be a key. A bitmap is kept only until its successors have had it.
    """
    members = {cycle[0]: cycle for cycle in cycles(successors)}
    if members:
        leader = {node: first for first, cycle in members.items() for node in cycle}
        condensed: dict[int, set[int]] = {}
        for node, following in successors.items():
            condensed.setdefault(leader.get(node, node), set()).update(map(leader.get, following, following))
        successors = {node: list(following - {node}) for node, following in condensed.items()}
    # Small branches go first, so that few large bitmaps wait at any time.
    weight: dict[int, float] = {}
    for node in reversed(list(_in_order(successors))):
        weight[node] = 1.0 + sum(map(weight.__getitem__, successors[node]))
    by_weight = {
        n: sorted(f, key=weight.__getitem__, reverse=True) if f[1:] else f for n, f in successors.items()
    }
    arrived: dict[int, list[BitMap]] = {}
    for node in _in_order(by_weight):
        together = members.get(node, (node,))
        objects = _union(chain(arrived.pop(node, ()), map(own, together)))
        for member in together:
            yield member, objects
        for successor in successors[node]:
            arrived.setdefault(successor, []).append(objects)


def _union(bitmaps: Iterable[BitMap]) -> BitMap:
    some = list({id(bitmap): bitmap for bitmap in bitmaps if bitmap}.values())
    if len(some) < 2:
        return some[0] if some else BitMap()
    return some[0] | some[1] if len(some) == 2 else BitMap.union(*some)


def _in_order(successors: Mapping[int, Sequence[int]]) -> Iterator[int]:
    """Kahn's topological order, depth first and from each node's last successor."""
    waiting = Counter(chain.from_iterable(successors.values()))
    ready = [node for node in successors if node not in waiting]
    while ready:
        yield (node := ready.pop())
        for successor in successors[node]:
            waiting[successor] -= 1
            if not waiting[successor]:
                ready.append(successor)
