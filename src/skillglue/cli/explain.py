"""The `explain` command."""

from collections.abc import Sequence

from click import option

from skillglue.cli import options
from skillglue.cli.names import classes_in
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show
from skillglue.render.json.check import explain_json
from skillglue.render.text.check import explain_lines


@command()
@options.sources
@option("--class", "-c", "name", required=True, metavar="CLASS", help="The class to explain.")
@options.knows
@options.max_states(1_000)
def explain(sources: Sources, name: str, knows: Sequence[str], max_states: int) -> None:
    """Say what a class covers and what suffices for it, or with --knows, why it is covered or not."""
    catalog = sources.load()
    explanation = catalog.explain(name, classes_in(catalog, knows))
    show(
        lambda: explain_json(catalog, explanation, max_states),
        lambda: explain_lines(catalog, explanation, max_states),
        not knows or explanation.gap is None,
    )
