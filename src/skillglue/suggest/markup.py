"""Taking the markup out of a text, and reading out its mathematical notation."""

import re

_LINKS_AND_TAGS = [
    re.compile(pattern)
    for pattern in (
        r"\]\([^()\s]{1,300}\)",
        r"https?://\S+",
        r"</?[a-zA-Z][\w:-]{0,30}(?:\s[\w\s:-]{1,50}=[^<>]{0,300})?\s?/?>",  # but not "i<n and n>0"
    )
]
_TEX = re.compile(r"\\(?:[a-zA-Z]+|[()\[\]])")
# Only TeX, and signs that are seldom seen outside mathematics. "Aged ≥ 65" is not about inequalities.
_SIGNS = {
    "fraction": r"\frac \dfrac \tfrac",
    "square root": r"\sqrt √",
    "multiply": r"\times",
    "divide": r"\div ÷",
    "percent": r"\%",
    "degrees": r"^\circ ^{\circ",
    "inequality": r"\le \leq \lt \ge \geq \gt",
    "angle": r"\angle ∠",
    "triangle": r"\triangle △",
    "parallel": r"\parallel ∥",
    "perpendicular": r"\perp ⊥",
    "congruent": r"\cong ≅",
    "pi": r"\pi",
    "sine": r"\sin",
    "cosine": r"\cos",
    "tangent": r"\tan",
    "logarithm": r"\log \ln",
}
_WORDS = {sign: words for words, signs in _SIGNS.items() for sign in signs.split()}
_NUMBER = r"\s?(\d|\{\d{1,9}\})"  # to TeX, \frac12 is a half
_NOTATION = re.compile(
    rf"\\[dt]?frac{_NUMBER}{_NUMBER}|\\[a-zA-Z]+|\\%|\^\{{?\\circ(?![a-z])|"
    + "|".join(sign for sign in _WORDS if len(sign) == 1)
)


def plain(text: str, *, read_out: bool = False) -> str:
    """On one line, without HTML, TeX, addresses or the targets of Markdown links.

    `read_out` puts English words for the signs, since a framework names what its objects only show.
    """
    for pattern in _LINKS_AND_TAGS:
        text = pattern.sub(" ", text)
    text = _TEX.sub(" ", _NOTATION.sub(_say, text) if read_out else text)
    for sign in "$_{}":
        text = text.replace(sign, " ")
    return " ".join(text.split())


def _say(found: re.Match[str]) -> str:
    if found[1]:
        return f" fraction {found[1].strip('{}')}/{found[2].strip('{}')} "
    return f" {_WORDS[found[0]]} " if found[0] in _WORDS else found[0]
