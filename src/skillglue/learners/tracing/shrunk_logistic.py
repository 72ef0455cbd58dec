"""Logistic regression with an effect for each skill, item or context, shrunk as far as the data warrant."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skillglue.learners.arrays import Floats, Indices, softplus
from skillglue.learners.ascent import Ascent

_RIDGE = 20.0  # the precision of each feature's weight
_SLIGHT_MOVE = 0.005  # in log-odds
_ROUNDS = 5  # at most, of fitting, and then estimating how widely each kind of effect is spread


class Factor(NamedTuple):
    """Each row adds its level's effect, times its own value."""

    codes: Indices
    levels: int
    values: Floats | float = 1.0


class Regression(NamedTuple):
    weights: Floats
    effects: list[Floats]


def fit_logistic(
    right: Floats, offset: Floats | float, features: Floats, factors: Sequence[Factor], ascent: Ascent
) -> Regression:
    """`features` has a row for each feature. Spreads are set by MacKay's (1992) evidence update."""
    typical = max(float(right.var()), 0.01) * 0.8  # the information in one answer
    information = typical * features @ features.T + _RIDGE * np.eye(len(features))
    whiten = np.linalg.inv(np.linalg.cholesky(information))
    seen = [typical * np.bincount(f.codes, np.ones(len(right)) * f.values**2, f.levels) for f in factors]
    precisions = np.full(len(factors), 3.0)
    cuts = np.cumsum([len(features), *(factor.levels for factor in factors)])

    def posterior(terms: Floats) -> tuple[float, Floats]:
        white, *effects = np.split(terms, cuts[:-1])
        weights = white @ whiten
        logits = offset + weights @ features
        for factor, effect in zip(factors, effects, strict=True):
            logits += effect[factor.codes] * factor.values
        soft = softplus(logits)
        value = right @ logits - soft.sum() - _RIDGE * weights @ weights / 2
        residual = right - np.exp(logits - soft)
        slopes = [whiten @ (features @ residual - _RIDGE * weights)]
        for factor, effect, precision in zip(factors, effects, precisions, strict=True):
            value -= precision * effect @ effect / 2
            slopes.append(
                np.bincount(factor.codes, residual * factor.values, factor.levels) - precision * effect
            )
        return float(value), np.concatenate(slopes)

    terms = np.zeros(cuts[-1])
    for _ in range(_ROUNDS):
        curvature = np.concatenate([np.ones(len(features)), *map(np.add, seen, precisions)])
        terms = ascent.maximise(posterior, terms, curvature)
        white, *effects = np.split(terms, cuts[:-1])
        former = precisions.copy()
        for index, (effect, told) in enumerate(zip(effects, seen, strict=True)):
            settled = (told / (told + precisions[index])).sum()
            precisions[index] = (settled + 2) / (effect @ effect + 0.5)  # as if two more levels lay at ±0.5
        # The effects depend on a spread only as far as their answers leave them free to.
        moves = (
            np.abs(new - old) / (told + new) * np.abs(e)
            for new, old, told, e in zip(precisions, former, seen, effects, strict=True)
        )
        if max(move.mean() for move in moves) < _SLIGHT_MOVE:
            break
    return Regression(white @ whiten, effects)
