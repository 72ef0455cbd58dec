"""Cutting a text, in any language, into pieces, words and the terms that are compared."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, filterfalse
from zlib import crc32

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

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\xad]")
# Python counts the vowel signs of Indic scripts as no letters.
_WORD = re.compile(rf"[\w\u0900-\u0963\u0966-\u0dff{_UNSPACED}]+[+#]*")
_MARKUP = [re.compile(p) for p in (r"https?://\S+", r"</?[a-zA-Z][^<>]{0,200}>", r"\\(?:[a-zA-Z]+|[()\[\]])")]
_SENTENCE = re.compile(rf".{{1,{PIECE}}}?(?:[.!?।](?= )|[。！？]|$)|.{{1,{PIECE}}}(?= )|.{{1,{PIECE}}}")


def plain(text: str) -> str:
    """On one line, without HTML, TeX or addresses."""
    for pattern in _MARKUP:
        text = pattern.sub(" ", text)
    for sign in "$_{}":
        text = text.replace(sign, " ")
    return " ".join(text.split())


def split_words(text: str) -> list[str]:
    """Without case or accents. In scripts that have no spaces, each pair of characters is a word."""
    return list(chain.from_iterable(map(_words_in, text.split())))


@lru_cache(2**16)
def _words_in(token: str) -> list[str]:
    token = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", token)))
    return _WORD.findall(
        _UNSPACED_RUN.sub(lambda run: f" {' '.join(_windows(run[0], 2))} ", token).casefold()
    )


def content_words(text: str) -> list[str]:
    """Its words less the function words, unless it has no others."""
    words = split_words(text)
    return list(filterfalse(_IS_FUNCTION_WORD, words)) or words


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


def stem(word: str) -> str:
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]


def term(text: str) -> int:
    return crc32(text.encode()) % TERMS


@lru_cache(2**16)
def grams(word: str) -> tuple[int, ...]:
    """The word's runs of characters, which match compounds, misspellings and kindred languages."""
    return tuple([term(gram) for size in _GRAMS for gram in _windows(f" {word} ", size)])


def _windows(text: str, size: int) -> Iterator[str]:
    return (text[at : at + size] for at in range(max(1, len(text) - size + 1)))
