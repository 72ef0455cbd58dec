"""The marginal likelihood that IRT and DINA share.

Each learner is in one latent class (a point of an ability grid, or a set of attribute patterns), and answers
are independent within a class. Tables have a row for each class and a column for each item.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from skillglue.learners.arrays import Floats, Scores, distinct_rows, softplus

_BLOCK_CELLS = 100_000  # rows times classes; so many stay in the processor's cache
_SPARSE_SHARE = 0.1  # with fewer answers than this share of the cells, sparse products are faster


class Expected(NamedTuple):
    """What the E step gives. The gradient of the marginal likelihood follows by Fisher's identity."""

    log_likelihood: float
    members: Floats  # learners in each class
    right: Floats  # right answers, by class and item
    answered: Floats  # answers, by class and item


class AnswerRows:
    """The distinct rows of an answer sheet, with how many learners gave each."""

    def __init__(self, scores: Scores) -> None:
        self.complete = bool(scores.min(initial=0) >= 0)
        flags = scores == 1 if self.complete else np.hstack([scores == 1, scores >= 0])
        first, self.row_of = distinct_rows(flags)
        self.scores: Scores = scores[first]
        self.counts = np.bincount(self.row_of).astype(float)
        self._sparse = not self.complete and bool(np.count_nonzero(scores >= 0) < _SPARSE_SHARE * scores.size)
        # A row of this times a class's row of `_terms` is their joint log-probability.
        design = np.hstack([flags[first], np.ones((len(first), 1), bool)])
        if self._sparse:
            from scipy.sparse import csr_array

            self.design: Any = csr_array(design, dtype=float)
        else:
            self.design = design.astype(float)
        totals, items = self.counts @ self.design, scores.shape[1]
        self.right: Floats = totals[:items]  # by item
        self.answered: Floats = np.full(items, totals[-1]) if self.complete else totals[items:-1]

    def expected(self, logits: Floats, log_prior: Floats) -> Expected:
        items, log_likelihood = logits.shape[1], 0.0
        sums = np.zeros((len(logits), self.design.shape[1]))
        for rows, joint, peak in self._joint(logits, log_prior):
            total = joint.sum(axis=0)
            log_likelihood += float(self.counts[rows] @ (np.log(total) + peak))
            joint *= self.counts[rows] / total
            sums += joint @ self.design[rows]
        answered = np.broadcast_to(sums[:, -1:], logits.shape) if self.complete else sums[:, items:-1]
        return Expected(log_likelihood, sums[:, -1], sums[:, :items], answered)

    def posterior_means(self, logits: Floats, log_prior: Floats, values: Floats) -> Floats:
        """For each distinct row, the posterior mean of `values`, which has a row for each class."""
        return np.vstack(
            [(joint / joint.sum(axis=0)).T @ values for _, joint in self.weights(logits, log_prior)]
        )

    def weights(self, logits: Floats, log_prior: Floats) -> Iterator[tuple[slice, Floats]]:
        """Blocks of distinct rows, each with a classes-by-rows table proportional to the posterior."""
        return ((rows, joint) for rows, joint, _ in self._joint(logits, log_prior))

    def _joint(self, logits: Floats, log_prior: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
        terms = self._terms(logits, log_prior)
        # Each block reads the whole of `terms`, so it must have enough rows to pay for that.
        step = max(_BLOCK_CELLS // len(logits), 32, logits.shape[1] * self._sparse)
        for start in range(0, len(self.counts), step):
            rows = slice(start, start + step)
            joint = terms @ self.design[rows].T
            peak = joint.max(axis=0)
            joint -= peak
            yield rows, np.exp(joint, out=joint), peak

    def _terms(self, logits: Floats, log_prior: Floats) -> Floats:
        log_wrong = -softplus(logits)
        if self.complete:
            return np.column_stack([logits, log_prior + log_wrong.sum(axis=1)])
        return np.column_stack([logits, log_wrong, log_prior])
