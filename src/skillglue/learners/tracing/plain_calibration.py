"""Maximum likelihood for textbook BKT, for all skills at once.

Steps begin like EM's and end as Newton's. The exact Hessian is the complete information less the covariance
of the hidden counts (Louis 1982), and each skill has its own damping (Levenberg 1944).
"""

from typing import NamedTuple

import numpy as np

from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.scores import UNSCORED
from skillglue.learners.arrays import Flags, Floats, Indices
from skillglue.learners.ascent import Ascent
from skillglue.learners.tracing.answer_runs import AnswerRuns, Moments, answer_runs

# Prior, learn, guess and slip. Above a half, guess and slip would let the two states swap their meanings.
_LOW = np.full(4, 1e-6)
_HIGH = np.array([1 - 1e-6, 1 - 1e-6, 0.5, 0.5])
_STARTS = ((0.3, 0.1, 0.2, 0.1), (0.1, 0.4, 0.05, 0.35), (0.6, 0.02, 0.4, 0.25))
_TOLERANCE = 1e-6  # a skill has converged when a step promises less log-likelihood than this
_FEW_ANSWERS = 2000
# How the hidden counts enter each parameter's successes and failures.
_SUCCESSES = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, -1]], float)
_FAILURES = np.array([[-1, 0, 0, 0], [0, -1, 1, 1], [0, 0, 0, 1], [0, 0, -1, 0]], float)


class PlainFit(NamedTuple):
    skills: Indices  # those with a scored answer
    parameters: Floats  # a row for each: prior, learn, guess, slip
    answers: Floats
    log_likelihood: float


def fit_plain(log: AnswerLog, ascent: Ascent) -> PlainFit:
    skills, runs = _runs(log)
    totals = runs.totals()
    answers = totals[1] + totals[2]
    climb = _Climb(len(skills), ascent)
    climb.from_start(_STARTS[0], runs, np.arange(len(skills)))
    # Few answers, or a top on the edge of the range, are the signs of a likelihood with several tops.
    doubtful = (answers < _FEW_ANSWERS) | ((climb.best <= _LOW) | (climb.best >= _HIGH)).any(axis=1)
    for start in _STARTS[1:] if doubtful.any() else ():
        climb.from_start(start, runs.of_skills(doubtful), np.flatnonzero(doubtful))
    ascent.converged = bool(climb.converged.all())
    return PlainFit(skills, climb.best, answers, float(climb.heights.sum()))


def _runs(log: AnswerLog) -> tuple[Indices, AnswerRuns]:
    sequence = log.learners.codes * len(log.skills.names) + log.skills.codes
    rows = log.sorted_by(sequence)
    if log.correct.min() == UNSCORED:
        rows = rows[log.correct[rows] != UNSCORED]
    sequence = sequence[rows]
    starts = np.flatnonzero(np.concatenate([[True], sequence[1:] != sequence[:-1]]))
    lengths, skill = np.diff(starts, append=len(rows)), log.skills.codes[rows[starts]]
    present = np.bincount(skill) > 0
    skills = np.repeat((np.cumsum(present) - 1)[skill], lengths)
    return np.flatnonzero(present), answer_runs(skills, log.correct[rows], lengths)


class _Climb:
    """The best parameters found for each skill, over several starts."""

    def __init__(self, skills: int, ascent: Ascent) -> None:
        self.best, self.heights = np.zeros((skills, 4)), np.full(skills, -np.inf)
        self.converged = np.zeros(skills, bool)
        self._ascent = ascent

    def from_start(self, start: tuple[float, ...], runs: AnswerRuns, skills: Indices) -> None:
        point, damping, totals = np.tile(start, (len(skills), 1)), np.full(len(skills), 0.5), runs.totals()
        here = runs.moments(point, totals)
        for _ in range(self._ascent.max_iterations):
            trial, done = _step(point, here, totals, damping)
            self._record(skills, point, here.log_likelihood, done)
            if done.all():
                return
            if done.mean() > 0.2:
                runs, totals = runs.of_skills(~done), totals[:, ~done]
                skills, point, trial, damping = skills[~done], point[~done], trial[~done], damping[~done]
                here = Moments(*(part[~done] for part in here))
            there = runs.moments(trial, totals)
            better = there.log_likelihood >= here.log_likelihood
            for old, new in zip((point, *here), (trial, *there), strict=True):
                old[better] = new[better]
            damping = np.where(better, np.maximum(damping / 5, 1e-12), np.maximum(damping * 10, 1e-3))

    def _record(self, skills: Indices, point: Floats, heights: Floats, done: Flags) -> None:
        higher = heights >= self.heights[skills]
        chosen = skills[higher]
        self.best[chosen] = point[higher]
        self.heights[chosen] = heights[higher]
        self.converged[chosen] = done[higher]
        self._ascent.report(float(self.heights.sum()))


def _step(point: Floats, here: Moments, totals: Floats, damping: Floats) -> tuple[Floats, Flags]:
    """The next point to try for each skill, and whether it is at the top already."""
    successes, failures = here.mean @ _SUCCESSES.T, here.mean @ _FAILURES.T
    successes[:, 3] += totals[2]
    failures[:, 0] += totals[0]
    failures[:, 3] += totals[1]
    gradient = successes / point - failures / (1 - point)
    free = ~(((point <= _LOW) & (gradient < 0)) | ((point >= _HIGH) & (gradient > 0)))
    # In these units EM's step is the gradient itself.
    unit = free * np.sqrt(point * (1 - point) / np.maximum(successes + failures, 1e-6))
    score = unit[..., None] * (_SUCCESSES / point[..., None] - _FAILURES / (1 - point[..., None]))
    information = -score @ here.covariance @ score.transpose(0, 2, 1)
    information[:, range(4), range(4)] += unit**2 * (successes / point**2 + failures / (1 - point) ** 2)
    curvature, axes = np.linalg.eigh(information)
    slope = np.einsum("sij,si->sj", axes, gradient * unit)
    # The absolute value turns a step toward a saddle into one away from it.
    move = unit * np.einsum("sij,sj->si", axes, slope / (np.abs(curvature) + damping[:, None]))
    promise = (slope**2 / (np.abs(curvature) + 1e-7)).sum(axis=1)
    trial = np.clip(point + move, np.maximum(point / 20, _LOW), np.minimum(1 - (1 - point) / 20, _HIGH))
    return trial, (promise < _TOLERANCE) | (damping > 1e6)
