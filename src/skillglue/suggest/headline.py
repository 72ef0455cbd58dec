"""What an object announces as its subject, as against what its text only mentions."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillglue.suggest.inflections import Grammar, has_accents
from skillglue.suggest.markup import plain
from skillglue.suggest.swaps import read_swap
from skillglue.suggest.terms import PIECE, content_words, split_words, stem_term

_SHORT = 6  # words of a name; of a longer one, two are enough
_TITLE_LINE = re.compile(r"\A\s*# .*")
_SECTION = re.compile(r"^#+ (.*)|^\*\*(.*)\*\*:?$", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?।](?=\s|$)|[。！？]|\n\s*\n|</p>")
_LIST_ITEM = re.compile(r"^\s*(?:[-*+]|\d+[.)]) +(.*)", re.MULTILINE)
_AIMS = frozenset(
    split_words("aims goals objectives outcomes lernziele ziele objectifs objetivos leerdoelen")
)
# With one of these, a sentence is about another lesson.
_ELSEWHERE = frozenset(
    split_words(
        """already assume assumes assumed earlier last later next prerequisite prerequisites previous
        previously prior requires bereits letzte letzten nächste nächsten später voraussetzung voraussetzungen
        vorwissen déjà prérequis prochain prochaine précédent précédente prerrequisitos próxima requisitos
        voorkennis"""
    )
)

# A lesson on a topic teaches these, but not to do or to assess it.
_KNOWING = split_words("define describe explain identify know recall recognise understand")


class Headline(NamedTuple):
    title: str
    places: Sequence[
        list[str]
    ]  # the words of the title, then of each keyword, opening sentence and stated aim
    language: str

    def announces(self, names: Sequence[str], text: set[int]) -> bool:
        """Whether it has a name of a class in one place. `text` has the stems of all the object's text.

        A class that shares no word with the text was found by meaning or by examples, and is not doubted,
        unless it is spelt like the title.
        """
        return any(map(self._has, names)) or all(
            text.isdisjoint(map(stem_term, content_words(name)))
            and not read_swap(self.title, name).lookalike()
            for name in names
        )

    def _has(self, name: str) -> bool:
        words, title, places = list(dict.fromkeys(content_words(name))), self.places[0], self.places
        is_phrase = len(words) > 1
        grammar = Grammar(
            self.language, has_accents(name + self.title), verbs=is_phrase, adjectives=is_phrase
        )
        # A title that only shortens the name, as "Vital signs" does, is completed by what follows it.
        if title and not grammar.lacking(title, words):
            places = [place + title for place in (_KNOWING, *places)]
        spare = len(words) - 2 if len(words) > _SHORT else 0
        return bool(words) and any(len(grammar.lacking(words, place)) <= spare for place in places)


def read_headline(title: str, keywords: Iterable[str], texts: Iterable[str], language: str) -> Headline:
    """`texts` are its description and its Markdown."""
    said = [plain(sentence[:PIECE]) for text in texts for sentence in _openings(text)]
    said = [sentence for sentence in said if _ELSEWHERE.isdisjoint(split_words(sentence))]
    title = plain(title)
    return Headline(title, list(map(content_words, [title, *keywords, *said])), language)


def _openings(text: str) -> list[str]:
    """Its main heading, its first sentence unless that is in a section, and its listed aims."""
    opening, *sections = _SECTION.split(_TITLE_LINE.sub("", text))
    found = [*_TITLE_LINE.findall(text), _SENTENCE_END.split(opening.strip(), 1)[0]]
    for heading, bold, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        if not _AIMS.isdisjoint(split_words(heading or bold or "")):
            found += _LIST_ITEM.findall(body)
    return found
