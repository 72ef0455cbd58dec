"""Ability from answers to items whose parameters are known."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from skillglue.learners.arrays import Flags, Floats, Scores, logistic, softplus
from skillglue.learners.irt.calibration import needed_spacing, normal_grid
from skillglue.learners.latent_classes import AnswerRows
from skillglue.model.values import to_json

METHODS = ("eap", "map", "mle")
_RIDGE = 1e-9  # keeps the search finite where the likelihood has no maximum
_LEAST_INFORMATION = 1e-4  # with less than this at the top, it has none


@dataclass(frozen=True, slots=True)
class Ability:
    """One learner's estimate, with an entry for each dimension."""

    values: tuple[float, ...]
    standard_errors: tuple[float, ...]
    method: str  # "map" where "mle" was asked for and is infinite, as when every answer is right
    answered: int  # with none, the estimate is the population's mean and spread

    @property
    def value(self) -> float:
        """On the first dimension."""
        return self.values[0]

    @property
    def standard_error(self) -> float:
        return self.standard_errors[0]

    def to_dict(self) -> dict[str, Any]:
        return dict(to_json(self))


class Items(NamedTuple):
    """The logit of a right answer is `slopes @ ability + intercept`, for standard normal abilities."""

    slopes: Floats
    intercepts: Floats

    def logits(self, abilities: Floats) -> Floats:
        return abilities @ self.slopes.T + self.intercepts

    @property
    def backward(self) -> Flags:
        """The items on which a right answer would count against ability."""
        return np.asarray(self.slopes.sum(axis=1) < 0)

    def gains(self, means: Floats, covariances: Floats) -> Floats:
        """How much each item is expected to shrink the determinant of each posterior's covariance."""
        chance = logistic(self.logits(means))
        return np.asarray(chance * (1 - chance) * (self.slopes @ covariances * self.slopes).sum(axis=-1))


def estimate_abilities(items: Items, scores: Scores, method: str, unit: float) -> list[Ability]:
    """An estimate for each row, on a scale where the population's standard deviation is `unit`."""
    rows = AnswerRows(scores)
    methods = np.full(len(rows.scores), method)
    if method == "eap":
        values, covariances = _posterior_moments(items, rows)
    else:
        values, information = modes(items, rows.scores, 1.0 if method == "map" else _RIDGE)
        endless: Flags = np.linalg.eigvalsh(information)[:, 0] < _LEAST_INFORMATION
        if endless.any():
            values[endless], information[endless] = modes(items, rows.scores[endless], 1.0)
            methods[endless] = "map"
        covariances = np.asarray(np.linalg.inv(information), float)
    errors = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    fields = (unit * values, unit * errors, methods, np.count_nonzero(rows.scores >= 0, axis=1))
    distinct = [
        Ability(tuple(value), tuple(error), used, answered)
        for value, error, used, answered in zip(*(field.tolist() for field in fields), strict=True)
    ]
    return list(map(distinct.__getitem__, rows.row_of.tolist()))


def most_informative(items: Items, scores: Scores) -> list[int | None]:
    """For each row, the unanswered item that says most at its posterior mean. Ties go to the earlier."""
    rows = AnswerRows(scores)
    gains = np.where(rows.scores < 0, items.gains(*_posterior_moments(items, rows)), -1)
    best = np.where(gains.max(axis=1) < 0, -1, gains.argmax(axis=1))[rows.row_of]
    return [None if item < 0 else item for item in best.tolist()]


def _posterior_moments(items: Items, rows: AnswerRows) -> tuple[Floats, Floats]:
    size = items.slopes.shape[1]
    nodes, log_weights, spacing = normal_grid(size, needed_spacing(rows, items.slopes) / 2)
    products = (nodes[:, :, None] * nodes[:, None, :]).reshape(len(nodes), -1)
    moments = rows.posterior_means(items.logits(nodes), log_weights, np.hstack([nodes, products]))
    means = moments[:, :size]
    covariances = moments[:, size:].reshape(-1, size, size) - means[:, :, None] * means[:, None, :]
    axis = np.arange(size)
    covariances[:, axis, axis] = np.maximum(covariances[:, axis, axis], spacing**2 / 12)
    return means, covariances


def modes(items: Items, scores: Scores | Floats, precision: float) -> tuple[Floats, Floats]:
    """Each row's most probable ability under a normal prior of this precision, and the information there.

    A score between 0 and 1 stands for an expected answer.
    """
    step = math.ceil(100_000 / scores.shape[1])
    blocks = (scores[start : start + step].astype(float) for start in range(0, len(scores), step))
    values, information = zip(*(_newton(items, block, precision) for block in blocks), strict=True)
    return np.concatenate(values), np.concatenate(information)


def _newton(items: Items, scores: Floats, precision: float) -> tuple[Floats, Floats]:
    """Newton's method, with each step halved until it gains."""
    slopes, right, seen = items.slopes, np.maximum(scores, 0), scores >= 0
    size = slopes.shape[1]
    products = (slopes[:, :, None] * slopes[:, None, :]).reshape(len(slopes), -1)

    def height(rows: Any, abilities: Floats) -> Floats:
        logits = items.logits(abilities)
        misfit = (softplus(logits) * seen[rows] - right[rows] * logits).sum(axis=1)
        return np.asarray(-misfit - precision * (abilities**2).sum(axis=1) / 2)

    values, information = np.zeros((len(scores), size)), np.zeros((len(scores), size, size))
    rows = np.arange(len(scores))
    heights = height(rows, values)
    for _ in range(200):
        chance = logistic(items.logits(values[rows])) * seen[rows]
        gradient = (right[rows] - chance) @ slopes - precision * values[rows]
        information[rows] = (chance * (1 - chance) @ products).reshape(-1, size, size) + precision * np.eye(
            size
        )
        step = np.linalg.solve(information[rows], gradient[:, :, None])[:, :, 0]
        length = np.abs(step).max(axis=1, keepdims=True)
        moving = length[:, 0] > 1e-6
        rows, step = rows[moving], (step / np.maximum(length / 3, 1))[moving]
        if not len(rows):
            break
        reached = height(rows, values[rows] + step)
        while (worse := reached < heights[rows] - 1e-9).any():
            step[worse] /= 2
            reached[worse] = height(rows[worse], values[rows[worse]] + step[worse])
        values[rows] += step
        heights[rows] = reached
    return values, information
