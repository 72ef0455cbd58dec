"""The `plan` command."""

from collections.abc import Iterator, Sequence

from click import option

from skillglue.catalog import Catalog, UnreachableError
from skillglue.cli import options
from skillglue.cli.names import classes_in
from skillglue.cli.options import Sources, files_of
from skillglue.cli.output import command, show, working
from skillglue.formats.saving import refuse_overwriting
from skillglue.model import Course, UnknownNameError
from skillglue.model.text import split_list
from skillglue.render.json.plan import plan_json
from skillglue.render.text.plan import plan_lines


@command()
@options.sources
@option(
    "--goal", "--goals", multiple=True, required=True, metavar="GOALS", help="Classes to reach, or objects."
)
@options.knows
@options.time_limit
@options.order_output("Also write the order as CSV, for `assemble --order`.")
def plan(
    sources: Sources, goal: Sequence[str], knows: Sequence[str], time_limit: float, output: str | None
) -> None:
    """Find the objects, in order, that reach a goal in the fewest minutes."""
    from skillglue.formats.tables.objects import id_list

    catalog = sources.load()
    refuse_overwriting(files_of(catalog), output)
    try:
        with working("Planning"):
            result = catalog.plan(_goals(catalog, goal), classes_in(catalog, knows), time_limit)
    except UnreachableError as error:
        refusal = {"ok": False, "message": str(error), "goals": error.goals, "blocking": error.blocking}
        show(lambda: refusal, lambda: [f"No plan: {refusal['message']}"], ok=False)
        return
    if output:
        id_list.write(Course.from_order(result.objects), output)
    show(lambda: plan_json(catalog, result), lambda: plan_lines(catalog, result))


def _goals(catalog: Catalog, values: Sequence[str]) -> Iterator[str]:
    """What is no list of classes may name objects. Their titles may hold commas."""
    for value in values:
        try:
            yield from catalog.resolve_list(value)
        except UnknownNameError:
            has_title = any(catalog.record_of(id).title == value for id in catalog.objects)
            yield from [value.strip()] if has_title else split_list(value, ";" if ";" in value else ",")
