"""Tatsuoka's rule space, where a response pattern is a point: its ability θ and its caution index ζ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from skillglue.learners.arrays import Floats, Indices, Scores, distinct_rows, logistic
from skillglue.learners.ascent import Ascent
from skillglue.learners.irt.ability import Items, modes
from skillglue.learners.irt.calibration import calibrate
from skillglue.learners.latent_classes import AnswerRows

_PRECISION = 0.1  # of a prior so weak that it does little but keep θ finite when every answer is the same
_LEAST_LEARNERS = 1000  # to calibrate the items on
_BLOCK_CELLS = 200_000


class Points(NamedTuple):
    theta: Floats
    zeta: Floats
    information: Floats  # I(θ), whose inverse is the variance of θ


def points(items: Items, scores: Scores | Floats) -> Points:
    """ζ = Σ(Pⱼ−xⱼ)(Pⱼ−T) / √ΣPⱼ(1−Pⱼ)(Pⱼ−T)², over the answered items, where T is the mean of Pⱼ(θ)."""
    theta, information = modes(items, scores, _PRECISION)
    seen = scores >= 0
    chance = logistic(items.logits(theta)) * seen
    centred = (chance - (chance.sum(axis=1) / np.maximum(seen.sum(axis=1), 1))[:, None]) * seen
    spread = np.sqrt((chance * (1 - chance) * centred**2).sum(axis=1))
    # Where the items are equally hard, no pattern is odder than another.
    zeta = ((chance - scores) * centred).sum(axis=1) / np.where(spread > 1e-9, spread, np.inf)
    return Points(theta[:, 0], zeta, information[:, 0, 0])


def calibrated_items(scores: Scores, expected: Floats, prior: Floats, ascent: Ascent) -> Items:
    """2PL parameters from the class, topped up with ideal patterns under slip and guess where it is small."""
    random = np.random.default_rng(0)
    classes = random.choice(len(prior), max(_LEAST_LEARNERS - len(scores), _LEAST_LEARNERS // 10), p=prior)
    simulated = random.random((len(classes), scores.shape[1])) < expected[classes]
    fit = calibrate(AnswerRows(np.vstack([scores, simulated.astype(np.int8)])), 1, False, ascent)
    return Items(fit.slopes, fit.intercepts)


def class_weights(
    items: Items, scores: Scores, observed: Points, expected: Floats, prior: Floats
) -> Iterator[tuple[Indices, Floats]]:
    """Blocks of rows, each with a classes-by-rows table that is proportional to the posterior.

    A class's points are normal with the covariance diag(1/I(θ), 1), so its weight falls with the Mahalanobis
    distance. Slips and guesses raise ζ, so its centre is the point of its `expected` answers with them, over
    just the items that the learner answered.
    """
    first, group_of = distinct_rows(scores >= 0)
    groups = np.split(np.argsort(group_of, kind="stable"), np.cumsum(np.bincount(group_of))[:-1])
    for example, group in zip(first, groups, strict=True):
        theta, zeta, information = (
            values[:, None] for values in points(items, np.where(scores[example] >= 0, expected, -1))
        )
        for rows in np.array_split(group, min(len(group), len(group) * len(prior) // _BLOCK_CELLS + 1)):
            # Beyond the outermost centre, a wider class further in would otherwise be the nearer one.
            within = observed.theta[rows].clip(theta.min(), theta.max())
            distance = (within - theta) ** 2 * information + (observed.zeta[rows] - zeta) ** 2
            log_weight = np.log(prior)[:, None] + (np.log(information) - distance) / 2
            yield rows, np.exp(log_weight - log_weight.max(axis=0))
