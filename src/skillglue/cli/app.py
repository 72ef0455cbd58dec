"""The `skillglue` program. Exit 0: fine; 1: gaps or lint errors found; 2: bad input or usage."""

import atexit
import gc
import os
import sys

import click

from skillglue.cli.assemble import assemble
from skillglue.cli.check import check
from skillglue.cli.classes import classes
from skillglue.cli.coverage import coverage
from skillglue.cli.diagnose import diagnose
from skillglue.cli.diff import diff
from skillglue.cli.explain import explain
from skillglue.cli.export import export
from skillglue.cli.fit import fit
from skillglue.cli.import_ import import_
from skillglue.cli.info import info
from skillglue.cli.lint import lint
from skillglue.cli.output import warn
from skillglue.cli.plan import plan
from skillglue.cli.readiness import readiness
from skillglue.cli.search import search
from skillglue.cli.serve import serve
from skillglue.cli.spaces import spaces
from skillglue.cli.token import token
from skillglue.cli.trace import trace
from skillglue.model import Error

_SECTIONS: dict[str, tuple[click.Command, ...]] = {
    "Check": (check, explain, readiness, spaces),
    "Find": (search, classes, coverage),
    "Build": (plan, assemble),
    "Audit": (info, lint, diff),
    "Learners": (diagnose, fit, trace),
    "Serve": (serve, import_, export, token),
}


class _Program(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, commands in _SECTIONS.items():
            with formatter.section(section):
                formatter.write_dl([(f"{c.name:<9}", c.get_short_help_str(100)) for c in commands])


@click.group(
    cls=_Program,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "show_default": True},
)
@click.version_option(package_name="skillglue")
def app() -> None:
    """Check, search and assemble learning objects by competency, across taxonomies.

    A SOURCE is a file or a folder of taxonomies, mappings or learning objects.
    """


def main() -> None:
    atexit.register(gc.freeze)  # spares the collection at exit, a tenth of a small check's time
    try:
        sys.exit(app(prog_name="skillglue", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except click.Abort:
        sys.exit(130)
    except Error as error:
        warn([f"error: {error}"])
    except OSError as error:
        warn([f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}."])
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush it again
    sys.exit(2)
