"""Words that are spelt alike. The networks take them for one, but most are two: "violin" and "viola"."""

import re
from difflib import SequenceMatcher
from itertools import permutations, product

from skillglue.suggest.contrasts import is_not
from skillglue.suggest.inflections import are_forms, opens_with_gerund
from skillglue.suggest.terms import content_words

_LEAST_ROOT = _MOST_ENDING = 4  # letters
# The share of letters that makes two words alike, where nothing else differs, and where more does.
_ALIKE, _VERY_ALIKE = 0.55, 0.8
_ADJECTIVE_ENDING = re.compile(r"(?<=\w{4})(?:[ie]|ul|ge)?(?:alis|al|ary?|ory|ic|ous|an)$")
_NOUN_ENDING = re.compile(r"g?[ie]?(?:[aeoxy]|u[ms]|[ai]s|le)?")


def find_lookalike(
    one: str, other: str, language: str = "", *, recurs: bool = False, same: bool = True
) -> str:
    """Two such words in these names that nothing shows to be one; or else "".

    `recurs`: other pairs of classes differ in this way too. `same`: the names are to be the same. One that
    is only to be part of the other may have a compound of the other's word.
    """
    ours, theirs = content_words(one), content_words(other)
    are_verbs, has_accents = opens_with_gerund(ours, theirs), not (one + other).isascii()

    def are_one(word: str, their_word: str) -> bool:
        shorter, longer = sorted((word, their_word), key=len)
        return (
            are_forms(word, their_word, are_verbs=are_verbs, language=language)
            or (has_accents and longer in (f"{shorter}e", f"{shorter}er"))  # "Bücher", but not "farmer"
            or (len(ours + theirs) > 2 and _are_noun_and_adjective(word, their_word, recurs))
        )

    pairs = list(product(sorted({*ours} - {*theirs}), sorted({*theirs} - {*ours})))
    explained = {word for pair in pairs if are_one(*pair) for word in pair}
    pairs = [pair for pair in pairs if explained.isdisjoint(pair)]
    for word, their_word in pairs:
        if _look_alike(word, their_word, _VERY_ALIKE if pairs[1:] else _ALIKE, compounds=same):
            return is_not(word, one, their_word, other)
    return ""


def _look_alike(word: str, other: str, least: float, *, compounds: bool) -> bool:
    root, longer = sorted((word.removesuffix("s"), other.removesuffix("s")), key=len)
    if len(root) < _LEAST_ROOT:
        return False
    if longer.startswith(root) or longer.endswith(root):
        return compounds or len(longer) - len(root) <= _MOST_ENDING
    return SequenceMatcher(None, root, longer).ratio() >= least


def _are_noun_and_adjective(word: str, other: str, recurs: bool) -> bool:
    """As in "pelvis bone" and "pelvic bone". Where that recurs, the root may change, as in "splenic"."""
    for noun, adjective in permutations((word, other)):
        root = _ADJECTIVE_ENDING.sub("", adjective)
        if root != adjective and not _ADJECTIVE_ENDING.search(noun):
            is_regular = noun.startswith(root) and _NOUN_ENDING.fullmatch(noun, len(root))
            return bool(is_regular) or (recurs and noun[:_LEAST_ROOT] == root[:_LEAST_ROOT])
    return False
