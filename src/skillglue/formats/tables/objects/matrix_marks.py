"""The marks in a curriculum matrix's cells, and the legend that may define them."""

import re
from collections.abc import Collection, Iterable, Mapping

from skillglue.model import HARMLESS, TagKind

LETTERS = {
    TagKind.ADDRESSES: "X",
    TagKind.INTRODUCES: "I",
    TagKind.PRACTISES: "R",
    TagKind.TEACHES: "M",
    TagKind.ASSESSES: "A",
}
WORDS = {
    TagKind.ADDRESSES: "addressed",
    TagKind.INTRODUCES: "introduced",
    TagKind.PRACTISES: "reinforced",
    TagKind.TEACHES: "mastered",
    TagKind.ASSESSES: "assessed",
}
# What a written map has besides its marks: the first columns, the rows of results, and a line of its legend.
ABOUT_COURSES = ("course", "number", "title", "term", "credits")
SUMMARIES = ("Mastered by the courses together", "Assessed by the courses together")
ROLLED_UP = "Marks in brackets are rolled up from other tags, and state nothing"
TICKS = frozenset("x✓✔√●•■*")

_STEMS = {
    TagKind.ADDRESSES: re.compile("address(e[ds])?|align(ed|s)"),
    TagKind.INTRODUCES: re.compile(r"intro|introduc\w+|beginn(ing|er)|emerging"),
    TagKind.PRACTISES: re.compile(r"(reinforc|develop|practi[cs]|emphasi[sz])\w*"),
    TagKind.TEACHES: re.compile(r"master(ed|y|s|ing)?|teaches"),
    TagKind.ASSESSES: re.compile(r"assess\w*"),
}
_USUAL = {letter.lower(): kind for kind, letter in LETTERS.items() if letter != "X"}
_USUAL |= {"d": TagKind.PRACTISES, "p": TagKind.PRACTISES}
# The second letters show another scale: high, medium, low; basic, intermediate, advanced; and those in
# which D is "demonstrated" or P is "proficient".
_RIVALS = {"m": "hl", "i": "b", "a": "b", "d": "p", "p": "d"}
_NOTHING = frozenset({"", "-", "--", "–", "—", ".", "n/a", "na", "none"})
_BRACKETED = re.compile(r"\[[^\[\]]*\]")
_TOKEN = re.compile(r"\[\w\]|[^\W_]+|[^\s,;/&+().–-]")  # without its legend, "[M]" must not pass for "M"
_RUN = re.compile("[irmadp]{2,4}")  # as in "IR"
_DEFINITION = re.compile(
    r"(?<![^\s,;:(|])(\w|[^\w\s(])\s*(?:[=:]|[-–—]\s)\s*(?=([^\W\d_]{3,}))"  # I = introduced
    r"|\b([^\W\d_]{3,})\s*\((\w)\)"  # introduced (I)
)


def tokens(cell: str) -> list[str]:
    """A cell's letters and words, in lower case."""
    text = cell.casefold()
    found = () if text in _NOTHING else (token for token in _TOKEN.findall(text) if token != "and")
    return [mark for token in found for mark in (token if _RUN.fullmatch(token) else (token,))]


def usual_kind(mark: str) -> TagKind | None:
    return _USUAL.get(mark) or next((kind for kind, stem in _STEMS.items() if stem.fullmatch(mark)), None)


def definitions(line: str) -> dict[str, str]:
    """The word that a legend gives for each mark."""
    return {(a or d).casefold(): (b or c).casefold() for a, b, c, d in _DEFINITION.findall(line)}


class Legend:
    """The user's word comes first, then the table's own legend, and then what is usual."""

    def __init__(self, lines: Iterable[str], roles: Mapping[str, str]) -> None:
        text = " ; ".join(lines)
        self.is_written = ROLLED_UP in text
        self._defined = definitions(text)
        self._roles = {heading.casefold(): role for heading, role in roles.items()}

    def stated(self, cell: str) -> list[str]:
        return tokens(_BRACKETED.sub("", cell).strip() if self.is_written else cell)

    def is_harmless(self, mark: str) -> bool:
        return self._roles.get(mark) == HARMLESS

    def are_marks(self, cell: str) -> bool:
        return all(map(self._is_mark, tokens(cell[:80])))

    def _is_mark(self, mark: str) -> bool:
        is_usual = mark in TICKS or mark in self._defined
        return is_usual or self.kind(mark.strip("[]"), ()) is not None

    def kind(self, mark: str, others: Collection[str]) -> TagKind | None:
        """None where it cannot be told. `others` are all the marks of the table."""
        if mark in self._roles:
            return next((kind for kind in TagKind if kind == self._roles[mark]), None)
        if mark in self._defined:
            return usual_kind(self._defined[mark])
        rivals = [rival for rival in _RIVALS.get(mark, "") if rival in others]
        return None if rivals and not (mark in "dp" and "m" in others) else usual_kind(mark)
