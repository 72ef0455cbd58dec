"""Iterative walks over a graph that is given as each node's successors."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reach(successors: Mapping[Node, Iterable[Node]], starts: Iterable[Node]) -> list[Node]:
    """The starts and all that they lead to, each once, nearest first."""
    seen = dict.fromkeys(starts)
    queue = list(seen)
    for node in queue:
        for successor in successors.get(node, ()):
            if successor not in seen:
                seen[successor] = None
                queue.append(successor)
    return queue


def walk(successors_of: Callable[[Node], Iterable[Node]], starts: Iterable[Node]) -> Iterator[Node]:
    """As `reach`, but node by node, where each one's successors must be worked out."""
    seen: set[Node] = set()
    for node in (queue := list(starts)):
        if node not in seen:
            seen.add(node)
            yield node
            queue += successors_of(node)


def reach_nearest(successors: Mapping[Node, Iterable[Node]], starts: Iterable[Node], most: int) -> list[Node]:
    """The first nodes that `reach` gives, without reading all the successors of a wide node."""
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    for successor in chain.from_iterable(successors.get(node, ()) for node in queue):
        if len(queue) >= most:
            break
        if successor not in seen:
            seen.add(successor)
            queue.append(successor)
    return queue[:most]


def explore(
    successors_of: Callable[[Node], Iterable[Node]], starts: Iterable[Node]
) -> dict[Node, list[Node]]:
    """The graph that the starts lead to, nearest first, where each node's successors must be worked out."""
    graph: dict[Node, list[Node]] = {}
    queue = list(starts)
    for node in queue:
        if node not in graph:
            graph[node] = list(successors_of(node))
            queue += graph[node]
    return graph


def reverse(successors: Mapping[Node, Iterable[Node]]) -> dict[Node, list[Node]]:
    """Each node's predecessors. Every key stays a key."""
    predecessors: dict[Node, list[Node]] = {node: [] for node in successors}
    for node, following in successors.items():
        for successor in following:
            predecessors.setdefault(successor, []).append(node)
    return predecessors


def cycles(
    successors: Mapping[Node, Iterable[Node]], starts: Iterable[Node] | None = None
) -> list[list[Node]]:
    """The components of two or more nodes."""
    return [component for component in components(successors, starts) if len(component) > 1]


def components(
    successors: Mapping[Node, Iterable[Node]], starts: Iterable[Node] | None = None
) -> list[list[Node]]:
    """The strongly connected components of the keys, or of those that `starts` lead to, by Gabow's method.

    Each comes after all that it leads to, depth first from the order of the keys, and lists its nodes in the
    order in which they were met.
    """
    found: list[list[Node]] = []
    unplaced = set(successors)
    position: dict[Node, int] = {}
    stack: list[Node] = []
    boundaries: list[int] = []
    path: list[tuple[int, Iterator[Node]]] = []
    start, pending = -1, iter(successors if starts is None else starts)
    while True:
        for node in pending:
            if node not in unplaced:
                continue
            if node in position:
                while boundaries[-1] > position[node]:
                    boundaries.pop()
                continue
            path.append((start, pending))
            start = position[node] = len(stack)
            pending = iter(successors[node])
            stack.append(node)
            boundaries.append(start)
            break
        else:
            if not path:
                return found
            if boundaries[-1] == start:
                boundaries.pop()
                component = stack[start:]
                del stack[start:]
                unplaced.difference_update(component)
                found.append(component)
            start, pending = path.pop()
