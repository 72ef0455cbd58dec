"""Which nodes of a schema.org file are learning objects, and the order in which they are taken."""

from collections.abc import Iterable
from typing import Any, cast

from skillglue.formats.fields import Choices, distinct
from skillglue.formats.objects.linked_nodes import Node
from skillglue.formats.objects.schemaorg_names import PARTS, TAG_PROPERTIES, WORK_TYPES, is_object
from skillglue.model import ObjectRecord

_WRAPPERS = ("@graph", "@included", "itemListElement", "dataFeedElement", "item", "mainEntity")


def objects_in(outermost: list[Node]) -> tuple[list[Node], list[Node]]:
    """The learning objects, and the other entries beside them."""
    entries, seen, pending = [], set(), outermost[::-1]
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        inner = node.values(*(_WRAPPERS[:2] if is_object(node) else _WRAPPERS))
        pending += reversed(in_position(value for value in inner if isinstance(value, Node)))
        if is_object(node) or not inner:
            entries.append(node)
    # A plain work beside other things may only describe them, as a header describes a taxonomy.
    if all(node.types & WORK_TYPES or is_object(node) for node in entries) and len(outermost) == len(entries):
        return entries, []
    return [node for node in entries if is_object(node)], [node for node in entries if not is_object(node)]


def order_parts_first(objects: list[Node]) -> dict[Node, Node | None]:
    """Each object, with the whole that it is a part of. A nested part that states competencies is one too.

    A whole that came first would cover what its own parts require.
    """
    listed, seen = set(objects), set()
    wholes: dict[Node, Node | None] = {}
    pending: list[tuple[Node, Node | None, bool]] = [(node, None, False) for node in reversed(objects)]
    while pending:
        node, whole, is_done = pending.pop()
        if is_done:
            wholes[node] = whole
        elif node not in seen:
            seen.add(node)
            parts = [part for part in in_position(node.values(*PARTS)) if isinstance(part, Node)]
            counted = [part for part in parts if part in listed or _has_competencies(part)]
            pending += [(node, whole, True), *((part, node, False) for part in reversed(counted))]
    return wholes


def _has_competencies(part: Node) -> bool:
    return bool(part.values(*TAG_PROPERTIES, *PARTS))


def with_inherited_requirements(
    records: dict[Node, ObjectRecord], wholes: dict[Node, Node | None]
) -> list[ObjectRecord]:
    """What a whole requires is needed before its first part, so none of its parts can supply it."""
    first_parts = {whole: part for part, whole in reversed(wholes.items()) if whole}
    for node in reversed(records):
        if (part := first_parts.get(node)) and (needed := records[node].requires):
            united = distinct((*cast(Choices, needed), *cast(Choices, records[part].requires or ())))
            records[part] = records[part]._replace(requires=united)
    return list(records.values())


def in_position(values: Iterable[Any]) -> list[Any]:
    """By `position` where every entry has exactly one, and otherwise as stated."""
    entries = list(values)
    stated = [_position(entry) if isinstance(entry, Node) else "" for entry in entries]
    if not all(map(str.isdecimal, stated)):
        return entries
    return [entries[index] for index in sorted(range(len(entries)), key=lambda index: int(stated[index]))]


def _position(node: Node) -> str:
    return node.text("position")[:18] if len(node.properties.get("position", ())) == 1 else ""
