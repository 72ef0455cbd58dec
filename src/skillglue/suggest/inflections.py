"""Whether two words are inflections of one, as "cell" and "cells" are, and "cells" and "cellos" are not."""

from collections.abc import Sequence
from itertools import permutations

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


def _swaps(paradigms: str) -> list[tuple[str, str]]:
    endings = ([ending.strip("-") for ending in some.split()] for some in paradigms.split("|"))
    return [swap for some in endings for swap in permutations(some, 2)]


_OF_NOUNS = _swaps(_PARADIGMS)
_OF_VERBS = _OF_NOUNS + _swaps(_GERUNDS)


def are_forms(word: str, other: str, *, are_verbs: bool = False, language: str = "") -> bool:
    """Unless they are verbs, "marketing" is no form of "markets". `language` is theirs, if it is stated."""
    if language != "en" and (language or not word.isascii()) and share_stem(word, other, language):
        return True
    word, other = respell(word), respell(other)
    return word == other or any(
        _root(word, ending) == _root(other, their_ending)
        for ending, their_ending in (_OF_VERBS if are_verbs else _OF_NOUNS)
        if word.endswith(ending) and other.endswith(their_ending)
    )


def _root(word: str, ending: str) -> str:
    """Its last letter may double before an ending, as in "planning" and "Ergebnisse"."""
    root = word.removesuffix(ending)
    return root[:-1] if root[-1:] == root[-2:-1] else root


def opens_with_gerund(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether just one of two names does, as "Adding fractions" beside "Add fractions"."""
    return len(one) > 1 < len(other) and one[0].endswith("ing") != other[0].endswith("ing")
