"""Which of the words in some texts are forms of a given word, by Snowball's stemmers."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from Stemmer import Stemmer

from skillglue.model.languages import language_key

SAME, INFLECTED, LONGER = 1.0, 0.9, 0.35  # how well each kind of form stands for the word

_COMPOUNDING = {"da", "de", "et", "fi", "hu", "nl", "no", "sv"}
_GUESSES = {  # the languages that are tried for a text that states none
    "LATIN": ("en", "de", "fr", "es", "it"),
    "ARABIC": ("ar",),
    "ARMENIAN": ("hy",),
    "CYRILLIC": ("ru",),
    "DEVANAGARI": ("hi",),
    "GREEK": ("el",),
    "TAMIL": ("ta",),
}
_SHORTEST_PART = 4  # letters; "art" is no part of "article", nor "re" of "research"
_AFTER_ALL = "\U0010ffff"


@lru_cache(maxsize=4096)
def stemming_language(code: str) -> str:
    """The language that a code names, or "" if there is no stemmer for it."""
    key = language_key(code) if code else ""
    try:
        _stemmer(key)
    except (KeyError, UnicodeError):
        return ""
    return key


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    stem: Callable[[str], str] = Stemmer(language, 0).stemWord
    return stem


@cache
def _guesses(letter: str) -> Sequence[str]:
    return _GUESSES.get(unicodedata.name(letter, "").partition(" ")[0], ())


class Vocabulary:
    """The words of the texts in one language, or in none that is known. It only grows."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._words: set[str] = set()
        self._sorted: list[str] = []
        self._inflected: dict[str, dict[str, list[str]]] = {}  # by language and stem
        self._compounds: list[str] = []  # each is its stem backwards, a space, and the word

    def add(self, words: set[str]) -> None:
        new, compounds = sorted(words - self._words), []
        for word in new:
            for language, stem in self._stems(word):
                if stem != word:
                    self._inflected.setdefault(language, {}).setdefault(stem, []).append(word)
                if language in _COMPOUNDING and len(stem) >= 2 * _SHORTEST_PART:
                    compounds.append(f"{stem[::-1]} {word}")
        if new:  # the lists are replaced whole, since other threads may be reading them
            self._sorted = sorted(self._sorted + new)
            self._compounds = sorted(self._compounds + compounds)
            self._words.update(new)

    def forms(self, word: str, *, is_beginning: bool = False) -> dict[str, float]:
        """The words that match this one, each with how well. `is_beginning`: it may be typed only in part."""
        longer: list[str] = []
        inflected: list[str] = []
        # An Indic letter is a syllable, so fewer make a word.
        shortest = 2 if "\u0900" <= word[0] <= "\u0dff" else _SHORTEST_PART
        if is_beginning or (len(word) >= shortest and not word[-1].isdigit()):
            longer += _starting_with(self._sorted, word)
        for language, stem in self._stems(word):
            inflected += self._inflected.get(language, {}).get(stem, ())
            if stem != word and stem in self._words and (language, stem) in self._stems(stem):
                inflected.append(stem)
            if language in _COMPOUNDING and len(stem) >= _SHORTEST_PART + (not self._language):
                longer += _starting_with(self._sorted, stem)
                for entry in _starting_with(self._compounds, stem[::-1]):
                    backwards, _, compound = entry.partition(" ")
                    if len(backwards) >= len(stem) + _SHORTEST_PART:
                        longer.append(compound)
        forms = dict.fromkeys(longer, LONGER) | dict.fromkeys(inflected, INFLECTED)
        if word in self._words:
            forms[word] = SAME
        return forms

    def _stems(self, word: str) -> Iterable[tuple[str, str]]:
        """A wrong guess cuts too much, as German does from "care", so a short stem needs the first guess."""
        if word[-1] in "0123456789+#":
            return ()
        languages = (self._language,) if self._language else _guesses(word[0])
        return [
            (language, stem)
            for language in languages
            if len(stem := _stemmer(language)(word)) >= _SHORTEST_PART or language == languages[0]
        ]


def _starting_with(ordered: list[str], start: str) -> list[str]:
    first = bisect_left(ordered, start)
    if first == len(ordered) or not ordered[first].startswith(start):
        return []
    return ordered[first : bisect_left(ordered, start + _AFTER_ALL, first)]
