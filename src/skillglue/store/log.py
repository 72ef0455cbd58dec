"""The change log in SQL: following it, adding to it, and its history."""

import json
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from skillglue.model import UnknownNameError
from skillglue.model.changes import ChangeKind, PutSource
from skillglue.model.values import to_json
from skillglue.store import tables
from skillglue.store.contents import Entry, Head, StoreContents, digest_bytes
from skillglue.store.database import Store, insert_new
from skillglue.store.registry import Registration, Registry
from skillglue.store.tables import changes, revisions


class Revision(NamedTuple):
    number: int
    author: str
    seconds: float  # since 1970
    entries: Sequence[Entry]
    undoes: int | None = None


def read_history(
    store: Store,
    about: tuple[ChangeKind, str] | None = None,
    before: int | None = None,
    limit: int = 50,
    most: int | None = None,
) -> list[Revision]:
    """A page of revisions, the newest first: of the whole store, or of one thing by its kind and key.

    With `most`, each has only its first entries.
    """
    query = select(revisions.c.number).where(revisions.c.number > 0)
    if before is not None:
        query = query.where(revisions.c.number < before)
    if about:
        query = query.where(revisions.c.number.in_(select(changes.c.revision).where(_is_about(*about))))
    with store.reading() as connection:
        return read_revisions(connection, query.order_by(revisions.c.number.desc()).limit(limit), most)[::-1]


def read_revision(store: Store, number: int, most: int | None = None) -> Revision | None:
    with store.reading() as connection:
        return (
            read_revisions(connection, [number], most)[0]
            if number and read_stamp(connection, number)
            else None
        )


def count_entries(store: Store, number: int) -> int:
    with store.reading() as connection:
        return connection.execute(select(func.count()).where(changes.c.revision == number)).scalar_one()


def read_earlier_states(store: Store, revision: Revision, most: int) -> list[Any]:
    """For each of a revision's first entries, the state that it replaced."""
    with store.reading() as connection:
        return [read_state(connection, *entry[:2], revision.number - 1) for entry in revision.entries[:most]]


def find_undoing(store: Store, number: int) -> int | None:
    """The revision that undid this one, unless that has been undone in its turn."""
    query = select(func.max(revisions.c.number))
    chain = [number]
    with store.reading() as connection:
        while later := connection.scalar(query.where(revisions.c.undoes == chain[-1])):
            chain.append(later)
    return None if len(chain) % 2 else chain[1]


def find_stamp(store: Store, stamp: str, since: int) -> int | None:
    query = select(revisions.c.number).where(revisions.c.number > since, revisions.c.stamp == stamp)
    with store.reading() as connection:
        found: int | None = connection.scalar(query)
    return found


def read_source(store: Store, name: str, revision: int) -> PutSource:
    """A stored source as it was at a revision: to download, or to apply as a change."""
    with store.reading() as connection:
        version = read_state(connection, ChangeKind.SOURCE, name, revision)
        if not (version and version.digest):
            raise UnknownNameError(
                f"revision {revision} has no source named “{name}”. See the history.", name
            )
        blobs = read_blobs(connection, version.digests)
    beside = {path: blobs[digest] for path, digest in version.neighbours.items()}
    return PutSource(
        name, blobs[version.digest], version.options, version.origin, beside.get, version.may_be_unread
    )


def read_revisions(connection: Connection, numbers: Any = None, most: int | None = None) -> list[Revision]:
    """Those with these numbers, or all, the oldest first."""
    wanted = revisions.c.number > 0 if numbers is None else revisions.c.number.in_(numbers)
    rows = connection.execute(select(revisions).where(wanted).order_by(revisions.c.number)).all()
    entries: dict[int, list[Entry]] = {row.number: [] for row in rows}
    within = changes.c.revision.in_(select(revisions.c.number).where(wanted))
    if most is not None:
        place = (
            func.row_number().over(partition_by=changes.c.revision, order_by=changes.c.number).label("place")
        )
        placed = select(changes.c.number, place).where(within).subquery()
        within = changes.c.number.in_(select(placed.c.number).where(placed.c.place <= most))
    for number, entry in _read_entries(connection, within):
        entries[number].append(entry)
    return [Revision(row.number, row.author, row.seconds, entries[row.number], row.undoes) for row in rows]


def read_state(connection: Connection, kind: ChangeKind, key: str, revision: int) -> Any:
    last = select(func.max(changes.c.number)).where(_is_about(kind, key), changes.c.revision <= revision)
    found = _read_entries(connection, changes.c.number == last.scalar_subquery())
    return found[0][1].state if found else None


