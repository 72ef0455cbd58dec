"""The `assemble` command."""

from collections.abc import Sequence

from click import option

from skillglue.catalog import GapsError
from skillglue.cli import options
from skillglue.cli.options import Sources, classes_in, course_in, files_of, refuse_overwriting
from skillglue.cli.output import command, show, warn, working
from skillglue.render.json.check import gaps_json
from skillglue.render.json.objects import object_json
from skillglue.render.text.check import gaps_lines
from skillglue.render.text.objects import object_lines

_NOT_ASSEMBLED = (
    "Not assembled. Close the gaps, name what learners bring with --knows, "
    "or make the gaps entry requirements with --allow-gaps."
)


@command()
@options.sources
@options.order
@options.parallel
@options.any_order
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
    parallel: bool,
    any_order: bool,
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
    refuse_overwriting([*files_of(catalog), *order], *output)
    try:
        with working("Assembling"):
            whole = catalog.assemble(
                course_in(catalog, order, parallel, any_order),
                id,
                title,
                classes_in(catalog, knows),
                allow_gaps,
            )
    except GapsError as error:
        gaps = error.gaps
        warn([_NOT_ASSEMBLED])
        show(lambda: gaps_json(catalog, gaps), lambda: gaps_lines(catalog, gaps), ok=False)
        return
    warn(f"warning: {warning}" for warning in whole.warnings)
    for path in output:
        writing.write(whole, path)
    show(
        lambda: object_json(catalog, whole),
        lambda: object_lines(catalog, whole),
    )
