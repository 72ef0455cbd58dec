"""What the way in which an item is written says of its classes.

Stock phrases, notation and the sizes of numbers match no class's text, but within one collection they tell a
level and a strand.
"""

import re
from collections.abc import Sequence

import numpy as np

from skillglue.suggest.matrices import Matrix, scale_rows
from skillglue.suggest.terms import TERMS, split_words, term
from skillglue.suggest.vectors import count_runs, number_words

_DIGIT, _TOKEN = re.compile(r"\d"), re.compile(r"\w+|\S")


def _tokens(chunk: str) -> list[str]:
    """Its words and signs, with every digit alike."""
    tokens = _TOKEN.findall(_DIGIT.sub("9", chunk.lower()))
    return tokens if chunk.isascii() else [word for token in tokens for word in split_words(token) or [token]]


def _count(texts: Sequence[str]) -> Matrix:
    tokens, rows, numbers = number_words(texts, _tokens)
    singles, pairs = count_runs(len(texts), rows, np.array(list(map(term, tokens)), np.int64)[numbers])
    return singles + pairs


class Wording:
    """Weighs terms by their rarity in the sample. A term that one text alone has cannot link two."""

    def __init__(self, sample: Sequence[str]) -> None:
        counts = _count(sample)
        terms, texts = np.unique(counts.indices, return_counts=True)
        self._rarity = np.zeros(TERMS, np.float32)
        self._rarity[terms] = np.log(len(sample) / texts) ** 0.7 * (texts > 1)
        self._rows, self.sample = {text: at for at, text in enumerate(sample)}, self._scale(counts)

    def weigh(self, texts: Sequence[str]) -> Matrix:
        if all(text in self._rows for text in texts):
            return self.sample[[self._rows[text] for text in texts]]
        return self._scale(_count(texts))

    def _scale(self, counts: Matrix) -> Matrix:
        weights = counts.copy()
        weights.data = np.log1p(counts.data) * self._rarity[counts.indices]
        weights.eliminate_zeros()
        return scale_rows(weights)