def find_change(
    connection: Connection, subjects: Collection[tuple[ChangeKind, str]], since: int
) -> tuple[Entry, Revision] | None:
    """The last change to any of these things after a revision."""
    later = _read_entries(connection, changes.c.revision > since)
    for number, entry in reversed(later):
        if entry[:2] in subjects:
            return entry, read_revisions(connection, [number])[0]
    return None


def read_stamp(connection: Connection, revision: int) -> str | None:
    if not 0 <= revision < 1 << 63:
        return None
    stamp: str | None = connection.scalar(select(revisions.c.stamp).where(revisions.c.number == revision))
    return stamp


def catch_up(connection: Connection, old: StoreContents) -> StoreContents:
    """The contents now. If the store's history is still that of the old ones, only what is new is read."""
    head = Head._make(connection.execute(select(*(tables.state.c[name] for name in Head._fields))).one())
    if head == old.head:
        return old
    if head.registry_stamp == old.head.registry_stamp and (
        read_stamp(connection, old.head.revision) == old.head.stamp
    ):
        start, wanted = old, changes.c.revision > old.head.revision
    else:
        start = StoreContents(registry=read_registry(connection))
        wanted = changes.c.number.in_(select(func.max(changes.c.number)).group_by(changes.c.subject))
    new = start.with_entries(entry for _, entry in _read_entries(connection, wanted))
    blobs = {digest: old.blobs[digest] for digest in new.digests & old.blobs.keys()}
    return replace(new, head=head, blobs=blobs | read_blobs(connection, new.digests - blobs.keys()))


def read_registry(connection: Connection) -> Registry:
    pairs = map(json.loads, connection.scalars(select(tables.registry.c.registration)))
    return {label: Registration.from_json(value) for label, value in sorted(pairs, key=lambda pair: pair[0])}


def read_blobs(connection: Connection, digests: Iterable[str]) -> dict[str, bytes]:
    query = select(tables.blobs.c.data)
    return {d: connection.execute(query.where(tables.blobs.c.digest == d)).scalar_one() for d in digests}


def claim(connection: Connection, old: Head, new: Head) -> bool:
    """Move the store's head on, which makes other writers wait. False if one of them came first."""
    return bool(connection.execute(update(tables.state).filter_by(**old._asdict()), new._asdict()).rowcount)


def new_stamp() -> str:
    return secrets.token_hex(8)


def write_revision(connection: Connection, revision: Revision, stamp: str) -> None:
    number, author, seconds, entries, undoes = revision
    row = {"number": number, "stamp": stamp, "author": author, "seconds": seconds, "undoes": undoes}
    connection.execute(insert(revisions), row)
    if entries:
        connection.execute(insert(changes), [{"revision": number, **_to_row(entry)} for entry in entries])


def rewrite_entries(connection: Connection, entries: Iterable[Entry], revision: int) -> None:
    """Put each in place of the last entry about the same thing, or else in this revision."""
    for entry in entries:
        if last := connection.scalar(select(func.max(changes.c.number)).where(_is_about(*entry[:2]))):
            connection.execute(update(changes).where(changes.c.number == last), _to_row(entry))
        else:
            connection.execute(insert(changes), {"revision": revision, **_to_row(entry)})


def write_blobs(connection: Connection, blobs: Iterable[tuple[str, bytes]]) -> None:
    for digest, data in blobs:
        connection.execute(insert_new(connection, tables.blobs), {"digest": digest, "data": data})


def write_registry(connection: Connection, old: Registry, new: Registry) -> None:
    for label in {**old, **new}:
        if old.get(label) != new.get(label):
            key = _digest(label)
            connection.execute(delete(tables.registry).where(tables.registry.c.source == key))
            if label in new:
                row = {"source": key, "registration": json.dumps([label, new[label].to_json()])}
                connection.execute(insert(tables.registry), row)


def _read_entries(connection: Connection, wanted: ColumnElement[bool]) -> list[tuple[int, Entry]]:
    query = select(changes.c.revision, changes.c.entry).where(wanted).order_by(changes.c.number)
    return [(number, Entry.from_json(**json.loads(text))) for number, text in connection.execute(query)]


def _to_row(entry: Entry) -> Mapping[str, str]:
    return {"subject": _digest([entry.kind, entry.key]), "entry": json.dumps(to_json(entry))}


def _is_about(kind: ChangeKind, key: str) -> ColumnElement[bool]:
    return changes.c.subject == _digest([kind, key])


def _digest(value: object) -> str:
    return digest_bytes(json.dumps(value).encode())
