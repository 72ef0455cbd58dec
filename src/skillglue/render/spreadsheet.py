"""Results as CSV that a spreadsheet opens rightly."""

from __future__ import annotations

import csv
import io
import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate

from skillglue.render.json.coverage import CoverageJson

MOST_OBJECTS = 1_000  # in one cell
_LONGEST_LIST = 32_000  # Excel holds 32,767 characters in a cell

# A spreadsheet would run these as formulas, or turn them into numbers and dates: 1.10, 007, 3-4, 1e5.
_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]|(?![1-9]\d{0,9}$|0$)\d[\d.,:/eE+%\s-]*$")


def as_csv(rows: Iterable[Sequence[str | float]]) -> bytes:
    """The byte-order mark tells Excel that it is UTF-8. An apostrophe keeps users' text as text."""
    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and _NOT_TAKEN_AS_TEXT.match(cell) else cell for cell in row]
        for row in rows
    )
    return stream.getvalue().encode("utf-8-sig", errors="replace")


def _join_names(names: Sequence[str], total: int) -> str:
    fitting = bisect(list(accumulate(len(name) + 2 for name in names)), _LONGEST_LIST)
    more = [f"and {total - fitting:,} more"] if total > fitting else []
    return "; ".join([*names[:fitting], *more])


def coverage(result: CoverageJson) -> bytes:
    # Under the headings "label" and "parent", a report saved beside its sources would load as a framework.
    header = ("id", "code", "name", "under", "depth", "status", "object_count", "objects")
    rows: list[Sequence[str | float]] = [
        (
            *(row["id"], row["code"], row["label"], row["parent"] or "", row["depth"]),
            *(row["status"], row["object_count"], _join_names(row["objects"], row["object_count"])),
        )
        for row in result["rows"]
    ]
    return as_csv([header, *rows])
