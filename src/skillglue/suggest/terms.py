"""Cutting a text, in any language, into pieces, words and the terms that are compared."""

import re
from functools import lru_cache, partial
from itertools import chain, filterfalse
from zlib import crc32

from skillglue.index.fulltext.terms import split_terms

TERMS = 2**20  # terms are hashed, so a new text needs no change to any vocabulary
_STEM = 5  # letters; a word's beginning stands for its forms, whatever the language
_GRAMS = (3, 4)
PIECE = 300  # characters
_MOST_PIECES = 60

# A few texts cannot show which words are common, so the commonest of some languages are listed.
_FUNCTION_WORDS = """
    the of and or a an to in on at by for with from as is are be that this it its their how into
    der die das den dem des ein eine einer einen und oder von zu im mit fur auf bei
    le la les un une du de et ou en dans pour par sur avec au aux el los las una del con por para que
    il di della che da em uma het een van voor met och av att og на по для
"""
_IS_FUNCTION_WORD = frozenset(_FUNCTION_WORDS.split()).__contains__

_MARKUP = [
    re.compile(pattern)
    for pattern in (
        r"\]\([^()\s]{1,300}\)",
        r"https?://\S+",
        r"</?[a-zA-Z][^<>]{0,200}>",
        r"\\(?:[a-zA-Z]+|[()\[\]])",
    )
]
_LETTERS = re.compile(r"\w+[+#]*")
_SENTENCE = re.compile(rf".{{1,{PIECE}}}?(?:[.!?।](?= )|[。！？]|$)|.{{1,{PIECE}}}(?= )|.{{1,{PIECE}}}")


def plain(text: str) -> str:
    """On one line, without HTML, TeX, addresses or the targets of Markdown links."""
    for pattern in _MARKUP:
        text = pattern.sub(" ", text)
    for sign in "$_{}":
        text = text.replace(sign, " ")
    return " ".join(text.split())


def split_words(text: str) -> list[str]:
    """As a search does for a query. Most tokens recur, so each is split once."""
    return list(chain.from_iterable(map(_words_in, text.split())))


_words_in = lru_cache(2**16)(partial(split_terms, is_query=True))


def content_words(text: str) -> list[str]:
    """Its words less the function words, unless it has no others."""
    words = split_words(text)
    return list(filterfalse(_IS_FUNCTION_WORD, words)) or words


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


def term(text: str) -> int:
    return crc32(text.encode()) % TERMS


@lru_cache(2**16)
def stem_term(word: str) -> int:
    return term((word.removesuffix("s") if len(word) > 3 else word)[:_STEM])


@lru_cache(2**16)
def grams(word: str) -> tuple[int, ...]:
    """The word's runs of characters, which match compounds, misspellings and kindred languages."""
    text = f" {word} "
    return tuple(
        [term(text[at : at + size]) for size in _GRAMS for at in range(max(1, len(text) - size + 1))]
    )
