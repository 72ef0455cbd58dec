"""The catalog of a store's sources, classes and mappings, before its edits of objects."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypedDict

from skillglue.catalog import Catalog
from skillglue.catalog.loading import load_index
from skillglue.catalog.revising import resolve_scheme_codes, scheme_codes, with_sources
from skillglue.formats.document import Document
from skillglue.model import (
    COMPLETED,
    InputError,
    LimitError,
    ReadOptions,
    Source,
)
from skillglue.model.changes import ChangeKind
from skillglue.model.collector import collector_paused
from skillglue.store.contents import StoreContents, digest_bytes
from skillglue.store.keys import KeyMap
from skillglue.store.named_files import NamedFiles
from skillglue.store.parsing import Parsed, Parser
from skillglue.store.registry import Identified, Registration, Registry, choose_bases, identify, keep_ids
from skillglue.store.served import Served, read_served, stand_in_for_refused, with_hidden_change
from skillglue.store.statements import STATEMENT_KINDS, statement_sources


class LoadOptions(TypedDict, total=False):
    """As for `skillglue.load`. They belong to a process, and are not stored."""

    trust: bool
    roll_up: Sequence[str | os.PathLike[str]]
    reason: bool
    precedes: bool


@dataclass(frozen=True)
class Base:
    catalog: Catalog
    contents: StoreContents  # that it was built from
    served: Mapping[str, Served]  # by label, in order
    parsed: Mapping[str, Parsed]
    identified: Identified

    @cached_property
    def class_keys(self) -> KeyMap:
        resolve = partial(resolve_scheme_codes, self.catalog)
        return self.identified.class_keys.with_codes(scheme_codes(self.catalog), resolve)

    @property
    def object_keys(self) -> KeyMap:
        return self.identified.object_keys

    @property
    def registry(self) -> Registry:
        return self.identified.registry

    def key_of_object(self, id: str) -> str:
        """An object that an edit adds cannot have its id for a key if a renumbered object has that key."""
        key = self.object_keys.key_of(id)
        return f"{id}~added" if self.object_keys.is_live(key) and self.object_keys.id_of(key) != id else key

    def key_of_tag(self, id: str) -> str:
        if id.startswith(COMPLETED):
            return COMPLETED + self.object_keys.key_of(id.removeprefix(COMPLETED))
        return self.class_keys.key_of(id)

    def id_of_tag(self, key: str) -> str:
        if key.startswith(COMPLETED):
            return COMPLETED + self.object_keys.id_of(key.removeprefix(COMPLETED))
        return self.class_keys.id_of(key)

    def has_sources_of(self, contents: StoreContents) -> bool:
        same_ids = contents.registry in (self.contents.registry, self.registry)
        return same_ids and contents[ChangeKind.SOURCE] == self.contents[ChangeKind.SOURCE]

    def is_of(self, contents: StoreContents) -> bool:
        return self.has_sources_of(contents) and all(contents[k] == self.contents[k] for k in STATEMENT_KINDS)


@dataclass(frozen=True)
class Loader:
    """What one process adds to a store's contents. `demo` is served while there has never been a source."""

    files: NamedFiles
    demo: Sequence[Path]
    read_options: ReadOptions
    options: LoadOptions

    def load(self, contents: StoreContents, parser: Parser, previous: Base | None) -> Base:
        """Whatever the previous base has in common with the new one is used again."""
        if previous and previous.is_of(contents):
            return previous
        with collector_paused():
            if previous and previous.has_sources_of(contents):
                catalog = self._index(contents, previous.served, previous.identified, previous)
                return replace(
                    previous, catalog=catalog, contents=replace(contents, registry=previous.contents.registry)
                )
            return self._load_sources(contents, parser, previous)

    def _load_sources(self, contents: StoreContents, parser: Parser, previous: Base | None) -> Base:
        """A source of format 1 that is now refused stays, as unread, so that it can be fetched and mended."""
        served, refused = dict(self.serve(contents)), dict[str, Source]()
        names = {each.document.name for each in served.values()}
        while True:
            identified = self._identify(contents, served, parser, previous, refused)
            try:
                catalog = self._index(contents, served, identified, previous)
            except (InputError, LimitError) as error:
                name = error.location.file if error.location else ""
                if name in refused or name not in served or not served[name].is_of_format_1:
                    raise
                refused[name] = stand_in_for_refused(served[name].document, error)
            else:
                parsed = {name: each for name, each in parser.known.items() if name in names}
                return Base(catalog, contents, served, parsed, identified)

    def is_demo(self, contents: StoreContents) -> bool:
        return bool(self.demo) and not self.files.sources and not contents[ChangeKind.SOURCE]

    def serve(self, contents: StoreContents) -> Iterator[tuple[str, Served]]:
        """The named files, each replaced by any stored correction of it, and then the stored sources."""
        files, stored = self.files, contents.sources
        for path in self.demo if self.is_demo(contents) else ():
            document = Document(f"demo/{path.name}", path.read_bytes())
            yield document.name, Served(document, digest_bytes(document.data), "demo")
        for label, name in files.names.items():
            if label in stored and stored[label].corrects:
                yield label, self._serve_stored(contents, label, name)
            else:
                document = files.parsed[name].document
                if version := contents[ChangeKind.SOURCE].get(label):
                    document = replace(document, options=version.options | document.options)
                yield label, Served(document, files.digests[label], "file")
        for label, version in stored.items():
            if not files.has_original(label, version.origin):
                yield label, self._serve_stored(contents, label, label)

    def _serve_stored(self, contents: StoreContents, label: str, name: str) -> Served:
        versions, blobs = contents[ChangeKind.SOURCE], contents.blobs
        version, original = versions[label], self.files.parsed.get(name)

        def neighbour(path: str) -> bytes | None:
            """An upload finds its side files among the other sources."""
            beside = versions.get(posixpath.join(posixpath.dirname(label), path))
            digest = (beside and beside.digest) or version.neighbours.get(path)
            return blobs[digest] if digest else original.neighbours.get(path) if original else None

        document = Document(name, blobs[version.digest], neighbour, version.options | self.read_options)
        return Served(document, version.digest, "store", version.may_be_unread, version.is_of_format_1)

    def _identify(
        self,
        contents: StoreContents,
        served: Mapping[str, Served],
        parser: Parser,
        previous: Base | None,
        refused: Mapping[str, Source],
    ) -> Identified:
        bases = choose_bases(contents.registry, {label: each.digest for label, each in served.items()})
        sources = read_served(served, bases, parser, refused)
        for label, version in contents.sources.items():
            on_disk = self.files.digests.get(label)
            if label in sources and version.corrects and on_disk and on_disk != version.corrects:
                sources[label] = with_hidden_change(sources[label])
        versions = {
            n: Registration(bases[n], s.digest, is_demo=s.origin == "demo") for n, s in served.items()
        }
        edits = contents[ChangeKind.OBJECT].values()
        added = {edit.id: edit.values.get("title", "") for edit in edits if edit.is_new}
        kept = previous and keep_ids(previous.identified, contents.registry, sources, versions)
        return kept or identify(contents.registry, sources, versions, added)

    def _index(
        self,
        contents: StoreContents,
        served: Mapping[str, Served],
        identified: Identified,
        previous: Base | None,
    ) -> Catalog:
        """The one place where classes, mappings and decisions reach a catalog."""
        sources = [*identified.sources, *self.files.unread, *statement_sources(contents, identified)]
        if self.options.get("reason"):  # the reasoner needs the graphs, which are not kept
            from skillglue.catalog.reasoner import read_and_reason

            read = {source.name for source in identified.sources if source.format}
            documents: list[object] = [
                each.document for each in served.values() if each.document.name in read
            ]
            made = sources[len(identified.sources) :]
            sources.append(
                read_and_reason(documents, made, bool(self.options.get("trust")), self.read_options)[-1]
            )
        elif previous and (patched := with_sources(previous.catalog, sources, self.read_options)):
            return patched
        return Catalog(load_index(sources, self.read_options, **self.options | {"reason": False}))
