"""Tagging a run of a table's rows by column, where they only list classes that are known."""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter

from skillglue.index.tags import Choice, Tagger
from skillglue.model import NO_SCHEDULE, ObjectRecord
from skillglue.model.record_columns import column_of

_RUN = 256  # rows; one that is not plain slows only its own run


def runs_of(records: Sequence[ObjectRecord]) -> list[slice]:
    return [slice(start, start + _RUN) for start in range(0, len(records), _RUN)]


def tag_plain_rows(
    records: Sequence[ObjectRecord], rows: slice, tagger: Tagger, reviewed: Mapping[str, object]
) -> tuple[list[tuple[Choice, ...]], list[tuple[int, ...]]] | None:
    """What each requires and teaches, or None if they must be tagged one by one. `reviewed` is by id."""
    column = partial(column_of, records, rows=rows)
    schedules = column("schedule")
    is_plain = (
        schedules.count(NO_SCHEDULE) == len(schedules)
        and not any(column("contributions"))
        and not any(map(attrgetter("status"), column("metadata")))
        and not (reviewed and reviewed.keys() & column("id"))
    )
    return tagger.plain_rows(column("requires"), column("teaches")) if is_plain else None
