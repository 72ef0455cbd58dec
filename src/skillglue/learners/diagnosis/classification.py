"""From answers to each skill's probability and the likeliest pattern, by either method."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from skillglue.learners.arrays import EDGE, Flags, Floats, Indices, Scores
from skillglue.learners.ascent import Ascent
from skillglue.learners.diagnosis import rule_space
from skillglue.learners.diagnosis.dina_calibration import Noise, Shrinkage, calibrate
from skillglue.learners.diagnosis.pattern_space import PatternSpace
from skillglue.learners.latent_classes import AnswerRows

IMAGINED_ANSWERS = 20.0  # so a class of 30 moves slip and guess a little, and one of 1,000 all the way
_IMAGINED_LEARNERS = 30.0


class Classified(NamedTuple):
    """Learners by skills."""

    probabilities: Floats
    patterns: Flags


class ListedPatterns:
    """The posterior method, for skills whose ideal patterns are few enough to list."""

    def __init__(self, space: PatternSpace, prior: Floats) -> None:
        self._space, self._prior, self.implies = space, prior, space.implies

    @property
    def indistinguishable(self) -> tuple[tuple[frozenset[str], ...], ...]:
        return self._space.indistinguishable

    def noise(self, scores: Scores, ascent: Ascent) -> Noise:
        """Slip and guess from these answers alone, shrunk toward their usual values."""
        solves = self._space.solves
        members = self._space.by_class(self._prior) * max(_IMAGINED_LEARNERS, len(solves))
        return calibrate(AnswerRows(scores), solves, Shrinkage(IMAGINED_ANSWERS, members), ascent).noise

    def classify(self, scores: Scores, noise: Noise, ascent: Ascent) -> Classified:
        rows, space = AnswerRows(scores), self._space
        weights = rows.weights(noise.logits(space.solves), np.log(space.by_class(self._prior)))
        distinct = _weigh_patterns(len(rows.counts), weights, space, self._prior)
        return Classified(distinct.probabilities[rows.row_of], distinct.patterns[rows.row_of])


def in_rule_space(
    scores: Scores, space: PatternSpace, prior: Floats, noise: Noise, ascent: Ascent
) -> tuple[Classified, rule_space.Points]:
    class_prior, expected = space.by_class(prior), np.where(space.solves, 1 - noise.slip, noise.guess)
    items = rule_space.calibrated_items(scores, expected, class_prior, ascent)
    observed = rule_space.points(items, scores)
    weights = rule_space.class_weights(items, scores, observed, expected, class_prior)
    return _weigh_patterns(len(scores), weights, space, prior), observed


def _weigh_patterns(
    count: int, blocks: Iterable[tuple[slice | Indices, Floats]], space: PatternSpace, prior: Floats
) -> Classified:
    """No answer tells apart the patterns of one class, so they divide its weight as the prior does."""
    share = prior / space.by_class(prior)[space.class_of]
    mastery = space.by_class(space.patterns * share[:, None])
    by_share = np.argsort(-share.round(12), kind="stable")  # of equals, the smallest pattern
    likeliest = by_share[np.unique(space.class_of[by_share], return_index=True)[1]]
    probabilities, winners = np.empty((count, len(space.skills))), np.empty(count, np.intp)
    for rows, weights in blocks:
        probabilities[rows] = (weights / weights.sum(axis=0)).T @ mastery
        winners[rows] = (weights * share[likeliest, None]).argmax(axis=0)
    return Classified(probabilities.clip(EDGE, 1 - EDGE), space.patterns[likeliest[winners]])
