"""Files and folders that are read once, and never copied to the store."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from skillglue import formats
from skillglue.formats.document import Document, open_document
from skillglue.model.collector import collector_paused
from skillglue.store.sources import StoredSource, label_of, origin_of

Paths = Sequence[str | os.PathLike[str]]


class NamedFiles:
    """Their bytes are kept, since what a file says can depend on the files that are read with it."""

    def __init__(self, paths: Paths = ()) -> None:
        self._folders = [path for path in paths if os.path.isdir(path)]
        held = {os.fspath(path): _held(path) for path in paths if path not in self._folders}
        with collector_paused():
            self.sources = formats.read(*(held.get(os.fspath(path), path) for path in paths))
        self.documents = [held.get(s.name) or _held(s.name) for s in self.sources if s.format]
        self.unread = [source for source in self.sources if not source.format]
        self._labels = {name for source in self.sources for name in (source.name, label_of(source.name))}
        self._origins = {origin_of(source.name) for source in self.sources}
        self._file_names = {PurePath(source.name).name for source in self.sources}

    def __contains__(self, name: str) -> bool:
        return name in self._labels

    def could_be_meant_by(self, name: str) -> bool:
        """A browser sends a file's name without its folder."""
        return name in self or name in self._file_names

    def stand_in_for(self, copy: StoredSource) -> bool:
        """A folder also stands in for the files that have since left it."""
        return copy.name in self or copy.origin in self._origins or any(map(copy.came_from, self._folders))


def _held(path: str | os.PathLike[str]) -> Document:
    document = open_document(path)
    return replace(document, neighbour=cache(document.neighbour))
