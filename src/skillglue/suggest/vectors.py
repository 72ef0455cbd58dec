"""Texts as vectors of terms, in three views: word stems, pairs of stems, and runs of characters."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import TypeAlias

import numpy as np
from scipy import sparse

from skillglue.suggest.matrices import Array, Matrix, incidence, scale_rows
from skillglue.suggest.terms import TERMS, content_words, grams, stem, term

Vectors: TypeAlias = dict[str, Matrix]  # by view, with a row for each text
_FEW = 20  # a collection of about so few texts is taken to be like the other


def count_terms(texts: Sequence[str]) -> Vectors:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    split = [list(map(numbers.__getitem__, content_words(text))) for text in texts]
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
    """Weighs terms by how few texts have them (TF-IDF). Two collections count alike, whatever their sizes.

    A term that the first lacks counts `foreign` times as much.
    """

    def __init__(self, first: Vectors, second: Vectors, foreign: float = 1) -> None:
        self.of = {}
        for view in first:
            ours, theirs = (np.bincount(side[view].indices, minlength=TERMS) for side in (first, second))
            terms = np.flatnonzero(ours | theirs)
            ours, theirs = np.append(ours[terms], 0), np.append(theirs[terms], 0)  # last, any other term
            share = (ours + 1) / (first[view].shape[0] + 2)
            their_share = (theirs + 1 + _FEW * share) / (second[view].shape[0] + 2 + _FEW)
            weights = np.sqrt(np.log(share) * np.log(their_share)) * np.where(ours, 1, foreign)
            self.of[view] = np.full(TERMS, weights[-1], np.float32)
            self.of[view][terms] = weights[:-1]

    def weigh(self, counted: Vectors) -> Vectors:
        """Unit vectors, in which repeating a term soon adds little, as in BM25."""
        vectors = {view: counts.copy() for view, counts in counted.items()}
        for view, counts in vectors.items():
            counts.data *= self.of[view][counts.indices] / (counts.data + 1.5)
        return {view: scale_rows(weights) for view, weights in vectors.items()}
