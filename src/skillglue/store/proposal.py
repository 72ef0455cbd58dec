"""The log entries and the snapshot that a batch of changes would leave, before anything is written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from skillglue.formats.roles import require_headings
from skillglue.model import InputError, UnknownNameError
from skillglue.model.changes import (
    AddClass,
    Change,
    ChangeKind,
    EditObject,
    PutObject,
    PutSource,
    RemoveObject,
    SetReadOptions,
    SourceChange,
    Undo,
)
from skillglue.store import log
from skillglue.store.base import Loader
from skillglue.store.changer import Changer
from skillglue.store.contents import Entry, StoreContents
from skillglue.store.credentials import describe_author
from skillglue.store.database import ConflictError, Store
from skillglue.store.parsing import Parser
from skillglue.store.registry import merge_registries
from skillglue.store.snapshot import Snapshot
from skillglue.store.sources import SourceChanger


@dataclass(frozen=True, slots=True)
class Import:
    """All that an export holds of the catalog. A store with no history of its own takes the export's."""

    contents: StoreContents
    history: Sequence[log.Revision] = ()


class Receipt(NamedTuple):
    """What a batch of changes did, by name of source or course, id of object, or else key.

    An import lists only its sources.
    """

    snapshot: Snapshot
    added: Sequence[str] = ()
    replaced: Sequence[str] = ()
    unchanged: Sequence[str] = ()
    removed: Sequence[str] = ()
    made: int | None = None  # the revision, unless nothing changed or nothing was written


