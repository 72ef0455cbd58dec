"""Coverage as a table for a spreadsheet."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from skillglue.formats.spreadsheet_writer import Row, as_csv
from skillglue.render.json.coverage import CoverageJson

MOST_OBJECTS = 1_000  # in one cell
_LONGEST_LIST = 32_000  # Excel holds 32,767 characters in a cell


def _join_names(names: Sequence[str], total: int) -> str:
    fitting = bisect(list(accumulate(len(name) + 2 for name in names)), _LONGEST_LIST)
    more = [f"and {total - fitting:,} more"] if total > fitting else []
    return "; ".join([*names[:fitting], *more])


def coverage_csv(result: CoverageJson) -> bytes:
    # Under the headings "label" and "parent", a report saved beside its sources would load as a framework.
    header = ("id", "code", "name", "under", "depth", "status", "object_count", "objects")
    rows: list[Row] = [
        (
            *(row["id"], row["code"], row["label"], row["parent"] or "", row["depth"]),
            *(row["status"], row["object_count"], _join_names(row["objects"], row["object_count"])),
        )
        for row in result["rows"]
    ]
    return as_csv([header, *rows])
