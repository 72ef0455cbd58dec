"""Small differences between two names, which make them different things however alike they look."""

import re

from skillglue.suggest.terms import as_written, split_words

_MARKS = {  # two names differ if each has one that the other lacks
    "numbers": re.compile(r"[1-9]\d*|(?<!\d)0(?!\d)"),
    "letters": re.compile(r"\b(?:[IVX]+\b|[A-Z]\b[+#]*)"),
    "characters": re.compile("[\u3400-\u9fff]"),
}
_LETTER = re.compile(r"(?<=\w )[A-HJ-UWYZ]\b")  # as in "vitamin A"
NEGATIONS = {"not", "non", "without", "nicht", "ohne", "pas", "sans", "senza", "niet", "zonder", "не", "без"}
_LEAST_ROOT = 4  # letters
_MOST_PREFIX = 5


def find_contrast(one: str, other: str) -> str:
    """Another number or letter, a negation or a prefix, as in "equalities" and "inequalities"; or else ""."""
    for kind, pattern in _MARKS.items():
        marks, their_marks = set(pattern.findall(one)), set(pattern.findall(other))
        if marks - their_marks and their_marks - marks:
            return f"their {kind} differ"
    ours, theirs = set(split_words(one)), set(split_words(other))
    if not {letter.lower() for letter in _LETTER.findall(f"{one}. {other}")} <= ours & theirs:
        return "their letters differ"
    if bool(ours & NEGATIONS) != bool(theirs & NEGATIONS):
        return "only one is negated"
    for word in sorted(ours - theirs):
        for their_word in sorted(theirs - ours):
            root, longer = sorted((word.removesuffix("s"), their_word.removesuffix("s")), key=len)
            has_prefix = 0 < len(longer) - len(root) <= _MOST_PREFIX and longer.endswith(root)
            # With no other word to go by, "plane" and "meaning" are not forms of "plan" and "mean".
            has_ending = len(ours) == 1 and (one + other).isascii() and longer in (f"{root}e", f"{root}ing")
            if len(root) >= _LEAST_ROOT and (has_prefix or has_ending):
                return f"“{as_written(word, one)}” is not “{as_written(their_word, other)}”"
    return ""


def find_swap(one: str, other: str) -> str:
    """The one word in which two phrases differ, as "add" and "subtract", if those are unlike; or else ""."""
    ours, theirs = split_words(one), split_words(other)
    swaps = [(a, b) for a, b in zip(ours, theirs, strict=False) if a[:_LEAST_ROOT] != b[:_LEAST_ROOT]]
    if len(swaps) != 1 or not 1 < len(ours) == len(theirs):
        return ""
    return f"“{as_written(swaps[0][0], one)}” may not be “{as_written(swaps[0][1], other)}”"
