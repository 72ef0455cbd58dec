"""LOM's data types: texts in several languages, identifiers, vocabulary values and vCards (RFC 2426)."""

import re
from collections.abc import Iterable
from functools import lru_cache

from skillglue.formats.fields import decode_name, distinct, one_line
from skillglue.formats.markup import Element, all_text, children
from skillglue.model import Contributor

# Records indent their cards or put them on one line, so a property is found by its name, not by its line.
_VCARD_PROPERTY = re.compile(
    r"(?:^|\s|\\n)(?:item[0-9]+\.)?(BEGIN|END|VERSION|FN|N|ORG|KIND|EMAIL|URL|TEL|ADR|TITLE|ROLE|NOTE|UID|REV"
    r"|LABEL|NICKNAME|BDAY|PHOTO|LOGO|PRODID|CATEGORIES|SOURCE|X-[A-Z-]{1,40})(?:;[^:\s]{0,200})?:",
    re.IGNORECASE,
)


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


def read_vcard(card: str, role: str) -> Contributor | None:
    before, *pieces = _VCARD_PROPERTY.split(card)
    values = {key.upper(): value for key, value in zip(pieces[::2], pieces[1::2], strict=True)}
    family_first = _vcard_components(values.get("N", ""))
    person = ";".join(_vcard_components(values.get("FN", ""))) or one_line(" ".join(family_first[1::-1]))
    organisation = _vcard_components(values.get("ORG", ""))[0]
    name = person or organisation or one_line(before)
    is_organisation = name == organisation or values.get("KIND", "").strip().lower() == "org"
    return Contributor(name, role, is_organisation) if name else None


def _vcard_components(value: str) -> list[str]:
    unfolded = re.sub(r"\r?\n[ \t]", "", value)
    return [one_line(re.sub(r"\\([\\,;])", r"\1", part)) for part in re.split(r"(?<!\\);", unfolded)]


def write_vcard(contributor: Contributor) -> str:
    name = re.sub(r"([\\,;])", r"\\\1", one_line(contributor.name))
    lines = ["N:;;;;", f"ORG:{name}"] if contributor.organisation else [f"N:{name};;;;"]
    return "\n".join(["BEGIN:VCARD", "VERSION:3.0", f"FN:{name}", *lines, "END:VCARD"])
