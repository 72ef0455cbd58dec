"""What is particular to DataShop's exports: several skill models, and a row for every try at a step."""

import numpy as np
from numpy.typing import NDArray

from skillglue.formats.answers.coded_columns import Coded, encode_cells
from skillglue.formats.answers.scores import UNSCORED
from skillglue.formats.tables.column_groups import given_role
from skillglue.formats.tables.table import Table
from skillglue.model import InputError

_GENERATED = ("KC (Single-KC)", "KC (Unique-step)")  # DataShop adds these two models to every data set


def is_export(table: Table) -> bool:
    has_tries = _attempt_column(table) is not None or (table.has("step name") and table.has("outcome"))
    return has_tries or table.has("first attempt")


def _attempt_column(table: Table) -> int | None:
    return next(iter(given_role(table, "attempt")), table.find("attempt at step"))


def skill_model(table: Table, column: int) -> int:
    """The first column of the skill model to use, where `column` is one of several side by side."""
    if column in table.roles or not table.header[column].startswith("KC ("):
        return column
    headed = (heading for at, heading in enumerate(table.header) if table.names[at] == "kc")
    models = [heading for heading in dict.fromkeys(headed) if heading not in _GENERATED]
    if "KC (Default)" in models:
        return table.header.index("KC (Default)")
    if len(models) > 1:
        shown = ", ".join(f'"{heading}"' for heading in models[:12])
        message = f'it has several skill models: {shown}. Choose one: --column "{models[0]}=skill".'
        raise InputError(message, table.location())
    return table.header.index(models[0]) if models else column


def first_attempts(
    table: Table,
    score: int,
    correct: NDArray[np.int8],
    order: NDArray[np.intp],
    learners: Coded,
    steps: Coded | None,
) -> NDArray[np.int8]:
    """Only the first attempt at a step is scored, and asking for a hint there is wrong.

    `order` has the rows by learner and time.
    """
    codes, outcomes = encode_cells(table.columns[score])
    hinted = np.array([outcome.lower() == "hint" for outcome in outcomes], bool)[codes]
    correct = np.where(hinted, np.int8(0), correct)
    if (column := _attempt_column(table)) is not None:
        codes, attempts = encode_cells(table.columns[column])
        correct[np.array([attempt not in ("1", "1.0") for attempt in attempts], bool)[codes]] = UNSCORED
    elif steps is not None and table.names[score] == "outcome":  # a step goes on until it is right
        same = (np.diff(learners.codes[order]) == 0) & (np.diff(steps.codes[order]) == 0)
        correct[order[1:][same & (correct[order[:-1]] == 0)]] = UNSCORED
    return correct
