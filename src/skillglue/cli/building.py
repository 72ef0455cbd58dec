"""plan and assemble."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from skillglue.cli import options
from skillglue.cli.options import (
    Sources,
    classes_in,
    files_of,
    objects_in,
    refuse_overwriting,
    require_objects,
)
from skillglue.cli.output import show, warn, working
from skillglue.render import payloads, text


def plan(
    sources: Sources,
    goal: Annotated[
        list[str], Option("--goal", "--goals", metavar="CLASSES", help="What the learner should reach.")
    ],
    knows: options.Knows = None,
    time_limit: options.TimeLimit = 10.0,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Also write the order, for --order.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find the objects, in order, that reach a goal in the fewest minutes."""
    from skillglue.catalog.planning import UnreachableError
    from skillglue.formats import id_list

    catalog = sources.load()
    require_objects(catalog)
    refuse_overwriting(files_of(catalog), output)
    try:
        with working("Planning"):
            result = catalog.plan(classes_in(catalog, goal), classes_in(catalog, knows), time_limit)
    except UnreachableError as error:
        refusal = {"ok": False, "message": str(error), "goals": error.goals, "blocking": error.blocking}
        show(as_json, lambda: refusal, lambda: [f"No plan: {refusal['message']}"])
        raise typer.Exit(1) from None
    if output:
        id_list.write(result.objects, output)
    show(as_json, lambda: payloads.plan(catalog, result), lambda: text.plan(catalog, result))


def assemble(
    sources: Sources,
    order: options.Order = None,
    id: Annotated[str, Option("--id", metavar="ID", help="The new object's id; best an IRI.")] = "assembly",
    title: Annotated[str, Option(metavar="TEXT", help="Its title.")] = "",
    knows: options.Knows = None,
    allow_gaps: Annotated[bool, Option("--allow-gaps", help="Let gaps become entry requirements.")] = False,
    output: Annotated[
        list[Path] | None,
        Option("--output", "-o", metavar="FILE", help="Write its metadata: .xml (LOM), .jsonld or .ttl."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Describe a sequence as one learning object, and write its metadata."""
    from skillglue.catalog.assemble import GapsError
    from skillglue.formats import writing

    for path in output or ():
        writing.format_of(path)  # a wrong extension should be refused before anything is written
    catalog = sources.load()
    require_objects(catalog)
    refuse_overwriting([*files_of(catalog), *(order or ())], *(output or ()))
    try:
        with working("Assembling"):
            whole = catalog.assemble(
                objects_in(catalog, order), id, title, classes_in(catalog, knows), allow_gaps
            )
    except GapsError as error:
        gaps = error.gaps
        warn(["Not assembled. Close the gaps, or make them entry requirements with --allow-gaps."])
        show(as_json, lambda: payloads.refusal(catalog, gaps), lambda: text.gaps(catalog, gaps))
        raise typer.Exit(1) from None
    warn(f"warning: {warning}" for warning in whole.warnings)
    for path in output or ():
        writing.write(whole, path)
    show(
        as_json,
        lambda: payloads.learning_object(catalog, whole),
        lambda: text.learning_object(catalog, whole),
    )
