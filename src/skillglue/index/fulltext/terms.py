"""Cutting a text, in any language, into the words that a search compares."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain
from operator import add

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han; and Hangul, whose particles are joined to their words.
_UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3\u3005\u3041-\u309a"
    "\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # Python counts their vowel signs as no letters

_ASCII_WORDS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_WORD = re.compile(rf"[\w{_ACCENTS}{_INDIC}{_UNSPACED}]+[+#]*")
_PIECE = re.compile(rf"([{_UNSPACED}]+)|((?:(?![{_UNSPACED}_])[\w{_INDIC}])+[+#]*)")
_ACCENT = re.compile(f"[{_ACCENTS}]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def split_terms(text: str, *, is_query: bool = False) -> list[str]:
    """Words without case or accents. The signs of C++ and C# belong to their words.

    In a script without spaces, a word may begin anywhere, so each character and each pair is a term.
    A query needs only the pairs.
    """
    if text.isascii() and "+" not in text and "#" not in text:  # as most are, and this is much quicker
        return text.encode().translate(_ASCII_WORDS).decode().split()
    found = _WORD.findall(text)
    if "\xad" in text:  # a soft hyphen may or may not part two words
        joined = _WORD.findall(text.replace("\xad", ""))
        found = joined if is_query else [*joined, *sorted(set(found).difference(joined))]
    return list(chain.from_iterable([_terms_in(word, is_query) for word in found]))


@lru_cache(2**16)
def _terms_in(word: str, is_query: bool) -> tuple[str, ...]:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_PLAIN_LETTERS)
    terms: list[str] = []
    for run, spaced in _PIECE.findall(unicodedata.normalize("NFC", bare)):
        pairs = list(map(add, run, run[1:]))
        terms += [spaced] if spaced else pairs if pairs and is_query else [*run, *pairs]
    return tuple(terms)
