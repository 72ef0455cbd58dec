"""One process's view of the stored catalog, and its writes to it."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

from sqlalchemy import Connection, select, update

from skillglue.catalog import Catalog, load
from skillglue.model import Error, ObjectRecord, UnknownNameError
from skillglue.store import tables
from skillglue.store.database import Store
from skillglue.store.edits import Edit, basis_of, location_of, read_edits, write_edits
from skillglue.store.named_files import NamedFiles
from skillglue.store.snapshot import Snapshot, SourcesVersion
from skillglue.store.sources import StoredSource, merged, read_sources, write_sources


class LoadOptions(TypedDict, total=False):
    """As for `skillglue.load`. They belong to a process, and are not stored."""

    trust: bool
    roll_up: Sequence[str]
    reason: bool
    precedes: bool


class ConflictError(Error):
    """A write that the catalog, as it now is, does not allow."""


class Outcome(NamedTuple):
    """What a write did, by name of source or id of object."""

    snapshot: Snapshot
    added: Sequence[str] = ()
    replaced: Sequence[str] = ()
    unchanged: Sequence[str] = ()
    removed: Sequence[str] = ()


class Replica:
    """The named files, then the store's sources, then its edits.

    Readers take `snapshot` and never wait. A write first builds the catalog that it would leave, with no
    transaction open, and commits only if the store is still at the revision that it built on.
    """

    def __init__(
        self,
        store: Store,
        files: NamedFiles | None = None,
        demo: Sequence[Path] = (),
        **options: Unpack[LoadOptions],
    ) -> None:
        """`demo` is served while no file is named and the store has never had a source."""
        self.store = store
        self.files = files or NamedFiles()
        self._demo, self._options = () if self.files.sources else demo, options
        self._lock = threading.RLock()  # held while `snapshot` moves on
        self._importing = threading.Lock()  # so that at most one new catalog is in memory

    @cached_property
    def snapshot(self) -> Snapshot:
        """The newest revision seen so far. The first use loads it."""
        return self._reloaded()

    def refresh(self) -> Snapshot:
        """Catch up with what other processes wrote."""
        with self._lock:
            old = self.snapshot
            with self.store.reading() as connection:
                revision, sources_version = _revisions(connection)
                edits = read_edits(connection, old.revision) if revision > old.revision else []
            if sources_version != old.sources_version or revision < old.revision:  # or a backup is back
                self.snapshot = self._reloaded()
            elif revision > old.revision:
                self.snapshot = old.edited(edits, revision)
            return self.snapshot

    def change_objects(self, records: Iterable[ObjectRecord] = (), removed: Sequence[str] = ()) -> Outcome:
        """Add or replace objects, and remove others by id: all or nothing."""
        wanted: dict[str, ObjectRecord | None] = dict.fromkeys(removed)
        wanted |= {record.id: record._replace(location=location_of(record.id)) for record in records}
        with self._lock:
            while True:
                old = self.refresh()
                for name in removed:
                    if name not in old.catalog.objects and name not in old.lapsed:
                        raise UnknownNameError(f"no object has the id “{name}”. Check the spelling.", name)
                edits = old.edits_for((name, r, basis_of(old.base, name)) for name, r in wanted.items())
                if not edits or self._commit(old, old.edited(edits, old.revision + 1), edits):
                    break
            changed = dict.fromkeys(edit.id for edit in edits if edit.record)
            return Outcome(
                self.snapshot,
                [name for name in changed if name not in old.catalog.objects],
                [name for name in changed if name in old.catalog.objects],
                [name for name, record in wanted.items() if record and name not in changed],
                removed,
            )

    def change_sources(
        self,
        added: Sequence[StoredSource] = (),
        removed: Sequence[str] = (),
        edits: Sequence[Edit] = (),
        also: Callable[[Connection], object] = lambda connection: None,
    ) -> Outcome:
        """Add, replace and remove sources: all or nothing, with an export's `edits` and `also`'s writes."""
        with self._importing:
            while True:
                with self.store.reading() as connection:
                    (_, built_on), old = _revisions(connection), read_sources(connection)
                self._refuse_named_files(added, removed, old)
                if missing := [name for name in removed if name not in old]:
                    message = f"the store has no source named “{missing[0]}”. Check the spelling."
                    raise UnknownNameError(message, missing[0], old)
                new = merged({name: source for name, source in old.items() if name not in removed}, added)
                if snapshot := self._commit_sources(built_on, old, new, edits, also):
                    break
        given = [name for name, source in new.items() if source is not old.get(name)]
        return Outcome(
            snapshot,
            [name for name in given if name not in old],
            [name for name in given if name in old and new[name] != old[name]],
            [name for name in given if new[name] == old.get(name)],
            removed,
        )

    def _commit_sources(
        self,
        built_on: SourcesVersion,
        old: Mapping[str, StoredSource],
        new: Mapping[str, StoredSource],
        imported: Sequence[Edit],
        also: Callable[[Connection], object],
    ) -> Snapshot | None:
        """None if another process changed a source meanwhile."""
        base = self._load(new)  # the slow part, while objects can still be written
        differs = new != old  # known only now that the readers have asked for their neighbours

        def write(connection: Connection) -> None:
            write_sources(connection, old, new)
            also(connection)

        # The catalog as it stands is not needed, so a store that no longer loads can be mended.
        current = Snapshot(-1, built_on, base, base, tuple(new), demo=False)
        with self._lock:
            while True:
                with self.store.reading() as connection:
                    revision, sources_version = _revisions(connection)
                    missed = read_edits(connection, current.revision)
                if sources_version != built_on:
                    return None
                current = current.edited(missed, revision)
                edits = current.edits_for(edit[:3] for edit in imported)
                following = current.edited(edits, revision + bool(differs or edits))
                if differs:
                    following = replace(
                        following, sources_version=built_on._replace(revision=following.revision)
                    )
                if self._commit(current, following, edits, write):
                    return following

    def _commit(
        self,
        old: Snapshot,
        new: Snapshot,
        edits: Sequence[Edit],
        also: Callable[[Connection], object] = lambda connection: None,
    ) -> bool:
        """False, with nothing written, if the store has moved on from `old`."""
        claim = update(tables.state).where(tables.state.c.revision == old.revision)
        with self.store.writing() as connection:
            values = {"revision": new.revision, "sources_revision": new.sources_version.revision}
            if not connection.execute(claim.values(values)).rowcount:
                return False
            write_edits(connection, edits, new.revision)
            also(connection)
        self.snapshot = new
        return True

    def _reloaded(self) -> Snapshot:
        with self.store.reading() as connection:
            revision, sources_version = _revisions(connection)
            sources, edits = read_sources(connection), read_edits(connection)
        demo = bool(self._demo) and not sources_version.revision
        examples = (StoredSource(f"demo/{path.name}", path.read_bytes()) for path in self._demo)
        base = self._load({source.name: source for source in examples} if demo else sources)
        start = Snapshot(revision, sources_version, base, base, tuple(sources), demo)
        return start.edited(edits, revision)

    def _load(self, sources: Mapping[str, StoredSource]) -> Catalog:
        files = self.files
        stored = [s.document(sources) for s in sources.values() if not files.stand_in_for(s)]
        if stored or self._options.get("reason"):  # the reasoner needs the graphs, which are not kept
            return load(*files.documents, *stored, *files.unread, **self._options)
        return load(*files.sources, **self._options)

    def _refuse_named_files(
        self, added: Sequence[StoredSource], removed: Sequence[str], stored: Mapping[str, StoredSource]
    ) -> None:
        """A stored copy that a named file stands in for can only be removed."""
        unserved = {source.name for source in added if source.name in self.files}
        for name in (*(source.name for source in added), *removed):
            if name in unserved or (name not in stored and self.files.could_be_meant_by(name)):
                raise ConflictError(
                    f"“{name}” is a file that the server was started with. "
                    "Change it on disk and restart the server, or use another name."
                )


def _revisions(connection: Connection) -> tuple[int, SourcesVersion]:
    row = connection.execute(select(tables.state)).one()
    return row.revision, SourcesVersion(row.id, row.sources_revision)


def load_catalog(
    where: str | os.PathLike[str], *files: str | os.PathLike[str], **options: Unpack[LoadOptions]
) -> Catalog:
    """The catalog in a store, after any further files or folders. No store is ever made."""
    named = NamedFiles(files)
    with Store(where) as store:
        snapshot = Replica(store, named, **options).snapshot
    if snapshot.lapsed:
        snapshot.catalog.findings[:] = snapshot.findings
    return snapshot.catalog
