"""What the rest of a collection says of an item: which classes go with its wording, and which are taken."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from skillglue.suggest.examples import MOST_EXAMPLES, Examples
from skillglue.suggest.matcher import Item
from skillglue.suggest.matrices import Array, Matrix, scale_rows, stack
from skillglue.suggest.networks import Signals
from skillglue.suggest.regression import Regression
from skillglue.suggest.wording import Wording

_DOUBT_IN_TAGS, _DOUBT_IN_GUESSES = 0.3, 1.5
_LEAST_GUESS = 0.002


class Collection:
    """Known by a sample of its items, with the first pass's `beliefs` about them."""

    def __init__(self, ids: Sequence[str], items: Sequence[Item], beliefs: Matrix, points: Array) -> None:
        self._place = {name: at for at, name in enumerate(ids)}
        self._points, self._claims = points, beliefs.sum(axis=0)
        self._guesses = scale_rows(beliefs**2, 1)
        self._guesses.data[self._guesses.data < _LEAST_GUESS] = 0
        self._guesses.eliminate_zeros()
        self.wording = Wording([item.written for item in items])
        self.regression = lru_cache(1)(self._regress)

    def claims(self, ids: Sequence[str | None], shortlist: Array, believed: Array) -> Signals:
        """How many other items are believed to have each class."""
        sampled = np.array([[name in self._place] for name in ids])
        claims = (self._claims[shortlist] - believed * sampled).clip(min=0)
        return {
            "claimed by others": np.log1p(claims),
            "popularity": np.log1p(claims * len(self._claims) / (len(self._place) + 100)),
        }

    def _regress(self, examples: Examples | None) -> Regression:
        """From wording to classes: the examples' tags, and the best guesses for the rest of the sample."""
        tagged = examples.ids if examples else ()
        rest = [name for name in self._place if not examples or name not in examples]
        rest = rest[: MOST_EXAMPLES - len(tagged)]
        rows = [self._place[name] for name in rest]
        wording, classes = self.wording.sample[rows], self._guesses[rows]
        if examples:
            wording = stack([self.wording.weigh([item.written for item in examples.items]), wording])
            classes = stack([examples.tags, classes])
        doubt = np.repeat([_DOUBT_IN_TAGS, _DOUBT_IN_GUESSES], [len(tagged), len(rest)])
        return Regression([*tagged, *rest], wording, scale_rows(classes, 1), doubt, self._points)
