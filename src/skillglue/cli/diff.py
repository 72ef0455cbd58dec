"""The `diff` command."""

from collections.abc import Sequence

from click import option

from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, working
from skillglue.render.json.diff import diff_json
from skillglue.render.text.diff import diff_lines


@command()
@options.sources
@option("--old", multiple=True, required=True, metavar="SOURCE", help="The old taxonomy, mapping or objects.")
@option("--new", multiple=True, required=True, metavar="SOURCE", help="Its new version.")
def diff(sources: Sources, old: Sequence[str], new: Sequence[str]) -> None:
    """Say what a new version of a taxonomy, a mapping or the objects changes in the check."""
    before, after = sources.load(*old, quiet=True), sources.load(*new)
    with working("Comparing"):
        result = before.diff(after)
    show(
        lambda: diff_json(before, after, result),
        lambda: diff_lines(before, after, result),
        result.ok,
    )
