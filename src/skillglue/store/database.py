"""Opening a store, and its transactions."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Insert,
    Table,
    create_engine,
    event,
    exc,
    inspect,
    select,
    text,
)

from skillglue.model import Error, InputError, Location
from skillglue.store import address, tables

_MIGRATION_LOCK = 0x736B696C6C  # any number, as long as every replica uses it
_WAIT_SECONDS = 30  # for another process's write
_CHECKPOINT_TRIES = 10
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING and DROP COLUMN
# A server that has gone silent must become an error within seconds, not hang.
_POSTGRESQL_TIMEOUTS = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "2",
    "tcp_user_timeout": "10000",
}


class StoreUnavailableError(Error):
    """The database cannot be used just now. Every write is safe to repeat."""


class ConflictError(Error):
    """A change that the store, as it now is, does not allow."""

    revision: int | None = None  # the one that stands in its way, if any


class Store:
    """A database in this version's format. It is safe to share between threads."""

    def __init__(self, where: str | os.PathLike[str], *, create: bool = False) -> None:
        """Open a store, and bring an older one up to date. Without `create`, it must exist."""
        url = address.parse(where)
        self.location = Location(address.describe(url))
        self._is_sqlite = url.drivername == "sqlite"
        # For `--db` in any folder. A password shows as ***.
        self.db_option = os.path.abspath(self.location.file) if self._is_sqlite else self.location.file
        if self._is_sqlite and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            message = f"a store needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
            raise InputError(message + "Use a newer Python, or PostgreSQL.", self.location)
        if self._is_sqlite and not os.path.lexists(self.location.file):
            if not create:
                raise self._absent()
            address.create_private(Path(self.location.file))
        self._engine = _sqlite(url) if self._is_sqlite else _postgresql(url)
        # SQLite's own wait for a lock is a sleep loop, which is slow and unfair between threads.
        self._turn: AbstractContextManager[Any] = threading.Lock() if self._is_sqlite else nullcontext()
        try:
            self.is_new = self._migrate(create)
            with self.reading() as connection:
                self.id: str = connection.execute(select(tables.state.c.id)).scalar_one()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A transaction that sees one moment, and blocks no writer."""
        with self._transaction("BEGIN", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ") as connection:
            self._require_version(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk once the block ends."""
        patience = f"SET LOCAL lock_timeout = '{_WAIT_SECONDS}s'"
        with self._turn, self._transaction("BEGIN IMMEDIATE", patience) as connection:
            self._require_version(connection)
            yield connection

    def scrub(self) -> None:
        """Leave no deleted row in SQLite's files. PostgreSQL's vacuum does its own.

        `secure_delete` is not enough: rebalancing a page leaves copies of its rows in the unused part.
        """
        if self._is_sqlite:
            self._empty_log()  # first, so that a long read is noticed before the whole file is copied
            self._outside_transaction("VACUUM")
            self._empty_log()

    def _empty_log(self) -> None:
        """A checkpoint holds up writers while it waits for readers, so it is tried in short turns."""
        for _ in range(_CHECKPOINT_TRIES):
            with self._turn, self._transaction("PRAGMA busy_timeout = 50") as connection:
                try:
                    is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")
            if not is_busy:
                return
            time.sleep(0.05)
        message = "a long read, such as an export, still holds deleted rows. Repeat this after it."
        raise StoreUnavailableError(message, self.location)

    def _outside_transaction(self, statement: str) -> None:
        with self._turn, self._transaction("") as connection:
            connection.exec_driver_sql(statement).close()

    @contextmanager
    def _transaction(self, sqlite_opening: str, postgresql_opening: str = "") -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if opening := sqlite_opening if self._is_sqlite else postgresql_opening:
                    connection.exec_driver_sql(opening)
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            # Later lines, and the exception itself, may quote a row.
            cause = str(getattr(error, "orig", "every connection is busy")).partition("\n")[0].rstrip(".")
            message = f"the store cannot be used: {cause}. Check the database and its address."
            raise StoreUnavailableError(message, self.location) from None

    def _migrate(self, create: bool) -> bool:
        """Whether the store had to be made."""
        with self._transaction("BEGIN") as connection:
            version = self._version(connection)
        if version == tables.VERSION:
            return False
        if version is None and not create:
            raise self._absent()
        from skillglue.store import migrations

        if self._is_sqlite:  # only now, since the mode is written into the file
            self._outside_transaction("PRAGMA journal_mode = WAL")
        lock = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
        with self._transaction("BEGIN IMMEDIATE", lock) as connection:
            version = self._version(connection)  # another replica may have come first
            try:
                migrations.upgrade(connection)
            except (LookupError, TypeError, ValueError) as error:
                message = "the store has a damaged row, so it was left as it was. Restore it from a backup."
                raise InputError(message, self.location) from error
        return version is None

    def _version(self, connection: Connection) -> str | None:
        """The format of a store that this version can open, or None where one can be made."""
        names = inspect(connection).get_table_names()
        if tables.VERSION_TABLE not in names:
            if names and self._is_sqlite:
                message = "this database is another program's. Name a store, or a new file."
                raise InputError(message, self.location)
            return None
        version = _stated_version(connection)
        if not version.isdecimal() or int(version) > int(tables.VERSION):
            raise InputError(_too_new(version), self.location)
        return version

    def _require_version(self, connection: Connection) -> None:
        """A newer replica may have migrated the database since it was opened."""
        if (version := _stated_version(connection)) != tables.VERSION:
            raise StoreUnavailableError(_too_new(version), self.location)

    def _absent(self) -> InputError:
        message = "there is no store here. Check the address, or make one with `skillglue import`."
        return InputError(message, self.location)


def insert_new(connection: Connection, table: Table) -> Insert:
    """An insert that leaves out the rows that would repeat a key."""
    from sqlalchemy.dialects import postgresql, sqlite

    if connection.dialect.name == "sqlite":
        return sqlite.insert(table).on_conflict_do_nothing()
    return postgresql.insert(table).on_conflict_do_nothing()


def _stated_version(connection: Connection) -> str:
    return str(connection.scalar(text(f"SELECT version_num FROM {tables.VERSION_TABLE}")))


def _too_new(version: str) -> str:
    return (
        f"the store has format {version}, and this skillglue knows formats up to {tables.VERSION}. "
        "It was left untouched. Upgrade skillglue."
    )


def _sqlite(url: URL) -> Engine:
    # With the driver's own transactions off, `Store` says how each one begins.
    arguments = {"timeout": _WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _postgresql(url: URL) -> Engine:
    timeouts = {name: value for name, value in _POSTGRESQL_TIMEOUTS.items() if name not in url.query}
    try:
        return create_engine(url.update_query_dict(timeouts), pool_pre_ping=True, hide_parameters=True)
    except ImportError:
        raise InputError("PostgreSQL needs a driver. Run: pip install 'psycopg[binary]'") from None
    except (exc.ArgumentError, ValueError):
        raise InputError("the hosts and ports in the store's address cannot be read. Check them.") from None
