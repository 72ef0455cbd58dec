"""The `convert` command."""

from pathlib import PurePath

from click import Choice, option

from skillglue.catalog.convert.forms import NAMES
from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, warn, working
from skillglue.formats.saving import refuse_overwriting
from skillglue.render.json.convert import conversion_json
from skillglue.render.text.convert import conversion_lines, loss_lines


@command()
@options.sources
@option("--to", required=True, type=Choice(NAMES, case_sensitive=False), help="The form to write.")
@option("--output", "-o", required=True, metavar="FILE", help="Its extension chooses the syntax.")
@option("--taxonomy", metavar="TAXONOMY", help="Its title, IRI or file. Default: every one.")
@option("--only", type=Choice(["framework", "objects"]), help="What a table holds, where both are loaded.")
@option("--also-in", metavar="TAXONOMY", help="Tag objects with the classes that they cover in this one too.")
def convert(
    sources: Sources, to: str, output: str, taxonomy: str | None, only: str | None, also_in: str | None
) -> None:
    """Write the sources in a form that another system reads."""
    refuse_overwriting([*sources.paths, sources.db], output)
    catalog = sources.load()
    with working("Converting"):
        conversion = catalog.convert(
            to, taxonomy, only=only, extension=PurePath(output).suffix, also_in=also_in
        )
        conversion.write(output)
    warn(loss_lines(conversion))
    show(lambda: conversion_json(catalog, conversion), lambda: conversion_lines(conversion, output))
