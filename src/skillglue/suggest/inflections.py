"""Which words are forms of one, as "cell" and "cells" are, and "cells" and "cellos" are not."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from skillglue.index.fulltext.forms import share_stem
from skillglue.index.fulltext.spelling import respell

# Each lists the endings that one word may take, with "-" for none. Those that would join "data" and "date"
# are left to a stated language's stemmer. English stemmers cut too much, and take "organism" for "organ".
_PARADIGMS = (
    "- s es | y ies | f fe ves"  # English
    "| - en | e en | el eln | er ern | - ien | um en"  # German and Dutch
    "| - x | al ale ales aux | o a os as | z ces | o i | e i"  # French, Spanish and Italian
    "| us i | um on a | a ae | is es | ex ix ices | al alis"  # Latin and Greek
)
_GERUNDS = "ing - | ing e"
_ACCENTED = "- e er | e em en er es"  # these would join "farm" and "farmer"
_ADJECTIVE_ENDING = re.compile(r"(?<=\w{4})(?:[ie]|ul|ge)?(?:alis|al|ary?|ory|ic|ous|an)$")
_NOUN_ENDING = re.compile(r"g?[ie]?(?:[aeoxy]|u[ms]|[ai]s|le)?")


class Grammar(NamedTuple):
    """What is known of two texts, by which more of their words may be forms of one."""

    language: str = ""  # if both state it
    accents: bool = False  # they are hardly English
    verbs: bool = False  # otherwise "marketing" is no form of "market"
    adjectives: bool = False  # as in "pelvis bones" and "pelvic bones"
    irregular: bool = False  # an adjective's root may change, as in "splenic"

    def lacking(self, words: Sequence[str], others: Sequence[str]) -> list[str]:
        """The words of which the others have no form."""
        by_start: dict[str, set[str]] = {}
        for other in others:
            by_start.setdefault(_start(other), set()).add(other)
        candidates = ((word, by_start.get(_start(word), ())) for word in dict.fromkeys(words))
        return [
            word
            for word, like in candidates
            if word not in like and not any(_are_forms(word, other, self) for other in like)
        ]


def has_accents(text: str) -> bool:
    """Whether a letter is beyond ASCII. English has dashes and curly quotes too."""
    return not "".join(filter(str.isalpha, text)).isascii()


def opens_with_gerund(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether just one of two names does, as "Adding fractions" beside "Add fractions"."""
    return len(one) > 1 < len(other) and one[0].endswith("ing") != other[0].endswith("ing")


@lru_cache(2**16)
def _start(word: str) -> str:
    return respell(word)[:2]


@lru_cache(2**16)
def _are_forms(word: str, other: str, grammar: Grammar) -> bool:
    language = grammar.language
    if language != "en" and (language or not word.isascii()) and share_stem(word, other, language):
        return True
    word, other = respell(word), respell(other)
    if word == other or (grammar.adjectives and _are_noun_and_adjective(word, other, grammar.irregular)):
        return True
    return any(
        _root(word, ending) == _root(other, their_ending)
        for ending, their_ending in _endings(grammar.verbs, grammar.accents)
        if word.endswith(ending) and other.endswith(their_ending)
    )


@lru_cache
def _endings(verbs: bool, accents: bool) -> list[tuple[str, ...]]:
    """The pairs of endings that one root may have."""
    paradigms = "|".join([_PARADIGMS, _GERUNDS * verbs, _ACCENTED * accents]).split("|")
    return [pair for some in paradigms for pair in permutations((e.strip("-") for e in some.split()), 2)]


def _root(word: str, ending: str) -> str:
    """Its last letter may double before an ending, as in "planning" and "Ergebnisse"."""
    root = word.removesuffix(ending)
    return root[:-1] if root[-1:] == root[-2:-1] else root


def _are_noun_and_adjective(word: str, other: str, is_irregular: bool) -> bool:
    for noun, adjective in permutations((word, other)):
        root = _ADJECTIVE_ENDING.sub("", adjective)
        if root != adjective and not _ADJECTIVE_ENDING.search(noun):
            is_regular = noun.startswith(root) and _NOUN_ENDING.fullmatch(noun, len(root))
            return bool(is_regular) or (is_irregular and noun[:4] == root[:4])
    return False
