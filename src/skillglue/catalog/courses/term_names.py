"""What the names of terms say about their order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_NUMBERS = {w: n for words in (_ORDINALS, _CARDINALS, _ROMAN) for n, w in enumerate(words.split(), 1)}
_YEAR_WORDS = frozenset({"year", "yr", "y", "grade", "level", "jahr", "année", "año", "jaar"})
_CLASS_YEARS = ("freshman", "sophomore", "junior", "senior")
_CLASS_YEAR = re.compile(rf"\b({'|'.join(_CLASS_YEARS)})(?: year)?\b")
_ENDINGS = frozenset({"st", "nd", "rd", "th"})
# In the order of an academic year.
_SEASONS = {
    word: place
    for place, words in enumerate(
        (
            "fall autumn fa ws wise wintersemester michaelmas herbst automne otoño",
            "winter wi hiver invierno",
            "spring sp lent hilary frühjahr frühling printemps primavera",
            "summer su ss sose sommer sommersemester easter trinity été verano",
        )
    )
    for word in words.split()
}
_SPAN_OF_YEARS = re.compile(r"(?<=\d{4})\s*[-–/]\s*(?:\d{4}|\d{2})(?!\d)")
_RANGE = re.compile(r"(?<!\d)\d\d?\s*(?:or|and|to|[-–/,&])\s*\d\d?(?!\d)")  # as in "1 or 2"
_LONGEST_SHORT = 5  # letters of an abbreviation
_MOST_COMPARED = 100  # names with the same numbers


class _Name(NamedTuple):
    text: str
    key: tuple[int, ...]  # its numbers with the year first, and its season after that
    numbers: tuple[int, ...]
    seasons: tuple[int, ...]
    words: frozenset[str]  # the rest
    added: int  # a trailing "+ n"


def next_term(last: str) -> str:
    """A name for a term that is added after this one."""
    numbered = re.fullmatch(r"(\D*)(\d{1,3})(\D*)", last)
    if numbered and _SEASONS.keys().isdisjoint(_TOKEN.findall(last.casefold())):
        return f"{numbered[1]}{int(numbered[2]) + 1}{numbered[3]}"
    added = re.fullmatch(r"(.*) \+ (\d+)", last)
    return f"{added[1]} + {int(added[2]) + 1}" if added else f"{last} + 1"


def sort_keys(names: Mapping[str, str]) -> dict[str, tuple[int, ...]] | None:
    """A key for each term that sorts them by time, or None if their names do not tell."""
    parsed = _parse_all(list(names.values()))
    # "Block A1" and "Block B1" differ in more than their numbers; "1" and "Term 1" do not.
    words, lengths = {name.words for name in parsed if name.words}, {len(name.key) for name in parsed}
    if len(words) > 1 or len(lengths) > 1 or 0 in lengths:
        return None
    return {term: (*name.key, name.added) for term, name in zip(names, parsed, strict=True)}


def doubts_in_order(names: Sequence[str], side_by_side: bool) -> Iterator[str]:
    """Why terms that do not sort may not be meant as they stand. Only side by side can a term be too many."""
    parsed = _parse_all(names)
    latest: dict[object, _Name] = {}
    for name in parsed:
        kind = name.words, len(name.key)
        if name.key < latest.get(kind, name).key:
            yield f"“{latest[kind].text}” stands before “{name.text}”"
        latest[kind] = name
    if not side_by_side:
        return
    alike: dict[object, list[_Name]] = {}
    divided = {name.numbers[:1] for name in parsed if name.numbers[1:] and not _RANGE.search(name.text)}
    is_dated = any(name.numbers or name.seasons for name in parsed)
    for name in parsed:
        alike.setdefault((name.numbers, name.added), []).append(name)
        is_vague = not name.seasons and (name.numbers in divided or (is_dated and not name.numbers))
        if is_vague or name.seasons[1:] or _RANGE.search(name.text):
            yield f"“{name.text}” names no one time"
    for some in alike.values():
        pairs = combinations(some[:_MOST_COMPARED], 2)
        yield from (f"“{a.text}” and “{b.text}” may be one term" for a, b in pairs if _may_be_one(a, b))


def _may_be_one(one: _Name, other: _Name) -> bool:
    """Of two names with the same numbers. Letters, as in "Block A1", tell them apart, and so do seasons."""
    from rapidfuzz.distance import OSA

    if one.seasons and other.seasons:
        return one.seasons == other.seasons
    if (differing := one.words ^ other.words) and all(len(word) == 1 for word in differing):
        return False
    is_slip = OSA.distance(one.text.casefold(), other.text.casefold()) < 2
    return is_slip or (bool(one.numbers) and one.seasons == other.seasons)


def _parse_all(names: Sequence[str]) -> list[_Name]:
    """A word that begins another name's word stands for it, as "Sem" does for "Semester"."""
    parsed = list(map(_parse, names))
    vocabulary = sorted({word for name in parsed for word in name.words}, key=lambda word: (len(word), word))
    whole = {word[:end]: word for word in vocabulary for end in range(1, min(len(word), _LONGEST_SHORT) + 1)}

    def spell_out(words: frozenset[str]) -> frozenset[str]:
        return frozenset(word if whole.get(word, word) in words else whole[word] for word in words)

    return [name._replace(words=spell_out(name.words)) for name in parsed]


def _parse(name: str) -> _Name:
    text, plus, added = name.casefold().rpartition(" + ")
    text, extra = (text, int(added)) if plus and added.isdecimal() else (name.casefold(), 0)
    text = _CLASS_YEAR.sub(lambda word: f"year {_CLASS_YEARS.index(word[1]) + 1}", text)
    text, spans = _SPAN_OF_YEARS.subn("", text)
    tokens = [token for token in _TOKEN.findall(text) if token not in _ENDINGS]
    numbers = {
        at: int(t[:18]) if t.isdecimal() else _NUMBERS[t]
        for at, t in enumerate(tokens)
        if t.isdecimal() or t in _NUMBERS
    }
    seasons = [_SEASONS[token] for token in tokens if token in _SEASONS]
    words = frozenset(t for at, t in enumerate(tokens) if at not in numbers and t not in _SEASONS)
    # "2nd year" puts the number first, and "year 2" after.
    side = 1 if 0 in numbers and len(tokens) - 1 not in numbers else -1
    is_year = {
        at: n >= 1900 or not _YEAR_WORDS.isdisjoint(tokens[max(0, at + side) : at + side + 1])
        for at, n in numbers.items()
    }
    ordered = tuple(numbers[at] for at in sorted(numbers, key=lambda at: not is_year[at]))
    key = list(ordered)
    if len(seasons) == 1 and key:
        if key[0] >= 1900 and not spans and seasons[0]:  # spring 2027 is in the year that began in 2026
            key[0] -= 1
        key.insert(1, seasons[0])
    return _Name(name, tuple(key), ordered, tuple(seasons), words, extra)
