"""The `search` command."""

from collections.abc import Sequence
from typing import Unpack

from click import Choice, FloatRange, IntRange, option

from skillglue.catalog.search import Match, Options
from skillglue.cli import options
from skillglue.cli.options import Sources, classes_in
from skillglue.cli.output import command, show, working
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
@option("--words", metavar="TEXT", help="Keep titles with all these words.")
@options.limit
@option("--offset", type=IntRange(0), default=0, metavar="N", help="How many to skip.")
@option("--proofs", is_flag=True, help="Show why each one matches.")
def search(
    sources: Sources,
    teaches: Sequence[str],
    ready_for: Sequence[str],
    limit: int,
    proofs: bool,
    **filters: Unpack[Options],
) -> None:
    """Find objects by what they teach, across taxonomies, and by who can start them."""
    catalog = sources.load()
    with working("Searching"):
        known = classes_in(catalog, ready_for) if ready_for else None
        results = catalog.search(classes_in(catalog, teaches), known, limit, **filters)
    show(
        lambda: search_json(catalog, results),
        lambda: search_lines(catalog, results, filters["offset"], proofs),
    )
