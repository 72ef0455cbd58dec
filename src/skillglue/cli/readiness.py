"""The `readiness` command."""

from collections.abc import Sequence

from click import option

from skillglue.cli import options
from skillglue.cli.names import objects_in
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, warn_of, working
from skillglue.model import Location
from skillglue.render.json.readiness import readiness_json
from skillglue.render.text.readiness import readiness_lines


@command()
@options.sources
@option("--learners", required=True, metavar="FILE", help="A table with the columns learner and knows.")
@option("--objects", multiple=True, metavar="IDS", help="Also say who can start all of these objects.")
def readiness(sources: Sources, learners: str, objects: Sequence[str]) -> None:
    """Say which objects each learner can start, and which learners are alike."""
    from skillglue.formats.answers.coded_columns import lookalikes
    from skillglue.formats.tables.learners import learner_table

    catalog = sources.load(tables=[learners])
    with working("Comparing learners"):
        states = {
            name: catalog.resolve_list(cell, place)
            for name, cell, place in learner_table.read(learners, sources.read_options)
        }
        result = readiness_json(catalog, catalog.problem_function(states), objects_in(catalog, objects) or ())
    warn_of(lookalikes(list(states), "learners", Location(learners)))
    show(lambda: result, lambda: readiness_lines(catalog, result))
