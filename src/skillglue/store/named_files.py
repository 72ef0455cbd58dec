"""Files and folders that are read once, and never copied to the store."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from skillglue import formats
from skillglue.model import NO_OPTIONS, ReadOptions
from skillglue.model.collector import collector_paused
from skillglue.store.address import relative_path
from skillglue.store.contents import digest_bytes
from skillglue.store.database import ConflictError
from skillglue.store.parsing import Parser

Paths = Sequence[str | os.PathLike[str]]
NOT_TEXT = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


class NamedFiles:
    def __init__(self, paths: Paths = (), options: ReadOptions = NO_OPTIONS) -> None:
        parser = Parser()
        with collector_paused():
            self.sources = formats.read(*paths, options=options, parse=parser.parse)
        self.parsed = parser.known
        self.unread = [source for source in self.sources if source.name not in self.parsed]
        self.names: dict[str, str] = {}  # as they were given, by label
        for name in self.parsed:
            self.names[name if label_of(name) in self.names else label_of(name)] = name
        self.digests = {label: digest_bytes(self.parsed[n].document.data) for label, n in self.names.items()}
        self._folders = [path for path in paths if os.path.isdir(path)]
        self._origins = {origin_of(name) for name in self.parsed}

    def find(self, name: str) -> str | None:
        """The label of the file that a name means. A browser sends a file's name without its folder."""
        found = [label for label, given in self.names.items() if name in (label, given)]
        found = found or [label for label, given in self.names.items() if PurePath(given).name == name]
        if len(found) > 1:
            raise ConflictError(
                f"the server was started with several files named “{name}”. "
                f"Name the one that you mean by its path, such as “{found[0]}”."
            )
        return found[0] if found else None

    def has_original(self, name: str, origin: str) -> bool:
        """Whether a stored source is a copy of one of them, or of a file that has left their folders."""
        if name in self.names or name in self.parsed or origin in self._origins:
            return True
        return any(came_from(name, origin, folder) for folder in self._folders)


def origin_of(path: str | os.PathLike[str]) -> str:
    return digest_bytes(os.fsencode(os.path.realpath(path)))


def came_from(name: str, origin: str, folder: str | os.PathLike[str]) -> bool:
    """Whether a stored source was imported from a file in this folder, even one that is now gone."""
    parts = name.split("/")
    return any(origin_of(Path(folder, *parts[start:])) == origin for start in range(len(parts)))


def label_of(file: str | os.PathLike[str]) -> str:
    """The path from the current folder, without the drive or the steps up that a URL could not hold."""
    path = Path(relative_path(file))
    return NOT_TEXT.sub(
        "\ufffd", "/".join(part for part in path.parts if part not in (os.pardir, path.anchor))
    )
