"""Finding objects and classes by meaning, with a sentence model, as well as by their words."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from pyroaring import BitMap

from skillglue.catalog import Catalog
from skillglue.catalog.relevance import Candidates, rank_once
from skillglue.index.fulltext import Ranking
from skillglue.index.fulltext.terms import split_terms
from skillglue.index.index import Index
from skillglue.index.names import OFFERED
from skillglue.model import Class, ObjectRecord, UnknownNameError
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.suggest.embeddings import Embeddings, SentenceModel
from skillglue.suggest.markup import plain
from skillglue.suggest.rows import Progress
from skillglue.suggest.tags import TagSuggester

_LEAST_SIMILAR = 0.35  # the cosine from which an object is a hit without the words
_WORDS_WEIGHT = 0.3  # what the best match in words adds to a cosine
_BLOCK = 1_000  # objects whose vectors are in memory together


class MeaningRanker:
    """For `Catalog.search(words=..., ranker=...)`: objects that are near in meaning are hits too."""

    def __init__(self, model: SentenceModel, progress: Progress | None = None) -> None:
        self._model = model
        self._progress = progress

    def __call__(self, index: Index, words: str, candidates: Candidates, limit: int | None) -> Ranking:
        allowed = candidates.allowed() if split_terms(words) else BitMap()
        positions = np.array(allowed.to_array(), np.intp)
        scores = np.zeros(len(positions))
        (wanted,) = self._model.embed([words])
        for start in range(0, len(positions), _BLOCK):
            stop_if_cancelled()
            block = positions[start : start + _BLOCK].tolist()
            texts = [_text(index.objects.records[at], index.objects.body(at)) for at in block]
            scores[start : start + _BLOCK] = self._model.embed(texts) @ wanted
            if self._progress:
                self._progress(start + len(block), len(positions))
        is_hit = scores >= _LEAST_SIMILAR
        by_words = rank_once(index, words, Candidates(allowed, None), None)
        if by_words.total:
            places = np.searchsorted(positions, by_words.positions)
            scores[places] += _WORDS_WEIGHT * np.array(by_words.scores) / by_words.scores[0]
            is_hit[places] = True
        best = np.flatnonzero(is_hit)[np.argsort(-scores[is_hit], kind="stable")]
        return Ranking(len(best), positions[best[:limit]].tolist(), scores[best[:limit]].tolist())


def _text(record: ObjectRecord, body: str) -> str:
    parts = (record.title or record.id, *record.metadata.keywords, record.metadata.description, body)
    return plain(". ".join(filter(None, parts)))


def classes_by_meaning(
    catalog: Catalog, words: str, limit: int = 20, *, embeddings: Embeddings = True
) -> list[Class]:
    """The class that the words name, if any, and then those nearest to them in words and meaning."""
    if limit <= 0 or not split_terms(words):
        return []
    names = catalog._index.names
    named = [names.ids[number] for number in names.candidates(words.strip())]
    near = TagSuggester(catalog, embeddings=embeddings).near(words, limit)
    found = dict.fromkeys([*named, *(each.class_id for each in near)])
    return [names.describe(name) for name in list(found)[:limit]]


@contextmanager
def offering_by_meaning(catalog: Catalog, embeddings: Embeddings = True) -> Iterator[None]:
    """Refuse a name that is no class with the classes nearest in meaning, not only in words."""
    try:
        yield
    except UnknownNameError as error:
        names, text = catalog._index.names, error.name.strip()
        if not names.ids or names.candidates(text):
            raise
        near = (each.id for each in classes_by_meaning(catalog, text, OFFERED, embeddings=embeddings))
        raise names.unknown(error.name, [*names.lookup.ending_in(text), *near]) from None
