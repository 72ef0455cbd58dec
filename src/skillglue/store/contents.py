"""What a store holds at one revision. Each entry of the log sets the state of one thing, or clears it.

States refer to classes and objects by their keys (see `keys`), never by their ids.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from skillglue.model import NO_OPTIONS, Location, ReadOptions
from skillglue.model.changes import ChangeKind, DecideMapping, DecideTag, SaveCourse, StateMapping
from skillglue.model.values import from_json
from skillglue.store.registry import Registry


@dataclass(frozen=True, slots=True)
class SourceVersion:
    digest: str | None  # of its bytes. None once it is removed: it keeps its place in case it comes back.
    position: int
    options: ReadOptions = NO_OPTIONS
    neighbours: dict[str, str] = field(default_factory=dict)  # the digests of its side files, by path
    origin: str = ""  # a digest of the path that it was imported from
    corrects: str = ""  # the digest of the named file that it stands in for
    may_be_unread: bool = False
    is_of_format_1: bool = False  # so it may hold what today's readers refuse

    @property
    def digests(self) -> list[str]:
        return [self.digest, *self.neighbours.values()] if self.digest else []


@dataclass(frozen=True, slots=True)
class ObjectEdit:
    """The fields in which an object differs from its source's, as JSON values by path."""

    id: str  # when it was edited
    values: dict[str, Any] = field(default_factory=dict)
    before: dict[str, Any] = field(default_factory=dict)  # what the source said of each at the time
    turn: int = 0  # edits apply in this order
    is_new: bool = False
    is_removed: bool = False
    precedes: str = ""  # the key of the object before which a new one stands
    # An edit of format 1 has all the fields, and for `before` only a digest, which is empty if it was new.
    format_1_basis: str | None = None
    format_1_held: bool = False  # no stored source had changed since it was made


@dataclass(frozen=True, slots=True)
class ClassEdit:
    label: str
    is_new: bool = False
    parent: str | None = None


_STATE_TYPES: Mapping[ChangeKind, Any] = {
    ChangeKind.SOURCE: SourceVersion,
    ChangeKind.OBJECT: ObjectEdit,
    ChangeKind.CLASS: ClassEdit,
    ChangeKind.MAPPING: StateMapping,
    ChangeKind.DECISION: DecideTag | DecideMapping,
    ChangeKind.COURSE: SaveCourse,
}


class Entry(NamedTuple):
    kind: ChangeKind
    key: str  # a source's or course's name, or made of keys
    state: Any  # of the kind's type, or None

    @classmethod
    def from_json(cls, kind: str, key: str, state: object, location: Location | None = None) -> Self:
        known = ChangeKind(kind)
        return cls(known, key, None if state is None else from_json(_STATE_TYPES[known], state, location))


class Head(NamedTuple):
    """Revisions are counted again after a backup is restored, so a random stamp tells them apart."""

    revision: int = 0
    stamp: str = ""
    registry_stamp: str = ""


@dataclass(frozen=True, slots=True)
class StoreContents:
    head: Head = field(default_factory=Head)
    states: Mapping[ChangeKind, Mapping[str, Any]] = field(default_factory=dict)
    registry: Registry = field(default_factory=dict)
    blobs: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # the sources' bytes, by digest

    def __getitem__(self, kind: ChangeKind) -> Mapping[str, Any]:
        return self.states.get(kind, {})

    @property
    def sources(self) -> dict[str, SourceVersion]:
        """Those that are not removed, in order."""
        ordered = sorted(self[ChangeKind.SOURCE].items(), key=lambda item: (item[1].position, item[0]))
        return {name: version for name, version in ordered if version.digest}

    @property
    def digests(self) -> set[str]:
        return {digest for version in self[ChangeKind.SOURCE].values() for digest in version.digests}

    def with_entries(self, entries: Iterable[Entry], blobs: Mapping[str, bytes] | None = None) -> Self:
        changed: dict[ChangeKind, dict[str, Any]] = {}
        for kind, key, state in entries:
            if kind not in changed:
                changed[kind] = dict(self[kind])
            if state is None:
                changed[kind].pop(key, None)
            else:
                changed[kind][key] = state
        return replace(self, states={**self.states, **changed}, blobs={**self.blobs, **(blobs or {})})

    def entries_since(self, old: "StoreContents") -> list[Entry]:
        """What turns the old contents into these."""
        return [
            Entry(kind, key, new.get(key))
            for kind in ChangeKind
            if (new := self[kind]) is not (before := old[kind])
            for key in {**before, **new}
            if new.get(key) is not before.get(key) and new.get(key) != before.get(key)
        ]


def digest_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
