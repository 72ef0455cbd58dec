"""The arrays that every model works on, and the logistic function."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Scores: TypeAlias = NDArray[np.int8]  # learners by items: 1 right, 0 wrong, -1 missing

EDGE = 1e-9  # no parameter or reported probability is nearer than this to 0 or 1


def distinct_rows(flags: Flags) -> tuple[Indices, Indices]:
    """The first of each set of equal rows, and each row's place among those."""
    packed = np.zeros((len(flags), 8 * (flags.shape[1] // 64 + 1)), np.uint8)
    packed[:, : -(-flags.shape[1] // 8)] = np.packbits(flags, axis=1)
    keys = packed.view(np.uint64 if packed.shape[1] == 8 else f"V{packed.shape[1]}")[:, 0]
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    return first, place


def softplus(logits: Floats) -> Floats:
    """log(1 + e^x), which is minus the log of the chance of a wrong answer."""
    return np.asarray(np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))))


def logistic(logits: Floats) -> Floats:
    return np.exp(-softplus(-logits))


def log_odds(probability: Floats) -> Floats:
    inside = np.clip(probability, EDGE, 1 - EDGE)
    return np.log(inside / (1 - inside))
