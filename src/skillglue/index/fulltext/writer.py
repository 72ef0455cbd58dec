"""Bringing a tantivy index into line with a list of items."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count, starmap, zip_longest
from operator import is_not
from typing import TypeVar

from tantivy import Document, Index, Query, SchemaBuilder

from skillglue.index.fulltext import FIELDS, Passage
from skillglue.index.fulltext.forms import ANY, Vocabulary, stemming_language
from skillglue.index.fulltext.searcher import UNSTATED, WordSearcher
from skillglue.index.fulltext.terms import split_terms
from skillglue.model.collector import collector_paused

Item = TypeVar("Item")

_MOST_BYTES = 2_000_000_000  # until it needs more, the index is one segment, whose ties keep their order


class WordWriter:
    """Words are indexed as they are written, and each item with its languages. Queries find the forms."""

    def __init__(self) -> None:
        schema = SchemaBuilder()
        schema.add_integer_field("position", indexed=True, fast=True)
        schema.add_text_field("languages", tokenizer_name="raw", index_option="basic")
        for field in FIELDS:
            schema.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self._index = Index(schema.build())
        self._index.config_reader("manual")
        self._items: Sequence[object] = ()
        self._vocabulary = Vocabulary()
        self._fields: set[str] = set()  # those in use
        self._in_order = False

    def update(
        self, items: Sequence[Item | None], passages: Callable[[Item], Iterable[Passage]]
    ) -> WordSearcher:
        """Write each item that is not the very one that its position held."""
        if changed := list(compress(count(), starmap(is_not, zip_longest(self._items, items)))):
            in_order = not self._items and len(changed) == len(items)
            self._write(changed, items, passages)
            self._in_order = in_order
        self._index.reload()
        fields = [field for field in FIELDS if field in self._fields]
        return WordSearcher(self._index, self._vocabulary, fields, self._in_order)

    def _write(
        self, changed: list[int], items: Sequence[Item | None], passages: Callable[[Item], Iterable[Passage]]
    ) -> None:
        words: defaultdict[str, set[str]] = defaultdict(set)
        writer = self._index.writer(_MOST_BYTES, num_threads=1)
        try:
            if stale := [at for at in changed if at < len(self._items)]:
                writer.delete_documents_by_query(Query.term_set_query(self._index.schema, "position", stale))
            with collector_paused():
                for at in changed:
                    if at < len(items) and (item := items[at]) is not None:
                        writer.add_document(self._document(at, passages(item), words))
                self._vocabulary.add(words)
            writer.commit()
            self._items = items
        finally:
            writer.wait_merging_threads()

    def _document(self, at: int, passages: Iterable[Passage], words: defaultdict[str, set[str]]) -> Document:
        document = Document()
        document.add_integer("position", at)
        languages = {ANY}
        for field, code, text in passages:
            if text and (terms := split_terms(text)):
                language = stemming_language(code)
                words[language].update(terms)
                self._fields.add(field)
                languages.add(language or UNSTATED)
                document.add_text(field, " ".join(terms))
        for language in languages:
            document.add_text("languages", language)
        return document
