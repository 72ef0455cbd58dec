"""LOM's data types: texts in several languages, identifiers and vocabulary values."""

import re
from collections.abc import Iterable
from functools import lru_cache

from skillglue.formats.fields import decode_name, distinct, one_line
from skillglue.formats.objects.elements import Element, all_text, children


def raw_text(element: Element) -> str:
    """A LangString's first text, of which the others are translations, or a plain element's own."""
    for string in element:
        if (text := all_text(string)).strip():
            return text
    return element.text or ""


def texts(elements: Iterable[Element]) -> tuple[str, ...]:
    return distinct(one_line(raw_text(element)) for element in elements)


def first_text(elements: Iterable[Element]) -> str:
    for element in elements:
        if text := one_line(raw_text(element)):
            return text
    return ""


def identifier(elements: Iterable[Element]) -> str:
    for element in elements:
        for entry in children(element)["entry"] if len(element) else [element]:
            if name := decode_name(raw_text(entry)):
                return name
    return ""


def terms(elements: Iterable[Element]) -> list[str]:
    """A vocabulary element's value, then the label that profiles with opaque values put beside it."""
    found = []
    for element in elements:
        parts = children(element)
        for part in parts["value"] + parts["label"] or [element]:
            found.append(_plain_words(one_line(raw_text(part))))
    return [term for term in found if term]


@lru_cache(maxsize=1024)
def _plain_words(value: str) -> str:
    """A vocabulary value in lower case, from `Educational Objective` or a URI's last part."""
    last = re.split("[/#]", value.rstrip("/"))[-1]
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", last).lower()))
