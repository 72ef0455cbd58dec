"""The `info` command."""

from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show
from skillglue.render.json.sources import info_json
from skillglue.render.text.sources import info_lines


@command()
@options.sources
def info(sources: Sources) -> None:
    """Say what each file was taken for, what was read, and what was skipped."""
    result = info_json(sources.load())
    show(lambda: result, lambda: info_lines(result))
