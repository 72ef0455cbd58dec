"""The `classes` command."""

from click import option

from skillglue.cli import options
from skillglue.cli.options import Embeddings, Sources
from skillglue.cli.output import command, show, working
from skillglue.model.values import to_json
from skillglue.render.phrases import Phrases


@command()
@options.sources
@option("--words", required=True, metavar="TEXT", help="Their forms match, and beginnings will do.")
@options.limit
@options.embeddings
def classes(sources: Sources, words: str, limit: int, embeddings: Embeddings) -> None:
    """Find classes by words of their labels, code or description."""
    catalog = sources.load()
    with working("Searching"):
        if embeddings:
            from skillglue.suggest.search import classes_by_meaning

            found = classes_by_meaning(catalog, words, limit, embeddings=embeddings)
        else:
            found = catalog.find_classes(words, limit)
    show(
        lambda: {"classes": to_json(found)},
        lambda: [f"{Phrases(catalog).show(c.id)}  {c.id}" for c in found] or ["No class has those words."],
    )
