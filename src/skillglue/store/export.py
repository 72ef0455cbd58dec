"""A store as a folder of plain files. Tokens are never exported."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from sqlalchemy import Connection, select

from skillglue.model import Error, InputError, Location
from skillglue.model.changes import ChangeKind
from skillglue.model.values import to_json
from skillglue.store import answers_file, log, tables
from skillglue.store.answers import every_answer
from skillglue.store.contents import StoreContents
from skillglue.store.database import Store
from skillglue.store.keys import KeyMap
from skillglue.store.registry import Registry

VERSION = 2
MANIFEST = "skillglue-export.json"
ANSWERS = "answers.csv"
CHANGES = "changes.jsonl"
REGISTRY = "ids.jsonl"
ROW_FILES = {
    "corrections.jsonl": tables.corrections,
    "tests.jsonl": tables.tests,
    "sittings.jsonl": tables.sittings,
    "questions.jsonl": tables.questions,
    "choices.jsonl": tables.choices,
}
_COUNTED = {
    "edits": "object",
    "classes": "class",
    "mappings": "mapping",
    "decisions": "decision",
    "courses": "course",
}


def export(store: Store, folder: str | os.PathLike[str]) -> dict[str, int]:
    """Write the store as it is at one moment. The folder appears whole, and only its owner can read it."""
    target, location = Path(os.path.abspath(folder)), Location(os.fspath(folder))
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError("something is there already. Name a new or empty folder.", location)
        draft = Path(tempfile.mkdtemp(prefix=".skillglue-", dir=target.parent))
        try:
            with store.reading() as connection:
                counts = _write_folder(connection, draft)
            draft.replace(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise Error(f"cannot write it: {error.strerror}. Nothing was changed.", location) from error
    return counts


def count_contents(contents: StoreContents, answers: int, revisions: int) -> dict[str, int]:
    counts = {noun: len(contents[ChangeKind(kind)]) for noun, kind in _COUNTED.items()}
    return {"sources": len(contents.sources), **counts, "answers": answers, "revisions": revisions}


def last_class_keys(registry: Registry) -> KeyMap:
    """An export's answers name each class by the id that it last had, so that they match its sources."""
    return KeyMap({label: known.classes for label, known in registry.items()})


def _write_folder(connection: Connection, folder: Path) -> dict[str, int]:
    history, registry = log.read_revisions(connection), log.read_registry(connection)
    contents = StoreContents().with_entries(entry for revision in history for entry in revision.entries)
    names: dict[str, str] = {}  # by digest
    for _, name, version in (
        e for r in history for e in r.entries if e.kind is ChangeKind.SOURCE and e.state
    ):
        for path, digest in ((name, version.digest), *version.neighbours.items()) if version.digest else ():
            plain = re.sub(r"[^\w.-]", "_", path.rpartition("/")[2], flags=re.ASCII)[-100:]
            names.setdefault(digest, f"{len(names) + 1:03}-{plain}")
    current = contents.digests
    for digest, name in names.items():
        place = folder / ("sources" if digest in current else "earlier") / name
        place.parent.mkdir(exist_ok=True)
        _write_file(place, log.read_blobs(connection, [digest]).values())
    _write_lines(folder / CHANGES, map(to_json, history))
    _write_lines(folder / REGISTRY, ([label, known.to_json()] for label, known in registry.items()))
    for name, table in ROW_FILES.items():
        rows = connection.execute(
            select(table).order_by(*table.primary_key).execution_options(yield_per=10_000)
        )
        _write_lines(folder / name, map(dict, rows.mappings()))
    keys = last_class_keys(registry)
    answers = (answer._replace(skill=keys.id_of(answer.skill)) for answer in every_answer(connection))
    counts = count_contents(contents, answers_file.write(answers, folder / ANSWERS), len(history))
    files = {
        p.relative_to(folder).as_posix(): _describe_file(p) for p in sorted(folder.rglob("*")) if p.is_file()
    }
    manifest = {"version": VERSION, "counts": counts, "files": files}
    _write_file(folder / MANIFEST, [json.dumps(manifest, indent=1).encode(), b"\n"])
    return counts


def _describe_file(path: Path) -> Mapping[str, object]:
    with path.open("rb") as stream:
        return {"bytes": path.stat().st_size, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()}


def _write_lines(path: Path, values: Iterable[object]) -> None:
    _write_file(path, (json.dumps(value).encode() + b"\n" for value in values))


def _write_file(path: Path, pieces: Iterable[bytes]) -> None:
    with path.open("xb") as stream:
        stream.writelines(pieces)
        stream.flush()
        os.fsync(stream.fileno())
