"""From mastery to the chance of a right answer: a logistic correction for item, context and recent work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.coded_columns import Coded
from skillglue.formats.answers.log_order import numbers_in
from skillglue.learners.arrays import Floats, Indices, log_odds, logistic
from skillglue.learners.ascent import Ascent
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import Mastery, by_row
from skillglue.learners.tracing.recent_work import features, practice
from skillglue.learners.tracing.shrunk_logistic import Factor, fit_logistic
from skillglue.model import InputError

TIME_OF_DAY = "time_of_day"
_MOST_LEVELS = 24  # a numeric context with more values is cut into bands
_BANDS = 8


@dataclass(frozen=True, slots=True)
class ContextEffects:
    cuts: tuple[float, ...]  # between the bands of a numeric column; none for a column of labels
    effects: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Forecast:
    use_items: bool
    use_times: bool
    weights: Mapping[str, float]
    skills: Mapping[str, float]
    slopes: Mapping[str, float]
    items: Mapping[str, float]
    contexts: Mapping[str, ContextEffects]

    def predict(self, histories: Histories, mastery: Mastery) -> Floats:
        log, rows = histories.log, len(histories.log)
        logits = log_odds(mastery.on_typical_item) + by_row(self.skills, log.skills, rows)
        logits += by_row(self.slopes, log.skills, rows) * practice(histories) + by_row(
            self.items, histories.items, rows
        )
        for name, values in features(histories, mastery):
            logits += self.weights.get(name, 0.0) * values
        for name, context in self.contexts.items():
            logits += by_row(context.effects, _levels(log, name, context.cuts), rows)
        return logistic(np.clip(logits, -12, 12))


def fit_forecast(
    histories: Histories, mastery: Mastery, cuts: Mapping[str, tuple[float, ...]], ascent: Ascent
) -> Forecast:
    log, rows = histories.log, histories.of_learner.rows
    names, table = _table(histories, mastery)
    columns = [log.skills, log.skills, histories.items, *(_levels(log, name, cuts[name]) for name in cuts)]
    factors = [factor(column, rows) for column in columns]
    factors[1] = factors[1]._replace(values=practice(histories)[rows])
    fit = fit_logistic(histories.right[rows], log_odds(mastery.on_typical_item[rows]), table, factors, ascent)
    skills, slopes, items, *levels = map(named_effects, columns, fit.effects)
    weights = dict(zip(names, fit.weights.tolist(), strict=True))
    contexts = {name: ContextEffects(cuts[name], effects) for name, effects in zip(cuts, levels, strict=True)}
    return Forecast(
        histories.items is not None, histories.seconds is not None, weights, skills, slopes, items, contexts
    )


def factor(column: Coded | None, rows: Indices) -> Factor:
    """A column that the log lacks has no effect."""
    return (
        Factor(np.zeros_like(rows), 1, 0.0)
        if column is None
        else Factor(column.codes[rows], len(column.names))
    )


def named_effects(column: Coded | None, effects: Floats) -> dict[str, float]:
    if column is None:
        return {}
    return {name: effect for name, effect in zip(column.names, effects.tolist(), strict=True) if effect}


def _table(histories: Histories, mastery: Mastery) -> tuple[list[str], Floats]:
    rows = histories.of_learner.rows
    named = {name: values[rows] for name, values in features(histories, mastery)}
    names, table = list(named), np.empty((len(named), len(rows)))
    for index, name in enumerate(names):
        table[index] = named.pop(name)  # so that memory holds each feature once
    return names, table


def context_cuts(log: AnswerLog, names: Sequence[str]) -> dict[str, tuple[float, ...]]:
    """For each context column, where to cut it into bands, if it is a measurement."""
    cuts = {}
    for name in names:
        column = _levels(log, name, ())
        numbers = numbers_in(column) if len(column.names) > _MOST_LEVELS else None
        edges = np.zeros(0) if numbers is None else np.nanquantile(numbers, np.arange(1, _BANDS) / _BANDS)
        cuts[name] = tuple(np.unique(edges).tolist())
    return cuts


def _levels(log: AnswerLog, name: str, cuts: tuple[float, ...]) -> Coded:
    if name == TIME_OF_DAY and not log.table.has(name) and log.seconds is not None:
        return _bands(log.seconds % 86_400 / 3600, tuple(range(3, 24, 3)))
    column = log.column(name)
    if not cuts:
        return column
    if (numbers := numbers_in(column)) is None:
        message = f'the column "{name}" held numbers when the model was fitted. Give it numbers here too.'
        raise InputError(message, log.table.location())
    return _bands(numbers, cuts)


def _bands(numbers: Floats, cuts: tuple[float, ...]) -> Coded:
    codes = np.where(np.isnan(numbers), 0, 1 + np.searchsorted(cuts, numbers, side="right"))
    return Coded(codes, ("", *(f"band {band}" for band in range(len(cuts) + 1))))
