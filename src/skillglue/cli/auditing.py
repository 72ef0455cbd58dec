"""info, lint and diff."""

from collections.abc import Sequence

from click import option

from skillglue.catalog.guards import require_objects
from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, working
from skillglue.render import audit_text, payloads, text


@command()
@options.sources
def info(sources: Sources) -> None:
    """Say what each file was taken for, what was read, and what was skipped."""
    result = payloads.info(sources.load())
    show(lambda: result, lambda: audit_text.info(result))


@command()
@options.sources
@option("--ignore", multiple=True, metavar="CODE", help="Leave out findings with this code.")
@option("--all", "everything", is_flag=True, help="Show every finding, not just five of each kind.")
def lint(sources: Sources, ignore: Sequence[str], everything: bool) -> None:
    """Find mistakes in taxonomies, mappings and tags."""
    catalog = sources.load(quiet=True)
    with working("Looking for mistakes"):
        result = catalog.lint([code.strip() for value in ignore for code in value.split(",")])
    most = len(result.findings) if everything else 5
    show(lambda: payloads.lint(result), lambda: audit_text.lint(result.findings, most), result.ok)


@command()
@options.sources
@option("--old", multiple=True, required=True, metavar="SOURCE", help="The old taxonomy or mapping.")
@option("--new", multiple=True, required=True, metavar="SOURCE", help="Its new version.")
def diff(sources: Sources, old: Sequence[str], new: Sequence[str]) -> None:
    """Say what a new version of a taxonomy or mapping changes for the objects in SOURCE."""
    before, after = sources.load(*old, quiet=True), sources.load(*new)
    require_objects(before.index)
    with working("Comparing"):
        result = before.diff(after)
    show(
        lambda: payloads.diff(before, after, result),
        lambda: text.diff(before, after, result),
        result.ok,
    )
