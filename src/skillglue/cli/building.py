"""plan and assemble."""

from collections.abc import Sequence

from click import option

from skillglue.catalog import GapsError, UnreachableError
from skillglue.catalog.guards import require_objects
from skillglue.cli import options
from skillglue.cli.options import (
    Sources,
    classes_in,
    files_of,
    objects_in,
    refuse_overwriting,
)
from skillglue.cli.output import command, show, warn, working
from skillglue.model import InputError
from skillglue.render import payloads, text

_NOT_ASSEMBLED = (
    "Not assembled. Close the gaps, name what learners bring with --knows, "
    "or make the gaps entry requirements with --allow-gaps."
)


@command()
@options.sources
@option("--goal", "--goals", multiple=True, required=True, metavar="CLASSES", help="What to reach.")
@options.knows
@options.time_limit
@options.order_output("Also write the order as CSV, for `assemble --order`.")
def plan(
    sources: Sources, goal: Sequence[str], knows: Sequence[str], time_limit: float, output: str | None
) -> None:
    """Find the objects, in order, that reach a goal in the fewest minutes."""
    from skillglue.formats.tables import id_list

    catalog = sources.load()
    require_objects(catalog.index)
    refuse_overwriting(files_of(catalog), output)
    if not (goals := classes_in(catalog, goal)):
        raise InputError("--goal is empty. Name a class.")
    try:
        with working("Planning"):
            result = catalog.plan(goals, classes_in(catalog, knows), time_limit)
    except UnreachableError as error:
        refusal = {"ok": False, "message": str(error), "goals": error.goals, "blocking": error.blocking}
        show(lambda: refusal, lambda: [f"No plan: {refusal['message']}"], ok=False)
        return
    if output:
        id_list.write(result.objects, output)
    show(lambda: payloads.plan(catalog, result), lambda: text.plan(catalog, result))


@command()
@options.sources
@options.order
@option("--id", default="assembly", metavar="ID", help="The new object's id; best an IRI.")
@option("--title", default="", help="Its title.")
@options.knows
@option("--allow-gaps", is_flag=True, help="Let gaps become entry requirements.")
@option(
    "--output", "-o", multiple=True, metavar="FILE", help="Write its metadata: .xml (LOM), .jsonld or .ttl."
)
def assemble(
    sources: Sources,
    order: Sequence[str],
    id: str,
    title: str,
    knows: Sequence[str],
    allow_gaps: bool,
    output: Sequence[str],
) -> None:
    """Describe a sequence as one learning object, and write its metadata."""
    from skillglue.formats.objects import writing

    for path in output:
        writing.format_of(path)  # a wrong extension should be refused before anything is written
    catalog = sources.load()
    require_objects(catalog.index)
    refuse_overwriting([*files_of(catalog), *order], *output)
    try:
        with working("Assembling"):
            whole = catalog.assemble(
                objects_in(catalog, order), id, title, classes_in(catalog, knows), allow_gaps
            )
    except GapsError as error:
        gaps = error.gaps
        warn([_NOT_ASSEMBLED])
        show(lambda: payloads.refusal(catalog, gaps), lambda: text.gaps(catalog, gaps), ok=False)
        return
    warn(f"warning: {warning}" for warning in whole.warnings)
    for path in output:
        writing.write(whole, path)
    show(
        lambda: payloads.learning_object(catalog, whole),
        lambda: text.learning_object(catalog, whole),
    )
