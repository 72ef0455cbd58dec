"""How like each class of one taxonomy is to each of another, by their names and by their whole texts."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain

import numpy as np

from skillglue.index.fulltext.spelling import respell
from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.matrices import (
    Array,
    Bank,
    Matrix,
    blocks,
    gather,
    incidence,
    scale_rows,
    scatter,
    stack,
    top,
)
from skillglue.suggest.networks import Signals
from skillglue.suggest.paraphrases import Paraphrases
from skillglue.suggest.sides import Side
from skillglue.suggest.terms import split_words
from skillglue.suggest.vectors import Rarity, count_terms

_KIN = 10  # the likest classes in a class's own taxonomy, itself included
_FEW = 20  # with so few texts, what they have in common is taken to be their subject, and is kept


class NameLikeness:
    """Compares classes by the likest of their names, in any language."""

    def __init__(self, source: Side, target: Side, model: SentenceModel | None) -> None:
        sides = source, target
        texts = [list(chain.from_iterable(side.aliases)) for side in sides]
        self._starts, self._their_starts = (np.cumsum([0, *map(len, side.aliases)]) for side in sides)
        self._is_title = [
            np.array([n in titles for titles, names in zip(s.titles, s.aliases, strict=True) for n in names])
            for s in sides
        ]
        self.width = len(texts[1])
        views = _views(texts, model)
        stems = views["stems"]
        shares = [scale_rows(side**2, 1) for side in stems]
        self.label_words = shares[0][self._starts[:-1]], shares[1][self._their_starts[:-1]]
        views |= {
            "source: words found": (shares[0], stems[1].sign()),
            "target: words found": (stems[0].sign(), shares[1]),
            "same words": _shared_keys(texts, spellings),
            "paraphrase": _shared_keys(texts, Paraphrases([*source.names, *target.names]).of),
        }
        self._views = {name: (ours, Bank(theirs)) for name, (ours, theirs) in views.items()}

    def compare(self, rows: slice) -> Signals:
        starts, their_starts = self._starts[rows.start : rows.stop + 1], self._their_starts[:-1]
        names, found = slice(starts[0], starts[-1]), {}
        titles = self._is_title[0][names, None] & self._is_title[1]
        for name, (ours, theirs) in self._views.items():
            similarity = theirs.similarity(ours[names]).clip(max=2 if name == "paraphrase" else 1)
            for key, values in ((name, similarity), (f"{name} of labels", similarity * titles)):
                by_class = np.maximum.reduceat(values, their_starts, axis=1)
                found[key] = np.maximum.reduceat(by_class, starts[:-1] - starts[0])
        return found


class TextLikeness:
    """Compares all that is said of two classes, and of their relatives, and of their kin.

    A class's kin are those most like it in its own taxonomy, such as one skill in each grade. Together they
    show its topic better than its own choice of words does.
    """

    def __init__(self, source: Side, target: Side, model: SentenceModel | None) -> None:
        self._views = {}
        for name, (ours, theirs) in _views([source.wholes, target.wholes], model).items():
            self._views[f"{name} in context"] = source.with_context(ours), Bank(target.with_context(theirs))
            if name != "stems":
                self._views[f"{name} of kin"] = _with_kin(ours), Bank(_with_kin(theirs))

    def compare(self, rows: slice) -> Signals:
        return {name: theirs.similarity(ours[rows]) for name, (ours, theirs) in self._views.items()}


def _views(texts: Sequence[Sequence[str]], model: SentenceModel | None) -> dict[str, tuple[Matrix, ...]]:
    """Unit vectors for each side's texts, by stems, by runs of characters, and by meaning."""
    counts = list(map(count_terms, texts))
    ours, theirs = map(Rarity(counts[0], counts[1]).weigh, counts)
    views: dict[str, tuple[Matrix, ...]] = {name: (ours[name], theirs[name]) for name in ("grams", "stems")}
    if model:
        embedded = list(map(model.embed, texts))
        centre = (embedded[0].sum(axis=0) + embedded[1].sum(axis=0)) / (sum(map(len, texts)) + _FEW)
        views["meaning"] = tuple(scale_rows(vectors - centre) for vectors in embedded)
    return views


def _with_kin(vectors: Matrix) -> Matrix:
    bank, count, weights = Bank(vectors), vectors.shape[0], []
    for rows in blocks(range(count), count):
        similarity: Array = bank.similarity(vectors[rows[0] : rows[-1] + 1])
        kin = top(similarity, _KIN)
        weights.append(scatter(gather(similarity, kin).clip(min=0) ** 2, kin, count))
    return scale_rows(stack(weights) @ vectors)


def _shared_keys(
    texts: Sequence[Sequence[str]], keys: Callable[[str], Iterable[Hashable]]
) -> tuple[Matrix, ...]:
    """For each side a matrix, whose product counts the keys that two names share."""
    numbers: dict[Hashable, int] = {}
    sides = [[[numbers.setdefault(key, len(numbers)) for key in keys(n)] for n in names] for names in texts]
    return tuple(incidence(rows, len(numbers)) for rows in sides)


def spellings(name: str) -> set[str]:
    """Its words in any order, and in its own order however they are joined."""
    words = [respell(word).removesuffix("s") or word for word in split_words(name)] or [name]
    return {" ".join(sorted(words)), "".join(word.center(len(word) + 2 * word.isdigit()) for word in words)}
