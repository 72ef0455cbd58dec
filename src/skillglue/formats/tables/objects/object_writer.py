"""Learning objects as the table that `object_table` reads, with their further columns."""

from collections.abc import Iterator, Sequence
from itertools import chain

from skillglue.formats.fields import age_text
from skillglue.formats.headings import normalise
from skillglue.formats.spreadsheet_writer import Row, as_csv, as_xlsx, by_heading
from skillglue.formats.tables.metadata_columns import FIELDS
from skillglue.formats.tables.objects.tag_columns import INFERRED
from skillglue.model import CONTRIBUTIONS, Metadata, ObjectRecord, Tags

_Column = tuple[str, Sequence[str | float]]  # a heading and its cells


def serialise(records: Sequence[ObjectRecord], extension: str) -> bytes:
    """Each record's tags must be cells already, since only a catalog can tell which names need quotes."""
    headings, columns = zip(*_own_columns(records), *_metadata_columns(records), strict=True)
    rows: list[Row] = [headings, *zip(*columns, strict=True)]
    return as_xlsx(rows, "Objects") if extension == ".xlsx" else as_csv(rows)


def _own_columns(records: Sequence[ObjectRecord]) -> Iterator[_Column]:
    """A column that would be empty is left out, unless it says something by being there."""
    schedules = [record.schedule for record in records]
    yield "id", [record.id for record in records]
    yield "title", [record.title for record in records]
    if any(record.requires is not None for record in records):
        yield "requires", [INFERRED if r.requires is None else _cell(r.requires) for r in records]
    yield "teaches", [_cell(record.teaches) for record in records]
    optional: dict[str, list[str | float]] = {
        **{
            kind.value: [_cell(dict(r.contributions).get(kind, "")) for r in records]
            for kind in CONTRIBUTIONS
        },
        "corequisites": [_cell(schedule.corequisites) for schedule in schedules],
        "strict corequisites": [_cell(schedule.strict_corequisites) for schedule in schedules],
        "term": [schedule.term for schedule in schedules],
        "credits": [_amount(schedule.credits) for schedule in schedules],
        "minutes": [_amount(record.minutes) for record in records],
    }
    telling = {
        "credits": any(schedule.in_degree_plan for schedule in schedules),
        "corequisites": not any(schedule.ordered for schedule in schedules),
    }
    for heading, cells in optional.items():
        if telling.get(heading) or cells.count("") < len(cells):
            yield heading, cells


def _cell(tags: Tags) -> str:
    assert isinstance(tags, str) or not tags
    return str(tags or "")


def _amount(number: float | None) -> str | float:
    return "" if number is None else int(number) if float(number).is_integer() else number


def _metadata_columns(records: Sequence[ObjectRecord]) -> Iterator[_Column]:
    # A cell that did not fit its field, such as the status "published", goes back into that field's column.
    further = dict.fromkeys(heading for record in records for heading, _ in record.metadata.other)
    typed = {FIELDS.get(normalise(heading)): heading for heading in reversed(further)}
    columns: dict[tuple[str, int], list[str]] = {}
    for row, record in enumerate(records):
        described = (
            (typed.get(field, field), text) for field, text in _metadata_cells(record.metadata) if text
        )
        for key, text in by_heading(chain(described, record.metadata.other)).items():
            if key not in columns:
                columns[key] = [""] * len(records)
            columns[key][row] = text
    return ((heading, cells) for (heading, _), cells in columns.items())


def _metadata_cells(metadata: Metadata) -> Iterator[tuple[str, str]]:
    """Each field goes by a heading that is read as it."""
    yield from (("description", metadata.description), ("url", metadata.url))
    for field in ("languages", "keywords", "formats", "levels"):
        text = "; ".join(getattr(metadata, field))
        yield field, text + ";" * ("," in text and ";" not in text)  # or its commas would separate
    for role in ("author", "publisher"):
        yield role, "; ".join(who.name for who in metadata.contributors if who.role == role)
    yield "ages", age_text(metadata.ages) if metadata.ages else ""
    yield "licences", "; ".join(metadata.licences)
    yield from (("difficulty", metadata.difficulty), ("status", metadata.status))
