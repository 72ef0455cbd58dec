"""Which of the words in some texts are forms of a given word, by Snowball's stemmers."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache

from Stemmer import Stemmer

from skillglue.index.fulltext.spelling import respell
from skillglue.model.languages import language_key

SAME, INFLECTED, LONGER = 1.0, 0.9, 0.35  # how well each kind of form stands for the word
ANY = "any"  # stands for every language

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
    """The words of some texts, each in a language or in none that is known. It only grows."""

    def __init__(self) -> None:
        self._words: dict[str, set[str]] = {}  # by language
        self._sorted: list[str] = []
        self._inflected: dict[tuple[str, str], dict[str, list[str]]] = {}  # by language, stemmer and stem
        self._compounds: list[str] = []  # each is its stem backwards, its language and the word, with spaces

    def add(self, words: Mapping[str, set[str]]) -> None:
        """By language. Other threads may be reading, so what they go through is replaced whole."""
        known, compounds = self._words, []
        fresh = set[str]().union(*words.values())
        for some in known.values():
            fresh = fresh - some
        self._words = {language: set() for language in words} | known
        for language, some in words.items():
            new = sorted(some - self._words[language])
            self._words[language].update(new)
            for word in new:
                for stemmer, stem in _stems(word, language):
                    if stem != word:
                        self._inflected.setdefault((language, stemmer), {}).setdefault(stem, []).append(word)
                    if stemmer in _COMPOUNDING and len(stem) >= 2 * _SHORTEST_PART:
                        compounds.append(f"{stem[::-1]} {language} {word}")
        if fresh:
            self._sorted = sorted([*self._sorted, *fresh])
        if compounds:
            self._compounds = sorted(self._compounds + compounds)

    def forms(self, word: str, *, is_beginning: bool = False) -> dict[str, dict[str, float]]:
        """The words that match this one, each with how well: in ANY language, and then in each of some.

        `is_beginning`: it may be typed only in part.
        """
        # An Indic letter is a syllable, so fewer make a word.
        shortest = 2 if "\u0900" <= word[0] <= "\u0dff" else _SHORTEST_PART
        may_begin = is_beginning or (len(word) >= shortest and not word[-1].isdigit())
        anywhere = dict.fromkeys(_starting_with(self._sorted, word) if may_begin else (), LONGER)
        anywhere[word] = SAME
        found = {ANY: anywhere}
        by_language = {language: self._forms_in(language, word) for language in self._words}
        for language, forms in by_language.items():
            for form, fit in forms.items():
                if fit > anywhere.get(form, 0):
                    # It needs no language, and so is quicker to find, if it fits alike in each that has it.
                    fits = {some.get(form) for its, some in by_language.items() if form in self._words[its]}
                    found.setdefault(ANY if len(fits) == 1 else language, {})[form] = fit
        return found

    def _forms_in(self, language: str, word: str) -> dict[str, float]:
        known = self._words[language]
        longer: list[str] = []
        inflected: list[str] = []
        for stemmer, stem in _stems(word, language):
            if by_stem := self._inflected.get((language, stemmer)):
                inflected += by_stem.get(stem, ())
            if stem != word and stem in known and (stemmer, stem) in _stems(stem, language):
                inflected.append(stem)
            if stemmer in _COMPOUNDING and len(stem) >= _SHORTEST_PART + (not language):
                if stem != word:
                    longer += filter(known.__contains__, _starting_with(self._sorted, stem))
                longer += self._ending_in(stem, language)
        return dict.fromkeys(longer, LONGER) | dict.fromkeys(inflected, INFLECTED)

    def _ending_in(self, stem: str, language: str) -> list[str]:
        entries = (entry.split(" ") for entry in _starting_with(self._compounds, stem[::-1]))
        least = len(stem) + _SHORTEST_PART
        return [word for backwards, its, word in entries if its == language and len(backwards) >= least]


def share_stem(word: str, other: str, language: str) -> bool:
    language = stemming_language(language)
    return not set(_stems(word, language)).isdisjoint(_stems(other, language))


def _stems(word: str, language: str) -> list[tuple[str, str]]:
    """A wrong guess cuts too much, as German does from "care", so a short stem needs the first guess."""
    if word[-1] in "0123456789+#":
        return []
    stemmers = (language,) if language else _guesses(word[0])
    stems = [
        (stemmer, stem)
        for stemmer in stemmers
        if len(stem := _stemmer(stemmer)(word)) >= _SHORTEST_PART or stemmer == stemmers[0]
    ]
    if "en" in stemmers and (respelled := respell(word)) != word:
        stems.append(("en", _stemmer("en")(respelled)))
    return stems


def _starting_with(ordered: list[str], start: str) -> list[str]:
    """Most words begin few others, so reading on is quicker than a second search."""
    first = last = bisect_left(ordered, start)
    while last < len(ordered) and ordered[last].startswith(start):
        last += 1
    return ordered[first:last]
