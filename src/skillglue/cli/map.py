"""The `map` command."""

from collections.abc import Sequence
from pathlib import PurePath

from click import IntRange, option

from skillglue.cli import options
from skillglue.cli.names import course_in
from skillglue.cli.options import Sources, files_of
from skillglue.cli.output import command, show, working
from skillglue.formats.saving import refuse_overwriting, save
from skillglue.formats.spreadsheet_writer import as_csv, as_xlsx
from skillglue.model import InputError, Location
from skillglue.render.curriculum_map import matrix_rows, shade
from skillglue.render.json.curriculum_map import map_json
from skillglue.render.text.curriculum_map import map_lines

_FORMATS = {".html": "html", ".htm": "html", ".xlsx": "xlsx", ".csv": "csv"}


@command()
@options.sources
@option("--taxonomy", metavar="TAXONOMY", help="The outcomes: its title, IRI or file. Default: every one.")
@option("--depth", type=IntRange(1), metavar="N", help="Show this many levels, and roll up the rest.")
@options.order
@options.html
@options.xlsx
@options.csv
@option("--output", "-o", multiple=True, metavar="FILE", help="Also write .html, .xlsx or .csv.")
def map(
    sources: Sources,
    taxonomy: str | None,
    depth: int | None,
    order: Sequence[str],
    output: Sequence[str],
    **named: str | None,
) -> None:
    """Show which objects introduce, reinforce, master and assess each outcome."""
    formats = {path: name for name, path in named.items() if path} | {p: _format_of(p) for p in output}
    catalog = sources.load()
    refuse_overwriting([*files_of(catalog), *order], *formats)
    with working("Mapping"):
        result = catalog.curriculum_map(taxonomy, depth, course_in(catalog, order, False, False))
        rows = matrix_rows(catalog, result) if set(formats.values()) - {"html"} else []
        for path, name in formats.items():
            if name == "html":
                from skillglue.render import html as pages

                save(path, pages.map_page(catalog, result).encode())
            else:
                save(path, as_csv(rows) if name == "csv" else as_xlsx(rows, "Curriculum map", shade=shade))
    show(lambda: map_json(catalog, result), lambda: map_lines(catalog, result))


def _format_of(path: str) -> str:
    if (name := _FORMATS.get(PurePath(path).suffix.lower())) is None:
        raise InputError("a map is written as .html, .xlsx or .csv. End the name in one.", Location(path))
    return name
