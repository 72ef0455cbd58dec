"""The likelihood of textbook BKT, over runs of answers that are each stored once.

Without forgetting, all that is hidden about a learner and a skill is the answer after which it was learned.
A run is summarised by the total weight of learning inside it, and by the mean and covariance of the counts of
right and wrong answers given until then. Two summaries join into one, so sequences are built by pairing
neighbours, and equal pairs are shared. Depth grows with the logarithm of the longest sequence.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillglue.learners.arrays import Flags, Floats, Indices


class Moments(NamedTuple):
    """By skill. The hidden counts are: known from the start, learned, right and wrong while not known."""

    log_likelihood: Floats
    mean: Floats  # skills by 4
    covariance: Floats  # skills by 4 by 4


@dataclass(frozen=True, slots=True)
class AnswerRuns:
    """Runs are numbered by level. Level 0 has single answers, and each later run joins two earlier ones."""

    skill: Indices
    counts: Floats  # 2 by runs: right and wrong answers
    halves: Indices  # 2 by runs
    level_ends: Indices
    wholes: Indices  # the runs that are some learner's whole sequence, in order of skill
    learners: Floats  # how many learners' sequence each of those is

    def of_skills(self, kept: Flags) -> "AnswerRuns":
        """Only the kept skills, renumbered."""
        runs = kept[self.skill]
        before = np.concatenate([[0], np.cumsum(runs)])
        wholes = runs[self.wholes]
        return AnswerRuns(
            (np.cumsum(kept) - 1)[self.skill[runs]],
            self.counts.compress(runs, axis=1),
            before[self.halves.compress(runs, axis=1)],
            np.unique(before[self.level_ends]),
            before[self.wholes[wholes]],
            self.learners[wholes],
        )

    def totals(self) -> Floats:
        """Sequences, right answers and wrong answers: 3 by skills."""
        return self._by_skill(np.vstack([np.ones(len(self.wholes)), self.counts[:, self.wholes]]))

    def moments(self, parameters: Floats, totals: Floats) -> Moments:
        """`parameters` is skills by prior, learn, guess and slip."""
        prior, learn, guess, slip = parameters.T
        # The log-odds that each answer adds to "still not known".
        odds = np.log(np.array([guess / (1 - slip), (1 - guess) / slip]) * (1 - learn))
        unlearned = self.counts[0] * odds[0][self.skill] + self.counts[1] * odds[1][self.skill]
        inside = self._summaries(unlearned).take(self.wholes, axis=1)
        skill, (right, wrong) = self.skill[self.wholes], self.counts.take(self.wholes, axis=1)
        cases = np.log([prior, (1 - prior) * learn / (1 - learn), 1 - prior]).take(skill, axis=1)
        cases[1] += inside[0]
        cases[2] += unlearned[self.wholes]
        peak = cases.max(axis=0)
        cases = np.exp(np.maximum(cases - peak, -100))
        total = cases.sum(axis=0)
        known, learned, never = cases / total
        means = [known, learned, learned * inside[1] + never * right, learned * inside[2] + never * wrong]
        sums = self._by_skill(
            np.array([
                peak + np.log(total),
                *means,
                known * (1 - known), -known * learned, -known * means[2], -known * means[3],
                learned * (1 - learned), learned * (inside[1] - means[2]), learned * (inside[2] - means[3]),
                learned * (inside[3] + inside[1] ** 2) + never * right**2 - means[2] ** 2,
                learned * (inside[4] + inside[1] * inside[2]) + never * right * wrong - means[2] * means[3],
                learned * (inside[5] + inside[2] ** 2) + never * wrong**2 - means[3] ** 2,
            ])
        )  # fmt: skip
        all_known = totals[1] * np.log1p(-slip) + totals[2] * np.log(slip)
        return Moments(sums[0] + all_known, sums[1:5].T, sums.T[:, 5 + _SYMMETRIC])

    def _summaries(self, unlearned: Floats) -> Floats:
        """For each run: the log weight of learning inside it, two means and three covariances."""
        summary = np.zeros((6, len(self.skill)))
        singles = slice(self.level_ends[0])
        summary[0, singles], summary[1:3, singles] = unlearned[singles], self.counts[:, singles]
        for start, end in zip(self.level_ends, self.level_ends[1:], strict=False):
            for low in range(start, end, _BLOCK):
                runs = slice(low, min(low + _BLOCK, end))
                first, second = self.halves[:, runs]
                early, step = summary.take(first, axis=1), summary.take(second, axis=1)
                step[0] += unlearned[first]
                step[1:3] += self.counts.take(first, axis=1)
                step -= early
                gain = np.maximum(step[0], 0) + np.log(1 + np.exp(-np.minimum(np.abs(step[0]), 100)))
                late = np.exp(np.maximum(step[0] - gain, -100))  # the share of the second half
                step[3:5] += (1 - late) * step[1] * step[1:3]
                step[5] += (1 - late) * step[2] ** 2
                step *= late
                step[0] = gain
                np.add(early, step, out=summary[:, runs])
        return summary

    def _by_skill(self, values: Floats) -> Floats:
        starts = np.flatnonzero(np.diff(self.skill[self.wholes], prepend=-1))
        return np.add.reduceat(values * self.learners, starts, axis=1)


_SYMMETRIC = np.array([[0, 1, 2, 3], [1, 4, 5, 6], [2, 5, 7, 8], [3, 6, 8, 9]])
_BLOCK = 8192  # runs at a time; so many stay in the processor's cache


def answer_runs(skills: Indices, correct: NDArray[np.int8], lengths: Indices) -> AnswerRuns:
    """From sequences of the given lengths, end to end. Every skill from 0 up must have one."""
    skill = np.arange(2 * (skills.max() + 1)) // 2
    counts = np.tile([[0.0, 1.0], [1.0, 0.0]], len(skill) // 2)
    halves, level_ends, wholes = [np.zeros((2, len(skill)), np.intp)], [len(skill)], []
    runs = 2 * skills + correct
    while True:
        ends = np.cumsum(lengths)
        odd = lengths % 2 == 1
        paired = np.ones(len(runs), bool)
        paired[ends[odd] - 1] = False
        pairs, spare = runs[paired], runs[ends[odd] - 1]
        wholes.append(spare[lengths[odd] == 1])
        if not len(pairs):
            break
        distinct, joined = _distinct(pairs[::2] * len(skill) + pairs[1::2], len(skill) ** 2)
        joined += len(skill)
        first, second = np.divmod(distinct, len(skill))
        halves.append(np.array([first, second]))
        skill = np.concatenate([skill, skill[first]])
        counts = np.hstack([counts, counts.take(first, axis=1) + counts.take(second, axis=1)])
        level_ends.append(len(skill))
        # An odd run out follows its sequence's pairs to the next level.
        runs = np.insert(joined, np.cumsum(lengths // 2)[odd & (lengths > 1)], spare[lengths[odd] > 1])
        lengths = (lengths[lengths > 1] + 1) // 2
    learners = np.bincount(np.concatenate(wholes))
    whole = np.flatnonzero(learners)
    whole = whole[np.argsort(skill[whole], kind="stable")]
    return AnswerRuns(
        skill, counts, np.hstack(halves), np.array(level_ends), whole, learners[whole].astype(float)
    )


def _distinct(keys: Indices, limit: int) -> tuple[Indices, Indices]:
    if limit > 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]
