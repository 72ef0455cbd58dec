"""The `skillglue` program. Exit 0: fine; 1: gaps or lint errors found; 2: bad input or usage."""

import atexit
import gc
import os
import sys

import click

from skillglue.cli import auditing, building, checking, finding, learning, serving, spaces
from skillglue.cli.output import warn
from skillglue.model import Error

_SECTIONS: dict[str, tuple[click.Command, ...]] = {
    "Check": (checking.check, checking.explain, checking.readiness, spaces.spaces),
    "Find": (finding.search, finding.classes, finding.coverage),
    "Build": (building.plan, building.assemble),
    "Audit": (auditing.info, auditing.lint, auditing.diff),
    "Learners": (learning.diagnose, learning.fit, learning.trace),
    "Serve": (serving.serve, serving.import_, serving.export, serving.token),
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
