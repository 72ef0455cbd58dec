"""A curriculum map as lines for a terminal, which is too narrow for a matrix."""

from skillglue.catalog import Catalog
from skillglue.catalog.curriculum_map import CurriculumMap
from skillglue.model.text import counted, listing, quoted
from skillglue.render.curriculum_map import LEGEND, say_cell, say_map, shortfalls
from skillglue.render.text.lines import Lines


def map_lines(catalog: Catalog, result: CurriculumMap) -> Lines:
    marked: dict[str, list[str]] = {}
    for row in result.rows:
        record = catalog.record_of(row.object)
        name = record.catalog_code or record.numbered_title or record.id
        for id, marks in row.cells.items():
            marked.setdefault(id, []).append(f"{name} {say_cell(marks)}")
    for outcome in result.outcomes:
        indent, lacking = "  " * min(outcome.depth, 20), ", ".join(shortfalls(outcome)).upper()
        yield f"{indent}{catalog.classes.show(outcome.id)}{lacking and ': '}{lacking}"
        if outcome.id in marked:
            yield f"{indent}    {listing(marked[outcome.id], 'and', most=12)}"
    yield ""
    yield from LEGEND.replace(". ", ".\n", 1).splitlines()
    yield f"{say_map(result)}, by {counted(len(result.rows), 'object')}."
    if left_out := sorted(catalog.objects.keys() - {row.object for row in result.rows}):
        yield f"Not in this course, so not on the map: {quoted(left_out)}."
    if not all(outcome.connected for outcome in result.outcomes):
        yield "Not connected: no mapping leads there from what the objects teach. Load a crosswalk."
    if len(result.taxonomies) > 1:
        yield f"These are {len(result.taxonomies):,} taxonomies. --taxonomy picks one."
