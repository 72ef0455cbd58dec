"""Fitting the mastery chain. Each skill's parameters are shrunk toward pooled ones, fitted with them."""

from dataclasses import astuple, replace

import numpy as np

from skillglue.learners.arrays import Flags, Floats, log_odds, logistic
from skillglue.learners.ascent import Ascent
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import (
    Chances,
    Differences,
    chances,
    pace_evidence,
    pace_posterior,
    standing,
    unknown,
)
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.scans import running_sums

# The most that prior, learn, guess and slip can be. A state in which answers often fail is not mastery.
_MOST = np.array([[0.9], [0.6], [0.5], [0.3]])
# Standard deviations on the working scale, which is log-odds, and the logarithm for forgetting.
_POOLED_SPREAD = np.array([[1.0], [1.0], [1.0], [1.0], [2.0]])
_SKILL_SPREAD = np.array([[0.7], [0.6], [0.6], [0.6], [0.5]])
_FEW_ANSWERS = 300  # a skill with fewer is held closer still, or it would learn those answers by heart
_INFORMATION = np.array([[0.02], [0.015], [0.015], [0.01], [0.005]])  # roughly, in one answer
_DEFAULTS = np.array(astuple(BktParameters()))[:, None]
_CENTRE = np.vstack([log_odds(_DEFAULTS[:4] / _MOST), np.log(_DEFAULTS[4:])])


def calibrate_chain(
    histories: Histories, ease: Differences, ascent: Ascent
) -> tuple[Floats, Floats, Differences]:
    """The pooled parameters, a column of parameters for each skill of the log, and the differences."""
    fit = _ChainPosterior(histories, ease)
    curvature = np.concatenate([np.full(2, 0.005 * len(fit.skill) + 1), fit.curvature.ravel()])
    low, high = np.full(len(curvature), -15.0), np.full(len(curvature), 15.0)
    low[:2], high[:2] = 0.0, 3.0
    start = np.concatenate([[0.5, 0.5], np.zeros(len(curvature) - 2)])
    pooled, skills, differences = fit.unpack(ascent.maximise(fit, start, curvature, (low, high)))
    shares = _pace_shares(histories, _natural(skills), differences)
    return _natural(pooled)[:, 0], _natural(skills), replace(differences, pace_shares=shares)


def _natural(working: Floats) -> Floats:
    free = _CENTRE + working
    return np.vstack([_MOST * logistic(free[:4]), np.exp(np.minimum(free[4:], 12))])


class _ChainPosterior:
    """The log-posterior and its gradient. The terms are two weights, then pooled and own columns."""

    def __init__(self, histories: Histories, ease: Differences) -> None:
        history, stand = histories.of_skill, standing(histories, ease)
        rows = history.rows
        self.skill, self.skills = histories.log.skills.codes[rows], len(histories.log.skills.names)
        self._ease, self._first, self._right = ease, history.first, histories.right[rows]
        self._given = history.days[rows], stand.item_ease[rows], stand.ability[rows]
        answers = np.bincount(self.skill, minlength=self.skills)
        self._precision = (answers + _FEW_ANSWERS) / (answers + 1) / _SKILL_SPREAD**2
        # Each skill moves with the pool as far as its answers leave it free to. This unties the terms.
        information = _INFORMATION * answers
        self._follows = self._precision / (self._precision + information)
        pooled = (information * self._follows).sum(axis=1, keepdims=True) + _POOLED_SPREAD**-2
        self.curvature = np.hstack([pooled, information + self._precision])

    def unpack(self, terms: Floats) -> tuple[Floats, Floats, Differences]:
        prior, learn = terms[:2].tolist()
        table = terms[2:].reshape(5, -1)
        differences = replace(self._ease, ability_on_prior=prior, ability_on_learn=learn)
        return table[:, :1], table[:, 1:] + self._follows * table[:, :1], differences

    def __call__(self, terms: Floats) -> tuple[float, Floats]:
        pooled, skills, differences = self.unpack(terms)
        natural = _natural(skills)
        at = chances(natural.take(self.skill, axis=1), *self._given, differences)
        value, slopes = _likelihood(at, self._right, self._first)
        ability = self._given[2]
        weights = [slopes[0] @ ability, slopes[1] @ ability]
        own = np.array([np.bincount(self.skill, slope, self.skills) for slope in slopes])
        own[:4] *= (1 - natural[:4] / _MOST) / (1 - natural[:4])
        pull, pooled_pull = (skills - pooled) * self._precision, pooled / _POOLED_SPREAD**2
        own -= pull
        shared = (own * self._follows + pull).sum(axis=1, keepdims=True) - pooled_pull
        penalty = (pull * (skills - pooled)).sum() + (pooled_pull * pooled).sum() + terms[:2] @ terms[:2]
        return value - float(penalty) / 2, np.concatenate(
            [weights - terms[:2], np.hstack([shared, own]).ravel()]
        )


def _likelihood(at: Chances, right: Floats, first: Flags) -> tuple[float, list[Floats]]:
    """The log-likelihood, and each row's slope in the four log-odds and in the logarithm of forgetting."""
    if_known, if_not = at.of_outcome(right)
    doubt = unknown(at, right, first)[0]
    seen = if_known * (1 - doubt) + if_not * doubt
    still = if_not * doubt / seen  # not known, given this answer too
    onward = np.roll(np.exp(-at.forgotten) * ~first, -1)
    carried = onward * (1 - at.learn) * if_known * if_not / seen**2
    by_mastery = running_sums(((if_known - if_not) / seen)[::-1], carried[::-1])[::-1]
    later = np.roll(by_mastery, -1) * onward * (1 - at.learn) * still
    unlearned = still - later * (1 - still)  # not known, given every answer
    by_log_mastery = by_mastery * (1 - doubt)
    return float(np.log(seen).sum()), [
        by_log_mastery * doubt * first,
        later * at.learn,
        unlearned * (right - at.guess),
        (1 - unlearned) * (1 - right - at.slip),
        -by_log_mastery * at.forgotten,
    ]


def _pace_shares(histories: Histories, skills: Floats, differences: Differences) -> tuple[float, ...]:
    """By EM over whole learners, with the default shares counting as ten more learners."""
    stand, own = standing(histories, differences), skills.take(histories.log.skills.codes, axis=1)
    at = chances(own, histories.of_skill.days, stand.item_ease, stand.ability, differences)
    shares = defaults = np.array(differences.pace_shares)
    if at.forgotten.any():
        evidence = pace_evidence(histories, at)[0][:, histories.of_learner.last()]
        for _ in range(50):
            shares = (pace_posterior(evidence, shares).sum(axis=1) + 10 * defaults) / (evidence.shape[1] + 10)
    return tuple(shares.tolist())
