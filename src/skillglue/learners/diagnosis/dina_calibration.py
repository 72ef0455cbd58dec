"""Slip, guess and class shares of the DINA model, by marginal likelihood."""

from typing import NamedTuple

import numpy as np

from skillglue.learners.arrays import Flags, Floats
from skillglue.learners.ascent import Ascent
from skillglue.learners.latent_classes import AnswerRows, Expected
from skillglue.learners.status import USUAL_GUESS, USUAL_SLIP

_USUAL = np.array([[1 - USUAL_SLIP], [USUAL_GUESS]])  # the chance of a right answer: masters, then others
_FLOOR = 1e-7  # no answer is ever impossible
_EM_STEPS = 6


class Noise(NamedTuple):
    """By item, the chance of a wrong answer with every skill that it needs, and of a right one without."""

    slip: Floats
    guess: Floats

    def logits(self, solves: Flags) -> Floats:
        return np.where(solves, np.log((1 - self.slip) / self.slip), np.log(self.guess / (1 - self.guess)))


class Shrinkage(NamedTuple):
    """Imagined data that a fit adds to the real answers. None of it gives maximum likelihood."""

    answers: float = 0.0  # to each item, from masters and from others, with the usual slip and guess
    members: Floats | float = 0.0  # of each class


class DinaCalibration(NamedTuple):
    noise: Noise
    shares: Floats  # of each class
    log_likelihood: float


def calibrate(rows: AnswerRows, solves: Flags, shrinkage: Shrinkage, ascent: Ascent) -> DinaCalibration:
    """`solves` has the expected responses of each class. Guessing never beats mastery: guess <= 1 - slip.

    A few EM steps choose the hill, and quasi-Newton steps climb it. Each probability is the square of a free
    number or of its sine, so that the many which belong at zero get there quickly.
    """
    items = solves.shape[1]

    def unpacked(free: Floats) -> tuple[Noise, Floats]:
        (passing, ratio), roots = _share(free[: 2 * items]).reshape(2, -1), free[2 * items :]
        return Noise(1 - passing, passing * ratio), (roots**2 + 1e-30) / (roots**2 + 1e-30).sum()

    def objective(free: Floats) -> tuple[float, Floats]:
        noise, shares = unpacked(free)
        expected = rows.expected(noise.logits(solves), np.log(shares))
        right, wrong = _tallies(expected, solves, shrinkage)
        chance = np.stack([1 - noise.slip, noise.guess])
        by_master, by_other = right / chance - wrong / (1 - chance)
        by_item = np.concatenate([by_master + by_other * chance[1] / chance[0], by_other * chance[0]])
        members, roots = expected.members + shrinkage.members, free[2 * items :]
        by_root = 2 * roots * (members / shares - members.sum()) / (roots**2).sum()
        by_angle = by_item * (1 - 2 * _FLOOR) * np.sin(2 * free[: 2 * items])
        imagined = shrinkage.answers * (_USUAL * np.log(chance) + (1 - _USUAL) * np.log1p(-chance)).sum()
        value = expected.log_likelihood + imagined + (shrinkage.members * np.log(shares)).sum()
        return float(value), np.concatenate([by_angle, by_root])

    noise, shares, tries = _em(rows, solves, shrinkage)
    passing = 1 - noise.slip
    angles = np.arcsin(np.sqrt(np.concatenate([passing, np.minimum(noise.guess / passing, 0.95)])))
    learners = rows.counts.sum() + np.sum(shrinkage.members)
    # The answers say much less about the class shares than the classes themselves would.
    curvature = np.concatenate([4 * tries.ravel() + 1, np.full(len(shares), learners)])
    noise, shares = unpacked(ascent.maximise(objective, np.concatenate([angles, np.sqrt(shares)]), curvature))
    return DinaCalibration(noise, shares, rows.expected(noise.logits(solves), np.log(shares)).log_likelihood)


def _share(angles: Floats) -> Floats:
    return np.asarray(_FLOOR + (1 - 2 * _FLOOR) * np.sin(angles) ** 2)


def _tallies(expected: Expected, solves: Flags, shrinkage: Shrinkage) -> tuple[Floats, Floats]:
    """Right and wrong answers to each item: a row for its masters, and a row for the others."""
    right, answered = (
        np.stack([(counts * solves).sum(axis=0), (counts * ~solves).sum(axis=0)])
        for counts in (expected.right, expected.answered)
    )
    return right + shrinkage.answers * _USUAL, answered - right + shrinkage.answers * (1 - _USUAL)


def _em(rows: AnswerRows, solves: Flags, shrinkage: Shrinkage) -> tuple[Noise, Floats, Floats]:
    """A start for the ascent, kept off the edges, where the gradient in the free numbers vanishes."""
    noise = Noise(np.full(solves.shape[1], USUAL_GUESS), np.full(solves.shape[1], USUAL_GUESS))
    shares = np.full(len(solves), 1 / len(solves))
    for _ in range(_EM_STEPS):
        expected = rows.expected(noise.logits(solves), np.log(shares))
        right, wrong = _tallies(expected, solves, shrinkage)
        passing, guess = (right + _USUAL) / (right + wrong + 1)
        noise = Noise(1 - passing, guess)
        members = expected.members + shrinkage.members + 1 / len(solves)
        shares = members / members.sum()
    return noise, shares, right + wrong
