"""Ranking the objects that have a search's words."""

from collections.abc import Callable
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.index.fulltext import Ranking
from skillglue.index.index import Index

_FEW_HITS = 2_000  # so few are filtered faster than the whole catalog is


class Candidates(NamedTuple):
    """The objects that match the goals, and the other filters, which are applied once."""

    matching: BitMap
    filters: Callable[[BitMap], BitMap] | None

    def allowed(self, among: BitMap | None = None) -> BitMap:
        found = self.matching if among is None else self.matching & among
        return self.filters(found) if self.filters else found


# It is given the words, and how many of the best are needed, or None for all.
Ranker = Callable[[Index, str, Candidates, int | None], Ranking]


def rank_by_words(index: Index, words: str, candidates: Candidates, limit: int | None) -> Ranking:
    searcher = index.word_searcher()
    query = searcher.all_words(words)
    if not query.most_hits or (candidates.matching is index.everything and not candidates.filters):
        return searcher.rank(query, limit)
    if query.most_hits <= _FEW_HITS:
        return searcher.rank(query).among(candidates.allowed, limit)
    allowed = candidates.allowed()
    return searcher.rank(searcher.narrow(query, allowed)).among(allowed.intersection, limit)


def rank_once(index: Index, words: str, candidates: Candidates, limit: int | None) -> Ranking:
    """For a catalog that is searched only once: what the other criteria exclude is never indexed."""
    searcher = index.word_searcher_for(candidates.allowed())
    return searcher.rank(searcher.all_words(words), limit)
