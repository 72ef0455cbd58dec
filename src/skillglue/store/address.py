"""Where a store is: a SQLite file or a PostgreSQL URL. No message here repeats a password."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from skillglue.model import InputError, Location

FOLDER = Path(".skillglue")  # hidden, so that a folder of sources does not take the store for one of them
_FORMS = "Give a file's path, or postgresql://user:password@host/database with any @ or / in the password"
_FORMS += " written as %40 or %2F."


def parse(address: str | os.PathLike[str]) -> URL:
    text = os.fspath(address).strip()
    unreadable = InputError(f"the store's address cannot be read. {_FORMS}")
    if not re.search(r":/(?<!^[A-Za-z]:/)|:.*@|password\s*=", text):
        text = text and os.path.expanduser(text)
        url = URL.create("sqlite", database=text)
    else:
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise unreadable from None
    if url.get_backend_name() == "sqlite":
        if url.database in (None, "", ":memory:") or "\0" in text:
            raise InputError(f"a store must be a file or a database, so that it lasts. {_FORMS}")
        return URL.create("sqlite", database=url.database)
    # An @ that is left over means that part of the password was taken for something else.
    if url.get_backend_name() not in ("postgres", "postgresql") or "@" in f"{url.host}{url.database}":
        raise unreadable
    return url.set(drivername="postgresql+psycopg")


def describe(url: URL) -> str:
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def relative_path(path: str | os.PathLike[str]) -> str:
    """From the current folder. On Windows no path leads to another drive, so that one stays absolute."""
    try:
        return os.path.relpath(path)
    except ValueError:
        return os.path.abspath(path)


def default_path(files: Sequence[str | os.PathLike[str]] = ()) -> Path:
    """Each set of named files has its own store, so what was added to one never shows up in another."""
    if not files:
        return FOLDER / "store.db"
    paths = sorted({os.path.realpath(file) for file in files})
    relative = b"\0".join(os.fsencode(relative_path(path)) for path in paths)  # a project may be moved
    stem = re.sub(r"[^\w-]", "", Path(paths[-1]).stem, flags=re.ASCII)[:40] or "store"
    return FOLDER / f"{stem}-{hashlib.sha256(relative).hexdigest()[:8]}.db"


def default_paths() -> list[Path]:
    """The default stores that exist under the current folder."""
    return sorted(FOLDER.glob("*.db"))


def create_private(path: Path) -> None:
    """An empty file that only its owner can read. SQLite gives its side files the same mode."""
    try:
        if path.parent == FOLDER:
            FOLDER.mkdir(mode=0o700, exist_ok=True)
            (FOLDER / ".gitignore").write_text("*\n")
        path.touch(mode=0o600)
    except OSError as error:
        message = f"cannot make a store here: {error.strerror}. Name another place with --db."
        raise InputError(message, Location(str(path))) from error
