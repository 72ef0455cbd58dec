"""spaces."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skillglue.cli import options
from skillglue.cli.output import show
from skillglue.formats.saving import save
from skillglue.render import spaces as render
from skillglue.spaces import CompetenceModel, ProblemFunction, minimal_competencies


def spaces(
    table: Annotated[
        Path, Argument(metavar="TABLE", help="A row for each way to solve an item, a column per skill.")
    ],
    solve: Annotated[
        str | None, Option(metavar="ITEMS", help="Instead, list the minimal sets of skills that solve these.")
    ] = None,
    exact: Annotated[bool, Option("--exact", help="With --solve: these items and no others.")] = False,
    state: Annotated[
        str | None, Option(metavar="SKILLS", help="Instead, show this state's performance and fringes.")
    ] = None,
    max_states: options.MaxStates = 100_000,
    csv: options.Csv = None,
    as_json: options.Json = False,
) -> None:
    """List each competence state of a skill function, with the items that it solves."""
    from skillglue.formats import skill_table

    options.refuse_overwriting([table], csv)
    skill_map = skill_table.read(table)
    if solve is not None:
        items = _listed(solve, skill_map.items)
        result = render.solutions(
            items, minimal_competencies(skill_map, items, exact=exact, max_states=max_states)
        )
    elif state is not None:
        result = render.fringes(CompetenceModel(skill_map), _listed(state, skill_map.skills))
    else:
        result = render.states(ProblemFunction(skill_map, max_states=max_states))
    if csv:
        save(csv, render.matrix(ProblemFunction(skill_map, max_states=max_states)))
    show(as_json, lambda: result.payload, lambda: result.lines)


def _listed(text: str, names: tuple[str, ...]) -> list[str]:
    return [text] if text in names else [name.strip() for name in re.split("[;,]", text) if name.strip()]
