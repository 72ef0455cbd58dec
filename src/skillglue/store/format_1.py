"""The sources and edits of a format 1 store or export, as the JSON of format 2's log entries."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from skillglue.model import ObjectRecord, Tags


def source_entry(
    name: str, digest: str | None, position: int, neighbours: Mapping[str, str], origin: str = ""
) -> dict[str, Any]:
    state = {"digest": digest, "position": position, "neighbours": neighbours, "origin": origin}
    return {"kind": "source", "key": name, "state": state | {"is_of_format_1": True}}


def edit_entries(edits: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Which fields an edit changed is known only once the sources are read. See `edits.upgrade_edits`."""
    for edit in edits:
        if edit["object"] or edit["basis"]:  # else it was added and removed again
            values = dict(edit["object"] or {})
            values |= {f"metadata.{name}": value for name, value in values.pop("metadata", {}).items()}
            state = {"id": edit["id"], "values": values, "turn": edit["turn"], "is_removed": not values}
            state |= {"format_1_basis": edit["basis"], "format_1_held": edit.get("held", False)}
            yield {"kind": "object", "key": edit["id"], "state": state}


def find_old_reading(basis: str, stated: ObjectRecord, edited: Mapping[str, Any]) -> dict[str, Any] | None:
    """The fields that version 0.1.0 read otherwise when the edit was made, as it read them.

    Only their digest was kept, so the likely readings are tried: that it missed a field, or read what the
    edit still has. None if none of them fits.
    """
    requires, teaches = edited.get("requires"), edited.get("teaches", ())
    likely: dict[str, list[Any]] = {
        "title": [stated.title, ""],
        "requires": [stated.requires, None, "", (), requires, *_as_cells(requires)],
        "teaches": [stated.teaches, "", (), teaches, *_as_cells(teaches)],
        "minutes": [stated.minutes, None, 0.0, edited.get("minutes")],
    }
    for reading in product(*likely.values()):
        if _digest(*reading) == basis:
            return {f: old for f, old in zip(likely, reading, strict=True) if old != getattr(stated, f)}
    return None


def _as_cells(tags: Tags | None) -> list[str]:
    if not tags or isinstance(tags, str):
        return []
    return [comma.join(" or ".join(tag.name for tag in choice) for choice in tags) for comma in ("; ", ", ")]


def _digest(title: str, requires: Tags | None, teaches: Tags, minutes: float | None) -> str:
    tags = (
        [[(tag.name, tag.label) for tag in choice] for choice in each] if isinstance(each, tuple) else each
        for each in (requires, teaches)
    )
    return hashlib.sha256(json.dumps([title, *tags, minutes and float(minutes)]).encode()).hexdigest()
