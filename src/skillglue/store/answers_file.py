"""An export's answers, as a log that the learner models read and that imports again with every id intact."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from skillglue.formats.tables.error_cells import ERRORS
from skillglue.formats.tables.table import read_table
from skillglue.model import InputError
from skillglue.store.answers import StoredAnswer

_HEADER = ("learner_id", "event_id", "skill_id", "correct", "item_id", "timestamp")
_LATEST = 7e9  # seconds; a larger number is in some other unit
_FORMULA_OR_PADDED = re.compile(r"^['=+\-@＝＋－＠ ]| $")


def write(answers: Iterable[StoredAnswer], path: Path) -> int:
    """Row by row, since there may be more than memory holds. Returns how many."""
    count = 0
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(_HEADER)
        for learner, event, skill, correct, item, seconds in answers:
            writer.writerow((*map(_guard, (learner, event, skill)), int(correct), _guard(item), seconds))
            count += 1
        stream.flush()
        os.fsync(stream.fileno())
    return count


def read(path: Path) -> Iterator[StoredAnswer]:
    table = read_table(path)
    parsers = (_read_id, _read_id, _unguard, _read_verdict, _unguard, _read_seconds)
    if table.header != _HEADER:
        raise InputError("its columns are not as `export` wrote them. Export again.", table.location())
    columns = [table.parse(at, parse) for at, parse in enumerate(parsers)]  # "#N/A" may be an id here
    return map(StoredAnswer._make, zip(*columns, strict=True))


def _guard(text: str) -> str:
    """An apostrophe marks text that a spreadsheet would run, or that the table reader would tidy."""
    if text.isprintable() and not _FORMULA_OR_PADDED.search(text) and text not in ERRORS:
        return text
    return "'" + "".join(c if c.isprintable() and c not in "% " else quote(c) for c in text)


def _unguard(cell: str) -> str:
    text = unquote(cell[1:]) if cell.startswith("'") else cell
    if "\0" in text:
        raise _damage_error(cell)
    return text


def _read_id(cell: str) -> str:
    if not (text := _unguard(cell)):
        raise _damage_error(cell)
    return text


def _read_verdict(cell: str) -> bool:
    if cell not in ("0", "1"):
        raise _damage_error(cell)
    return cell == "1"


def _read_seconds(cell: str) -> float:
    with suppress(ValueError):
        if 0 <= float(cell) < _LATEST:
            return float(cell)
    raise _damage_error(cell)


def _damage_error(cell: str) -> InputError:
    return InputError(f"“{cell[:60]}” is not as `export` wrote it. Export again.")
