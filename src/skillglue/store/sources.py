"""Sources as the bytes that they came as, so that a later version can read them better."""

import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection, delete, insert, select, update

from skillglue import formats
from skillglue.formats.document import Document, open_document
from skillglue.model import Finding, InputError
from skillglue.store import tables

MAX_NAME = 500
_NOT_TEXT = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class StoredSource:
    name: str  # a label: nothing is ever opened by it
    data: bytes = field(repr=False)
    # The files beside it that its reader asks for. For a file on disk, reading it fills this.
    neighbours: dict[str, bytes] = field(default_factory=dict, repr=False)
    origin: str = field(default="", compare=False)  # a digest of the path that it was imported from
    on_disk: Callable[[str], bytes | None] | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > MAX_NAME or _NOT_TEXT.search(self.name):
            raise InputError(
                f"{self.name[:60]!r} cannot name a source. "
                f"Use 1 to {MAX_NAME} characters, with no control characters."
            )

    def came_from(self, folder: str | os.PathLike[str]) -> bool:
        """Whether it was imported from a file in this folder, even one that is now gone."""
        parts = self.name.split("/")
        return any(origin_of(Path(folder, *parts[start:])) == self.origin for start in range(len(parts)))

    def document(self, others: Mapping[str, "StoredSource"]) -> Document:
        """What a reader takes. An upload finds its neighbours among the other sources."""

        def neighbour(path: str) -> bytes | None:
            if self.on_disk and not _NOT_TEXT.search(path) and (data := self.on_disk(path)) is not None:
                self.neighbours[path] = data
            beside = others.get(posixpath.join(posixpath.dirname(self.name), path))
            return beside.data if beside else self.neighbours.get(path)

        return Document(self.name, self.data, neighbour)


def origin_of(path: str | os.PathLike[str]) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def from_disk(path: str | os.PathLike[str], unread: list[Finding]) -> Iterator[StoredSource]:
    """A file, or those files of a folder that loading it would read. `unread` is told of the others."""
    files = [os.fspath(path)]
    if os.path.isdir(path):
        found = formats.read(path)
        files = [source.name for source in found if source.format]
        unread += [finding for source in found if not source.format for finding in source.findings]
    for file in files:
        document = open_document(file)
        yield StoredSource(label_of(file), document.data, {}, origin_of(file), document.neighbour)


def label_of(file: str | os.PathLike[str]) -> str:
    """The path from the current folder, without the steps up that a URL could not hold."""
    parts = [part for part in Path(os.path.relpath(file)).parts if part != os.pardir]
    return _NOT_TEXT.sub("\ufffd", "/".join(parts))


def read_sources(connection: Connection) -> dict[str, StoredSource]:
    rows = connection.execute(select(tables.sources).order_by(tables.sources.c.position))
    found = {row.name: StoredSource(row.name, row.data, {}, row.origin) for row in rows}
    for row in connection.execute(select(tables.neighbours)):
        found[row.source].neighbours[row.path] = row.data
    return found


def write_sources(
    connection: Connection, old: Mapping[str, StoredSource], new: Mapping[str, StoredSource]
) -> None:
    """Turn the stored sources, which are `old`, into `new`."""
    sources, neighbours = tables.sources, tables.neighbours
    for name, source in old.items():
        if new.get(name) != source:
            connection.execute(delete(sources).where(sources.c.name == name))
            connection.execute(delete(neighbours).where(neighbours.c.source == name))
    for position, (name, source) in enumerate(new.items()):
        placed = {"position": position, "origin": source.origin}
        if old.get(name) == source:
            connection.execute(update(sources).where(sources.c.name == name), placed)
            continue
        connection.execute(insert(sources), {"name": name, "data": source.data, **placed})
        for path, data in source.neighbours.items():
            connection.execute(insert(neighbours), {"source": name, "path": path, "data": data})


def merged(old: Mapping[str, StoredSource], added: Sequence[StoredSource]) -> dict[str, StoredSource]:
    """A source replaces, in place, the one that came from the same file, or else the one with its name."""
    by_origin = {source.origin: name for name, source in old.items() if source.origin}
    new: dict[str, StoredSource] = {}
    for source in added:
        name = by_origin.get(source.origin, source.name)
        if new.setdefault(name, replace(source, name=name)).data != source.data:
            raise InputError(f"two different files are both named “{name}”. Rename one.")
    return {**old, **new}
