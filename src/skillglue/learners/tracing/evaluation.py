"""How well a model predicts answers: AUC, RMSE and calibration, for everyone and for each group."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from skillglue.formats.answers.answer_log import read_answer_log
from skillglue.formats.answers.scores import UNSCORED
from skillglue.learners.arrays import Flags, Floats
from skillglue.learners.read_options import Columns, options_for
from skillglue.model import InputError
from skillglue.model.values import to_json

_BINS = 10


class Predictor(Protocol):
    def predict(self, log: Any) -> Floats: ...


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    """The answers whose prediction was from `low` up to `high`."""

    low: float
    high: float
    answers: int
    predicted: float
    observed: float


@dataclass(frozen=True, slots=True)
class Evaluation:
    answers: int  # scored ones
    auc: float | None  # None where the answers are all right or all wrong
    rmse: float
    log_loss: float
    predicted: float  # the mean prediction; above `observed`, the model overrates these learners
    observed: float
    calibration_error: float  # the mean gap between a bin's predicted and observed shares, over answers
    calibration: tuple[CalibrationBin, ...] = field(repr=False)  # bins without answers are left out
    by: str | None = None
    groups: Mapping[str, "Evaluation"] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return dict(to_json(self))


def evaluate(
    model: Predictor, log: Any, by: str | None = None, *, columns: Columns = None, ignore: Iterable[str] = ()
) -> Evaluation:
    """Score each answer against the prediction made before it. Use learners that the fit did not see."""
    if not hasattr(model, "predict"):
        raise InputError(
            f"a {type(model).__name__} does not predict the rows of a log. Give a model from fit_bkt."
        )
    answers = read_answer_log(log, options_for(columns, ignore, log))
    given = np.flatnonzero(np.diff(answers.given, prepend=-1))  # one row for each of the source's
    scored = answers.correct[given] != UNSCORED
    if not scored.any():
        raise InputError("no answer has a score, so there is nothing to evaluate.", answers.table.location())
    column = None if by is None else answers.column(str(by))
    predicted, right = model.predict(answers)[scored], answers.correct[given[scored]] == 1
    groups = {}
    if column is not None:
        codes = column.codes[given[scored]]
        order = np.argsort(codes, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
            groups[column.names[codes[rows[0]]]] = _score_predictions(predicted[rows], right[rows])
    return replace(_score_predictions(predicted, right), by=by, groups=groups)


def auc(predicted: Floats, right: Flags) -> float | None:
    """The chance that a right answer had a higher prediction than a wrong one. A tie counts as a half."""
    rights, wrongs = np.sort(predicted[right]), np.sort(predicted[~right])
    if not len(rights) or not len(wrongs):
        return None
    twice = np.searchsorted(wrongs, rights, "left").sum() + np.searchsorted(wrongs, rights, "right").sum()
    return float(twice / (2 * len(rights) * len(wrongs)))


def _score_predictions(predicted: Floats, right: Flags) -> Evaluation:
    place = np.minimum((predicted * _BINS).astype(np.intp), _BINS - 1)
    counts, expected, seen = (np.bincount(place, values).tolist() for values in (None, predicted, right))
    bins = tuple(
        CalibrationBin(
            index / _BINS, (index + 1) / _BINS, count, expected[index] / count, seen[index] / count
        )
        for index, count in enumerate(counts)
        if count
    )
    return Evaluation(
        answers=len(right),
        auc=auc(predicted, right),
        rmse=float(np.sqrt(np.mean((predicted - right) ** 2))),
        log_loss=float(-np.log(np.where(right, predicted, 1 - predicted)).mean()),
        predicted=float(predicted.mean()),
        observed=float(right.mean()),
        calibration_error=sum(b.answers * abs(b.predicted - b.observed) for b in bins) / len(right),
        calibration=bins,
    )
