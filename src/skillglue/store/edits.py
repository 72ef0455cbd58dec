"""Single objects added, replaced or removed on top of the sources."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from skillglue.catalog import Catalog
from skillglue.model import Contributor, Location, Metadata, ObjectRecord, Part, Tag, TagKind, Tags
from skillglue.store import tables


class Edit(NamedTuple):
    """It holds only while the sources say of the object what they said when it was made."""

    id: str
    record: ObjectRecord | None  # None removes the object
    basis: str  # what `basis_of` gave at the time
    turn: int  # edits apply in this order

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"id": self.id, "basis": self.basis, "turn": self.turn, "object": None}
        if record := self.record:
            stated = {name: getattr(record, name) for name in ("title", "requires", "teaches", "minutes")}
            if record.contributions:
                stated["contributions"] = record.contributions
            fields["object"] = stated | {"metadata": asdict(record.metadata)}
        return fields

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Edit":
        name, stated, record = fields["id"], fields["object"], None
        if stated is not None:
            requires = None if stated["requires"] is None else _tags(stated["requires"])
            teaches, metadata = _tags(stated["teaches"]), _metadata(stated["metadata"])
            place = location_of(name)
            record = ObjectRecord(
                name, stated["title"], requires, teaches, stated["minutes"], place, metadata
            )
            others = tuple((TagKind(kind), _tags(tags)) for kind, tags in stated.get("contributions", ()))
            record = record._replace(contributions=others)
        return cls(name, record, fields["basis"], int(fields["turn"]))


def location_of(name: str) -> Location:
    return Location(f"object “{name}”")


def basis_of(base: Catalog, name: str) -> str:
    """A digest of what the sources say of an object. It is empty where they say nothing."""
    if name not in base.objects:
        return ""
    record = base.record_of(name)
    # Stores of format 1 hold digests of tags that have only a name and a label.
    requires, teaches = (
        [[tag[:2] for tag in choice] for choice in tags] if isinstance(tags, tuple) else tags
        for tags in (record.requires, record.teaches)
    )
    return _digest([record.title, requires, teaches, record.minutes and float(record.minutes)])


def read_edits(connection: Connection, since: int = -1) -> list[Edit]:
    """Those made after a revision, in the order in which they apply."""
    texts = connection.scalars(select(tables.edits.c.edit).where(tables.edits.c.revision > since))
    return sorted((Edit.from_json(json.loads(text)) for text in texts), key=lambda edit: edit.turn)


def write_edits(connection: Connection, edits: Iterable[Edit], revision: int) -> None:
    rows = [{"key": _digest(e.id), "revision": revision, "edit": json.dumps(e.to_json())} for e in edits]
    if rows:
        connection.execute(delete(tables.edits).where(tables.edits.c.key == bindparam("key")), rows)
        connection.execute(insert(tables.edits), rows)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _tags(value: Any) -> Tags:
    return value if isinstance(value, str) else tuple(tuple(Tag(*tag) for tag in entry) for entry in value)


def _metadata(fields: Mapping[str, Any]) -> Metadata:
    frozen: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    plain = Metadata(**frozen)
    return replace(
        plain,
        contributors=tuple(Contributor(*row) for row in plain.contributors),
        parts=tuple(Part(*row) for row in plain.parts),
        other=tuple((header, cell) for header, cell in plain.other),
    )
