"""search, classes and coverage."""

from typing import Annotated

from typer import Option

from skillglue.catalog.matches import Match
from skillglue.cli import options
from skillglue.cli.options import Sources, classes_in, files_of, refuse_overwriting, require_objects
from skillglue.cli.output import show, working
from skillglue.formats.saving import save
from skillglue.render import payloads, spreadsheet, text
from skillglue.render.phrases import Phrases

Limit = Annotated[int, Option(min=0, metavar="N", help="How many to show.")]


def search(
    sources: Sources,
    teaches: Annotated[
        list[str] | None, Option(metavar="CLASSES", help="Goals; a hit matches them all.")
    ] = None,
    match: Annotated[Match, Option(help="The weakest kind of match to show.")] = Match.LOOSE,
    ready_for: Annotated[
        list[str] | None, Option(metavar="CLASSES", help="Keep what a learner who knows these can start.")
    ] = None,
    short: Annotated[
        int, Option(min=0, metavar="N", help="With --ready-for: allow N unmet requirements.")
    ] = 0,
    after: Annotated[str | None, Option(metavar="ID", help="Keep what this object makes ready.")] = None,
    before: Annotated[str | None, Option(metavar="ID", help="Keep what prepares for this object.")] = None,
    language: Annotated[str | None, Option(metavar="TAG", help="Keep this language, such as en.")] = None,
    max_minutes: Annotated[
        float | None, Option(min=0, metavar="N", help="Keep what takes no longer.")
    ] = None,
    words: Annotated[str | None, Option(metavar="TEXT", help="Keep titles with all these words.")] = None,
    limit: Limit = 20,
    offset: Annotated[int, Option(min=0, metavar="N", help="How many to skip.")] = 0,
    proofs: Annotated[bool, Option("--proofs", help="Show why each one matches.")] = False,
    as_json: options.Json = False,
) -> None:
    """Find objects by what they teach, across taxonomies, and by who can start them."""
    catalog = sources.load()
    require_objects(catalog)
    with working("Searching"):
        results = catalog.search(
            classes_in(catalog, teaches),
            None if ready_for is None else classes_in(catalog, ready_for),
            limit,
            offset=offset,
            match=match,
            short=short,
            after=after,
            before=before,
            language=language,
            max_minutes=max_minutes,
            words=words,
        )
    show(
        as_json,
        lambda: payloads.search(catalog, results),
        lambda: text.search(catalog, results, offset, proofs),
    )


def classes(
    sources: Sources,
    words: Annotated[str, Option(metavar="TEXT", help="Words of the label or code; beginnings will do.")],
    limit: Limit = 20,
    as_json: options.Json = False,
) -> None:
    """Find classes by words of their label or code."""
    catalog = sources.load()
    found = catalog.find_classes(words, limit)
    show(
        as_json,
        lambda: {"classes": [payloads.described(c) for c in found]},
        lambda: [f"{Phrases(catalog).show(c.id)}  {c.id}" for c in found] or ["No class has those words."],
    )


def coverage(
    sources: Sources,
    taxonomy: Annotated[
        str | None, Option(metavar="NAME", help="Its title, IRI or file. Default: every one.")
    ] = None,
    csv: options.Csv = None,
    html: options.Html = None,
    as_json: options.Json = False,
) -> None:
    """Say how far the objects teach each class of a taxonomy."""
    catalog = sources.load()
    require_objects(catalog)
    refuse_overwriting(files_of(catalog), csv, html)
    with working("Measuring coverage"):
        result = catalog.coverage(taxonomy)
    if csv:
        save(csv, spreadsheet.coverage(payloads.coverage(catalog, result)))
    if html:
        from skillglue.render import html as pages

        save(html, pages.coverage_page(catalog, result).encode())
    show(as_json, lambda: payloads.coverage(catalog, result), lambda: text.coverage(catalog, result))
