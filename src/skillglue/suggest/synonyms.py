"""Finding a class's words in a text under other names, by the sentence model's vector for each word."""

from collections.abc import Sequence

import numpy as np

from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.matrices import Array, Matrix, scale_rows, tally
from skillglue.suggest.vectors import number_content_words


def _count(texts: Sequence[str]) -> tuple[list[str], Matrix]:
    """The distinct words, other than numbers, and which texts have each."""
    words, rows, numbers = number_content_words(texts)
    kept = [at for at, word in enumerate(words) if not word.isdecimal()]
    return [words[at] for at in kept], tally(rows, numbers, (len(texts), len(words)))[:, kept].sign()


class Synonyms:
    def __init__(self, model: SentenceModel, classes: Sequence[str]) -> None:
        words, counts = _count(classes)
        vectors = model.embed(words)
        self._model, self._centre = model, vectors.sum(axis=0) / max(1, len(words))
        self._vectors = scale_rows(vectors - self._centre)
        rarity = np.log((len(classes) + 1) / (counts.sum(axis=0) + 0.5))
        self._shares = scale_rows(counts * rarity**2, 1)

    def found(self, texts: Sequence[str], shortlist: Array) -> Array:
        """How near the text's nearest word is to each of the class's words, with rare words counting most."""
        words, counts = _count(texts)
        vectors = scale_rows(self._model.embed(words) - self._centre)
        shares, ends = self._shares[shortlist.ravel()], counts.indptr
        starts = shares.indptr[:: shortlist.shape[1]]
        for row in range(len(texts)):
            cells = slice(starts[row], starts[row + 1])
            wanted, places = np.unique(shares.indices[cells], return_inverse=True)
            own = vectors[counts.indices[ends[row] : ends[row + 1]]]
            shares.data[cells] *= (own @ self._vectors[wanted].T).max(axis=0, initial=0)[places]
        return np.asarray(shares.sum(axis=1).reshape(shortlist.shape))
