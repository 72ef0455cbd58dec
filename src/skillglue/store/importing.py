"""Bringing files, folders and exports into a store, all in one transaction."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table

from skillglue import formats
from skillglue.formats.document import open_document
from skillglue.formats.markup import parse_json
from skillglue.model import NO_OPTIONS, Error, Finding, InputError, Location, ReadOptions, Severity
from skillglue.model.changes import PutSource, RemoveSource
from skillglue.model.text import listing
from skillglue.store import answers_file, export, format_1, log
from skillglue.store.answers import StoredAnswer, write_answers
from skillglue.store.contents import Entry, StoreContents, digest_bytes
from skillglue.store.database import insert_new
from skillglue.store.named_files import Paths, came_from, label_of, origin_of
from skillglue.store.old_answers import place_answers
from skillglue.store.proposal import Import, Receipt
from skillglue.store.registry import Registration
from skillglue.store.replica import Replica
from skillglue.store.snapshot import Snapshot
from skillglue.store.sources import check_name

_REMEDY = "Nothing was imported. Restore the file, or export again."


class Export(NamedTuple):
    catalog: Import
    answers: list[StoredAnswer]  # with their classes' keys, or with ids if it has no registry


@dataclass
class Delivery:
    """All that one import brings."""

    exports: list[Export] = field(default_factory=list)
    sources: list[PutSource] = field(default_factory=list)
    rows: list[tuple[Table, list[Any]]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)


def gather(paths: Paths, options: ReadOptions = NO_OPTIONS) -> Delivery:
    """Read files, folders of sources and exports. The options are for the files."""
    delivery = Delivery()
    for path in map(Path, paths):
        if path.name == export.MANIFEST or os.path.isfile(path / export.MANIFEST):
            _read_export(path.parent if path.name == export.MANIFEST else path, delivery)
        elif path.is_dir():
            delivery.folders.append(path)
            for source in formats.read(path, options=options):
                # An unread file that may bear on an answer is kept, so that the store refuses too.
                if source.format or source.further_columns or any(f.bears_on for f in source.findings):
                    delivery.sources.append(
                        replace(_read_file(source.name, options), may_be_unread=not source.format)
                    )
                else:
                    delivery.findings += source.findings
        else:
            delivery.sources.append(_read_file(path, options))
    return delivery


def deliver(
    replica: Replica, delivery: Delivery, removed: Sequence[str] = (), author: str = ""
) -> tuple[Receipt, int]:
    """Also returns how many answers were new."""
    with replica.store.reading() as connection:
        stored = log.catch_up(connection, StoreContents())
    _refuse_leftovers(stored, delivery, removed)
    exports = [_with_registry(replica, each) for each in delivery.exports]
    new: list[int] = []

    def write_rest(connection: Connection, snapshot: Snapshot) -> None:
        given: list[StoredAnswer] = []
        for brought, (_, answers) in zip(delivery.exports, exports, strict=True):
            contents = brought.catalog.contents
            # Format 1 left out named files. They may come with the export, or before one that has no source.
            homes = (
                [source.name for source in delivery.sources] if contents.sources else snapshot.loaded.served
            )
            given += (
                answers if contents.registry else place_answers(answers, snapshot, homes, only_marked=True)
            )
        new.append(write_answers(connection, given))
        for table, rows in delivery.rows:
            connection.execute(insert_new(connection, table), rows)

    return replica.apply(
        [*map(RemoveSource, removed), *(each.catalog for each in exports), *delivery.sources],
        author,
        also=write_rest,
    ), new[-1]


def _with_registry(replica: Replica, brought: Export) -> Export:
    """Format 1 had no registry. Its ids are worked out alone, so that no other source can take them."""
    catalog = brought.catalog
    if catalog.contents.registry:
        return brought
    alone = replica.build(catalog.contents)
    if catalog.contents.sources and not catalog.history:
        catalog = Import(replace(alone.contents, registry=alone.loaded.registry))
    return Export(catalog, place_answers(brought.answers, alone, alone.loaded.served))


def _read_file(path: str | os.PathLike[str], options: ReadOptions) -> PutSource:
    document = open_document(path)
    return PutSource(label_of(path), document.data, options, origin_of(path), document.neighbour)


def _refuse_leftovers(stored: StoreContents, delivery: Delivery, removed: Sequence[str]) -> None:
    """Keeping a file that has left its folder could cover a gap, and dropping it could lose the only copy."""
    brought = {source.origin for source in delivery.sources}
    left = [
        name
        for name, version in stored.sources.items()
        if version.origin not in brought and name not in removed
        if any(came_from(name, version.origin, folder) for folder in delivery.folders)
    ]
    if left:
        raise InputError(
            f"the store has {listing(left)} from an earlier import, but the folder now has no such source. "
            "Add --remove NAME for each, or keep them by naming the folder's files instead."
        )


def _read_export(folder: Path, delivery: Delivery) -> None:
    document = open_document(folder / export.MANIFEST)

    def read(file: str) -> bytes:
        if (data := document.neighbour(file)) is None:
            raise InputError(f"the export lacks {file}. {_REMEDY}", document.location)
        return data

    manifest: Any = parse_json(document)
    try:
        if manifest["version"] > export.VERSION:
            message = f"the export has format {manifest['version']}, which is newer. Upgrade skillglue."
            raise InputError(message, document.location)
        (_read_format_1 if manifest["version"] == 1 else _read_format_2)(folder, manifest, read, delivery)
        for name in delivery.exports[-1].catalog.contents.sources:
            check_name(name, "source")
    except Error:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"it is not as `export` wrote it. {_REMEDY}", document.location) from error


def _read_format_2(folder: Path, manifest: Any, read: Callable[[str], bytes], delivery: Delivery) -> None:
    files, blobs = {}, dict[str, bytes]()
    for name, listed in manifest["files"].items():
        data = read(name)
        if (digest := digest_bytes(data)) != listed["sha256"]:
            cause = f"it has {len(data):,} of its {listed['bytes']:,} bytes"
            cause = cause if len(data) < listed["bytes"] else "it has been altered since the export"
            raise InputError(f"{cause}. {_REMEDY}", Location(str(folder / name)))
        files[name] = data
        blobs |= {digest: data} if "/" in name else {}

    def lines(name: str) -> list[Any]:
        return list(map(json.loads, files[name].splitlines()))

    place = Location(str(folder / export.CHANGES))
    history = [
        log.Revision(
            **{**row, "entries": [Entry.from_json(**entry, location=place) for entry in row["entries"]]}
        )
        for row in lines(export.CHANGES)
    ]
    registry = {label: Registration.from_json(value) for label, value in lines(export.REGISTRY)}
    entries = [entry for revision in history for entry in revision.entries]
    contents = StoreContents(registry=registry).with_entries(entries, blobs)
    keys = export.last_class_keys(registry).invert()
    answers = [
        a._replace(skill=keys.get(a.skill, a.skill)) for a in answers_file.read(folder / export.ANSWERS)
    ]
    needed = {d for entry in entries for d in getattr(entry.state, "digests", ())}
    is_whole = needed <= blobs.keys() and export.ANSWERS in files
    if not is_whole or export.count_contents(contents, len(answers), len(history)) != manifest["counts"]:
        raise ValueError("the manifest does not list what the files hold")
    delivery.exports.append(Export(Import(contents, history), answers))
    delivery.rows += [(table, rows) for name, table in export.ROW_FILES.items() if (rows := lines(name))]


def _read_format_1(folder: Path, manifest: Any, read: Callable[[str], bytes], delivery: Delivery) -> None:
    blobs: dict[str, bytes] = {}

    def keep(file: str) -> str:
        data = read(file)
        blobs[digest := digest_bytes(data)] = data
        return digest

    def source_entries() -> Iterator[dict[str, Any]]:
        for position, source in enumerate(manifest["sources"]):
            neighbours = {path: keep(file) for path, file in source["neighbours"].items()}
            yield format_1.source_entry(source["name"], keep(source["file"]), position, neighbours)

    place, log_file = Location(str(folder / export.MANIFEST)), folder / export.ANSWERS
    stated = (*source_entries(), *format_1.edit_entries(manifest["edits"]))
    contents = StoreContents().with_entries([Entry.from_json(**e, location=place) for e in stated], blobs)
    if not read(export.ANSWERS).rstrip(b"\0").endswith(b"\n"):
        raise InputError(
            f"it ends in the middle of a row, so it was cut off. {_REMEDY}", Location(str(log_file))
        )
    answers = list(answers_file.read(log_file))
    delivery.exports.append(Export(Import(contents), answers))
    message = (
        "an export of format 1 lists no counts, so a cut between two rows cannot be noticed. "
        f"Check that `export` reported {len(answers):,} answers."
    )
    delivery.findings.append(Finding("unverified-export", Severity.WARNING, message, place))
