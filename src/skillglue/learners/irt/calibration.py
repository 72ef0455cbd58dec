"""Item parameters by marginal maximum likelihood (Bock and Aitkin), with standard normal abilities."""

import math
from typing import NamedTuple

import numpy as np

from skillglue.learners.arrays import Flags, Floats, logistic, softplus
from skillglue.learners.ascent import Ascent
from skillglue.learners.latent_classes import AnswerRows

MAX_DIMENSIONS = 5
MAX_SLOPE = 12.0  # an item that splits a small class perfectly would otherwise have an infinite one
_MAX_INTERCEPT = 60.0
_LEAST_RASCH_SLOPE = 0.05  # the spread of ability, which must not vanish
_MAX_NODES = 12_000
_RADIUS = 6.0
_MANY_ROWS = 15_000  # more than there are knots in `_likelihood_by_score`


class Grid(NamedTuple):
    """A lattice inside a ball, for integrals over the standard normal distribution."""

    nodes: Floats
    log_weights: Floats
    spacing: float


class IrtCalibration(NamedTuple):
    """The logit of a right answer is `slopes @ ability + intercept`."""

    slopes: Floats  # items by dimensions
    intercepts: Floats
    log_likelihood: float
    coarse: bool  # the grid could not be as fine as the items call for


def needed_spacing(rows: AnswerRows, slopes: Floats) -> float:
    """Close enough to resolve the narrowest posterior that any of these learners can have."""
    answered = rows.scores[: 1 if rows.complete else None] >= 0
    information = float(np.einsum("ni,id->nd", answered, slopes**2 / 4).max())
    return min(0.5, 1.6 / math.sqrt(information + 1))


def normal_grid(dimensions: int, spacing: float) -> Grid:
    radius = _RADIUS if dimensions < 3 else _RADIUS - 1
    volume = math.pi ** (dimensions / 2) / math.gamma(dimensions / 2 + 1) * radius**dimensions
    spacing = max(spacing, (volume / _MAX_NODES) ** (1 / dimensions))
    nodes = lattice(np.arange(-int(radius / spacing), int(radius / spacing) + 1) * spacing, dimensions)
    nodes = nodes[(nodes**2).sum(axis=1) <= radius**2]
    log_density = -(nodes**2).sum(axis=1) / 2
    return Grid(nodes, log_density - np.log(np.exp(log_density).sum()), spacing)


def lattice(axis: Floats, dimensions: int) -> Floats:
    return np.stack(np.meshgrid(*[axis] * dimensions, indexing="ij"), axis=-1).reshape(-1, dimensions)


def constant_items(rows: AnswerRows) -> Flags:
    """Those that everybody got right, or everybody wrong. Their likelihood has no maximum."""
    return np.asarray((rows.right == 0) | (rows.right == rows.answered))


def calibrate(rows: AnswerRows, dimensions: int, rasch: bool, ascent: Ascent) -> IrtCalibration:
    """Fit on a coarse grid first, and again on finer ones while the slopes call for them."""
    items = _start(rows, dimensions)
    bounds = _bounds(rows, items, rasch)
    grid = normal_grid(dimensions, needed_spacing(rows, items[:, :-1]) * (0.8 if dimensions == 1 else 1.5))
    while True:
        items = _fit(rows, grid, items, bounds, rasch, ascent)
        needed = needed_spacing(rows, items[:, :-1])
        finer = normal_grid(dimensions, 0.95 * needed)
        if finer.spacing > 0.9 * grid.spacing or not ascent.converged:
            break
        grid = finer
    slopes, intercepts = items[:, :-1], items[:, -1]
    log_likelihood = rows.expected(grid.nodes @ slopes.T + intercepts, grid.log_weights).log_likelihood
    slopes = _varimax(slopes)
    # Each axis points the way of most items, so one steep miskeyed item cannot turn it around.
    slopes = slopes * np.where(np.tanh(slopes[~constant_items(rows)]).sum(axis=0) < 0, -1, 1)
    slopes[constant_items(rows)] = np.abs(slopes[constant_items(rows)])
    return IrtCalibration(slopes, intercepts, log_likelihood, grid.spacing > 2 * needed)


def _fit(
    rows: AnswerRows, grid: Grid, start: Floats, bounds: tuple[Floats, Floats], rasch: bool, ascent: Ascent
) -> Floats:
    """`start` has a row for each item: its slopes, then its intercept."""
    points = np.column_stack([grid.nodes, np.ones(len(grid.nodes))])
    # Which free parameter fills each cell. Rasch items share one slope.
    cell = np.arange(start.size).reshape(start.shape)
    if rasch:
        cell = np.column_stack([np.zeros(len(start), int), np.arange(1, len(start) + 1)])
    first = np.unique(cell, return_index=True)[1]
    many = rows.complete and grid.nodes.shape[1] == 1 and len(rows.counts) > _MANY_ROWS
    likelihood = _likelihood_by_score if many else _likelihood

    def gathered(by_cell: Floats) -> Floats:
        return np.bincount(cell.ravel(), by_cell.ravel()).astype(float)

    def objective(free: Floats) -> tuple[float, Floats]:
        log_likelihood, gradient = likelihood(rows, grid, points, free[cell])
        return log_likelihood, gathered(gradient)

    chance = logistic(points @ start.T)
    information = (np.exp(grid.log_weights)[:, None] * chance * (1 - chance)).T @ points**2
    curvature = gathered(information * rows.answered[:, None]) + 0.1
    limits = bounds[0].ravel()[first], bounds[1].ravel()[first]
    return ascent.maximise(objective, start.ravel()[first], curvature, limits)[cell]


