"""What the items most like an item say of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skillglue.suggest.matrices import Bank, Matrix, blocks, gather, scale_rows, scatter, top
from skillglue.suggest.vectors import Vectors

_NEAREST = 40
_RIDGE = 0.4
_VIEWS = {"stems": 2, "pairs": 1, "meaning": 2}


class Likeness(NamedTuple):
    """Each has a row for each item, and a column for each neighbour."""

    similarity: Matrix
    votes: Matrix  # they sum to 1
    ridge: Matrix  # kernel ridge regression's weights, in which near copies of one neighbour count once


class Neighbours:
    def __init__(self, ids: Sequence[str], vectors: Vectors) -> None:
        self.ids = ids
        self._place = {name: at for at, name in enumerate(ids)}
        self._banks = {view: Bank(matrix) for view, matrix in vectors.items()}
        self._among = np.concatenate(
            [
                self._similarity({view: matrix[list(rows)] for view, matrix in vectors.items()})
                for rows in blocks(range(len(ids)), len(ids))
            ]
        )

    def __contains__(self, name: str | None) -> bool:
        return name in self._place

    def compare(self, ids: Sequence[str | None], vectors: Vectors) -> Likeness:
        """No item is its own neighbour."""
        places = [self._place[name] for name in ids if name in self._place]
        similarity = self._among[places] if len(places) == len(ids) else self._similarity(vectors)
        for row, name in enumerate(ids):
            if name in self._place:
                similarity[row, self._place[name]] = 0
        nearest = top(similarity, _NEAREST)
        near = gather(similarity, nearest).clip(min=0)
        kernel = self._among[nearest[:, :, None], nearest[:, None, :]] * (near[:, :, None] > 0)
        kernel += _RIDGE * np.eye(nearest.shape[1], dtype=np.float32)
        ridge = np.linalg.solve(kernel, near[:, :, None])[:, :, 0]
        weights = near, scale_rows(near**4, 1), ridge
        return Likeness(*(scatter(values, nearest, len(self.ids)) for values in weights))

    def _similarity(self, vectors: Vectors) -> Matrix:
        total = sum(_VIEWS[view] for view in vectors)
        return sum(_VIEWS[view] / total * self._banks[view].similarity(v) for view, v in vectors.items())
