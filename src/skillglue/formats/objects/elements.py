"""XML read by local name and in any case, since each binding and profile has its own namespace."""

from collections import defaultdict
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from lxml.etree import _Element

    Element: TypeAlias = _Element
else:
    Element = object  # lxml is imported only when there is XML to parse


def folded_name(tag: object) -> str:
    """A tag's or an attribute's local name in lower case."""
    return tag.rpartition("}")[2].lower() if isinstance(tag, str) else ""


def children(*parents: Element) -> defaultdict[str, list[Element]]:
    """The parents' children by local name, in order."""
    groups = defaultdict(list)
    for parent in parents:
        for child in parent:
            groups[folded_name(child.tag)].append(child)
    return groups


def attribute(element: Element, name: str) -> str:
    """The value of the attribute with this lower-case local name, or ""."""
    for key, value in element.items():
        if folded_name(key) == name:
            return value.strip()
    return ""


def all_text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""
