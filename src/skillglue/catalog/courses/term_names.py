"""What the names of terms say about their order."""

import re
from collections.abc import Mapping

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


def next_term(last: str) -> str:
    """A name for a term that is added after this one."""
    numbered = re.fullmatch(r"(\D*)(\d{1,3})(\D*)", last)
    if numbered and _SEASONS.keys().isdisjoint(_TOKEN.findall(last.casefold())):
        return f"{numbered[1]}{int(numbered[2]) + 1}{numbered[3]}"
    added = re.fullmatch(r"(.*) \+ (\d+)", last)
    return f"{added[1]} + {int(added[2]) + 1}" if added else f"{last} + 1"


def sort_keys(names: Mapping[str, str]) -> dict[str, tuple[int, ...]] | None:
    """A key for each term that sorts them by time, or None if their names do not tell."""
    parsed = {key: _parse(name) for key, name in names.items()}
    # "Block A1" and "Block B1" differ in more than their numbers; "1" and "Term 1" do not.
    words = {words for _, words, _ in parsed.values() if words}
    if len(words) > 1 or len({len(key) for key, _, _ in parsed.values()}) > 1:
        return None
    if not all(key for key, _, _ in parsed.values()):
        return None
    return {name: (*key, added) for name, (key, _, added) in parsed.items()}


def _parse(name: str) -> tuple[tuple[int, ...], frozenset[str], int]:
    """A term's numbers with the year first and a season last, its other words, and a trailing "+ n"."""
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
    key = [numbers[at] for at in sorted(numbers, key=lambda at: not is_year[at])]
    if len(seasons) == 1 and key:
        if key[0] >= 1900 and not spans and seasons[0]:  # spring 2027 is in the year that began in 2026
            key[0] -= 1
        key.insert(1, seasons[0])
    return tuple(key), words, extra