class Proposal:
    """Changes to sources need no catalog to start from, so a store that no longer loads can be mended."""

    def __init__(
        self,
        store: Store,
        start: StoreContents,
        changes: Sequence[Change | Import],
        loader: Loader,
        parser: Parser,
        build: Callable[[StoreContents, Parser, Sequence[Snapshot]], Snapshot],
        draft: Snapshot | None,
    ) -> None:
        self.start = self._logged = start
        self.history: Sequence[log.Revision] = ()
        self.undoes: int | None = None
        self._store, self._is_import = store, any(isinstance(change, Import) for change in changes)
        self._named: dict[tuple[ChangeKind, str], tuple[str, bool | None]] = {}  # its name, and if it existed
        self._sources_used: set[str | None] = set()
        contents, with_options, drafts = start, [], [draft] if draft else []
        for _, run in groupby(changes, _stage_of):
            batch = list(run)
            if isinstance(first := batch[0], Undo):
                contents = self._undo(contents, first.revision)
            elif isinstance(first, Import):
                contents = self._import(contents, first)
            elif of_sources := [change for change in batch if isinstance(change, SourceChange)]:
                changer = SourceChanger(contents, loader, parser)
                contents = changer.apply(of_sources)
                with_options += [change for change in batch if isinstance(change, PutSource | SetReadOptions)]
                for name in filter(changer.put.__contains__, contents.sources):
                    existed = name in start.sources or name in loader.files.names or name in changer.adopted
                    self._named[ChangeKind.SOURCE, name] = name, existed
            else:
                drafts = [build(contents, parser, drafts), *drafts[-1:]]
                contents = self._change(drafts[0], batch)
        self.snapshot = build(contents, parser, drafts)
        self.entries = self.snapshot.contents.entries_since(self._logged)
        self.changes_sources = contents[ChangeKind.SOURCE] != start[ChangeKind.SOURCE]
        headings = [heading for source in self.snapshot.base.sources for heading in source.headings]
        require_headings({heading for change in with_options for heading in change.options.columns}, headings)

    def _change(self, snapshot: Snapshot, batch: Sequence[Change | Import]) -> StoreContents:
        changer, entries = Changer(snapshot), list[Entry]()
        for change in batch:
            assert not isinstance(change, SourceChange | Undo | Import)
            entries += changer.entries_for(change)
            if isinstance(change, PutObject | EditObject | RemoveObject):
                name = change.record.id if isinstance(change, PutObject) else change.id
                if entries[-1][:2] in self._named:
                    raise InputError(f"the batch names the object “{name}” more than once. Name each once.")
                existed = None if isinstance(change, RemoveObject) else name in snapshot.catalog.objects
                self._named[entries[-1][:2]] = name, existed
        self._sources_used |= changer.sources_used
        return snapshot.contents.with_entries(entries)

    def _undo(self, contents: StoreContents, number: int) -> StoreContents:
        with self._store.reading() as connection:
            found = log.read_revisions(connection, [number]) if log.read_stamp(connection, number) else []
            if not (found and number):
                raise UnknownNameError(f"the store has no revision {number}. See its history.", str(number))
            entries = []
            for kind, key, left in found[0].entries:
                earlier = log.read_state(connection, kind, key, number - 1)
                if contents[kind].get(key) not in (left, earlier):
                    raise _conflict(log.find_change(connection, {(kind, key)}, number), "Undo that first.")
                entries.append(Entry(kind, key, earlier))
            undone = contents.with_entries(entries)
            blobs = log.read_blobs(connection, undone.digests - undone.blobs.keys())
        self.undoes = number
        return undone.with_entries((), blobs)

    def _import(self, contents: StoreContents, brought: Import) -> StoreContents:
        theirs, versions = brought.contents, contents[ChangeKind.SOURCE]
        is_unused = not contents.head.revision
        if is_unused and brought.history:
            self.history, self._logged = brought.history, theirs
        entries = [
            Entry(kind, key, state)
            for kind in ChangeKind
            for key, state in theirs[kind].items()
            if is_unused or kind is not ChangeKind.SOURCE
        ]
        after = max((version.position for version in versions.values()), default=-1) + 1
        for name, version in theirs.sources.items():
            position = versions[name].position if name in versions else after + version.position
            entries.append(Entry(ChangeKind.SOURCE, name, replace(version, position=position)))
            self._named[ChangeKind.SOURCE, name] = name, name in contents.sources
        own = {
            label: known for label, known in contents.registry.items() if not (is_unused and known.is_demo)
        }
        merged = replace(contents, registry=merge_registries(own, theirs.registry))
        return merged.with_entries(entries, theirs.blobs)

    def refuse_conflicts(self, against: int) -> None:
        """A batch that changes nothing conflicts with nothing, so a form that is sent twice does no harm."""
        if not self.entries:
            return
        touched = {entry[:2] for entry in self.entries}
        touched |= {(ChangeKind.SOURCE, name) for name in self._sources_used if name}
        with self._store.reading() as connection:
            if against and log.read_stamp(connection, against) is None:
                raise ConflictError(
                    f"the store has no revision {against}. Reload, and make the change again."
                )
            if found := log.find_change(connection, touched, against):
                raise _conflict(found, "Reload, and make your change again if it is still wanted.")

    def receipt(self, snapshot: Snapshot, made: int | None = None) -> Receipt:
        lists: dict[str, list[str]] = {verb: [] for verb in ("added", "replaced", "unchanged", "removed")}
        for name, verb in self._verbs():
            lists[verb].append(name)
        return Receipt(snapshot, made=made, **lists)

    def _verbs(self) -> Iterator[tuple[str, str]]:
        changed = {entry[:2]: entry.state for entry in self.snapshot.contents.entries_since(self.start)}
        for subject, (name, existed) in self._named.items():
            verb = "removed" if existed is None else "replaced" if existed else "added"
            yield name, verb if subject in changed else "unchanged"
        for (kind, key), state in changed.items():
            if (kind, key) not in self._named and (kind is ChangeKind.SOURCE or not self._is_import):
                is_gone, existed = state is None, key in self.start[kind]
                if (
                    kind is ChangeKind.SOURCE
                ):  # one that has no bytes before or after is a named file's options
                    has_bytes, had_bytes = bool(state and state.digest), key in self.start.sources
                    is_gone, existed = had_bytes and not has_bytes, had_bytes or not has_bytes
                yield key, "removed" if is_gone else "replaced" if existed else "added"


def _stage_of(change: Change | Import) -> object:
    """Changes that follow each other and have one stage are made together. Later stages see their result."""
    if isinstance(change, Undo | Import):
        return object()
    return "sources" if isinstance(change, SourceChange) else isinstance(change, AddClass)


def _conflict(found: tuple[Entry, log.Revision] | None, remedy: str) -> ConflictError:
    if found is None:
        return ConflictError(f"the same batch changes it too. {remedy}")
    (kind, key, _), revision = found
    what = (
        f"the {kind} “{key}”"
        if kind in (ChangeKind.SOURCE, ChangeKind.OBJECT, ChangeKind.COURSE)
        else f"this {kind}"
    )
    when = f"{datetime.fromtimestamp(revision.seconds, UTC):%Y-%m-%d %H:%M} UTC"
    who = f" by {describe_author(revision.author)}" if revision.author else ""
    error = ConflictError(f"{what} was changed{who} at {when}, in revision {revision.number}. {remedy}")
    error.revision = revision.number
    return error
