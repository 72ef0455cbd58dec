"""Prerequisite graphs, and the three subgraphs that Huang, Liang, Li and Ye compare."""

import os
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from itertools import compress, product
from reprlib import repr as brief
from typing import Any, TypeAlias

from skillglue.formats import headings
from skillglue.formats.document import Document
from skillglue.formats.tables.column_groups import given_role
from skillglue.formats.tables.learners.verdict_columns import rows_in_force, unread_verdicts
from skillglue.formats.tables.table import read_table
from skillglue.knowledge.walks import explore, reach
from skillglue.learners.read_options import Columns, options_for
from skillglue.model import NO_OPTIONS, InputError, Location, ReadOptions
from skillglue.model.text import split_list
from skillglue.model.unread import refuse_unread
from skillglue.spaces.labels import as_collection

Graph: TypeAlias = Mapping[str, Collection[str]]  # a skill -> the skills that come directly before it
SUBGRAPHS = ("approximate", "induced", "preserving")


def read_prerequisites(
    prerequisites: Any,
    resolve: Callable[[str, Location | None], str] = lambda name, _: name,
    options: ReadOptions = NO_OPTIONS,
) -> list[tuple[str, str]]:
    """From (before, after) pairs, or from a table with those two columns."""
    if isinstance(prerequisites, str | os.PathLike | Document) or hasattr(prerequisites, "columns"):
        table = read_table(prerequisites, options)
        before = table.require(*headings.BEFORE, *headings.FROM)
        after = table.require(*headings.AFTER, *headings.TO, *headings.SKILLS)
        verdicts = given_role(table, "verdict")
        refuse_unread(unread_verdicts(table, (before, after, *verdicts), "verdict"), ignore=options.ignore)
        rows = zip(table.columns[before], table.columns[after], table.locations(), strict=True)
        return [
            (resolve(first, at), resolve(then, at))
            for firsts, thens, at in compress(rows, rows_in_force(table, verdicts))
            for first, then in product(split_list(firsts, ";\n"), split_list(thens, ";\n"))
        ]
    if isinstance(prerequisites, Mapping):
        raise InputError(
            "prerequisites is a mapping, which could run either way. Give (before, after) pairs."
        )
    pairs = []
    for pair in () if prerequisites is None else as_collection(prerequisites, "prerequisites"):
        ends = (
            tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | set | frozenset) else ()
        )
        if len(ends) != 2:
            raise InputError(f"prerequisites holds {brief(pair)}. Give each as a (before, after) pair.")
        pairs.append((resolve(skill_name(ends[0]), None), resolve(skill_name(ends[1]), None)))
    return pairs


def skill_name(name: object) -> str:
    """A whole number names the skill of that name, as the columns of an array are numbered from 0."""
    if isinstance(name, str) or hasattr(name, "__index__"):
        return str(name)
    raise InputError(f"{brief(name)} cannot name a skill. Give a string.")


def graph_of(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[str, None]]:
    graph: dict[str, dict[str, None]] = {}
    for before, after in pairs:
        if before != after:
            graph.setdefault(after, {})[before] = None
    return graph


def subgraph_of(graph: Graph, tested: Iterable[str], kind: str) -> dict[str, tuple[str, ...]]:
    """A key for each vertex. The tested skills come first, in the order given."""
    skills = dict.fromkeys(tested)
    if kind == "approximate":
        return {skill: _nearest(graph, skill, skills) for skill in skills}
    if kind == "induced":
        return {
            skill: tuple(before for before in graph.get(skill, ()) if before in skills) for skill in skills
        }
    if kind == "preserving":
        return {skill: tuple(graph.get(skill, ())) for skill in reach(graph, skills)}
    raise InputError(f"subgraph is {brief(kind)}. Choose one of {', '.join(SUBGRAPHS)}.")


def prerequisite_subgraph(
    prerequisites: Any,
    tested: Iterable[str],
    subgraph: str = "approximate",
    *,
    columns: Columns = None,
    ignore: Iterable[str] = (),
) -> dict[str, tuple[str, ...]]:
    """Each skill of the subgraph, with the skills that come directly before it there.

    "approximate" joins two tested skills wherever a path runs between them through untested ones alone.
    "induced" keeps only the stated edges between tested skills. "preserving" keeps the tested skills and all
    that they depend on, tested or not.
    """
    skills = list(map(skill_name, as_collection(tested, "tested")))
    if isinstance(tested, set | frozenset):
        skills.sort()
    pairs = read_prerequisites(prerequisites, options=options_for(columns, ignore, prerequisites))
    return subgraph_of(graph_of(pairs), skills, subgraph)


def _nearest(graph: Graph, skill: str, tested: Container[str]) -> tuple[str, ...]:
    behind = explore(
        lambda after: graph.get(after, ()) if after == skill or after not in tested else (), [skill]
    )
    return tuple(before for before in behind if before != skill and before in tested)


def indispensable(graph: Graph, admit: str) -> Graph:
    """The prerequisites that a skill cannot be had without."""
    return graph if admit == "all" else {skill: before for skill, before in graph.items() if len(before) == 1}
