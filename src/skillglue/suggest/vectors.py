"""Texts as vectors of terms, in three views: word stems, pairs of stems, and runs of characters."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import TypeAlias

import numpy as np

from skillglue.suggest.matrices import Array, Matrix, scale_rows
from skillglue.suggest.terms import TERMS, grams, split_words, stem, term
from skillglue.suggest.matrices import incidence
from scipy import sparse

Vectors: TypeAlias = dict[str, Matrix]  # by view, with a row for each text


def count_terms(texts: Sequence[str]) -> Vectors:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    split = [list(map(numbers.__getitem__, split_words(text))) for text in texts]
    words = np.fromiter(chain.from_iterable(split), np.int32)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, split)))
    stems = np.array([term(stem(word)) for word in numbers], np.int64)[words]
    pairs, joined = (stems[:-1] * 1_000_003 + stems[1:]) % TERMS, rows[:-1] == rows[1:]

    def tally(rows: Array, columns: Array, width: int) -> Matrix:
        cells = np.ones(len(rows), np.float32), (rows, columns.astype(np.int32))
        return sparse.csr_array(cells, (len(texts), width))

    return {
        "stems": tally(rows, stems, TERMS),
        "pairs": tally(rows[1:][joined], pairs[joined], TERMS),
        "grams": tally(rows, words, len(numbers)) @ incidence(map(grams, numbers), TERMS),
    }


class Rarity:
    """Weighs terms by how few of some texts have them (TF-IDF)."""

    def __init__(self, *counted: Vectors) -> None:
        texts = sum(counts["stems"].shape[0] for counts in counted)
        self.of = {}
        for view in counted[0]:
            having = np.bincount(np.concatenate([c[view].indices for c in counted]), minlength=TERMS)
            self.of[view] = np.log((texts + 2) / (having.astype(np.float32) + 1))

    def weigh(self, counted: Vectors) -> Vectors:
        """Unit vectors."""
        vectors = {view: counts.copy() for view, counts in counted.items()}
        for view, counts in vectors.items():
            counts.data = (1 + np.log(counts.data)) * self.of[view][counts.indices]
        return {view: scale_rows(weights) for view, weights in vectors.items()}
