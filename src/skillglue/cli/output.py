"""Results go to stdout; progress and warnings go to stderr."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from threading import Event, Thread
from time import monotonic
from typing import Any, TextIO

import click

from skillglue.model import Finding
from skillglue.model.errors import UnreadError
from skillglue.model.messages import Argument, spell

# Control characters in users' text would drive the terminal.
_PRINTABLE = dict.fromkeys((*range(32), *range(127, 160)), " ")
_PLAIN = _PRINTABLE | str.maketrans({"“": '"', "”": '"', "…": "...", "’": "'"})
_PATIENCE = 1.0  # seconds before a wait shows progress
_LOG_SECONDS = 10.0  # between lines of progress, where there is no terminal


def _is_unicode(stream: TextIO) -> bool:
    return (stream.encoding or "utf-8").lower().startswith("utf")


def _write(stream: TextIO, lines: Iterable[str]) -> None:
    table, encoding = _PRINTABLE if _is_unicode(stream) else _PLAIN, stream.encoding or "utf-8"
    remaining = (spell(line, as_option) for line in lines)
    try:
        while batch := list(islice(remaining, 1_000)):
            keep = table is _PRINTABLE
            text = "".join(
                f"{line if keep and line.isprintable() else line.translate(table)}\n" for line in batch
            )
            stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except BrokenPipeError:  # as with `| head`: the exit status should still give the verdict
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def warn(lines: Iterable[str]) -> None:
    _write(sys.stderr, lines)


def warn_of(findings: Sequence[Finding]) -> None:
    if findings:
        from skillglue.render.text.sources import findings_lines

        warn(findings_lines(findings, most=3))


def warn_with_result(findings: Iterable[Finding]) -> None:
    """Hold these back until the command ends, since its refusal may say the same."""
    click.get_current_context().meta.setdefault("warnings", []).extend(findings)


def _release_warnings(context: click.Context, refusal: Sequence[Finding] = ()) -> None:
    held = [
        finding
        for finding in context.meta.pop("warnings", ())
        if not any(f.location == finding.location and f.message.startswith(finding.message) for f in refusal)
    ]
    warn_of(held)


def as_option(argument: Argument) -> str:
    name = argument.name.replace("_", "-")
    if not name:
        return ""
    if argument.value is False:
        return f"--no-{name}"
    return f"--{name}" if argument.value is None or argument.value is True else f"--{name} {argument.value}"


class LoadingOption(click.Option):
    """It says how the sources are loaded. Help lists these after the command's own."""


class Command(click.Command):
    """Every command has --json, which `show` obeys."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params.append(click.Option(["--json"], is_flag=True, help="Print JSON."))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": [], "Loading the sources": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                is_loading = isinstance(parameter, LoadingOption)
                sections["Loading the sources" if is_loading else "Options"].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.meta["json"] = ctx.params.pop("json")
        try:
            return super().invoke(ctx)
        except UnreadError as error:
            _release_warnings(ctx, refusal=error.findings[:1])
            raise
        finally:
            _release_warnings(ctx)


def command(name: str | None = None) -> Callable[[Callable[..., None]], Command]:
    return click.command(name, Command)


def show(payload: Callable[[], object], lines: Callable[[], Iterable[str]], ok: bool = True) -> None:
    """Print a result one way or the other, and exit with 1 unless it is ok."""
    context = click.get_current_context()
    _release_warnings(context)
    _write(sys.stdout, [json.dumps(payload(), allow_nan=False)] if context.meta["json"] else lines())
    if not ok:
        context.exit(1)


@contextmanager
def working(what: str) -> Iterator[Callable[[str], None]]:
    """On a terminal, show a spinner if the work takes long. The function given changes its text."""
    done = Event()
    status = [what]

    def spin() -> None:
        if done.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (SpinnerColumn("line"), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as progress:
            task = progress.add_task(status[-1], total=None)
            while not done.wait(0.1):
                progress.update(task, description=status[-1])

    spinner = Thread(target=spin if sys.stderr.isatty() else None, daemon=True)
    spinner.start()
    try:
        yield status.append
    finally:
        done.set()
        spinner.join()


@contextmanager
def counting(what: str) -> Iterator[Callable[[int, int], None]]:
    """A spinner on a terminal, and an occasional line in a log."""
    logged = monotonic()

    def report(done: int, total: int) -> None:
        nonlocal logged
        status(text := f"{what}: {done:,} of {total:,}")
        if not sys.stderr.isatty() and monotonic() - logged > _LOG_SECONDS:
            logged = monotonic()
            warn([text])

    with working(what) as status:
        yield report
