"""The `search` command."""

from collections.abc import Sequence
from typing import Unpack

from click import Choice, FloatRange, IntRange, option

from skillglue.catalog import Catalog
from skillglue.catalog.relevance import rank_once
from skillglue.catalog.search import Match, Options
from skillglue.cli import options
from skillglue.cli.names import classes_in
from skillglue.cli.options import Embeddings, Sources
from skillglue.cli.output import command, counting, show
from skillglue.render.json.search import search_json
from skillglue.render.text.search import search_lines


@command()
@options.sources
@option("--teaches", multiple=True, metavar="CLASSES", help="Goals; a hit matches them all.")
@option("--match", type=Choice([m.value for m in Match]), default="loose", help="The weakest match to show.")
@option(
    "--ready-for", multiple=True, metavar="CLASSES", help="Keep what a learner who knows these can start."
)
@option(
    "--short", type=IntRange(0), default=0, metavar="N", help="With --ready-for: allow N unmet requirements."
)
@option("--after", metavar="ID", help="Keep what this object makes ready.")
@option("--before", metavar="ID", help="Keep what prepares for this object.")
@option("--language", metavar="TAG", help="Keep this language, such as en.")
@option("--max-minutes", type=FloatRange(0), metavar="N", help="Keep what takes no longer.")
@option("--words", metavar="TEXT", help="Keep what has all these words, the most relevant first.")
@options.limit
@option("--offset", type=IntRange(0), default=0, metavar="N", help="How many to skip.")
@option("--proofs", is_flag=True, help="Show why each one matches.")
@options.embeddings
def search(
    sources: Sources,
    teaches: Sequence[str],
    ready_for: Sequence[str],
    limit: int,
    proofs: bool,
    embeddings: Embeddings,
    **filters: Unpack[Options],
) -> None:
    """Find objects by their words, by what they teach, and by who can start them."""
    catalog = sources.load()
    with counting("Searching") as progress:
        filters["ranker"] = rank_once
        if embeddings:
            from skillglue.suggest.search import MeaningRanker

            filters["ranker"] = MeaningRanker(embeddings, progress)
        known = _classes(catalog, ready_for, embeddings) if ready_for else None
        results = catalog.search(_classes(catalog, teaches, embeddings), known, limit, **filters)
    show(
        lambda: search_json(catalog, results),
        lambda: search_lines(catalog, results, filters["offset"], proofs),
    )


def _classes(catalog: Catalog, values: Sequence[str], model: Embeddings) -> list[str]:
    if model is None:
        return classes_in(catalog, values)
    from skillglue.suggest.search import offering_by_meaning

    with offering_by_meaning(catalog, model):
        return classes_in(catalog, values)
