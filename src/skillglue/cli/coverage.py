"""The `coverage` command."""

from click import option

from skillglue.cli import options
from skillglue.cli.options import Sources, files_of
from skillglue.cli.output import command, show, working
from skillglue.formats.saving import refuse_overwriting, save
from skillglue.render.coverage_table import MOST_OBJECTS, coverage_csv
from skillglue.render.json.coverage import coverage_json
from skillglue.render.text.coverage import coverage_lines


@command()
@options.sources
@option("--taxonomy", metavar="TAXONOMY", help="Its title, IRI or file. Default: every one.")
@options.csv
@options.html
def coverage(sources: Sources, taxonomy: str | None, csv: str | None, html: str | None) -> None:
    """Say how far the objects teach each class of a taxonomy."""
    catalog = sources.load()
    refuse_overwriting(files_of(catalog), csv, html)
    with working("Measuring coverage"):
        result = catalog.coverage(taxonomy)
        if csv:
            listed = catalog.coverage(taxonomy, MOST_OBJECTS)
            save(csv, coverage_csv(coverage_json(catalog, listed)))
    if html:
        from skillglue.render import html as pages

        save(html, pages.coverage_page(catalog, result).encode())
    show(lambda: coverage_json(catalog, result), lambda: coverage_lines(catalog, result))
