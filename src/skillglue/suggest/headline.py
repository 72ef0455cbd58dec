"""What an object announces as its subject, as against what its text only mentions."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillglue.suggest.markup import plain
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

Stems = frozenset[int]


def _stems(text: str) -> Stems:
    return frozenset(map(stem_term, content_words(text)))


# A lesson on a topic teaches these, but not to do or to assess it.
_KNOWING = _stems("define describe explain identify know recall recognise recognize understand")


class Headline(NamedTuple):
    title: Stems
    others: Sequence[Stems]  # each keyword, opening sentence and stated aim

    def announces(self, names: Sequence[str], text: set[int]) -> bool:
        """Whether it has a name of a class in one place. `text` has the stems of all the object's text.

        A class that shares no word with the text was found by meaning or by examples, and is not doubted.
        """
        wanted = [stems for name in names if (stems := _stems(name))]
        return all(name.isdisjoint(text) for name in wanted) or any(map(self._has, wanted))

    def _has(self, name: Stems) -> bool:
        # A title that only shortens the name, as "Vital signs" does, is completed by what follows it.
        places = [self.title, *(some | self.title if self.title <= name else some for some in self.others)]
        least = len(name) if len(name) <= _SHORT else 2
        return self.title == name - _KNOWING or any(len(name & some) >= least for some in places)


def read_headline(title: str, keywords: Iterable[str], texts: Iterable[str]) -> Headline:
    """`texts` are its description and its Markdown."""
    said = [plain(sentence[:PIECE]) for text in texts for sentence in _openings(text)]
    said = [sentence for sentence in said if _ELSEWHERE.isdisjoint(split_words(sentence))]
    return Headline(_stems(plain(title)), list(map(_stems, [*keywords, *said])))


def _openings(text: str) -> list[str]:
    """Its main heading, its first sentence unless that is in a section, and its listed aims."""
    opening, *sections = _SECTION.split(_TITLE_LINE.sub("", text))
    found = [*_TITLE_LINE.findall(text), _SENTENCE_END.split(opening.strip(), 1)[0]]
    for heading, bold, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        if not _AIMS.isdisjoint(split_words(heading or bold or "")):
            found += _LIST_ITEM.findall(body)
    return found
