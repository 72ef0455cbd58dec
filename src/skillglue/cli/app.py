"""The `skillglue` program. Exit 0: fine; 1: gaps or lint errors found; 2: bad input or usage."""

import os
import sys
from typing import Annotated

import typer

from skillglue.cli import auditing, building, checking, finding, serving, spaces
from skillglue.cli.options import with_sources
from skillglue.cli.output import warn
from skillglue.model import Error

app = typer.Typer(
    help="Check, search and assemble learning objects by competency, across taxonomies.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_PANELS = {
    "Check": (checking.check, checking.explain, checking.readiness, spaces.spaces),
    "Find": (finding.search, finding.classes, finding.coverage),
    "Build": (building.plan, building.assemble),
    "Audit": (auditing.info, auditing.lint, auditing.diff),
    "Serve": (serving.serve, serving.import_, serving.export),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(with_sources(command))
app.add_typer(serving.token, name="token", rich_help_panel="Serve")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"skillglue {version('skillglue')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="skillglue")
    except Error as error:
        warn([f"error: {error}"])
        sys.exit(2)
    except OSError as error:
        warn([f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}."])
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would try to flush again
        sys.exit(2)
