"""The `lint` command."""

from click import option

from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, working
from skillglue.cli.reporting import Reporter, reporting
from skillglue.render.annotations import of_findings
from skillglue.render.json.sources import lint_json
from skillglue.render.text.sources import lint_lines


@command()
@options.sources
@option("--all", "everything", is_flag=True, help="Show every finding, not just five of each kind.")
@reporting
def lint(sources: Sources, everything: bool, reporter: Reporter) -> None:
    """Find mistakes in taxonomies, mappings and tags."""
    catalog = sources.load(quiet=True)
    with working("Looking for mistakes"):
        result = catalog.lint(sources.read_options.ignore)
    most = len(result.findings) if everything else 5
    reporter.show(
        lambda: lint_json(result),
        lambda: lint_lines(result.findings, most),
        lambda: of_findings(result.findings),
        result.ok,
    )
