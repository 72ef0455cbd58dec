"""The `spaces` command."""

from click import argument, option

from skillglue.cli import options
from skillglue.cli.output import command, show
from skillglue.formats.saving import refuse_overwriting, save
from skillglue.model import InputError, ReadOptions
from skillglue.model.text import split_list
from skillglue.render import spaces as render
from skillglue.spaces import CompetenceModel, ProblemFunction, minimal_competencies


@command()
@argument("table")
@option("--solve", metavar="ITEMS", help="Instead, list the minimal sets of skills that solve these.")
@option("--exact", is_flag=True, help="With --solve: these items and no others.")
@option("--state", metavar="SKILLS", help="Instead, show this state's performance and fringes.")
@options.max_states(100_000)
@options.csv
@options.reading
def spaces(
    table: str,
    read_options: ReadOptions,
    solve: str | None,
    exact: bool,
    state: str | None,
    max_states: int,
    csv: str | None,
) -> None:
    """List each competence state of a skill function, with the items that it solves.

    TABLE has a row for each way to solve an item, and a column for each skill.
    """
    from skillglue.formats.tables.learners import skill_table

    if solve is not None and state is not None:
        raise InputError("--solve and --state are different questions. Leave one out.")
    if exact and solve is None:
        raise InputError("--exact narrows --solve. Add --solve ITEMS.")
    refuse_overwriting([table], csv)
    options.require_columns(read_options, [table])
    skill_map = skill_table.read(table, read_options)
    if solve is not None:
        items = _split_names(solve, skill_map.items)
        result = render.solutions(
            items, minimal_competencies(skill_map, items, exact=exact, max_states=max_states)
        )
    elif state is not None:
        result = render.fringes(CompetenceModel(skill_map), _split_names(state, skill_map.skills))
    else:
        result = render.states(ProblemFunction(skill_map, max_states=max_states))
    if csv:
        save(csv, render.matrix(ProblemFunction(skill_map, max_states=max_states)))
    show(lambda: result.payload, lambda: result.lines)


def _split_names(text: str, names: tuple[str, ...]) -> list[str]:
    return [text] if text in names else split_list(text, ";,")
