"""Values that every description of a learning object spells alike: texts, ids, tags, ages and statuses."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeVar
from urllib.parse import quote, unquote

from skillglue.model import CONTRIBUTIONS, NO_SCHEDULE, Schedule, Tag, TagKind, Timing

NAMESPACE = "urn:skillglue:"
PLAIN_NAME = NAMESPACE + "name:"  # followed by any text, percent-encoded
UNMET = NAMESPACE + "unmet:"  # a requirement that cannot be checked; nothing teaches it
# The vocabulary's term for each kind of co-requisite.
COREQUISITES = {Timing.BY_TERM: "corequisite", Timing.IN_TERM: "strictCorequisite"}

# How exports and people write an empty cell, in lower case.
NO_VALUE = frozenset({"", "-", "n/a", "na", "nan", "null", "none"})

Choices: TypeAlias = tuple[tuple[Tag, ...], ...]
Ages: TypeAlias = tuple[int | None, int | None]  # None is an open end
_Value = TypeVar("_Value")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NO_REQUIREMENT = re.compile(
    r"-*|none(?: required)?|n/a|no pre-?requisites?|keine|aucune?|geen|ningun[oa]", re.IGNORECASE
)
_AGES = re.compile(
    r"(?:ages?d?:? ?|from |de |von )?"
    r"(?:(?P<low>[0-9]{1,3}) ?(?:[-–—]|to|à|a|bis|tot) ?(?P<high>[0-9]{1,3})"
    r"|(?P<least>[0-9]{1,3}) ?(?:[-–—]u?|\+|and (?:up|over|older))"
    r"|(?:u?[-–—]|up to) ?(?P<most>[0-9]{1,3})"
    r"|(?P<only>[0-9]{1,3}))"
    r"(?: ?(?:years?(?: old)?|ans|años|anni|jahren?|jaar))?",
    re.IGNORECASE,
)
_STATUSES = {
    **dict.fromkeys(("draft", "wip", "work in progress", "incomplete", "under development"), "draft"),
    **dict.fromkeys(("in development", "under construction", "entwurf", "brouillon", "borrador"), "draft"),
    **dict.fromkeys(("unpublished", "not published", "hidden"), "unpublished"),
    **dict.fromkeys(("retired", "deprecated", "obsolete", "archived", "withdrawn", "unavailable"), "retired"),
    **dict.fromkeys(
        ("discontinued", "deleted", "inactive", "cancelled", "canceled", "superseded"), "retired"
    ),
    "for instructors": "for instructors",
}


def printable(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return text if text.isprintable() else _NOT_XML.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def distinct(values: Iterable[_Value]) -> tuple[_Value, ...]:
    """The values that are not empty, once each, in order."""
    return tuple(dict.fromkeys(filter(None, values)))


def encode_name(name: str) -> str:
    return PLAIN_NAME + quote(name, safe="")


def decode_name(text: str) -> str:
    """The id that a file means: without the line breaks of its layout, and without `encode_name`."""
    if "\n" in text and "://" in text:
        text = "".join(line.strip() for line in text.splitlines())
    name = one_line(text)
    return unquote(name.removeprefix(PLAIN_NAME)) if name.startswith(PLAIN_NAME) else name


def unmet(condition: str) -> Tag:
    return Tag(UNMET + quote(condition, safe=""), f"{condition} (cannot be checked)")


def says_none(text: str) -> bool:
    """Whether free text in a field for prerequisites only says that there are none."""
    return bool(_NO_REQUIREMENT.fullmatch(text.rstrip(".")))


def one_each(tags: Iterable[Tag | None]) -> Choices:
    """Tags as a record holds them where none is a choice."""
    return tuple((tag,) for tag in dict.fromkeys(tags) if tag)


def contributions(tags: Mapping[str, Iterable[Tag | None]]) -> tuple[tuple[TagKind, Choices], ...]:
    """A record's tags of the kinds other than `teaches`, from lists by kind."""
    return tuple((kind, some) for kind in CONTRIBUTIONS if (some := one_each(tags.get(kind, ()))))


def schedule_of(
    corequisites: Iterable[Choices], term: str = "", credits: float | None = None, ordered: bool = True
) -> Schedule:
    """`corequisites` gives those of each kind in COREQUISITES."""
    by_term, in_term = corequisites
    stated = Schedule(term, credits, by_term, in_term, ordered)
    return NO_SCHEDULE if stated == NO_SCHEDULE else stated


def status_named(text: str) -> str:
    """The one of STATUSES that a word or an IRI stands for. Any other leaves an object in use."""
    last = re.split("[/#]", text.rstrip("/"))[-1]
    return _STATUSES.get(" ".join(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", last).lower())), "")


def parse_ages(text: str) -> Ages | None:
    """None for anything else, and for a range that runs backwards."""
    if not (match := _AGES.fullmatch(" ".join(text.split()))):
        return None
    ends = match["low"] or match["least"] or match["only"], match["high"] or match["most"] or match["only"]
    youngest, oldest = (int(age) if age else None for age in ends)
    return None if youngest is not None and oldest is not None and youngest > oldest else (youngest, oldest)


def age_text(ages: Ages) -> str:
    return "-".join("" if age is None else str(age) for age in ages)
