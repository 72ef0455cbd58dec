"""Right, wrong and unscored, as logs and answer sheets spell them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from skillglue.formats import numerals
from skillglue.formats.answers.coded_columns import TypedColumn, encode_cells, parse_distinct, typed_numbers
from skillglue.formats.fields import NO_VALUE
from skillglue.formats.tables.table import Table
from skillglue.model import InputError

UNSCORED = -1
EMPTY = NO_VALUE | {"#n/a", "nat", "\\n", ".", "–", "—", "?"}
_SCORES = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "correct", "right", "pass", "✓", "✔"), 1),
    **dict.fromkeys(("0", "false", "f", "no", "n", "incorrect", "wrong", "fail", "✗", "✘"), 0),
    **dict.fromkeys((*EMPTY, "-1", "study", "hint", "skip", "skipped", "unscored", "ungraded"), UNSCORED),
}


def cell_score(cell: str) -> int:
    if (score := _SCORES.get(_plain_score(cell))) is None:
        message = f'"{cell[:60]}" is neither right nor wrong.'
        raise InputError(f"{message} Write 1 or 0, or leave the cell empty if the answer has no score.")
    return score


def column_scores(table: Table, column: int) -> NDArray[np.int8]:
    numbers = typed_numbers(table.columns[column])
    if numbers is not None and ((numbers == 1) | (numbers == 0) | np.isnan(numbers)).all():
        return np.asarray((numbers == 1).astype(np.int8) - np.isnan(numbers))
    cells = encode_cells(table.columns[column])
    scores = parse_distinct(table, column, cells, cell_score).astype(np.int8)
    if not (scores == 0).any() and (minus := [name for name in cells.names if _plain_score(name) == "-1"]):
        message = (
            "-1 may mean wrong or unscored, as no answer is 0. Write 0 for wrong, and nothing for unscored."
        )
        raise table.error(cells.first_row(minus[0]), column, message)
    return scores


def holds_scores(cells: Sequence[str]) -> bool:
    return all(_plain_score(name) in _SCORES for name in encode_cells(cells).names)


def _plain_score(cell: str) -> str:
    try:
        return f"{numerals.number(cell, ',' if ',' in cell else '.'):.15g}"
    except InputError:
        return cell.lower()


def score_of(answer: object) -> int:
    """1, 0 or UNSCORED for one answer, spelled in any way that a table's cell may be."""
    return cell_score(TypedColumn(np.fromiter([answer], object))[0])


def has_a_score(cells: Sequence[str]) -> bool:
    return any(_SCORES.get(_plain_score(name)) in (0, 1) for name in encode_cells(cells).names)
