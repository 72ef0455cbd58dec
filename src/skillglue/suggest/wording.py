"""What the way in which an item is written says of its classes.

Stock phrases, notation and the sizes of numbers match no class's text, but within one collection they tell a
level and a strand. Most classes have few examples or none, so the regression aims at a level and at a point
among the classes, which the examples of all the classes near by help to find.
"""

import re
from collections.abc import Sequence

import numpy as np

from skillglue.suggest.levels import Levels
from skillglue.suggest.matrices import (
    Array,
    Bank,
    Matrix,
    blocks,
    dense,
    gather,
    incidence,
    products,
    scale_rows,
)
from skillglue.suggest.networks import Signals, log_share
from skillglue.suggest.terms import TERMS, term
from skillglue.suggest.vectors import count_runs

_RIDGE = 0.5
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d]")


def _count(texts: Sequence[str]) -> Matrix:
    """Words with their signs and markup, pairs of them, and the shapes of all but plain words."""
    words, singles, pairs = count_runs((text.lower().split() for text in texts), term)
    return singles @ incidence(map(_terms_of, words), TERMS) + pairs


def _terms_of(word: str) -> list[int]:
    if word.strip(".,?!:“”()").isalpha():
        return [term(word)]
    return [term(word), term(" " + _DIGIT.sub("9", _LETTER.sub("x", word)))]


class Wording:
    """Weighs terms by their rarity in the sample. A term that one text alone has cannot link two."""

    def __init__(self, sample: Sequence[str]) -> None:
        counts = _count(sample)
        terms, texts = np.unique(counts.indices, return_counts=True)
        self._rarity = np.zeros(TERMS, np.float32)
        self._rarity[terms] = np.log((len(sample) + 1) / texts) ** 0.7 * (texts > 1)
        self._rows, self._sample = {text: at for at, text in enumerate(sample)}, self._scale(counts)

    def weigh(self, texts: Sequence[str]) -> Matrix:
        if all(text in self._rows for text in texts):
            return self._sample[[self._rows[text] for text in texts]]
        return self._scale(_count(texts))

    def _scale(self, counts: Matrix) -> Matrix:
        weights = counts.copy()
        weights.data = np.log1p(counts.data) * self._rarity[counts.indices]
        weights.eliminate_zeros()
        return scale_rows(weights)


class WordRegression:
    """Kernel ridge regression from some items' wording to their `classes`, which lie at these `points`."""

    def __init__(
        self, ids: Sequence[str], wording: Matrix, classes: Matrix, points: Array, levels: Levels
    ) -> None:
        self._place = {name: at for at, name in enumerate(ids)}
        self._bank, self._points, self._levels = Bank(wording), points, levels
        kernel = np.concatenate(
            [self._bank.similarity(wording[list(rows)]) for rows in blocks(range(len(ids)), len(ids))]
        )
        inverse = np.linalg.inv(kernel + _RIDGE * np.eye(len(ids), dtype=np.float32))
        shares = scale_rows(classes, 1)
        targets = np.hstack([shares @ points, dense(shares @ levels.members)])
        self._usual = targets.mean(axis=0)
        self._weights = inverse @ (targets - self._usual)
        self._left_out = targets - self._usual - self._weights / inverse.diagonal()[:, None]

    def signals(self, ids: Sequence[str | None], wording: Matrix, shortlist: Array, whose: str) -> Signals:
        """No item learns from itself."""
        places = np.array([self._place.get(name, -1) if name else -1 for name in ids])
        found = self._left_out[places]
        if len(new := np.flatnonzero(places < 0)):
            found[new] = self._bank.similarity(wording[new]) @ self._weights
        size = self._points.shape[1]
        point, by_group = found[:, :size], found[:, size:] + self._usual[size:]
        towards = products(point, self._points, shortlist)
        signals = {"towards": 4 * towards / (np.linalg.norm(point, axis=1, keepdims=True) + 0.1)}
        if self._levels.members.nnz:
            for name, width in (("at level", 0.3), ("near level", 1.5)):
                spread = np.nan_to_num(np.exp(-abs(self._levels.steps) / width))
                signals[name] = log_share(gather(by_group @ spread, self._levels.group[shortlist]), 0.05)
        return {
            f"{whose}' wording: {name}": values - values.mean(axis=1, keepdims=True)
            for name, values in signals.items()
        }
