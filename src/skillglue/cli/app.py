"""The `skillglue` program. Exit 0: fine; 1: the answer is no; 2: bad input or usage; 3: it failed."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from itertools import chain
from keyword import iskeyword

import click

from skillglue.cli.output import warn
from skillglue.model import Error

_SECTIONS = {
    "Check": ("check", "explain", "readiness", "spaces"),
    "Find": ("search", "classes", "coverage", "map"),
    "Build": ("plan", "assemble", "suggest", "convert"),
    "Audit": ("info", "lint", "diff"),
    "Learners": ("diagnose", "fit", "trace"),
    "Serve": ("serve", "import", "export", "erase", "token"),
}


class _Commands(Mapping[str, click.Command]):
    """Each is the function of its name in the module of its name, which is imported only when needed."""

    def __iter__(self) -> Iterator[str]:
        return chain(*_SECTIONS.values())

    def __len__(self) -> int:
        return sum(map(len, _SECTIONS.values()))

    def __getitem__(self, name: str) -> click.Command:
        if name not in iter(self):
            raise KeyError(name)
        identifier = f"{name}_" if iskeyword(name) else name
        command: click.Command = getattr(import_module(f"skillglue.cli.{identifier}"), identifier)
        return command


class _Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, names in _SECTIONS.items():
            with formatter.section(section):
                formatter.write_dl([(f"{n:<9}", self.commands[n].get_short_help_str(100)) for n in names])


@click.group(
    cls=_Group,
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "show_default": True},
)
@click.version_option(package_name="skillglue")
def app() -> None:
    """Check, search and assemble learning objects by competency, across taxonomies.

    A SOURCE is a file or a folder of taxonomies, mappings or learning objects.
    """


def main() -> None:
    atexit.register(gc.freeze)  # or Python would search all that was loaded for cycles, only to end
    gc.set_threshold(700, 10, 1000)  # a full search for cycles walks the whole catalog, so it is rare
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # or its idle threads spin through the imports
    sys.exit(_run())


def _run() -> int:
    """The exit status. Only a command's verdict gives 1, which Python and click would also give a failure."""
    try:
        return app(prog_name="skillglue", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
    except (click.Abort, KeyboardInterrupt):
        return 130
    except Error as error:
        warn(["error: " + error.text])
    except OSError as error:
        warn([f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}."])
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush it again
    except SystemExit as error:
        return 3 if error.code else 0
    except BaseException as error:  # a panic in a Rust library is no Exception
        sys.excepthook(type(error), error, error.__traceback__)
        warn(["error: skillglue failed, so there is no answer. Please report the lines above."])
        return 3
    return 2
