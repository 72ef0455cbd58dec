"""Matching two classes' names word by word, to learn what each says that the other does not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from skillglue.model.cancellation import stop_if_cancelled
from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.matrices import Array, scale_rows
from skillglue.suggest.networks import Signals
from skillglue.suggest.paraphrases import base_form
from skillglue.suggest.sides import Side
from skillglue.suggest.terms import content_words

_LETTERS = 12  # of a word's beginning, which are compared
_LEAST_ROOT = 4
_MOST_NAMES = 12
_MOST_WORDS = 60
_FEW = 20
_PARTS = re.compile(r"\d+|\D+")

Words = list[int]


class WordMatcher:
    """A word is found as far as another is like it: in form, and with a model also in sense.

    For each side it gives the share of a name that is missing from the other class's likest name. A word
    is also unexplained if neither that class's other names nor its parents' have it.
    """

    def __init__(self, source: Side, target: Side, model: SentenceModel | None) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._names = [
            [[[numbers[word] for word in _words(n)] for n in some[:_MOST_NAMES]] for some in side.aliases]
            for side in (source, target)
        ]
        self._contexts = [
            [
                sorted({word for name in (*own, *(names[at][0] for at in parents)) for word in name})
                for own, parents in zip(names, side.parents.tolil().rows, strict=True)
            ]
            for names, side in zip(self._names, (source, target), strict=True)
        ]
        holders = np.bincount([word for names in chain(*self._names) for word in set(chain(*names))])
        self._rarity = np.log((len(source) + len(target) + _FEW) / (holders + 1))
        self._words = list(numbers)
        forms = list(map(base_form, self._words))
        self._forms = np.unique(forms, return_inverse=True)[1]
        self._lengths = np.array(list(map(len, forms))).clip(min=1)
        self._letters = np.array(forms, f"U{_LETTERS}").view(np.uint32).reshape(len(forms), -1)
        self._senses = None
        if model:
            vectors = model.embed(self._words)
            self._senses = scale_rows(vectors - vectors.sum(axis=0) / (len(vectors) + _FEW))

    def signals(self, shortlist: Array) -> Signals:
        rows = [self._compare(at, places) for at, places in enumerate(shortlist.tolist())]
        return {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}

    def shared_words(self, at: int, place: int) -> list[str]:
        """The target's rarest words of which the source has a form, but for those that most classes have."""
        ours = set(self._forms[list(chain(*self._names[0][at]))])
        theirs = sorted(dict.fromkeys(chain(*self._names[1][place])), key=lambda word: -self._rarity[word])
        least = self._rarity[theirs[0]] / 3
        return [self._words[w] for w in theirs if self._forms[w] in ours and self._rarity[w] >= least][:4]

    def _compare(self, at: int, places: list[int]) -> Signals:
        stop_if_cancelled()
        candidates = [self._names[1][place] for place in places]
        contexts = [self._contexts[1][place] for place in places]
        rows, columns = np.array(self._contexts[0][at]), np.unique(np.concatenate(contexts))
        ours, starts = _laid_out(self._names[0][at], rows)
        theirs, their_starts = _laid_out(list(chain(*candidates)), columns)
        around, around_starts = _laid_out(contexts, columns)
        weights = _shares(self._rarity[rows[ours]], starts)
        their_weights = _shares(self._rarity[columns[theirs]], their_starts).T
        each = np.arange(len(places))
        owners = np.repeat(each, list(map(len, candidates)))
        signals: Signals = {}
        for kind, likeness in self._likeness(rows, columns).items():
            named = likeness[ours][:, theirs]
            missing = 1 - weights @ np.maximum.reduceat(named, their_starts, axis=1)
            their_missing = 1 - np.maximum.reduceat(named, starts) @ their_weights
            cost = missing + their_missing
            other = np.lexsort((cost.min(axis=0), owners))[np.searchsorted(owners, each)]
            one = cost.argmin(axis=0)[other]
            explained = weights @ np.maximum.reduceat(likeness[ours][:, around], around_starts, axis=1)
            signals |= {
                f"source: {kind} missing": missing[one, other],
                f"target: {kind} missing": their_missing[one, other],
                f"source: {kind} unexplained": 1 - explained[one, each],
                f"target: {kind} unexplained": 1 - (likeness.max(axis=0)[theirs] @ their_weights)[other],
            }
        return signals

    def _likeness(self, ours: Array, theirs: Array) -> dict[str, Array]:
        letters = self._letters[theirs]
        root = ((self._letters[ours, None] == letters) & (letters > 0)).cumprod(axis=2).sum(axis=2)
        share = root / np.maximum(self._lengths[ours, None], self._lengths[theirs])
        forms = np.where(root >= _LEAST_ROOT, 0.3 + 0.65 * share, 0)
        forms[self._forms[ours, None] == self._forms[theirs]] = 1
        if self._senses is None:
            return {"forms": forms}
        return {"forms": forms, "senses": np.maximum(forms, self._senses[ours] @ self._senses[theirs].T)}


def _words(name: str) -> list[str]:
    """A number is a word of its own, as in "T5"."""
    parts = chain.from_iterable(map(_PARTS.findall, content_words(name)))
    return list(dict.fromkeys(parts))[:_MOST_WORDS] or [name]


def _laid_out(names: Sequence[Words], among: Array) -> tuple[Array, Array]:
    """Where each of the names' words stands among these, and where each name starts."""
    return np.searchsorted(among, list(chain(*names))), np.cumsum([0, *map(len, names[:-1])])


def _shares(weights: Array, starts: Array) -> Array:
    """For each name, each word's share in it."""
    owners = np.searchsorted(starts, np.arange(len(weights)), side="right") - 1
    return np.asarray(scale_rows(weights * (owners == np.arange(len(starts))[:, None]), 1))
