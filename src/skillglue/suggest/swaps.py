"""Words that one name has and another lacks. The networks make too little of them.

To them "violin" is nearly "viola", and "petrol engine repair" is nearly "diesel engine repair".
"""

from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from skillglue.suggest.contrasts import is_not
from skillglue.suggest.inflections import Grammar, has_accents, opens_with_gerund
from skillglue.suggest.paraphrases import base_form
from skillglue.suggest.terms import as_written, content_words, split_words

_LEAST_ROOT = _MOST_ENDING = 4  # letters
# The share of letters that makes two words alike, where nothing else differs, and where more does.
_ALIKE, _VERY_ALIKE = 0.55, 0.8
_SYNONYMS = "part portion | kind type | decreased reduced | increased elevated raised"  # in any subject
_SAID_BY = {base_form(word): some for some in _SYNONYMS.split("|") for word in some.split()}


class Swap(NamedTuple):
    """Two names, and the words of each that the other has in no form."""

    one: str
    other: str
    ours: list[str]
    theirs: list[str]
    grammar: Grammar

    def lookalike(self, *, compounds: bool = True) -> str:
        """Two of the words that are spelt alike; or else "". A compound may be a kind of its root."""
        pairs = list(product(self.ours, self.theirs))
        for word, their_word in pairs:
            if _look_alike(word, their_word, _VERY_ALIKE if pairs[1:] else _ALIKE, compounds):
                return is_not(word, self.one, their_word, self.other)
        return ""

    def unexplained(self, around_one: str, around_other: str) -> str:
        """A word of either that is not said around the other, if the names share any; or else ""."""
        if len(self.ours) == len(set(content_words(self.one))):
            return ""
        ours = self.grammar.lacking(_unsaid(self.ours, self.other), split_words(around_other))
        theirs = self.grammar.lacking(_unsaid(self.theirs, self.one), split_words(around_one))
        if ours and theirs:
            return f"“{as_written(ours[0], self.one)}” may not be “{as_written(theirs[0], self.other)}”"
        further = ours + theirs
        return f"only one says “{as_written(further[0], f'{self.one} {self.other}')}”" if further else ""


def read_swap(one: str, other: str, language: str = "", *, recurs: bool = False) -> Swap:
    """`recurs`: other pairs of classes differ in this way too."""
    ours, theirs = content_words(one), content_words(other)
    grammar = Grammar(
        language,
        accents=has_accents(one + other),
        verbs=opens_with_gerund(ours, theirs),
        adjectives=len(ours + theirs) > 2,  # alone, "musical" is no form of "music"
        irregular=recurs,
    )
    return Swap(one, other, grammar.lacking(ours, theirs), grammar.lacking(theirs, ours), grammar)


def _look_alike(word: str, other: str, least: float, compounds: bool) -> bool:
    root, longer = sorted((word.removesuffix("s"), other.removesuffix("s")), key=len)
    if len(root) < _LEAST_ROOT:
        return False
    if longer.startswith(root) or longer.endswith(root):
        return compounds or len(longer) - len(root) <= _MOST_ENDING
    return SequenceMatcher(None, root, longer).ratio() >= least


def _unsaid(words: list[str], name: str) -> list[str]:
    """Those for which the name has no synonym either. "C4" and "cervical 4" say each other."""
    named = split_words(name)
    senses = set(map(_sense, named))
    senses |= {word[0] + number for number in filter(str.isdigit, named) for word in named}
    for number in filter(str.isdigit, words):
        senses.update(each for word in words if word[0] + number in named for each in (word, number))
    return [word for word in words if _sense(word) not in senses]


def _sense(word: str) -> str:
    return _SAID_BY.get(base_form(word), word)
