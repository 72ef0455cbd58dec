"""The small fitted functions that turn signals into scores. benchmarks/*_weights.py fit them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeAlias

import numpy as np

from skillglue.suggest.matrices import Array

# By name, each with a row for each item and a column for each candidate, or one column for them all.
Signals: TypeAlias = dict[str, Array]


class Network(NamedTuple):
    """A weighted sum of the signals, corrected by a few hidden units. A missing signal counts as 0."""

    signals: Sequence[str]
    weights: Array  # a row for each signal, then the biases; a column for the sum, then for each unit
    outputs: Array  # each unit's weight

    def __call__(self, signals: Mapping[str, Array]) -> Array:
        sums = table(signals, self.signals) @ self.weights[:-1] + self.weights[-1]
        return np.asarray(sums[..., 0] + np.tanh(sums[..., 1:]) @ self.outputs)


def table(signals: Mapping[str, Array], names: Sequence[str]) -> Array:
    """The named signals along a third axis."""
    shape = np.broadcast_shapes(*(signal.shape for signal in signals.values()))
    layers = np.zeros((len(names), *shape), np.float32)
    for layer, name in zip(layers, names, strict=True):
        layer[:] = signals.get(name, 0)
    return np.moveaxis(layers, 0, -1)


@cache
def networks(part: str = "tags") -> dict[str, Network]:
    stored = json.loads(files("skillglue.suggest").joinpath(f"weights/{part}.json").read_bytes())
    return {
        name: Network(signals, np.array(weights, np.float32), np.array(outputs, np.float32))
        for name, (signals, weights, outputs) in stored.items()
    }


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def logistic(scores: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def log_share(share: Array, floor: float = 0.02) -> Array:
    """A logarithm that is 0 for no evidence, and ignores shares far below the floor."""
    return np.asarray(np.log1p(np.maximum(share, 0) / floor))
