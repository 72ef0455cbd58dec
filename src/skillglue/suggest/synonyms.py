"""Finding a class in a text under other names, by the sentence model's vector for each word."""

from collections.abc import Sequence

import numpy as np

from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.matrices import Array, scale_rows, tally
from skillglue.suggest.networks import Signals
from skillglue.suggest.vectors import number_content_words

_PHRASE = 3  # words
_MOST_PHRASES = 300  # of a text, from its start


def _number(texts: Sequence[str]) -> tuple[list[str], Array, Array]:
    """As `number_content_words`, but without numbers."""
    words, rows, numbers = number_content_words(texts)
    is_word = ~np.array(list(map(str.isdecimal, words)), bool)
    kept, places = is_word[numbers], is_word.cumsum() - 1
    return [word for word in words if not word.isdecimal()], rows[kept], places[numbers[kept]]


class Synonyms:
    def __init__(self, model: SentenceModel, classes: Sequence[str]) -> None:
        words, rows, numbers = _number(classes)
        counts, vectors = tally(rows, numbers, (len(classes), len(words))).sign(), model.embed(words)
        self._model, self._centre = model, vectors.sum(axis=0) / max(1, len(words))
        self._vectors = scale_rows(vectors - self._centre)
        rarity = np.log((len(classes) + 1) / (counts.sum(axis=0) + 0.5))
        self._shares = scale_rows(counts * rarity**2, 1)
        wholes = model.embed(classes)
        self._wholes = scale_rows(wholes - wholes.mean(axis=0))

    def signals(self, texts: Sequence[str], shortlist: Array) -> Signals:
        """How near the text's nearest word is to each of the class's words, with rare words counting most.

        And how near its nearest phrase is to the whole class. A phrase is the sum of its words, which costs
        no run of the model.
        """
        words, rows, numbers = _number(texts)
        vectors = scale_rows(self._model.embed(words) - self._centre)
        shares, phrases = self._shares[shortlist.ravel()], np.zeros(shortlist.shape, np.float32)
        starts = shares.indptr[:: shortlist.shape[1]]
        for row, own in enumerate(np.split(numbers, np.searchsorted(rows, np.arange(1, len(texts))))):
            cells = slice(starts[row], starts[row + 1])
            wanted, places = np.unique(shares.indices[cells], return_inverse=True)
            nearest = (vectors[np.unique(own)] @ self._vectors[wanted].T).max(axis=0, initial=0)
            shares.data[cells] *= nearest[places]
            sums = _phrases(vectors[own[:_MOST_PHRASES]])
            phrases[row] = (sums @ self._wholes[shortlist[row]].T).max(axis=0)
        return {"synonyms": np.asarray(shares.sum(axis=1).reshape(shortlist.shape)), "best phrase": phrases}


def _phrases(words: Array) -> Array:
    """A unit vector for each run of words. A shorter text is one phrase."""
    padded = np.pad(words, ((0, max(0, _PHRASE - len(words))), (0, 0)))
    count = len(padded) - _PHRASE + 1
    return np.asarray(scale_rows(sum(padded[step : step + count] for step in range(_PHRASE))))
