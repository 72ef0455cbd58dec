"""Texts as unit vectors, in up to three views: word stems, runs of characters, and a model's meaning."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.terms import TERMS, grams, split_words, stem, term

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # dense or sparse, with a row for each text
Vectors: TypeAlias = dict[str, Matrix]  # by view


def incidence(rows: Iterable[Iterable[int]], width: int) -> Matrix:
    """A sparse matrix that counts the columns which each row lists."""
    listed = [tuple(row) for row in rows]
    columns = np.fromiter(chain.from_iterable(listed), np.int32)
    starts = np.cumsum([0, *map(len, listed)], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(listed), width))
    matrix.sum_duplicates()
    return matrix


def scale_rows(matrix: Matrix, norm: int = 2) -> Matrix:
    """Each row at length 1, or with norm 1 at a sum of 1. Empty rows stay so."""
    lengths = (abs(matrix) ** norm).sum(axis=1) ** (1 / norm)
    factors = (1 / np.maximum(lengths, 1e-9)).astype(np.float32)
    return sparse.diags_array(factors) @ matrix if sparse.issparse(matrix) else matrix * factors[:, None]


def dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def count_terms(texts: Sequence[str]) -> Vectors:
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(word, len(numbers)) for word in split_words(text)] for text in texts]
    counts = incidence(rows, len(numbers))
    return {
        "stems": counts @ incidence(((term(stem(word)),) for word in numbers), TERMS),
        "grams": counts @ incidence(map(grams, numbers), TERMS),
    }


class Encoder:
    """Weighs terms by how rare they are in some texts (TF-IDF)."""

    def __init__(self, texts: Sequence[str], model: SentenceModel | None) -> None:
        self.model = model
        self.rarity = {
            view: np.log((len(texts) + 2) / (np.bincount(counts.indices, minlength=TERMS) + 1)).astype("f4")
            for view, counts in count_terms(texts).items()
        }

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = count_terms(texts)
        for view, counts in vectors.items():
            counts.data = (1 + np.log(counts.data)) * self.rarity[view][counts.indices]
            vectors[view] = scale_rows(counts)
        if self.model:
            vectors["meaning"] = self.model.embed(texts)
        return vectors
