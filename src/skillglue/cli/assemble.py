"""The `assemble` command."""

from collections.abc import Sequence
from dataclasses import replace

from click import Choice, UsageError, option

from skillglue.catalog import GapsError
from skillglue.cli import options
from skillglue.cli.names import classes_in, course_in
from skillglue.cli.options import Sources, files_of
from skillglue.cli.output import command, show, warn, working
from skillglue.formats.saving import refuse_overwriting, save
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
@option("--skip-unlinked", is_flag=True, help="Leave out the parts that have no web address.")
@option(
    "--output",
    "-o",
    multiple=True,
    metavar="FILE",
    help="Write its metadata as .xml (LOM), .jsonld or .ttl, or a course for an LMS as .imscc.",
)
@option(
    "--cartridge",
    type=Choice(["1.1", "1.3"]),
    help="An .imscc file's version. 1.3 holds competencies; Moodle takes only 1.1, the default.",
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
    skip_unlinked: bool,
    output: Sequence[str],
    cartridge: str | None,
) -> None:
    """Describe a sequence as one learning object, and write its metadata or a cartridge."""
    from skillglue.formats.objects import writing

    formats = {path: writing.format_of(path) for path in output}
    if cartridge and "imscc" not in formats.values():
        raise UsageError("--cartridge is the version of a cartridge. Add -o FILE.imscc.")
    if cartridge == "1.3":
        formats |= {path: "imscc-1.3" for path, format in formats.items() if format == "imscc"}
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
                skip_unlinked=skip_unlinked,
            )
    except GapsError as error:
        gaps = error.gaps
        warn([_NOT_ASSEMBLED])
        show(lambda: gaps_json(catalog, gaps), lambda: gaps_lines(catalog, gaps), ok=False)
        return
    files = {path: writing.serialise(whole, format) for path, format in formats.items()}  # all, or none
    cautions = (caution for format in formats.values() for caution in writing.cautions([whole], format))
    whole = replace(whole, warnings=tuple(dict.fromkeys((*whole.warnings, *cautions))))
    warn(f"warning: {warning}" for warning in whole.warnings)
    for path, data in files.items():
        save(path, data)
    show(
        lambda: object_json(catalog, whole),
        lambda: object_lines(catalog, whole),
    )
