"""Values that every description of a learning object spells alike: texts, ids and requirements."""

import re
from collections.abc import Iterable
from typing import TypeAlias, TypeVar
from urllib.parse import quote, unquote

from skillglue.model import Tag

NAMESPACE = "urn:skillglue:"
PLAIN_NAME = NAMESPACE + "name:"  # followed by any text, percent-encoded
UNMET = NAMESPACE + "unmet:"  # a requirement that cannot be checked; nothing teaches it

Choices: TypeAlias = tuple[tuple[Tag, ...], ...]
_Value = TypeVar("_Value")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NO_REQUIREMENT = re.compile(
    r"-*|none(?: required)?|n/a|no pre-?requisites?|keine|aucune?|geen|ningun[oa]", re.IGNORECASE
)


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
