"""An answer sheet from a log, which has a row for each answer."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.answer_sheet import AnswerSheet, LoggedCells, Repeat, repeat_findings
from skillglue.formats.answers.coded_columns import (
    encode_cells,
)
from skillglue.formats.answers.scores import UNSCORED
from skillglue.formats.tables.table import MAX_CELLS
from skillglue.model import (
    Aspect,
    InputError,
    LimitError,
    ReadOptions,
)
from skillglue.model.unread import refuse_unread


def sheet_from_log(log: AnswerLog, options: ReadOptions) -> AnswerSheet:
    """The scores are each learner's first answers, since later ones follow feedback."""
    place = log.table.location()._replace(row=None)
    order = log.sorted_by(log.learners.codes)
    order = order[log.correct[order] != UNSCORED]
    names, item = _logged_items(log, order)
    learners = log.learners.names
    if len(learners) * len(names) > MAX_CELLS:
        raise LimitError(
            f"{len(learners):,} learners by {len(names):,} items pass the limit of {MAX_CELLS:,} cells. "
            "Give the answers to fewer items at a time.",
            place,
        )
    cell = item * len(learners) + log.learners.codes[order]
    cells, first = np.unique(cell, return_index=True)
    scores = np.full(len(learners) * len(names), UNSCORED, np.int8)
    scores[cells] = log.correct[order[first]]
    skills: dict[str, tuple[str, ...]] = {}
    for pair in np.unique(item * len(log.skills.names) + log.skills.codes[order]).tolist():
        index, code = divmod(pair, len(log.skills.names))
        if skill := log.skills.names[code]:
            skills[names[index]] = (*skills.get(names[index], ()), skill)
    findings = log.findings
    repeats = _later_attempts(log, order, cell)
    what = "answers repeat a learner's item, and only the first counts in a model. A status counts them all"
    findings += repeat_findings(len(repeats), what, place)
    ordered = repeats or log.items is None  # otherwise no order changes the sheet
    refuse_unread([f for f in log.unread if ordered or Aspect.VERDICTS in f.bears_on], ignore=options.ignore)
    logged = LoggedCells(cells, first, None if log.seconds is None else log.seconds[order[first]], repeats)
    scores = np.ascontiguousarray(scores.reshape(len(names), len(learners)).T)
    return AnswerSheet(learners, names, scores, place, "log", skills, tuple(findings), logged=logged)


def _later_attempts(log: AnswerLog, order: NDArray[np.intp], cell: NDArray[np.intp]) -> list[Repeat]:
    """An attempt at an item has a row for each of its skills."""
    pairs = cell * len(log.skills.names) + log.skills.codes[order]
    by_pair = np.argsort(pairs, kind="stable")
    attempt = np.arange(len(pairs)) - np.searchsorted(pairs[by_pair], pairs[by_pair])
    turns, attempt = by_pair[attempt > 0], attempt[attempt > 0]
    turns = turns[np.unique(cell[turns] * len(pairs) + attempt, return_index=True)[1]]
    seconds = np.full(len(turns), np.nan) if log.seconds is None else log.seconds[order[turns]]
    return list(
        map(Repeat, *(c.tolist() for c in (cell[turns], turns, log.correct[order[turns]] == 1, seconds)))
    )


def _logged_items(log: AnswerLog, order: NDArray[np.intp]) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The item of each row in `order`. A learner's third answer on a skill, with no item, is "skill #3"."""
    items = log.items
    if items is not None and items.names[0]:
        return items.names, items.codes[order]
    tries: Counter[tuple[int, int]] = Counter()
    cells = [items.names[code] for code in items.codes[order]] if items else [""] * len(order)
    for index, key in enumerate(
        zip(*(c.codes[order].tolist() for c in (log.learners, log.skills)), strict=True)
    ):
        if not cells[index]:
            if not (skill := log.skills.names[key[1]]):
                message = "the row has no item and no skill. Fill one in, or remove the row."
                raise InputError(message, log.table.location(int(order[index])))
            tries[key] += 1
            cells[index] = f"{skill} #{tries[key]}"
    codes, names = encode_cells(cells)
    return names, codes
