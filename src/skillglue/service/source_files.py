"""A source as a file: its bytes, its versions, and what is in doubt about it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from skillglue.formats.document import Document
from skillglue.formats.roles import suggested_roles
from skillglue.formats.tables.samples import TableSample, sample_tables
from skillglue.model import NO_OPTIONS, Error, Finding, ReadOptions, UnknownNameError
from skillglue.model.changes import Change, ChangeKind, SetReadOptions
from skillglue.service.history import RevisionSummary, summarise
from skillglue.store import Snapshot, Store, log
from skillglue.store.parsing import read_apart
from skillglue.store.served import Origin

_MOST_VERSIONS = 200


class SourceFile(NamedTuple):
    key: str  # what the log calls it
    name: str  # what the catalog calls it
    origin: Origin
    data: bytes | None  # None once it is removed
    options: ReadOptions  # those that are stored with it
    is_correction: bool = False  # a stored copy that is served in place of a named file

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.key).name


@dataclass(frozen=True, slots=True)
class UnreadQuestion:
    finding: Finding
    columns: dict[str, list[str]]  # the headings that it is about, each with the roles that it may have


def list_files(snapshot: Snapshot) -> Iterator[SourceFile]:
    """Those that are served, in order, then other stored ones, and those that were removed."""
    versions, served = snapshot.contents[ChangeKind.SOURCE], snapshot.loaded.served
    for key, each in served.items():
        version = versions.get(key)
        options, corrects = (version.options, bool(version.corrects)) if version else (NO_OPTIONS, False)
        yield SourceFile(key, each.document.name, each.origin, each.document.data, options, corrects)
    for key, version in versions.items():
        if key not in served:
            yield SourceFile(key, key, "store", snapshot.contents.blobs.get(version.digest), version.options)


def find_file(snapshot: Snapshot, name: str) -> SourceFile:
    for file in list_files(snapshot):
        if name in (file.key, file.name):
            return file
    raise UnknownNameError(f"no source is named “{name}”. Check the spelling.", name)


def read_file(store: Store, snapshot: Snapshot, name: str, revision: int | None) -> SourceFile:
    """As it is now, or as it was stored at a revision."""
    file = find_file(snapshot, name)
    if revision is None:
        return file
    version = log.read_source(store, file.key, revision)
    return file._replace(data=version.data, options=version.options)


def changes_to_restore(store: Store, snapshot: Snapshot, name: str, revision: int) -> list[Change]:
    version = log.read_source(store, find_file(snapshot, name).key, revision)
    return [version, SetReadOptions(version.name, version.options)]


@dataclass(frozen=True, slots=True)
class FileVersion:
    made: RevisionSummary
    digest: str  # SHA-256
    is_current: bool


def list_versions(store: Store, snapshot: Snapshot, key: str) -> list[FileVersion]:
    """The revisions that gave a source other bytes, the newest first."""
    revisions = log.read_history(store, (ChangeKind.SOURCE, key), limit=_MOST_VERSIONS)
    states = [next(e.state for e in each.entries if e[:2] == (ChangeKind.SOURCE, key)) for each in revisions]
    digests = [state and state.digest for state in states]
    found: list[FileVersion] = []
    for revision, digest, earlier in zip(revisions, digests, [*digests[1:], None], strict=False):
        if digest and digest != earlier:
            is_current = not found and digest == digests[0]
            found.append(FileVersion(summarise(store, snapshot, revision), digest, is_current))
    return found


def find_doubts(snapshot: Snapshot) -> dict[str, list[UnreadQuestion]]:
    """The unread parts that the user has not settled, by the name of their source."""
    found: dict[str, list[UnreadQuestion]] = {}
    for source in snapshot.base.sources:
        for finding in source.findings:
            if finding.bears_on and finding.code not in source.options.ignore:
                found.setdefault(source.name, []).append(
                    UnreadQuestion(finding, suggested_roles(finding.message))
                )
    return found


@lru_cache(maxsize=4)
def sample_file(name: str, data: bytes) -> list[TableSample]:
    """Like any reading of an upload, it is done in a child process."""
    with suppress(Error):
        return read_apart(sample_tables, Document(name, data))
    return []
