"""The `lint` command."""

from click import option

from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, working
from skillglue.render.json.sources import lint_json
from skillglue.render.text.sources import lint_lines


@command()
@options.sources
@option("--all", "everything", is_flag=True, help="Show every finding, not just five of each kind.")
def lint(sources: Sources, everything: bool) -> None:
    """Find mistakes in taxonomies, mappings and tags."""
    catalog = sources.load(quiet=True)
    with working("Looking for mistakes"):
        result = catalog.lint(sources.read_options.ignore)
    most = len(result.findings) if everything else 5
    show(lambda: lint_json(result), lambda: lint_lines(result.findings, most), result.ok)
