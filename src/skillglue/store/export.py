"""A store as a folder of plain files, and back. Tokens are never exported."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from skillglue.formats.document import open_document
from skillglue.formats.markup import parse_json
from skillglue.formats.saving import save
from skillglue.model import Error, Finding, InputError, Location
from skillglue.model.text import listing
from skillglue.store import answers_file
from skillglue.store.answers import Answer, every_answer, write_answers
from skillglue.store.database import Store
from skillglue.store.edits import Edit, read_edits
from skillglue.store.named_files import Paths
from skillglue.store.replica import Outcome, Replica
from skillglue.store.sources import StoredSource, from_disk, read_sources

MANIFEST = "skillglue-export.json"
VERSION = 1
_ANSWERS = "answers.csv"


class Counts(NamedTuple):
    sources: int
    edits: int
    answers: int


class Delivery(NamedTuple):
    """All that one import brings."""

    sources: list[StoredSource]
    edits: list[Edit]
    answers: list[Answer]
    unread: list[Finding]
    folders: list[Path]


def export(store: Store, folder: str | os.PathLike[str]) -> Counts:
    """Write the store as it is at one moment. The folder appears whole, and only its owner can read it."""
    target, location = Path(os.path.abspath(folder)), Location(os.fspath(folder))
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError("something is there already. Name a new or empty folder.", location)
        draft = Path(tempfile.mkdtemp(prefix=".skillglue-", dir=target.parent))
        try:
            with store.reading() as connection:
                counts = _write(connection, draft)
            draft.replace(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise Error(f"cannot write it: {error.strerror}. Nothing was changed.", location) from error
    return counts


def _write(connection: Connection, folder: Path) -> Counts:
    (folder / "sources").mkdir()
    files: list[str] = []

    def keep(label: str, data: bytes) -> str:
        plain = re.sub(r"[^\w.-]", "_", label.rpartition("/")[2], flags=re.ASCII)[-100:]
        files.append(f"sources/{len(files) + 1:03}-{plain}")
        save(folder / files[-1], data)
        return files[-1]

    sources = [
        {
            "name": name,
            "file": keep(name, source.data),
            "neighbours": {path: keep(path, data) for path, data in sorted(source.neighbours.items())},
        }
        for name, source in read_sources(connection).items()
    ]
    edits = [edit.to_json() for edit in read_edits(connection) if edit.record or edit.basis]
    manifest = {"version": VERSION, "sources": sources, "edits": edits}
    save(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")
    return Counts(len(sources), len(edits), answers_file.write(every_answer(connection), folder / _ANSWERS))


def gather(paths: Paths) -> Delivery:
    """Read files, folders of sources and exports."""
    delivery = Delivery([], [], [], [], [])
    for path in map(Path, paths):
        if path.name == MANIFEST or os.path.isfile(path / MANIFEST):
            _read_export(path.parent if path.name == MANIFEST else path, delivery)
        else:
            delivery.sources.extend(from_disk(path, delivery.unread))
            delivery.folders.extend([path] if path.is_dir() else [])
    return delivery


def deliver(replica: Replica, delivery: Delivery, removed: Sequence[str] = ()) -> tuple[Outcome, int]:
    """Import it all in one transaction. Also returns how many answers were new."""
    _refuse_leftovers(replica.store, delivery, removed)
    new: list[int] = []
    outcome = replica.change_sources(
        delivery.sources,
        removed,
        delivery.edits,
        lambda connection: new.append(write_answers(connection, delivery.answers)),
    )
    return outcome, new[-1]


def _refuse_leftovers(store: Store, delivery: Delivery, removed: Sequence[str]) -> None:
    """Keeping a file that has left its folder could cover a gap, and dropping it could lose the only copy."""
    if not delivery.folders:
        return
    with store.reading() as connection:
        stored = read_sources(connection)
    brought = {source.origin for source in delivery.sources}
    others = (s for name, s in stored.items() if s.origin not in brought and name not in removed)
    if left := [source.name for source in others if any(map(source.came_from, delivery.folders))]:
        raise InputError(
            f"the store has {listing(left)} from an earlier import, but the folder now has no such source. "
            "Add --remove NAME for each, or keep them by naming the folder's files instead."
        )


def _read_export(folder: Path, delivery: Delivery) -> None:
    from pydantic import ConfigDict, TypeAdapter

    document = open_document(folder / MANIFEST)

    def read(file: str) -> bytes:
        if (data := document.neighbour(file)) is None:
            raise InputError(f"the export lacks {file}. Restore it, or export again.", document.location)
        return data

    manifest: Any = parse_json(document)
    try:
        if manifest["version"] > VERSION:
            message = f"the export has format {manifest['version']}, which is newer. Upgrade skillglue."
            raise InputError(message, document.location)
        for entry in manifest["sources"]:
            neighbours = {path: read(file) for path, file in entry["neighbours"].items()}
            delivery.sources.append(StoredSource(entry["name"], read(entry["file"]), neighbours))
        typed = ConfigDict(revalidate_instances="always", allow_inf_nan=False)
        edits = list(map(Edit.from_json, manifest["edits"]))
        delivery.edits.extend(TypeAdapter(list[Edit], config=typed).validate_python(edits, strict=True))
    except Error:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError("it is not as `export` wrote it. Export again.", document.location) from error
    delivery.answers.extend(answers_file.read(folder / _ANSWERS))
