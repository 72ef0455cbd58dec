"""Cutting a text, in any language, into pieces, words and the terms that are compared."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain, filterfalse
from zlib import crc32

import numpy as np

from skillglue.index.fulltext.spelling import respell
from skillglue.index.fulltext.terms import split_terms
from skillglue.suggest.matrices import Array, spans

TERMS = 2**20  # terms are hashed, so a new text needs no change to any vocabulary
_STEM = 5  # letters; a word's beginning stands for its forms, whatever the language
_GRAMS = (3, 4)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing
PIECE = 300  # characters
_MOST_PIECES = 60
_MOST_CLAUSES = 12

# A few texts cannot show which words are common, so the commonest of some languages are listed.
_FUNCTION_WORDS = """
    the of and or a an to in on at by for with from as is are be that this it its their how into
    der die das den dem des ein eine einer einen und oder von zu im mit fur auf bei
    le la les un une du de et ou en dans pour par sur avec au aux el los las una del con por para que
    il di della che da em uma het een van voor met och av att og на по для
"""
is_function_word = frozenset(_FUNCTION_WORDS.split()).__contains__

_LETTERS = re.compile(r"\w+[+#]*")
_CLAUSE_END = re.compile(r"[,.;:()] |[、。，；]| (?:and|or|und|oder|et|ou) ")
_SENTENCE = re.compile(rf".{{1,{PIECE}}}?(?:[.!?।](?= )|[。！？]|$)|.{{1,{PIECE}}}(?= )|.{{1,{PIECE}}}")


def split_words(text: str) -> list[str]:
    """As a search does for a query. Most tokens recur, so each is split once."""
    return list(chain.from_iterable(map(_words_in, text.split())))


_words_in = lru_cache(2**16)(partial(split_terms, is_query=True))


def content_words(text: str) -> list[str]:
    """Its words less the function words, unless it has no others."""
    words = split_words(text)
    return list(filterfalse(is_function_word, words)) or words


def as_written(word: str, text: str) -> str:
    """One of the text's words, with the case and the accents that it has there."""
    return word if word in text else next((w for w in _LETTERS.findall(text) if _words_in(w) == [word]), word)


def split_pieces(text: str) -> list[str]:
    """Runs of whole sentences, each about a short paragraph. Of a very long text, an even sample."""
    if len(text) <= PIECE:
        return [text]
    pieces = [""]
    for sentence in _SENTENCE.findall(text):
        if pieces[-1] and len(pieces[-1]) + len(sentence) > PIECE:
            pieces.append("")
        pieces[-1] += sentence
    return [piece.strip() for piece in pieces[:: 1 + (len(pieces) - 1) // _MOST_PIECES]]


def split_clauses(text: str) -> list[str]:
    """The things that a short text names one after another. A long text has only its pieces."""
    if len(text) > PIECE:
        return split_pieces(text)
    return [clause for part in _CLAUSE_END.split(text) if (clause := part.strip())[1:]][:_MOST_CLAUSES] or [
        text
    ]


def term(text: str) -> int:
    return crc32(text.encode()) % TERMS


@lru_cache(2**16)
def stem_term(word: str) -> int:
    return term((respell(word).removesuffix("s") if len(word) > 3 else word)[:_STEM])


def grams(words: Sequence[str]) -> tuple[Array, Array]:
    """The words' runs of characters, which match compounds, misspellings and kindred languages.

    Gives the place of each run's word, and the run's term.
    """
    letters = np.frombuffer("".join([f" {word} \0" for word in words]).encode("utf-32-le"), np.uint32)
    sizes = np.array(list(map(len, words)), int) + 3
    places, terms = [], []
    for size in _GRAMS:
        counts = np.maximum(1, sizes - size)
        starts, hashes = spans(sizes.cumsum() - sizes, counts), np.uint64(0)
        for step in range(size):
            hashes = (letters[starts + step] + hashes) * _MIXER
        places.append(np.repeat(np.arange(len(words)), counts))
        terms.append((hashes >> 40) % TERMS)
    return np.concatenate(places), np.concatenate(terms)
