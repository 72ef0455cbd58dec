"""The sources and edits of a format 1 store or export, as the JSON of format 2's log entries."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from skillglue.model import ObjectRecord


def source_entry(
    name: str, digest: str | None, position: int, neighbours: Mapping[str, str], origin: str = ""
) -> dict[str, Any]:
    state = {"digest": digest, "position": position, "neighbours": neighbours, "origin": origin}
    return {"kind": "source", "key": name, "state": state}


def edit_entries(edits: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Which fields an edit changed is known only once the sources are read. See `edits.upgrade_edits`."""
    for edit in edits:
        if edit["object"] or edit["basis"]:  # else it was added and removed again
            values = dict(edit["object"] or {})
            values |= {f"metadata.{name}": value for name, value in values.pop("metadata", {}).items()}
            state = {"id": edit["id"], "values": values, "turn": edit["turn"], "is_removed": not values}
            yield {"kind": "object", "key": edit["id"], "state": state | {"format_1_basis": edit["basis"]}}


def basis_of(record: ObjectRecord | None) -> str:
    """The digest by which format 1 told whether a source still said the same of an edited object."""
    if record is None:
        return ""
    requires, teaches = (
        [[(tag.name, tag.label) for tag in choice] for choice in tags] if isinstance(tags, tuple) else tags
        for tags in (record.requires, record.teaches)
    )
    stated = [record.title, requires, teaches, record.minutes and float(record.minutes)]
    return hashlib.sha256(json.dumps(stated).encode()).hexdigest()
