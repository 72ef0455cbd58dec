"""The few operations on dense and sparse matrices that every signal uses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from skillglue.model.cancellation import stop_if_cancelled

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # dense or sparse
_Item = TypeVar("_Item")

_MOST_CELLS = 4_000_000  # in a block of items against all classes
_COMMON = 0.04  # the share of the vectors that have a common term
_MOST_COMMON = 1_500


def blocks(items: Sequence[_Item], classes: int) -> Iterator[Sequence[_Item]]:
    size = max(1, min(256, _MOST_CELLS // classes))
    for start in range(0, len(items), size):
        stop_if_cancelled()
        yield items[start : start + size]


def incidence(rows: Iterable[Iterable[int]], width: int) -> Matrix:
    """A sparse matrix that counts the columns which each row lists."""
    listed = [tuple(row) for row in rows]
    columns = np.fromiter(chain.from_iterable(listed), np.int32)
    starts = np.cumsum([0, *map(len, listed)], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(listed), width))
    matrix.sum_duplicates()
    return matrix


def tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """A sparse matrix that counts how often each cell is named."""
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), cells), shape)


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges with these starts and lengths, one after another."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts + lengths - lengths.cumsum(), lengths))


def scatter(values: Array, columns: Array, width: int) -> Matrix:
    """A sparse matrix with each row's values in that row's columns."""
    starts = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
    cells = values.astype(np.float32).ravel(), columns.astype(np.int32).ravel(), starts
    return sparse.csr_array(cells, (len(values), width))


def gather(matrix: Matrix, columns: Array) -> Array:
    """Each row's values in that row's columns."""
    return np.take_along_axis(dense(matrix), columns, axis=1)


def products(vectors: Array, others: Array, shortlist: Array) -> Array:
    """Each vector's dot products with the others on its shortlist."""
    return np.array([others[places] @ vector for vector, places in zip(vectors, shortlist, strict=True)])


def dense(matrix: Matrix) -> Array:
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())


def stack(matrices: Sequence[Matrix]) -> Matrix:
    return sparse.vstack(matrices, "csr") if sparse.issparse(matrices[0]) else np.concatenate(matrices)


def row_factors(matrix: Matrix, norm: int = 2) -> Array:
    """What brings each row to length 1, or with norm 1 to a sum of 1."""
    if isinstance(matrix, np.ndarray):
        powers: Matrix = matrix**norm
    else:  # scipy's own power would sort each row first
        rows = matrix.tocsr()
        powers = sparse.csr_array((rows.data**norm, rows.indices, rows.indptr), rows.shape)
    return np.asarray(1 / np.maximum(powers.sum(axis=1) ** (1 / norm), 1e-9), np.float32)


def scale_rows(matrix: Matrix, norm: int = 2) -> Matrix:
    """Empty rows stay so."""
    factors = row_factors(matrix, norm)
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    scaled = sparse.csr_array(matrix, copy=True)
    scaled.data *= np.repeat(factors, np.diff(scaled.indptr))
    return scaled


def fold(vectors: Matrix, size: int) -> Array:
    """Sparse vectors as short dense ones, with about the same dot products (a count sketch)."""
    turns, columns = np.divmod(vectors.indices, size)
    cells = np.where(turns % 2, vectors.data, -vectors.data), columns, vectors.indptr
    return dense(sparse.csr_array(cells, (vectors.shape[0], size)))


def top(scores: Array, count: int) -> Array:
    """The columns of each row's highest scores, in the order of the columns."""
    if count >= scores.shape[1]:
        return np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    # Ties go to the earlier column. Partitioning is also many times slower among equal values.
    distinct = scores - np.linspace(0, 1e-7, scores.shape[1], dtype=np.float32)
    return np.sort(np.argpartition(distinct, -count, axis=1)[:, -count:], axis=1)


def standardise(scores: Array) -> Array:
    spread = scores.std(axis=1, keepdims=True) + 0.005
    return np.asarray((scores - scores.mean(axis=1, keepdims=True)) / spread)


class Bank:
    """Vectors that are kept so that others can be compared with them.

    The commonest terms make up most of a product's work, and are far quicker to multiply as a dense matrix.
    """

    def __init__(self, vectors: Matrix) -> None:
        if isinstance(vectors, np.ndarray):
            self._dense, self._rare = vectors.T, None
            return
        terms, counts = np.unique(vectors.indices, return_counts=True)
        # Its own terms are numbered from 1, the commonest first, since scipy's work grows with the columns.
        self._columns, self._width = np.zeros(vectors.shape[1], np.int32), len(terms) + 1
        self._columns[terms[np.argsort(-counts, kind="stable")]] = np.arange(1, self._width)
        common = 1 + min(_MOST_COMMON, int((counts > _COMMON * vectors.shape[0]).sum()))
        self._rare = self._narrow(vectors).T.tocsr()
        self._dense = dense(self._rare[:common])
        self._rare.data[: self._rare.indptr[common]] = 0
        self._rare.eliminate_zeros()

    def similarity(self, vectors: Matrix) -> Array:
        """The dot products, with a row for each of these vectors."""
        if self._rare is None:
            return np.asarray(vectors @ self._dense)
        narrow = self._narrow(vectors)
        products: Array = dense(narrow[:, : len(self._dense)]) @ self._dense
        products += dense(narrow @ self._rare)
        return products

    def _narrow(self, vectors: Matrix) -> Matrix:
        cells = vectors.data, self._columns[vectors.indices], vectors.indptr
        return sparse.csr_array(cells, (vectors.shape[0], self._width), copy=True)
