"""Other ways to say a name, learned from the synonyms that the taxonomies themselves list."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from skillglue.index.fulltext.spelling import respell
from skillglue.suggest.terms import content_words

_MOST_WORDS = 8
_MOST_NAMES = 12  # of a class
_MOST_SWAPS = 6  # for a word
# Endings of plurals, genders and verbs, in several languages. A stemmer would cut more, and take
# "multiples" for "multiplication".
_ENDING = re.compile(r"(?<=\D\D)(?:ies|ing|e[dn]|[aeo]s|[aeiosyаеиыя])$")
_DOUBLED = re.compile(r"(\D)\1$")

Words = frozenset[str]


@lru_cache(2**16)
def base_form(word: str) -> str:
    is_inflected = len(word) > 2 and word.strip("ivx")
    return _DOUBLED.sub(r"\1", _ENDING.sub("", respell(word))) if is_inflected else word


def word_set(name: str) -> Words:
    return frozenset(map(base_form, content_words(name))) or frozenset([name])


class Paraphrases:
    """Where two names of a class differ in one word, as "stomach wall" and "gastric wall", so may others."""

    def __init__(self, names_by_class: Iterable[Sequence[str]]) -> None:
        swaps: Counter[tuple[Words, Words]] = Counter()
        for names in names_by_class:
            for one, other in combinations(map(word_set, names[:_MOST_NAMES]), 2):
                if one != other and len(one - other) <= 1 and len(other - one) <= 1:
                    swaps.update([(one - other, other - one), (other - one, one - other)])
        self._swaps: dict[str, list[Words]] = {}
        for (old, new), count in swaps.most_common():
            for word in old if new or count > 1 else ():  # a word must be left out twice to be needless
                self._swaps.setdefault(word, []).append(new)

    def of(self, name: str) -> set[Words]:
        """Its words, and those with one swapped."""
        words = word_set(name)
        swappable = words if 1 < len(words) <= _MOST_WORDS else ()
        return {words} | {
            words - {w} | new for w in swappable for new in self._swaps.get(w, ())[:_MOST_SWAPS]
        }
