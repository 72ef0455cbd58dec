"""Problem functions and fringes, as JSON, text and CSV."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import NamedTuple

from skillglue.formats.spreadsheet_writer import as_csv
from skillglue.model.text import counted
from skillglue.spaces import CompetenceModel, ProblemFunction, SetFamily


class Rendered(NamedTuple):
    payload: Mapping[str, object]
    lines: Iterable[str]


def _in_braces(members: Iterable[str]) -> str:
    return "{" + ", ".join(members) + "}"


def states(problem: ProblemFunction) -> Rendered:
    skills, items = problem.skills, problem.items
    rows = [
        {"skills": list(compress(skills, row)), "items": list(compress(items, row[len(skills) :]))}
        for row in problem.to_matrix().tolist()
    ]
    summary = f"{counted(len(rows), 'competence state')}, {counted(len(problem.image), 'performance state')}."
    return Rendered(
        {"skills": skills, "items": items, "states": rows, "performance_states": len(problem.image)},
        chain((f"{_in_braces(row['skills'])} solves {_in_braces(row['items'])}" for row in rows), [summary]),
    )


def matrix(problem: ProblemFunction) -> bytes:
    return as_csv([problem.skills + problem.items, *problem.to_matrix().tolist()])


def solutions(items: Sequence[str], minimal: SetFamily) -> Rendered:
    sets = [sorted(members) for members in minimal]
    summary = f"{counted(len(sets), 'minimal set')} of skills for {_in_braces(items)}."
    return Rendered({"items": items, "minimal_states": sets}, [*map(_in_braces, sets), summary])


def fringes(model: CompetenceModel, state: Sequence[str]) -> Rendered:
    single = {
        "performance": sorted(model.performance(state)),
        "inner_fringe": sorted(model.inner_fringe(state)),
        "outer_fringe": sorted(model.outer_fringe(state)),
        "effective_inner_fringe": sorted(model.effective_inner_fringe(state)),
        "effective_outer_fringe": sorted(model.effective_outer_fringe(state)),
    }
    collective = {
        "collective_inner_fringe": [sorted(members) for members in model.collective_inner_fringe(state)],
        "collective_outer_fringe": [sorted(members) for members in model.collective_outer_fringe(state)],
    }
    shown = {name: _in_braces(members) for name, members in single.items()}
    shown |= {name: _in_braces(map(_in_braces, sets)) for name, sets in collective.items()}
    lines = [f"{name.replace('_', ' '):<24} {text}" for name, text in shown.items()]
    return Rendered({"skills": state, **single, **collective}, lines)
