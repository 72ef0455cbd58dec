"""The `classes` command."""

from click import option

from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show
from skillglue.model.values import to_json
from skillglue.render.phrases import Phrases


@command()
@options.sources
@option("--words", required=True, metavar="TEXT", help="Words of the label or code; beginnings will do.")
@options.limit
def classes(sources: Sources, words: str, limit: int) -> None:
    """Find classes by words of their label or code."""
    catalog = sources.load()
    found = catalog.find_classes(words, limit)
    show(
        lambda: {"classes": to_json(found)},
        lambda: [f"{Phrases(catalog).show(c.id)}  {c.id}" for c in found] or ["No class has those words."],
    )
