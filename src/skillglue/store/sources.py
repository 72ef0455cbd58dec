"""Changes to sources, as log entries. Their bytes are kept, so a later version can read them better."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from skillglue import formats
from skillglue.formats.document import Document
from skillglue.model import NO_OPTIONS, InputError, Source, UnknownFormatError, UnknownNameError
from skillglue.model.changes import (
    ChangeKind,
    OrderSources,
    PutSource,
    RemoveSource,
    SetReadOptions,
    SourceChange,
)
from skillglue.model.source import CHANGES
from skillglue.store.base import Loader
from skillglue.store.contents import Entry, SourceVersion, StoreContents, digest_bytes
from skillglue.store.database import ConflictError
from skillglue.store.named_files import NOT_TEXT
from skillglue.store.parsing import Parser

MAX_NAME = 500
FROM_DEMO = "demo/"  # begins the origin of a file that was kept from the demo


class SourceChanger:
    def __init__(self, contents: StoreContents, loader: Loader, parser: Parser) -> None:
        self._contents, self._loader, self._parser = contents, loader, parser
        self._versions: dict[str, SourceVersion] = dict(contents[ChangeKind.SOURCE])
        self._blobs: dict[str, bytes] = {}
        self.adopted: list[str] = []  # the demo's files, if they become ordinary sources so that they stay
        self.put: dict[str, PutSource] = {}  # by the name under which each is stored

    def apply(self, changes: Sequence[SourceChange]) -> StoreContents:
        puts = [change for change in changes if isinstance(change, PutSource)]
        if self._loader.is_demo(self._contents) and any(map(self._corrects_demo, puts)):
            for path in self._loader.demo:
                self.adopted.append(path.name)
                self._versions[path.name] = SourceVersion(
                    self._keep(path.read_bytes()), len(self._versions), origin=FROM_DEMO + path.name
                )
        for change in changes:
            if isinstance(change, PutSource):
                self._put(change)
            elif isinstance(change, OrderSources):
                self._order([self._find(name) for name in change.names])
            elif isinstance(change, RemoveSource):
                name = self._find(change.name)
                self._versions[name] = SourceVersion(None, self._versions[name].position)
            else:
                self._set_options(change)
        entries = (Entry(ChangeKind.SOURCE, name, version) for name, version in self._versions.items())
        return self._contents.with_entries(entries, self._blobs) if changes else self._contents

    def _put(self, change: PutSource) -> None:
        """It replaces the source that came from the same file, or else the one with its name."""
        check_name(change.name, "source")
        files = self._loader.files
        same_file = (
            name
            for name, version in self._versions.items()
            if change.origin and version.origin == change.origin
        )
        name = next(same_file, change.name)
        if not self._is_stored(name) or name in files.names:
            name = files.find(name) or name
        if self.put.setdefault(name, change).data != change.data:
            raise InputError(f"two different files are both named “{name}”. Rename one.")
        old = self._version_of(name)
        options = old.options | change.options
        self._versions[name] = SourceVersion(
            self._keep(change.data),
            old.position,
            options,
            self._neighbours(replace(change, name=name, options=options)),
            change.origin or (old.origin if old.digest == digest_bytes(change.data) else ""),
            files.digests.get(name, ""),
            change.may_be_unread,
        )

    def _set_options(self, change: SetReadOptions) -> None:
        """Of a named file only the options are stored, so it is still read from disk at each start."""
        named = None if self._is_stored(change.name) else self._loader.files.find(change.name)
        name = named or self._find(change.name)
        if name in self._versions or change.options != NO_OPTIONS:
            self._versions[name] = replace(self._version_of(name), options=change.options)

    def _version_of(self, name: str) -> SourceVersion:
        last = max((version.position for version in self._versions.values()), default=-1)
        return self._versions.get(name) or SourceVersion(None, last + 1)

    def _neighbours(self, change: PutSource) -> dict[str, str]:
        """Only its reader knows which side files a source has."""
        if (beside := change.neighbour) is None:
            return {}
        options = change.options | self._loader.read_options
        self._parse(
            Document(change.name, change.data, lambda p: None if NOT_TEXT.search(p) else beside(p), options)
        )
        parsed = self._parser.known.get(change.name)
        asked = parsed.neighbours if parsed else {}
        return {path: self._keep(data) for path, data in sorted(asked.items()) if data is not None}

    def _order(self, names: Sequence[str]) -> None:
        if len(set(names)) < len(names):
            raise InputError("the order names a source twice. Name each once.")
        for name, position in zip(names, sorted(self._versions[n].position for n in names), strict=True):
            self._versions[name] = replace(self._versions[name], position=position)

    def _find(self, name: str) -> str:
        named = None if self._is_stored(name) else self._loader.files.find(name)
        if self._is_stored(named or name):
            return named or name
        if named:
            raise ConflictError(
                f"“{name}” is a file that the server was started with. "
                "Upload a corrected copy, or restart the server without it."
            )
        message = f"the store has no source named “{name}”. Check the spelling."
        raise UnknownNameError(message, name, self._contents.sources)

    def _is_stored(self, name: str) -> bool:
        return name in self._versions and self._versions[name].digest is not None

    def _keep(self, data: bytes) -> str:
        self._blobs[digest := digest_bytes(data)] = data
        return digest

    def _corrects_demo(self, change: PutSource) -> bool:
        """A user's own course.csv is no correction of the demo's, so most of its ids must be there too."""
        for path in self._loader.demo:
            if path.name == change.name:
                old = _ids_in(self._parse(Document(f"demo/{path.name}", path.read_bytes())))
                new = _ids_in(self._parse(Document(change.name, change.data, options=change.options)))
                return 2 * len(old & new) > len(old)
        return False

    def _parse(self, document: Document) -> list[Source]:
        with suppress(UnknownFormatError):  # loading will say whether that matters
            return formats.read(document, parse=self._parser.parse)
        return []


def _ids_in(sources: Sequence[Source]) -> set[str]:
    return {
        name
        for source in sources
        for some in ((r.id for r in source.objects), (s.subject for s in source.statements))
        for name in some
    }


def check_name(name: str, noun: str) -> None:
    if not name.strip() or len(name) > MAX_NAME or NOT_TEXT.search(name) or name == CHANGES:
        raise InputError(
            f"{name[:60]!r} cannot name a {noun}. Use 1 to {MAX_NAME} characters, with no control characters."
        )
