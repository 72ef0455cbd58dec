"""Kernel ridge regression from the items that are known to the classes of others."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from skillglue.suggest.matrices import Array, Bank, Matrix, blocks, products


class Regression:
    """Each known item has `classes`, as shares of 1, and a `doubt` in them. The classes lie at `points`."""

    def __init__(
        self, ids: Sequence[str], vectors: Matrix, classes: Matrix, doubt: Array, points: Array
    ) -> None:
        self._place = {name: at for at, name in enumerate(ids)}
        self._bank, self._classes, self._points = Bank(vectors), classes, points
        self._aims = classes @ points
        self._aims -= self._aims.mean(axis=0)
        parts = blocks(range(len(ids)), len(ids))
        kernel = np.concatenate([self._bank.similarity(vectors[list(rows)]) for rows in parts])
        kernel[np.diag_indices(len(ids))] += doubt
        self._inverse = linalg.inv(kernel, overwrite_a=True, check_finite=False)

    def weigh(self, ids: Sequence[str | None], vectors: Matrix) -> Array:
        """How much each known item says of each of these. No item learns from itself."""
        places = np.array([self._place.get(name, -1) if name else -1 for name in ids])
        weights = self._inverse[places] / -self._inverse.diagonal()[places, None]
        weights[np.arange(len(ids)), places] = 0
        if len(new := np.flatnonzero(places < 0)):
            weights[new] = self._bank.similarity(vectors[new]) @ self._inverse
        return np.asarray(weights + (1 - weights.sum(axis=1, keepdims=True)) / len(self._place))

    def belief(self, weights: Array) -> Array:
        """A share for each class. They sum to 1, though some are negative."""
        return np.asarray(weights @ self._classes)

    def towards(self, weights: Array, shortlist: Array) -> Array:
        """Most classes have few known items or none, but those of the classes near by point to them."""
        point = weights @ self._aims
        length = np.linalg.norm(point, axis=1, keepdims=True)
        return np.asarray(4 * products(point, self._points, shortlist) / (length + 0.1))
