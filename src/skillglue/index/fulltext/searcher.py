"""Ranking the items of a full-text index by BM25, over all the forms of each word."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from math import log
from operator import itemgetter
from typing import NamedTuple, cast

from pyroaring import BitMap
from tantivy import DocAddress, Filter, Index, Occur, Query, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from skillglue.index.fulltext import FIELDS, Ranking
from skillglue.index.fulltext.forms import ANY, LONGER, Vocabulary
from skillglue.index.fulltext.terms import split_terms

UNSTATED = "none"  # among an item's languages

_MOST_SCORED = 100  # longer words; if a word has more, they score alike
_MOST_WORDS = 60  # of a text for which the nearest items are sought
_FILTER_COST = 4  # naming a position to tantivy takes as long as reading this many hits
# Where any word will do, a long text that has them all is nearer than a title that has one.
_LEVEL_WEIGHTS = {"title": 1.0, "keywords": 0.9, "description": 0.8, "text": 0.3}


class WordQuery(NamedTuple):
    query: Query
    most_hits: int


class WordSearcher:
    """The index as it was at one moment. Queries are built, never parsed, so no text is syntax.

    `in_order`: every position was written once, in turn.
    """

    def __init__(self, index: Index, vocabulary: Vocabulary, fields: Sequence[str], in_order: bool) -> None:
        self._schema, self._searcher = index.schema, index.searcher()
        self._in_order = in_order and self._searcher.num_segments == 1
        self._vocabulary = vocabulary
        self._fields = fields
        self._written = self._searcher.doc_freq("languages", ANY)  # BM25 counts deleted documents too

    def all_words(self, text: str, *, beginnings: bool = False) -> WordQuery:
        """The items that have each word in some form. A text with no word matches nothing."""
        words = []
        for word in dict.fromkeys(split_terms(text, is_query=True)):
            words.append(self._word(word, FIELDS, beginnings))
            if not words[-1].most_hits:
                break
        if len(words) == 1:
            return words[0]
        query = Query.boolean_query([(Occur.Must, word.query) for word in words])
        return WordQuery(query, min((word.most_hits for word in words), default=0))

    def any_word(self, text: str) -> WordQuery:
        """The items that have a form of some word, other than such as "the"."""
        telling = _without_stop_words().analyze(" ".join(split_terms(text, is_query=True)))
        words = [self._word(word, _LEVEL_WEIGHTS) for word in list(dict.fromkeys(telling))[:_MOST_WORDS]]
        query = Query.boolean_query([(Occur.Should, word.query) for word in words])
        return WordQuery(query, sum(word.most_hits for word in words))

    def rank(self, words: WordQuery, limit: int | None = None) -> Ranking:
        """The first hits, or all of them."""
        if not words.most_hits:
            return Ranking(0, (), ())
        most = words.most_hits if limit is None else min(limit, words.most_hits)
        result = self._searcher.search(words.query, max(1, most), count=True)
        hits = result.hits[:most]
        total: int = result.count  # type: ignore[attr-defined]  # tantivy's stubs leave it out
        return Ranking(total, self._positions(hits), list(map(itemgetter(0), hits)))

    def _positions(self, hits: list[tuple[float, DocAddress]]) -> list[int]:
        if self._in_order:  # reading the field takes longer than the search, if the word is rare
            return [address.doc for _, address in hits]
        return cast("list[int]", self._searcher.fast_field_values("position", list(map(itemgetter(1), hits))))

    def narrow(self, words: WordQuery, positions: BitMap) -> WordQuery:
        """Leave out the hits at other positions, if that is quicker than to read them."""
        if len(positions) * _FILTER_COST >= words.most_hits:
            return words
        among = Query.term_set_query(self._schema, "position", list(positions))
        return WordQuery(_within(words.query, among), len(positions))

    def _word(self, word: str, weights: Mapping[str, float], is_beginning: bool = False) -> WordQuery:
        """An item scores by its best form in its best field.

        The forms share one rarity, as in Lucene's BlendedTermQuery. Otherwise a rare form, or a field in
        which the word is rare, would beat the word itself in a title.
        """
        forms = self._vocabulary.forms(word, is_beginning=is_beginning)
        longer = {form for some in forms.values() for form, fit in some.items() if fit == LONGER}
        is_scored = len(longer) <= _MOST_SCORED
        scored = {form for some in forms.values() for form in some if is_scored or some[form] != LONGER}
        holders = {key: self._searcher.doc_freq(*key) for key in product(self._fields, scored)}
        most_hits = min(self._written, sum(holders.values())) if is_scored else self._written
        rarity = self._rarity(most_hits)
        queries: dict[str, list[Query]] = {language: [] for language in forms}
        for (language, some), field in product(forms.items(), self._fields):
            weight = weights[field] * rarity
            for form, fit in some.items():
                if count := holders.get((field, form)):
                    term = Query.term_query(self._schema, field, form, "freq")
                    queries[language].append(Query.boost_query(term, weight * fit / self._rarity(count)))
            if not is_scored:
                any_term = Query.term_set_query(self._schema, field, list(some.keys() - scored))
                queries[language].append(Query.const_score_query(any_term, weight * LONGER))
        anywhere = queries.pop(ANY)
        in_one = [self._in(language, _best_of(some)) for language, some in queries.items() if some]
        return WordQuery(_best_of(anywhere + in_one), most_hits)

    def _in(self, language: str, query: Query) -> Query:
        return _within(query, Query.term_query(self._schema, "languages", language or UNSTATED, "basic"))

    def _rarity(self, holders: int) -> float:
        """BM25's inverse document frequency."""
        return log((self._written + 1) / (holders + 0.5))


def _best_of(queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.disjunction_max_query(queries)


def _within(query: Query, among: Query) -> Query:
    """The hits that are among the other's, with their scores unchanged."""
    return Query.boolean_query([(Occur.Must, query), (Occur.Must, Query.const_score_query(among, 0))])


@cache
def _without_stop_words() -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.stopword("english")).build()
