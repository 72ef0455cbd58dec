"""Small differences between two names, which make them different things however alike they look."""

import re

from skillglue.suggest.terms import as_written, split_words

_NUMBER = re.compile(r"\d+")
_NEGATIONS = {"not", "non", "without", "nicht", "ohne", "pas", "sans", "senza", "niet", "zonder", "не", "без"}
_LEAST_ROOT = 4  # letters
_MOST_PREFIX = 5


def find_contrast(one: str, other: str) -> str:
    """Another number, a negation or a prefix, as in "equalities" and "inequalities"; or else ""."""
    numbers, their_numbers = ({number.lstrip("0") for number in _NUMBER.findall(n)} for n in (one, other))
    if numbers - their_numbers and their_numbers - numbers:
        return "their numbers differ"
    ours, theirs = set(split_words(one)), set(split_words(other))
    if bool(ours & _NEGATIONS) != bool(theirs & _NEGATIONS):
        return "only one is negated"
    for word in sorted(ours - theirs):
        for their_word in sorted(theirs - ours):
            root, longer = sorted((word.removesuffix("s"), their_word.removesuffix("s")), key=len)
            if (
                len(root) >= _LEAST_ROOT
                and 0 < len(longer) - len(root) <= _MOST_PREFIX
                and longer.endswith(root)
            ):
                return f"“{as_written(word, one)}” is not “{as_written(their_word, other)}”"
    return ""
