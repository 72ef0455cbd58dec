"""Comparing items with classes by a sentence model."""

from collections.abc import Sequence

import numpy as np

from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.framework import Framework
from skillglue.suggest.matrices import Array, blocks, scale_rows, stack, standardise
from skillglue.suggest.terms import split_clauses, split_pieces

_FOCUS = 12  # how much more a piece of text counts for being near some class
_FEW_ITEMS = 20  # with fewer, what they have in common is taken to be their subject, and is kept
_MOST_OTHERS = 2_000  # classes that stand for a larger framework
_NEAR_CLASSES, _NEAR_ITEMS = 20, 10


class Meaning:
    """Has each vector twice: plain, and "distinct", less what all classes or all items have in common."""

    def __init__(self, model: SentenceModel, framework: Framework, sample: Sequence[str]) -> None:
        self._model = model
        self._plain = model.embed(framework.texts)
        items = stack([self._plain[:0], *(self.pool(some)[0] for some in blocks(sample, len(framework)))])
        class_centre = self._plain.mean(axis=0)
        self._centre = (items.sum(axis=0) + _FEW_ITEMS * class_centre) / (len(items) + _FEW_ITEMS)
        spread = stack([self._plain - class_centre, items - self._centre])
        variances, axes = np.linalg.eigh(spread.T @ spread / len(spread))
        self._whiten = axes / (variances + 0.1 * variances.mean() + 1e-4) ** 0.25
        # By class: how near it lies to many others, and to many items. Either makes it near any text.
        others = self._plain[:: 1 + len(framework) // _MOST_OTHERS]
        self.traits = {
            "crowded": _nearness(self._plain, others, _NEAR_CLASSES),
            "sought": _nearness(self._plain, items, _NEAR_ITEMS) * len(items) / (len(items) + _FEW_ITEMS),
        }
        self.in_context = framework.with_context(self._plain)
        self.distinct = framework.with_context(scale_rows((self._plain - class_centre) @ self._whiten))

    def pool(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """Each text's vector, and its best piece's similarity to each class.

        Early pieces count more, as do those near a class, which leaves out instructions and boilerplate.
        """
        split = [split_pieces(text) for text in texts]
        pieces = self._model.embed([piece for some in split for piece in some])
        vectors = np.empty((len(texts), pieces.shape[1]), np.float32)
        best = np.empty((len(texts), len(self._plain)), np.float32)
        ends = np.cumsum(list(map(len, split)))
        for at, similarities in enumerate(np.split(pieces @ self._plain.T, ends[:-1])):
            count = len(similarities)
            weights = np.exp(_FOCUS * similarities.max(axis=1)) / np.sqrt(np.arange(count) + 1)
            vectors[at] = weights @ pieces[ends[at] - count : ends[at]]
            best[at] = similarities.max(axis=0)
        return scale_rows(vectors), best

    def best_clause(self, texts: Sequence[str], shortlist: Array) -> Array:
        """A text that names several things is near none of them as a whole."""
        split = [split_clauses(text) for text in texts]
        clauses = self._model.embed([clause for some in split for clause in some])
        by_text = zip(np.split(clauses, np.cumsum(list(map(len, split)))[:-1]), shortlist, strict=True)
        return np.array([(self._plain[places] @ own.T).max(axis=1) for own, places in by_text])

    def distinguish(self, vectors: Array) -> Array:
        return np.asarray(scale_rows((vectors - self._centre) @ self._whiten))


def _nearness(classes: Array, others: Array, count: int) -> Array:
    """Each class's mean similarity to the nearest others that are no copy of it, as a standard score."""
    means = []
    for rows in blocks(range(len(classes)), len(others) + 1):
        similarity = classes[rows[0] : rows[-1] + 1] @ others.T
        similarity[similarity > 0.999] = 0
        means.append(np.sort(similarity)[:, -count:].sum(axis=1) / count)
    return np.asarray(standardise(np.concatenate(means)[None])[0])
