"""A curriculum map's marks and headings in words, and the map as a table that reads back."""

from __future__ import annotations

from collections.abc import Iterable

from skillglue.catalog import Catalog
from skillglue.catalog.curriculum_map import KINDS, Basis, CurriculumMap, Extent, Mark, Outcome
from skillglue.formats.spreadsheet_writer import Row
from skillglue.formats.tables.objects.matrix_marks import ABOUT_COURSES, LETTERS, ROLLED_UP, SUMMARIES, WORDS
from skillglue.model import LimitError, UnknownNameError
from skillglue.model.messages import argument
from skillglue.model.text import counted, is_iri

LEGEND = (
    ", ".join(f"{LETTERS[kind]} = {WORDS[kind]}" for kind in KINDS)
    + f". {ROLLED_UP}. In lower case, they concern a part of the outcome."
)
_MAX_OUTCOMES = 16_000  # a sheet has 16,384 columns
_MAX_CELLS = 5_000_000
_EXTENTS = {Extent.FULL: "yes", Extent.PARTLY: "only partly", Extent.NEVER: "never"}


def letter(mark: Mark) -> str:
    return LETTERS[mark.kind].lower() if mark.basis is Basis.PART else LETTERS[mark.kind]


def say_mark(mark: Mark) -> str:
    how = {Basis.STATED: "", Basis.IMPLIED: ", by way of other tags", Basis.PART: " in part"}[mark.basis]
    return WORDS[mark.kind] + how


def say_cell(marks: Iterable[Mark]) -> str:
    """As in "R [M] A"."""
    return " ".join(letter(mark) if mark.basis is Basis.STATED else f"[{letter(mark)}]" for mark in marks)


def shortfalls(outcome: Outcome) -> list[str]:
    if not outcome.connected:
        return ["not connected"]
    extents = (("mastered", outcome.mastered), ("assessed", outcome.assessed))
    return [f"{_EXTENTS[extent]} {word}" for word, extent in extents if extent is not Extent.FULL]


def say_map(result: CurriculumMap) -> str:
    mastered = sum(outcome.mastered is Extent.FULL for outcome in result.outcomes)
    assessed = sum(outcome.assessed is Extent.FULL for outcome in result.outcomes)
    return f"{mastered:,} of {counted(len(result.outcomes), 'outcome')} mastered, {assessed:,} assessed"


def matrix_rows(catalog: Catalog, result: CurriculumMap) -> list[Row]:
    """The header first. Tags that are not on the map follow in columns of their own, so none is lost."""
    outcomes = result.outcomes
    if len(outcomes) > _MAX_OUTCOMES or len(outcomes) * len(result.rows) > _MAX_CELLS:
        cause = f"a table holds at most {_MAX_OUTCOMES:,} outcomes and {_MAX_CELLS:,} cells. Narrow it with "
        raise LimitError(cause + argument("taxonomy") + " or " + argument("depth") + ".")
    records = [catalog.record_of(row.object) for row in result.rows]
    about: dict[str, list[str | float]] = {
        "course": [record.id for record in records],
        "number": [record.catalog_code for record in records],
        "title": [record.title for record in records],
        "term": [row.term for row in result.rows],
        "credits": ["" if r.schedule.credits is None else r.schedule.credits for r in records],
    }
    others: dict[str, list[str | float]] = {
        str(kind): ["; ".join(row.other_tags.get(kind, ())) for row in result.rows] for kind in KINDS
    }
    before, after = (
        {name: cells for name, cells in columns.items() if name == "course" or any(c != "" for c in cells)}
        for columns in (about, others)
    )
    rows: list[Row] = [[*before, *(_heading(catalog, outcome.id) for outcome in outcomes), *after]]
    for at, row in enumerate(result.rows):
        marks = (say_cell(row.cells[o.id]) if o.id in row.cells else "" for o in outcomes)
        rows.append([*(c[at] for c in before.values()), *marks, *(c[at] for c in after.values())])
    for name, extents in zip(
        SUMMARIES, zip(*((o.mastered, o.assessed) for o in outcomes), strict=True), strict=True
    ):
        rows.append(
            [name, *[""] * (len(before) - 1), *map(_EXTENTS.__getitem__, extents), *[""] * len(after)]
        )
    return [*rows, [LEGEND, *[""] * (len(rows[0]) - 1)]]


def _heading(catalog: Catalog, id: str) -> str:
    """A name that means this class alone, and its label on a second line."""
    _, code, label, *_ = catalog.classes.name(id)
    name = next((name for name in (code, label if is_iri(id) else "") if _means(catalog, name, id)), id)
    is_reserved = name in (*ABOUT_COURSES, *KINDS)
    return f"{name}\n{label or name}" if is_reserved or label not in ("", name) else name


def _means(catalog: Catalog, name: str, id: str) -> bool:
    try:
        return bool(name) and "\n" not in name and catalog.resolve(name) == id
    except UnknownNameError:
        return False


def shade(cell: str) -> str | None:
    """The colour of a sheet's cell, by its furthest mark. None for one that is not in the matrix."""
    if not (marks := cell.split()) or not all(len(mark.strip("[]")) == 1 for mark in marks):
        return {"never": "#FBD5CA", "only partly": "#FCF0D2", "yes": "#FFFFFF"}.get(cell)
    colours = (("M", "#8FD3C7"), ("R", "#C4E8E1"), ("I", "#E6F5F1"), *((c, "#F3F2EE") for c in "AXxira"))
    return next((colour for sign, colour in colours if sign in cell), None)
