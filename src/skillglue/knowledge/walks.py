"""Iterative walks over a graph that is given as each node's successors."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reach(successors: Mapping[Node, Iterable[Node]], starts: Iterable[Node]) -> Iterator[Node]:
    """The starts and all that they lead to, each once, nearest first."""
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    for node in queue:
        yield node
        for successor in successors.get(node, ()):
            if successor not in seen:
                seen.add(successor)
                queue.append(successor)


def cycles(successors: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """The strongly connected components of two or more nodes, by Gabow's path-based method.

    Each lists its nodes in the order in which they were met.
    """
    found: list[list[Node]] = []
    unplaced = set(successors)  # a node without successors is on no cycle
    position: dict[Node, int] = {}
    stack: list[Node] = []
    boundaries: list[int] = []
    path: list[tuple[int, Iterator[Node]]] = []
    start, pending = -1, iter(successors)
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
                if len(component) > 1:
                    found.append(component)
            start, pending = path.pop()
