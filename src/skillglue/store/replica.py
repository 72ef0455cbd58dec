"""One process's view of a store, and the one door for changes to it."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sqlalchemy import Connection

from skillglue.catalog import Catalog
from skillglue.model import NO_OPTIONS, InputError, LimitError, ReadOptions
from skillglue.model.changes import Change, ChangeKind, ObjectChange, SaveCourse
from skillglue.store import log
from skillglue.store.base import Loader, LoadOptions
from skillglue.store.contents import StoreContents
from skillglue.store.database import Store
from skillglue.store.named_files import NamedFiles
from skillglue.store.old_answers import place_stored_answers
from skillglue.store.parsing import Parser
from skillglue.store.proposal import Import, Proposal, Receipt
from skillglue.store.registry import count_members
from skillglue.store.snapshot import Snapshot, build_snapshot


class Replica:
    """The named files, then the store's sources, then its other changes.

    Readers take `snapshot` and never wait. A write first builds the catalog that it would leave, with no
    transaction open, and commits only if the store is still as it was.
    """

    def __init__(
        self,
        store: Store,
        files: NamedFiles | None = None,
        demo: Sequence[Path] = (),
        *,
        read_options: ReadOptions = NO_OPTIONS,
        isolated: bool = False,
        **options: Unpack[LoadOptions],
    ) -> None:
        """`isolated` parses what changes bring in a child process, as a server must."""
        self.store, self.files = store, files or NamedFiles()
        self._loader, self._isolated = Loader(self.files, demo, read_options, options), isolated
        self._contents = StoreContents()  # ahead of the snapshot while the store's sources do not load
        self._snapshot: Snapshot | None = None
        self._highest = 0  # of the revisions seen, which a restored backup must not make this one use again
        self._lock = threading.RLock()  # held while the contents and the snapshot move on
        self._rebuilding = threading.Lock()  # so that at most one new index is in memory

    @property
    def snapshot(self) -> Snapshot:
        """The newest revision seen so far. The first use loads it."""
        return self._snapshot or self.refresh()

    @property
    def is_rebuilding(self) -> bool:
        """Whether a change to more than objects and courses is under way."""
        return self._rebuilding.locked()

    def refresh(self) -> Snapshot:
        """Catch up with what other processes wrote."""
        with self._lock:
            while True:
                old, contents = self._snapshot, self._catch_up()
                if old and old.contents.head == contents.head:
                    return old
                new = self.build(contents)
                # Two processes may name different versions of one file, and must not keep undoing each other.
                is_news = old is None or count_members(new.loaded.registry) > count_members(contents.registry)
                if (
                    not (is_news and new.loaded.registry != contents.registry)
                    and new.edits == contents[ChangeKind.OBJECT]
                ):
                    self._snapshot = new
                    return new
                if self._register(contents, new):
                    return self.snapshot

    def build(
        self, contents: StoreContents, parser: Parser | None = None, drafts: Sequence[Snapshot] = ()
    ) -> Snapshot:
        """The snapshot of any contents. It writes nothing, and does not become this replica's.

        It starts from whichever has most in common with them: a draft, the first if equal, or this replica's.
        """
        previous = max(
            filter(None, (*drafts, self._snapshot)),
            key=lambda each: (each.loaded.is_of(contents), each.loaded.has_sources_of(contents)),
            default=None,
        )
        base = self._loader.load(
            contents, parser or self._new_parser(), previous.loaded if previous else None
        )
        return build_snapshot(contents, base, previous, self._loader.read_options.ignore)

    def preview(self, changes: Sequence[Change], against: int | None = None) -> Receipt:
        """What `apply` would do. Nothing is written."""
        with self._rebuilding, closing(self._new_parser(self._isolated)) as parser:
            proposal = self._propose(changes, against, parser)
        return proposal.receipt(proposal.snapshot)

    def apply(
        self,
        changes: Sequence[Change | Import],
        author: str = "",
        against: int | None = None,
        also: Callable[[Connection, Snapshot], object] | None = None,
        stamp: str = "",
    ) -> Receipt:
        """Make the changes as one revision: all or none. Changes that change nothing make no revision.

        With `against`, it is a ConflictError if what they touch has changed since that revision.
        `also` writes in the same transaction. `stamp` marks the revision, for `log.find_stamp`.
        """
        if self._snapshot is None and not self._catch_up().registry:
            with suppress(InputError, LimitError):  # the changes may be what mends it
                self.refresh()  # a store of format 1 must register its ids before its sources change
        is_quick = are_quick(changes)
        with (
            nullcontext() if is_quick else self._rebuilding,
            closing(self._new_parser(self._isolated)) as parser,
        ):
            # A new index is built outside the lock, so that objects can be edited meanwhile.
            draft = None if is_quick else self._propose(changes, against, parser).snapshot
            with self._lock:
                while True:
                    proposal = self._propose(changes, against, parser, draft)
                    if self._commit(proposal, author, also, stamp or log.new_stamp()):
                        is_new = self.snapshot.revision != proposal.start.head.revision
                        return proposal.receipt(self.snapshot, self.snapshot.revision if is_new else None)
                    draft = proposal.snapshot

    def _propose(
        self,
        changes: Sequence[Change | Import],
        against: int | None,
        parser: Parser,
        draft: Snapshot | None = None,
    ) -> Proposal:
        proposal = Proposal(self.store, self._catch_up(), changes, self._loader, parser, self.build, draft)
        if against is not None:
            proposal.refuse_conflicts(against)
        return proposal

    def _catch_up(self) -> StoreContents:
        with self._lock, self.store.reading() as connection:
            self._contents = log.catch_up(connection, self._contents)
            self._highest = max(self._highest, self._contents.head.revision)
            return self._contents

    def _commit(
        self,
        proposal: Proposal,
        author: str,
        also: Callable[[Connection, Snapshot], object] | None,
        stamp: str,
    ) -> bool:
        """False, with nothing written, if the store has moved on."""
        old, new, head = proposal.start, proposal.snapshot, proposal.start.head
        history = proposal.history
        if proposal.entries or history:
            last = max(self._highest, history[-1].number if history else 0)
            head = head._replace(revision=last + 1, stamp=stamp)
        registry = old.registry
        if proposal.changes_sources or count_members(new.loaded.registry) > count_members(registry):
            registry = new.loaded.registry
        if registry != old.registry or history:
            head = head._replace(registry_stamp=log.new_stamp())
        with self.store.writing() as connection:
            if not log.claim(connection, old.head, head):
                return False
            log.write_blobs(connection, ((d, b) for d, b in new.contents.blobs.items() if d not in old.blobs))
            if registry != old.registry:
                place_stored_answers(connection, old, new)
            log.write_registry(connection, old.registry, registry)
            for revision in history:
                log.write_revision(connection, revision, log.new_stamp())
            if head.revision != old.head.revision:
                made = log.Revision(head.revision, author, time.time(), proposal.entries, proposal.undoes)
                log.write_revision(connection, made, head.stamp)
            if also:
                also(connection, new)
        self._advance(new, replace(new.contents, head=head, registry=registry))
        return True

    def _register(self, old: StoreContents, new: Snapshot) -> bool:
        """Save what loading has settled: the ids of named files, and format 1's edits and answers."""
        head = old.head._replace(registry_stamp=log.new_stamp())
        with self.store.writing() as connection:
            if not log.claim(connection, old.head, head):
                return False
            place_stored_answers(connection, old, new)
            log.write_registry(connection, old.registry, new.loaded.registry)
            log.rewrite_entries(connection, new.contents.entries_since(old), head.revision)
        self._advance(new, replace(new.contents, head=head, registry=new.loaded.registry))
        return True

    def _advance(self, snapshot: Snapshot, contents: StoreContents) -> None:
        self._contents = replace(
            contents, blobs={digest: contents.blobs[digest] for digest in contents.digests}
        )
        self._snapshot = replace(snapshot, contents=self._contents)
        self._highest = max(self._highest, contents.head.revision)

    def _new_parser(self, isolated: bool = False) -> Parser:
        known = self.files.parsed | dict(self._snapshot.loaded.parsed if self._snapshot else {})
        return Parser(known, isolated=isolated)


def are_quick(changes: Sequence[Change | Import]) -> bool:
    """Whether they patch the catalog, and need no new index."""
    return all(isinstance(change, ObjectChange | SaveCourse) for change in changes)


def load_catalog(
    where: str | os.PathLike[str],
    *files: str | os.PathLike[str],
    read_options: ReadOptions = NO_OPTIONS,
    **options: Unpack[LoadOptions],
) -> Catalog:
    """The catalog in a store, after any further files or folders. No store is made, and no id registered."""
    named = NamedFiles(files, read_options)
    with Store(where) as store:
        with store.reading() as connection:
            contents = log.catch_up(connection, StoreContents())
        return Replica(store, named, read_options=read_options, **options).build(contents).catalog
