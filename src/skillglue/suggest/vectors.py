"""Texts as vectors of terms, in three views: word stems, pairs of stems, and runs of characters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from typing import TypeAlias

import numpy as np
from scipy import sparse

from skillglue.suggest.matrices import Array, Matrix, incidence, scale_rows
from skillglue.suggest.terms import TERMS, content_words, grams, stem_term

Vectors: TypeAlias = dict[str, Matrix]  # by view, with a row for each text
_FEW = 20  # a collection of about so few texts is taken to be like the other


def count_terms(texts: Sequence[str]) -> Vectors:
    words, singles, pairs = count_runs(map(content_words, texts), stem_term)
    return {
        "stems": singles @ incidence(([stem_term(word)] for word in words), TERMS),
        "pairs": pairs,
        "grams": singles @ incidence(map(grams, words), TERMS),
    }


def count_runs(texts: Iterable[list[str]], term: Callable[[str], int]) -> tuple[list[str], Matrix, Matrix]:
    """The distinct words, how often each text has each, and how often it has each pair of their terms."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    split = [list(map(numbers.__getitem__, text)) for text in texts]
    words = np.fromiter(chain.from_iterable(split), np.int32)
    rows = np.repeat(np.arange(len(split), dtype=np.int32), list(map(len, split)))
    terms = np.array(list(map(term, numbers)), np.int64)[words]
    pairs, joined = (terms[:-1] * 1_000_003 + terms[1:]) % TERMS, rows[:-1] == rows[1:]

    def tally(rows: Array, columns: Array, width: int) -> Matrix:
        cells = np.ones(len(rows), np.float32), (rows, columns.astype(np.int32))
        return sparse.csr_array(cells, (len(split), width))

    return list(numbers), tally(rows, words, len(numbers)), tally(rows[1:][joined], pairs[joined], TERMS)


class Rarity:
    """Weighs terms by how few texts have them (TF-IDF). Two collections count alike, whatever their sizes.

    A term that the first lacks counts `foreign` times as much.
    """

    def __init__(self, first: Vectors, second: Vectors, foreign: float = 1) -> None:
        self.of = {}
        for view in first:
            found = [np.unique(side[view].indices, return_counts=True) for side in (first, second)]
            terms = np.union1d(found[0][0], found[1][0])
            ours, theirs = tallies = np.zeros((2, len(terms) + 1))  # last, any other term
            for tally, (some, texts) in zip(tallies, found, strict=True):
                tally[np.searchsorted(terms, some)] = texts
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
