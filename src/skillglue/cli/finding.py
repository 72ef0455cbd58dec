"""search, classes and coverage."""

from collections.abc import Sequence
from typing import Unpack

from click import Choice, FloatRange, IntRange, option

from skillglue.catalog.guards import require_objects
from skillglue.catalog.matches import Match
from skillglue.catalog.search import Options
from skillglue.cli import options
from skillglue.cli.options import Sources, classes_in, files_of, refuse_overwriting
from skillglue.cli.output import command, show, working
from skillglue.formats.saving import save
from skillglue.model import InputError
from skillglue.render import payloads, spreadsheet, text
from skillglue.render.phrases import Phrases

_limit = option("--limit", type=IntRange(0), default=20, metavar="N", help="How many to show.")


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
@_limit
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
    if filters["short"] and not (ready_for or filters["after"]):
        raise InputError("--short counts what a learner lacks. Add --ready-for, with what they know.")
    catalog = sources.load()
    require_objects(catalog.index)
    with working("Searching"):
        known = classes_in(catalog, ready_for) if ready_for else None
        results = catalog.search(classes_in(catalog, teaches), known, limit, **filters)
    show(
        lambda: payloads.search(catalog, results),
        lambda: text.search(catalog, results, filters["offset"], proofs),
    )


@command()
@options.sources
@option("--words", required=True, metavar="TEXT", help="Words of the label or code; beginnings will do.")
@_limit
def classes(sources: Sources, words: str, limit: int) -> None:
    """Find classes by words of their label or code."""
    catalog = sources.load()
    found = catalog.find_classes(words, limit)
    show(
        lambda: {"classes": [payloads.described(c) for c in found]},
        lambda: [f"{Phrases(catalog).show(c.id)}  {c.id}" for c in found] or ["No class has those words."],
    )


@command()
@options.sources
@option("--taxonomy", metavar="TAXONOMY", help="Its title, IRI or file. Default: every one.")
@options.csv
@options.html
def coverage(sources: Sources, taxonomy: str | None, csv: str | None, html: str | None) -> None:
    """Say how far the objects teach each class of a taxonomy."""
    catalog = sources.load()
    require_objects(catalog.index)
    refuse_overwriting(files_of(catalog), csv, html)
    with working("Measuring coverage"):
        result = catalog.coverage(taxonomy)
        if csv:
            listed = catalog.coverage(taxonomy, spreadsheet.MOST_OBJECTS)
            save(csv, spreadsheet.coverage(payloads.coverage(catalog, listed)))
    if html:
        from skillglue.render import html as pages

        save(html, pages.coverage_page(catalog, result).encode())
    show(lambda: payloads.coverage(catalog, result), lambda: text.coverage(catalog, result))
