"""What came before each row of a log. Every look at the past goes through here, so none sees the future."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.coded_columns import Coded
from skillglue.formats.answers.scores import UNSCORED
from skillglue.formats.answers.timestamps import DAY
from skillglue.learners.arrays import Flags, Floats, Indices
from skillglue.learners.tracing.scans import running_sums


@dataclass(frozen=True, slots=True)
class History:
    """The scored rows of a log, group after group and in order of time."""

    rows: Indices
    first: Flags  # whether each of those opens its group
    previous: Indices  # for each row of the log, the place in `rows` of its group's latest earlier one, or -1
    days: Floats  # for every row of the log, the time since that one; 0 where it is not known

    def before(self, states: Floats, initial: float = 0.0) -> Floats:
        """From the state after each of `rows`, the state before each row of the log."""
        padding = np.full((*states.shape[:-1], 1), initial)
        return np.concatenate([states, padding], axis=-1).take(self.previous, axis=-1)

    def sums(self, values: Floats, decay: float = 1.0) -> Floats:
        """From a value for each row of the log, the group's sum after each of `rows`."""
        return running_sums(values.take(self.rows, axis=-1), np.where(self.first, 0.0, decay))

    def last(self) -> Indices:
        """The place in `rows` that closes each group."""
        return np.flatnonzero(np.roll(self.first, -1))


@dataclass(frozen=True)
class Histories:
    log: AnswerLog
    use_items: bool = True
    use_times: bool = True  # times give the order of rows in any case

    @property
    def items(self) -> Coded | None:
        return self.log.items if self.use_items else None

    @property
    def seconds(self) -> Floats | None:
        return self.log.seconds if self.use_times else None

    @cached_property
    def right(self) -> Floats:
        return np.asarray(self.log.correct == 1, dtype=float)

    @cached_property
    def of_learner(self) -> History:
        return self._history(self._by_learner, self.log.learners.codes)

    @cached_property
    def of_skill(self) -> History:
        groups = self.log.learners.codes * len(self.log.skills.names) + self.log.skills.codes
        return self._history(self.log.sorted_by(groups), groups)

    @cached_property
    def of_item(self) -> History | None:
        if (items := self.items) is None:
            return None
        own = np.where(self._has_item, items.codes, len(items.names) + np.arange(len(self.log)))
        groups = self.log.learners.codes * (len(items.names) + len(self.log)) + own
        return self._history(self.log.sorted_by(groups), groups)

    @cached_property
    def _by_learner(self) -> Indices:
        return self.log.sorted_by(self.log.learners.codes)

    @cached_property
    def _has_item(self) -> Flags:
        items = self.log.items
        return np.zeros(len(self.log), bool) if items is None else items.codes >= (items.names[0] == "")

    @cached_property
    def _answer(self) -> Indices:
        """A number for each answer. Exports repeat an answer's row for each skill that its item needs."""
        log, rows = self.log, self._by_learner
        repeats = np.zeros(len(rows), bool)
        if log.items is not None:
            repeats[1:] = self._has_item[rows[1:]] & (np.diff(log.skills.codes[rows]) != 0)
            for same in (log.items.codes, log.learners.codes, log.seconds, log.turns):
                if same is not None:
                    repeats[1:] &= np.diff(same[rows]) == 0
        repeats[1:] |= np.diff(log.given[rows]) == 0
        numbers = np.empty(len(rows), np.intp)
        numbers[rows] = np.cumsum(~repeats)
        return numbers

    def _history(self, order: Indices, groups: Indices) -> History:
        scored = self.log.correct[order] != UNSCORED
        rows, opens = order[scored], _changes(groups[order])
        earlier = np.cumsum(scored) - scored
        at_opening = np.maximum.accumulate(earlier * opens)
        at_answer = np.maximum.accumulate(earlier * (opens | _changes(self._answer[order])))
        previous = np.empty(len(order), np.intp)
        previous[order] = np.where(at_answer > at_opening, at_answer - 1, -1)
        days, seconds = np.zeros(len(order)), self.seconds
        if seconds is not None:
            days = np.nan_to_num(seconds - np.append(seconds[rows], np.nan)[previous]) / DAY
        return History(rows, _changes(groups[rows]), previous, days)


def _changes(keys: Indices) -> Flags:
    changes = np.ones(len(keys), bool)
    changes[1:] = keys[1:] != keys[:-1]
    return changes
