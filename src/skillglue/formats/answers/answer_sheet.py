"""A class's answers as learners by items."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillglue.formats.answers.scores import UNSCORED
from skillglue.model import (
    Finding,
    Location,
    Severity,
)

SheetAnswer = tuple[int, bool, float | None]  # the item's position, whether it was right, and the time


class Repeat(NamedTuple):
    """A learner's further answer to an item."""

    cell: int
    turn: int
    correct: bool
    seconds: float


class LoggedCells(NamedTuple):
    """When a log's answers were given. A cell is numbered as item times learners, plus learner."""

    cells: NDArray[np.intp]  # ascending
    turns: NDArray[np.intp]
    seconds: NDArray[np.float64] | None
    repeats: Sequence[Repeat] = ()


@dataclass(frozen=True, eq=False)
class AnswerSheet:
    learners: tuple[str, ...]  # numbered from 1 where they have no names
    items: tuple[str, ...]  # an array's columns are numbered from 0
    scores: NDArray[np.int8] = field(repr=False)  # 1, 0 or UNSCORED
    location: Location
    layout: str = "wide"  # or "array", whose items have only an order, or "log", whose items have none
    skills: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # by item, from a log
    findings: tuple[Finding, ...] = ()
    places: NDArray[np.intp] | None = field(default=None, repr=False)  # each item's column as read, if moved
    logged: LoggedCells | None = field(default=None, repr=False)

    def when(self, items: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.float64] | None]:
        """By learner, for these items: the answers' order, and their times or NaN. Columns run in turn."""
        places = items if self.places is None else self.places[items]
        if self.logged is None or not len(self.logged.cells):
            return places[None, :], None
        cells, turns, seconds, _ = self.logged
        wanted = places * len(self.learners) + np.arange(len(self.learners))[:, None]
        at = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
        return turns[at], None if seconds is None else np.where(cells[at] == wanted, seconds[at], np.nan)

    def answers_in_order(self) -> Iterator[tuple[SheetAnswer, ...]]:
        """Each learner's answers, with those that repeat an item."""
        items = np.arange(len(self.items))
        turns, seconds = self.when(items)
        turns = np.broadcast_to(turns, self.scores.shape)
        seconds = np.broadcast_to(np.nan if seconds is None else seconds, self.scores.shape)
        item_at = {place: item for item, place in enumerate(items if self.places is None else self.places)}
        later: dict[int, list[tuple[int, int, int, float]]] = {}
        for cell, turn, correct, time in self.logged.repeats if self.logged else ():
            place, learner = divmod(cell, len(self.learners))
            if place in item_at:
                later.setdefault(learner, []).append((turn, item_at[place], correct, time))
        for row, scores in enumerate(self.scores):
            scored = np.flatnonzero(scores != UNSCORED)
            columns = (turns[row, scored], scored, scores[scored], seconds[row, scored])
            answers = sorted(
                [*zip(*(column.tolist() for column in columns), strict=True), *later.get(row, ())]
            )
            yield tuple((item, score == 1, t if t == t else None) for _, item, score, t in answers)


def repeat_findings(count: int, what: str, place: Location) -> list[Finding]:
    message = f"{count:,} of the {what}. To follow learning over time, use knowledge tracing."
    return [Finding("repeated-answer", Severity.WARNING, message, place)] if count else []