def _likelihood(rows: AnswerRows, grid: Grid, points: Floats, items: Floats) -> tuple[float, Floats]:
    """The log-likelihood and its gradient. `points` is the grid's nodes beside a column of ones."""
    logits = points @ items.T
    expected = rows.expected(logits, grid.log_weights)
    return expected.log_likelihood, (expected.right - expected.answered * logistic(logits)).T @ points


def _likelihood_by_score(rows: AnswerRows, grid: Grid, points: Floats, items: Floats) -> tuple[float, Floats]:
    """The same in one dimension with no answer missing, where the posterior depends only on Σ slope × answer.

    So it is worked out at close knots of that score, and each row is shared between the two around it.
    """
    logits, step = points @ items.T, 0.003 / grid.spacing
    position = rows.design @ np.append(items[:, 0] / step, 0)
    lowest = math.floor(position.min())
    position -= lowest
    knot = position.astype(np.intp)
    upper = (position - knot) * rows.counts
    learners = np.append(np.bincount(knot, rows.counts - upper), 0) + np.append(0, np.bincount(knot, upper))
    joint = np.outer(grid.nodes, (np.arange(len(learners)) + lowest) * step)
    joint += (grid.log_weights - softplus(logits).sum(axis=1))[:, None]
    joint -= (peak := joint.max(axis=0))
    total = np.exp(joint, out=joint).sum(axis=0)
    marginal = np.log(total) + peak
    abilities = np.diff(marginal)[knot] / step  # its slope in the score is the posterior mean
    observed = np.column_stack([(rows.counts * abilities @ rows.design)[:-1], rows.right])
    expected = logistic(logits).T * (joint @ (learners / total)) @ points
    return float(learners @ marginal + rows.right @ items[:, 1]), observed - expected


def _start(rows: AnswerRows, dimensions: int) -> Floats:
    """Slopes from the principal components of the answers, and intercepts that give each item's pass rate."""
    rate = (rows.right + 0.5) / (rows.answered + 1)
    slopes = np.ones((len(rate), 1)) if dimensions == 1 else _principal_slopes(rows, rate, dimensions)
    constant = constant_items(rows)
    slopes[constant] = np.eye(dimensions)[0]
    intercepts = np.log(rate / (1 - rate)) * np.sqrt(1 + 0.35 * (slopes**2).sum(axis=1))
    # So far out that the item costs no likelihood to speak of.
    intercepts[constant] = (np.sign(intercepts) * np.log(2000 * rows.answered + 1))[constant]
    return np.column_stack([slopes, intercepts])


def _principal_slopes(rows: AnswerRows, rate: Floats, dimensions: int) -> Floats:
    """Turned so that one item loads on the first dimension alone, one on the first two, and so on."""
    from scipy.linalg import eigh, qr

    products = np.zeros((len(rate), len(rate)))
    for start in range(0, len(rows.counts), 2048):
        scores, counts = rows.scores[start : start + 2048], rows.counts[start : start + 2048]
        centred = np.where(scores >= 0, scores - rate, 0) / np.sqrt(rate * (1 - rate) * (rows.answered + 1))
        products += centred.T @ (centred * counts[:, None])
    sizes, directions = eigh(products, subset_by_index=(len(rate) - dimensions, len(rate) - 1))
    loadings = directions * np.sqrt(np.maximum(sizes, 0.01))
    loadings *= 1.7 / np.sqrt(np.maximum(1 - (loadings**2).sum(axis=1, keepdims=True), 0.3))
    turned = loadings @ qr(loadings.T, pivoting=True)[0]
    return np.where(np.abs(turned) < 1e-12, 0.0, turned)


def _bounds(rows: AnswerRows, start: Floats, rasch: bool) -> tuple[Floats, Floats]:
    high = np.full(start.shape, MAX_SLOPE)
    high[:, -1] = _MAX_INTERCEPT
    low = -high
    if rasch:
        low[:, 0] = _LEAST_RASCH_SLOPE
        return low, high
    fixed = np.zeros(start.shape, bool)
    fixed[:, :-1] = start[:, :-1] == 0  # these zeros stop the axes from turning
    fixed[constant_items(rows), :-1] = True
    return np.where(fixed, start, low), np.where(fixed, start, high)


def _varimax(slopes: Floats) -> Floats:
    """Kaiser's rotation, which makes each dimension stand for a few items. The largest dimension is first."""
    turn = np.eye(slopes.shape[1])
    for _ in range(200 if len(turn) > 1 else 0):
        turned = slopes @ turn
        left, _, right = np.linalg.svd(slopes.T @ (turned**3 - turned * (turned**2).mean(axis=0)))
        turn = left @ right
    turned = slopes @ turn
    return turned[:, np.argsort(-(turned**2).sum(axis=0), kind="stable")]
