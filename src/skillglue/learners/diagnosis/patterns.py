"""Ideal attribute patterns: the sets of skills that respect a prerequisite graph."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any, NamedTuple

from skillglue.knowledge.walks import components
from skillglue.learners.prerequisites import Graph, prerequisite_subgraph
from skillglue.learners.read_options import Columns
from skillglue.model import InputError
from skillglue.model.errors import past_limit
from skillglue.spaces import SetFamily
from skillglue.spaces.labels import check_count, positions
from skillglue.spaces.packed import pack


def ideal_patterns(
    prerequisites: Any,
    tested: Iterable[str],
    subgraph: str = "approximate",
    *,
    admit: str = "all",
    max_patterns: int = 1_000_000,
    columns: Columns = None,
    ignore: Iterable[str] = (),
) -> SetFamily:
    """The patterns of a `prerequisite_subgraph`, whose vertices are the family's domain.

    With admit="all" a skill needs each of its prerequisites, as in the tables of Huang, Liang, Li and Ye.
    With "any" it needs one, as in their Definition 7. The skills of a cycle come and go together.
    """
    graph = prerequisite_subgraph(prerequisites, tested, subgraph, columns=columns, ignore=ignore)
    return SetFamily.from_bits(list(graph), enumerate_patterns(graph, admit, max_patterns))


class _Stage(NamedTuple):
    skills: int
    before: int  # its prerequisites outside itself
    after: list[int]  # the stages that it is a prerequisite of


def enumerate_patterns(graph: Graph, admit: str, max_patterns: int) -> dict[int, int]:
    """Each pattern as a mask over the graph's keys, with the number of stages that it could learn next.

    A pattern is reached once, by adding its stages in order, so the work is proportional to their number.
    """
    if admit not in ("all", "any"):
        raise InputError(f'admit is {brief(admit)}. Choose "all" or "any".')
    check_count(max_patterns, "max_patterns")
    order = _stages(graph)
    roots = sum(1 << index for index, stage in enumerate(order) if not stage.before)
    patterns = {0: roots.bit_count()}
    pending = [(0, roots)] if roots else []  # a pattern, and the stages still to be tried on it
    while pending:
        pattern, untried = pending.pop()
        lowest = untried & -untried
        stage = order[lowest.bit_length() - 1]
        if untried := untried ^ lowest:
            pending.append((pattern, untried))
        grown, fringe = pattern | stage.skills, patterns[pattern] - 1
        for later in stage.after:
            before = order[later].before
            if before & grown == before if admit == "all" else not before & pattern:
                untried |= 1 << later
                fringe += 1
        patterns[grown] = fringe
        if len(patterns) > max_patterns:
            raise past_limit(
                f"These {len(graph):,} skills have more than",
                "max_patterns",
                max_patterns,
                "ideal patterns. Test fewer skills, state more prerequisites between them",
            )
        if untried:
            pending.append((grown, untried))
    return patterns


def _stages(graph: Graph) -> list[_Stage]:
    bit, order = positions(list(graph)), components(graph)
    index_of = {skill: index for index, members in enumerate(order) for skill in members}
    found: list[_Stage] = []
    for index, members in enumerate(order):
        before = {skill for member in members for skill in graph[member] if index_of[skill] != index}
        found.append(_Stage(pack(members, bit), pack(before, bit), []))
        for earlier in {index_of[skill] for skill in before}:
            found[earlier].after.append(index)
    return found
