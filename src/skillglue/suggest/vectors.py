"""Texts as vectors of terms, in three views: word stems, pairs of stems, and runs of characters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from typing import TypeAlias

import numpy as np

from skillglue.suggest.matrices import Array, Matrix, scale_rows, spans, tally
from skillglue.suggest.terms import TERMS, grams, is_function_word, split_words, stem_term

Vectors: TypeAlias = dict[str, Matrix]  # by view, with a row for each text
_FEW = 20  # a collection of about so few texts is taken to be like the other


def count_terms(texts: Sequence[str]) -> Vectors:
    words, rows, numbers = number_content_words(texts)
    stems, pairs = count_runs(len(texts), rows, np.array(list(map(stem_term, words)), np.int64)[numbers])
    counts = tally(rows, numbers, (len(texts), len(words)))
    return {"stems": stems, "pairs": pairs, "grams": counts @ tally(*grams(words), (len(words), TERMS))}


def number_content_words(texts: Sequence[str]) -> tuple[list[str], Array, Array]:
    """As `number_words`, but a text loses its function words, unless it has no others."""
    words, rows, numbers = number_words(texts, split_words)
    is_content = ~np.array(list(map(is_function_word, words)), bool)[numbers]
    kept = is_content | (np.bincount(rows[is_content], minlength=len(texts)) == 0)[rows]
    return words, rows[kept], numbers[kept]


def number_words(texts: Sequence[str], split: Callable[[str], list[str]]) -> tuple[list[str], Array, Array]:
    """The distinct words, and for every word of the texts in turn, its text and its place among them.

    What stands between two spaces mostly recurs, and so is split only once.
    """
    chunks, in_texts, lengths = _number(map(str.split, texts))
    words, in_chunks, sizes = _number(map(split, chunks))
    rows = np.repeat(np.arange(len(texts)), lengths).repeat(sizes[in_texts])
    return words, rows, in_chunks[spans((sizes.cumsum() - sizes)[in_texts], sizes[in_texts])]


def _number(lists: Iterable[list[str]]) -> tuple[list[str], Array, Array]:
    """The distinct strings, each string's place among them, and the lists' lengths."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    numbered = [list(map(numbers.__getitem__, strings)) for strings in lists]
    places = np.fromiter(chain.from_iterable(numbered), np.int32)
    return list(numbers), places, np.array(list(map(len, numbered)), int)


def count_runs(texts: int, rows: Array, terms: Array) -> tuple[Matrix, Matrix]:
    """How often each text has each term, and each pair of terms in a row."""
    pairs, joined = (terms[:-1] * 1_000_003 + terms[1:]) % TERMS, rows[:-1] == rows[1:]
    return tally(rows, terms, (texts, TERMS)), tally(rows[1:][joined], pairs[joined], (texts, TERMS))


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
            for side, (some, texts) in zip(tallies, found, strict=True):
                side[np.searchsorted(terms, some)] = texts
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
