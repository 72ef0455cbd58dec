"""info, lint and diff."""

from typing import Annotated

from typer import Option

from skillglue.cli import options
from skillglue.cli.options import Sources, require_objects
from skillglue.cli.output import show, working
from skillglue.render import audit_text, payloads, text


def info(sources: Sources, as_json: options.Json = False) -> None:
    """Say what each file was taken for, what was read, and what was skipped."""
    result = payloads.info(sources.load())
    show(as_json, lambda: result, lambda: audit_text.info(result))


def lint(
    sources: Sources,
    ignore: Annotated[
        list[str] | None, Option(metavar="CODE", help="Leave out findings with this code.")
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Show every finding, not just five of each kind.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Find mistakes in taxonomies, mappings and tags."""
    catalog = sources.load(quiet=True)
    with working("Looking for mistakes"):
        result = catalog.lint([code.strip() for value in ignore or () for code in value.split(",")])
    most = len(result.findings) if everything else 5
    show(as_json, lambda: payloads.lint(result), lambda: audit_text.lint(result.findings, most), result.ok)


def diff(
    sources: Sources,
    old: Annotated[list[str], Option(metavar="SOURCE", help="The old version of a taxonomy or mapping.")],
    new: Annotated[list[str], Option(metavar="SOURCE", help="The new version.")],
    as_json: options.Json = False,
) -> None:
    """Say what a new version of a taxonomy or mapping changes for the objects in SOURCE."""
    before, after = sources.load(*old, quiet=True), sources.load(*new)
    require_objects(before)
    with working("Comparing"):
        result = before.diff(after)
    show(
        as_json,
        lambda: payloads.diff(before, after, result),
        lambda: text.diff(before, after, result),
        result.ok,
    )
