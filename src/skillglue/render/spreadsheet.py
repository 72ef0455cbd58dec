"""Results as CSV that a spreadsheet opens rightly."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

from skillglue.render import shapes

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


def coverage(result: shapes.CoverageJson) -> bytes:
    header = ("id", "code", "label", "parent", "depth", "status", "object_count", "objects")
    rows: list[Sequence[str | float]] = [
        (
            *(row["id"], row["code"], row["label"], row["parent"] or "", row["depth"]),
            *(row["status"], row["object_count"], "; ".join(row["objects"])),
        )
        for row in result["rows"]
    ]
    return as_csv([header, *rows])
