"""What is kept on disk between runs. Processes may share it, and it may be deleted at any time."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from skillglue.model import InputError

_SAVED_TOGETHER = 512  # an interrupted run loses no more than this
_CODE = Path(__file__).parent
_RANKING_FILES = ("*.py", "weights/*", "../index/fulltext/*.py")
_Job = TypeVar("_Job")


def cache_folder() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SKILLGLUE_CACHE") or shared / "skillglue")


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


class Cache:
    """Values by key, in an SQLite file."""

    def __init__(self, folder: Path, table: str, identity: str) -> None:
        self.path, self._table = folder / f"{table}-{identity}.sqlite", table

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Those that it has."""
        found: dict[bytes, bytes] = {}
        with self._open() as file:
            for start in range(0, len(keys), _SAVED_TOGETHER):
                some = keys[start : start + _SAVED_TOGETHER]
                query = f"SELECT * FROM {self._table} WHERE key IN ({','.join('?' * len(some))})"
                found.update(file.execute(query, some))
        return found

    def fill(
        self, jobs: Mapping[bytes, _Job], compute: Callable[[list[_Job]], Iterator[bytes]]
    ) -> dict[bytes, bytes]:
        """Computes and keeps a value for each key."""
        keys, values = list(jobs), {}
        for start in range(0, len(keys), _SAVED_TOGETHER):
            some = keys[start : start + _SAVED_TOGETHER]
            new = dict(zip(some, compute([jobs[key] for key in some]), strict=True))
            with self._open() as file, file:
                file.executemany(f"INSERT OR IGNORE INTO {self._table} VALUES (?, ?)", new.items())
            values.update(new)
        return values

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as file:
                file.execute(f"CREATE TABLE IF NOT EXISTS {self._table} (key BLOB PRIMARY KEY, value BLOB)")
                yield file
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"the cache {self.path} cannot be used: {error}. "
                "Delete it, or set SKILLGLUE_CACHE to a folder that can be written."
            ) from error


def open_rankings(folder: Path, evidence: object, most: int = 4) -> Cache:
    """The rows that were ranked by this evidence, code and weights. Only the latest few are kept."""
    code = [path.read_bytes() for pattern in _RANKING_FILES for path in sorted(_CODE.glob(pattern))]
    cache = Cache(folder, "rankings", digest(ascii((code, evidence))).hex())
    with suppress(OSError):  # another process may be clearing them too
        others = sorted(
            set(folder.glob("rankings-*.sqlite")) - {cache.path}, key=os.path.getmtime, reverse=True
        )
        for old in others[most - 1 :]:
            old.unlink()
    return cache
