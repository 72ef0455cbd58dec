"""The sources and edits of a format 1 store or export, as the JSON of format 2's log entries."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, combinations, product
from typing import Any

from skillglue.model import COMPLETED, ObjectRecord, Tag, Tags


def source_entry(
    name: str, digest: str | None, position: int, neighbours: Mapping[str, str], origin: str = ""
) -> dict[str, Any]:
    state = {"digest": digest, "position": position, "neighbours": neighbours, "origin": origin}
    return {"kind": "source", "key": name, "state": state | {"is_of_format_1": True}}


def edit_entries(edits: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Which fields an edit changed is known only once the sources are read. See `old_edits`."""
    for edit in edits:
        if edit["object"] or edit["basis"]:  # else it was added and removed again
            values = dict(edit["object"] or {})
            values |= {f"metadata.{name}": value for name, value in values.pop("metadata", {}).items()}
            state = {"id": edit["id"], "values": values, "turn": edit["turn"], "is_removed": not values}
            state |= {"format_1_basis": edit["basis"], "format_1_held": edit.get("held", False)}
            yield {"kind": "object", "key": edit["id"], "state": state}


def find_old_reading(
    basis: str, stated: ObjectRecord, edited: Mapping[str, Any], label_of: Callable[[str], str]
) -> dict[str, Any] | None:
    """The fields that version 0.1.0 read otherwise when the edit was made, as it read them.

    Only a digest was kept, so likely readings of one or two fields are tried. None if none of them fits.
    """
    likely: dict[str, list[Any]] = {
        "title": [""],
        "requires": [None, *_likely_tags(stated.requires, edited.get("requires"), label_of)],
        "teaches": _likely_tags(stated.teaches, edited.get("teaches"), label_of),
        "minutes": [None, 0.0, edited.get("minutes")],
    }
    today = {field: getattr(stated, field) for field in likely}
    for fields in chain.from_iterable(combinations(likely, count) for count in range(3)):
        for values in product(*map(likely.__getitem__, fields)):
            if _digest(**today | (reading := dict(zip(fields, values, strict=True)))) == basis:
                return reading
    return None


def _likely_tags(stated: Tags | None, edited: Tags | None, label_of: Callable[[str], str]) -> list[Tags]:
    """Nothing; today's, as a cell; and the edit's, less the last few, which it may have added.

    An edit's tags have no labels, where a file's may have had.
    """
    lists = [edited[: len(edited) - added] for added in range(3)] if isinstance(edited, tuple) else []
    labels = {tag.name: tag.label for choice in stated for tag in choice} if isinstance(stated, tuple) else {}
    labelled = [
        tuple(tuple(Tag(t.name, labels.get(t.name) or label_of(t.name)) for t in choice) for choice in tags)
        for tags in lists
    ]
    cells = (
        separator.join(" or ".join(tag.name.removeprefix(COMPLETED) for tag in choice) for choice in tags)
        for tags in (stated, *lists)
        if isinstance(tags, tuple)
        for separator in ("; ", ";", ", ")
    )
    return list(dict.fromkeys(["", (), *lists, *labelled, *cells]))


def _digest(title: str, requires: Tags | None, teaches: Tags, minutes: float | None) -> str:
    tags = (
        [[(tag.name, tag.label) for tag in choice] for choice in each] if isinstance(each, tuple) else each
        for each in (requires, teaches)
    )
    return hashlib.sha256(json.dumps([title, *tags, minutes and float(minutes)]).encode()).hexdigest()
