"""Small differences between two names, which make them different things however alike they look."""

import re
from itertools import product, takewhile

from skillglue.suggest.paraphrases import base_form
from skillglue.suggest.terms import as_written, is_function_word, split_words

ABBREVIATION = re.compile(r"\b[A-Z]{2,5}\b")
QUALIFIER = re.compile(r"(?<=\S) \(([^()]*)\)$")
# Its ending matters: "written reports" are a thing, and "write reports" is a deed.
PARTICIPLE = re.compile(r"[a-z]{2,}ed|written|driven|given|hidden|taken|proven")
_MARKS = {  # two names differ if each has one that the other lacks
    "numbers": re.compile(r"[1-9]\d*|(?<!\d)0(?!\d)"),
    "letters": re.compile(r"\b(?:[IVX]+\b|[A-Z](?![^\W\d])[+#]*)"),
    "abbreviations": ABBREVIATION,
    "signs": re.compile(r"(?<!\S)[-+*/=<>!&|%^~]+(?!\S)"),
    "characters": re.compile("[\u3400-\u9fff]"),
}
_LETTER = re.compile(r"(?<=\w )[A-HJ-UWYZ]\b")  # as in "vitamin A"
_NEGATIVE = re.compile(r"(?<![^\s(])[-−]\d")
_PAIR = re.compile(r"\b(\w+)[-–/](\w+)")  # as in "English-French"
_CLAUSE_END = re.compile(r"[.,;:!?()–—]| - ")
_UNSPACED_NEGATION = re.compile("ない|ません|なし|[不無无非没]")


def _words(text: str) -> frozenset[str]:
    return frozenset(split_words(text))


NEGATIONS = _words(
    "no not non never without nicht kein keine ohne pas sans sin senza sem niet geen zonder не без"
)
AIDS = _words(
    """aid assistance assisted guidance guided help prompting supervised supervision support anleitung
    aufsicht hilfe aide ayuda apoyo begeleiding hulp toezicht"""
)
_DEGREES = _words(
    """advanced basic basics beginner beginners elementary intermediate introduction introductory simple
    theory einführung fortgeschrittene grundlagen theorie avancé bases débutant initiation avanzado básica
    básico introducción teoría basis gevorderd inleiding"""
)
_KEYWORDS = _words("for with in and or this as is")  # where one opens a name, as in "For loops", it is a term
_OPPOSITES = _words("de en endo ex exo extra hyper hypo in inter intra macro micro post pre sub super")
_LEAST_ROOT = 4  # letters


def find_contrast(one: str, other: str) -> str:
    """What keeps either name from covering the other, such as another number or a negation; or else ""."""
    for kind, pattern in _MARKS.items():
        marks, their_marks = set(pattern.findall(one)), set(pattern.findall(other))
        if marks - their_marks and their_marks - marks:
            return f"their {kind} differ"
    pairs, their_pairs = (set(_PAIR.findall(name.lower())) for name in (one, other))
    if any(pair[::-1] in their_pairs for pair in pairs - their_pairs):
        return "their order differs"
    if _is_negated(one) != _is_negated(other):
        return "only one is negated"
    ours, theirs = _words(one), _words(other)
    for word, their_word in product(sorted(ours - theirs), sorted(theirs - ours)):
        if _roots(word) & _roots(their_word) or _is_participle_of(word, their_word):
            return is_not(word, one, their_word, other)
    return ""


def find_difference(one: str, other: str) -> str:
    """What keeps two names from being the same, even where they are spelt alike; or else ""."""
    ours, theirs = _words(one), _words(other)
    if not {letter.lower() for letter in _LETTER.findall(f"{one}. {other}")} <= ours & theirs:
        return "their letters differ"
    if len(_NEGATIVE.findall(one)) != len(_NEGATIVE.findall(other)):
        return "their signs differ"
    keywords = _KEYWORDS.intersection([*split_words(one)[:1], *split_words(other)[:1]])
    if limits := (ours ^ theirs) & (AIDS | _DEGREES | keywords):
        return f"only one says “{as_written(min(limits), f'{one} {other}')}”"
    notes = [note for note in (_qualifier(one, theirs), _qualifier(other, ours)) if note]
    if notes[1:] or not all(map(_only_explains, notes)):
        return "their qualifiers differ"
    return find_contrast(one, other)


def _qualifier(name: str, others: frozenset[str]) -> re.Match[str] | None:
    """What ends the name in brackets, unless the other name has those words."""
    found = QUALIFIER.search(name)
    return found if found and not _words(found[1]) <= others else None


def _only_explains(found: re.Match[str]) -> bool:
    """It abbreviates the name or spells it out, or gives one word's sense, as in "Video (material)"."""
    name, note = found.string[: found.start()], found[1]
    if ABBREVIATION.fullmatch(name) or ABBREVIATION.fullmatch(note):
        return True
    return name.isalpha() and not any(map(str.isdigit, note)) and not is_function_word(note.split()[0])


def affirmed_words(text: str) -> list[str]:
    """Its words, less each negation and the rest of its clause."""
    clauses = map(split_words, _CLAUSE_END.split(text))
    return [word for words in clauses for word in takewhile(lambda word: word not in NEGATIONS, words)]


def _is_negated(name: str) -> bool:
    return not NEGATIONS.isdisjoint(split_words(name)) or bool(_UNSPACED_NEGATION.search(name))


def _roots(word: str) -> set[str]:
    """What follows a prefix that has an opposite, as "tension" does in "hypotension"."""
    roots = (word.removeprefix(prefix) for prefix in _OPPOSITES if word.startswith(prefix))
    return {root for root in roots if len(root) > _LEAST_ROOT}


def _is_participle_of(word: str, other: str) -> bool:
    """Either way round."""
    participles = [each for each in (word, other) if PARTICIPLE.fullmatch(each)]
    is_plural = word.removesuffix("s") == other.removesuffix("s")  # as "speed" has one
    return len(participles) == 1 and base_form(word) == base_form(other) and not is_plural


def is_not(word: str, one: str, their_word: str, other: str) -> str:
    return f"“{as_written(word, one)}” is not “{as_written(their_word, other)}”"
