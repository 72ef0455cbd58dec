"""Fitting one of the suggesters' small networks to labelled candidates."""

import json
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skillglue.suggest import SentenceModel
from skillglue.suggest.networks import Network, logistic, softmax, table

WEIGHTS = Path(__file__).resolve().parents[1] / "src/skillglue/suggest/weights"


class Batch(NamedTuple):
    signals: dict
    right: np.ndarray  # whether each candidate of each item is right
    weight: float = 1.0  # of each item


def _join(batches, names):
    """One table for all, with short lists padded, and which cells are real."""
    width = max(batch.right.shape[1] for batch in batches)

    def pad(values):
        return np.pad(values, [(0, 0), (0, width - values.shape[1]), *[(0, 0)] * (values.ndim - 2)])

    return (
        np.concatenate([pad(table(batch.signals, names)) for batch in batches]),
        np.concatenate([pad(batch.right) for batch in batches]).astype(np.float32),
        np.concatenate([pad(np.ones_like(batch.right)) for batch in batches]),
    )


def train(batches, *, ranking, units=12, decay=0.01, steps=800):
    """Adam on the cross-entropy of a softmax over each item's candidates, or of each candidate alone."""
    names = sorted({name for batch in batches for name in batch.signals})
    inputs, right, real = _join(batches, names)
    odds = np.concatenate([np.full(len(batch.right), float(batch.weight)) for batch in batches])
    if ranking:
        odds *= right.any(axis=1)
        right /= right.sum(axis=1, keepdims=True).clip(min=1)
    draw = np.random.default_rng(0)
    draws = draw.choice(len(odds), (steps, 256), p=odds / odds.sum())
    some = inputs[draws[:8]][real[draws[:8]]]
    centre, spread = some.mean(axis=0), some.std(axis=0) + 0.1
    inputs -= centre
    inputs /= spread

    weights = draw.normal(0, 0.1, (len(names) + 1, units + 1)).astype(np.float32)
    outputs = draw.normal(0, 0.1, units).astype(np.float32)
    decays = np.full_like(weights, decay)
    decays[:, 0], decays[-1] = decay / 3, 0
    moments = [(np.zeros_like(values), np.zeros_like(values)) for values in (weights, outputs)]
    for step, rows in enumerate(draws, 1):
        cells = inputs[rows].reshape(-1, len(names))
        sums = cells @ weights[:-1] + weights[-1]
        hidden = np.tanh(sums[:, 1:])
        scores = np.where(real[rows], (sums[:, 0] + hidden @ outputs).reshape(len(rows), -1), -99)
        errors = ((softmax if ranking else logistic)(scores) - right[rows]).ravel() / len(rows)
        back = errors[:, None] * np.column_stack([np.ones_like(errors), outputs * (1 - hidden**2)])
        slopes = (
            np.vstack([cells.T @ back, back.sum(axis=0)]) + decays * weights,
            errors @ hidden + decay * outputs,
        )
        for values, slope, (mean, square) in zip((weights, outputs), slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            size = 0.05 * (1 - step / steps) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
            values -= size * mean / (np.sqrt(square) + 1e-8)

    weights[:-1] /= spread[:, None]
    weights[-1] -= centre @ weights[:-1]
    return Network(names, weights.round(3), outputs.round(3))


def train_several(batches, count=3, **settings):
    """The mean of several networks, as one. Each has the batches in another order, so draws other rows."""
    orders = (random.Random(turn).sample(batches, len(batches)) for turn in range(count))
    some = [train(order, **settings) for order in orders]
    sums = np.mean([network.weights[:, :1] for network in some], axis=0)
    weights = np.hstack([sums, *(network.weights[:, 1:] for network in some)])
    return Network(some[0].signals, weights, np.concatenate([network.outputs for network in some]) / count)


def fit_and_save(part, fit, networks):
    """`fit` puts what it trains into `networks`, since later networks build on earlier ones."""
    fit("words", None)
    fit("embeddings", SentenceModel())
    lines = (
        f"{json.dumps(name)}: {json.dumps([signals, *(v.astype(float).round(3).tolist() for v in values)])}"
        for name, (signals, *values) in sorted(networks.items())
    )
    (WEIGHTS / f"{part}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
