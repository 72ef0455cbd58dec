"""The `suggest` commands."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click
from click import Choice, IntRange, option

from skillglue.catalog import Catalog
from skillglue.cli import options
from skillglue.cli.options import Embeddings, Sources
from skillglue.cli.output import Command, counting, show, working
from skillglue.render.json.suggest import mapping_suggestions_json, tag_suggestions_json
from skillglue.render.text.suggest import suggestion_lines, written_lines

if TYPE_CHECKING:
    from skillglue.formats.tables.review_table import ReviewLayout
    from skillglue.suggest.reviewing import ReviewTable

_limit = option("--limit", type=IntRange(1), default=5, metavar="N", help="The most candidates for each.")
_output = option(
    "--output", "-o", metavar="FILE", help="Write a review table, .csv or .xlsx. Its decisions are kept."
)


@click.group()
def suggest() -> None:
    """Suggest tags or mappings, for a person to accept or reject."""


@suggest.command(cls=Command)
@options.sources
@option("--taxonomy", metavar="TAXONOMY", help="Its title, IRI or file. Default: every one.")
@option(
    "--kind", type=Choice(["addresses", "teaches", "requires"]), default="addresses", help="The kind of tag."
)
@option("--all", "every", is_flag=True, help="Also for the objects that have such tags.")
@_limit
@_output
@options.embeddings
def tags(
    sources: Sources,
    taxonomy: str | None,
    kind: str,
    every: bool,
    limit: int,
    output: str | None,
    embeddings: Embeddings,
) -> None:
    """Suggest what objects address, teach or require."""
    from skillglue.formats.tables.review_table import TAGS
    from skillglue.suggest.reviewing import suggest_tags

    catalog = _load(sources, output, TAGS)
    with counting("Suggesting tags") as progress:
        table = suggest_tags(
            catalog, taxonomy, kind, limit=limit, all=every, embeddings=embeddings or False, progress=progress
        )
    table = _write(table, output)

    def lines() -> Iterator[str]:
        yield from (
            written_lines(output, table, "object") if output else suggestion_lines(catalog, table, "object")
        )
        if not (table.pending or every):
            yield "Objects that have such tags get suggestions only with --all."

    show(lambda: tag_suggestions_json(catalog, table), lines)


@suggest.command(cls=Command)
@options.sources
@option("--from", "source", required=True, metavar="TAXONOMY", help="Its title, IRI or file.")
@option("--to", "target", required=True, metavar="TAXONOMY", help="The taxonomy to find matches in.")
@_limit
@_output
@options.embeddings
def mappings(
    sources: Sources,
    source: str,
    target: str,
    limit: int,
    output: str | None,
    embeddings: Embeddings,
) -> None:
    """Suggest a crosswalk from one taxonomy to another."""
    from skillglue.formats.tables.review_table import MAPPINGS
    from skillglue.suggest.reviewing import suggest_mappings

    catalog = _load(sources, output, MAPPINGS)
    with counting("Suggesting mappings") as progress:
        table = suggest_mappings(
            catalog, source, target, limit=limit, embeddings=embeddings or False, progress=progress
        )
    table, nouns = _write(table, output), ("class", "classes")
    show(
        lambda: mapping_suggestions_json(catalog, table),
        lambda: written_lines(output, table, *nouns) if output else suggestion_lines(catalog, table, *nouns),
    )


def _load(sources: Sources, output: str | None, layout: "ReviewLayout") -> Catalog:
    """An output that exists is learned from. One that cannot be replaced is refused before the long work."""
    from skillglue.formats.tables.review_writer import read_replaced

    if output and read_replaced(output, layout, sources.read_options) and sources.given:
        named = set(map(os.path.realpath, sources.paths))
        return sources.load(*(() if os.path.realpath(output) in named else (output,)))
    return sources.load()


def _write(table: "ReviewTable", output: str | None) -> "ReviewTable":
    with working("Writing"):
        return table.write(output) if output else table
