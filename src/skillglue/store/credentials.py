"""Tokens, sign-in links and browser sessions. Only a digest of each secret is stored."""

import hashlib
import re
import secrets
import time
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, or_, select, update

from skillglue.model import InputError, UnknownNameError
from skillglue.store.database import Store, insert_new
from skillglue.store.tables import credentials, state

FIRST_TOKEN = "first"
_UNNAMED = "session-%Y-%m-%d-%H%M%S"
_UNNAMED_SESSION = re.compile(r"session-(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)(\d\d)-[0-9a-f]{8}")


class Kind(StrEnum):
    TOKEN = "token"
    LINK = "link"
    SESSION = "session"


LIFETIME = {Kind.LINK: 3600, Kind.SESSION: 7 * 24 * 3600}  # seconds


class Credential(NamedTuple):
    name: str
    digest: str
    kind: str
    read_only: bool
    created: float
    expires: float | None

    @property
    def is_valid(self) -> bool:
        return self.expires is None or self.expires > time.time()


def digest_of(secret: str) -> str:
    """A secret holds 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(store: Store, name: str, *, read_only: bool = False) -> str:
    _check_name(name, "a token")
    with store.writing() as connection:
        connection.execute(delete(credentials).where(credentials.c.name == name, credentials.c.expires == 0))
        if secret := _issue(connection, Kind.TOKEN, name, read_only):
            return secret
    raise InputError(f"a token is already named “{name}”. Revoke it, or use another name.")


def first_token(store: Store) -> str | None:
    """A token, unless the store has ever had one. Of replicas that start together, one gets it."""
    with store.writing() as connection:
        if connection.scalar(select(credentials.c.name).where(credentials.c.kind == Kind.TOKEN).limit(1)):
            return None
        return _issue(connection, Kind.TOKEN, FIRST_TOKEN)


def create_link(store: Store, person: str = "") -> str:
    """The code for a one-time sign-in link. The session is named after the person, and so are its changes."""
    if person:
        _check_name(person, "a session")
    spent = (credentials.c.kind != Kind.TOKEN) & (credentials.c.expires < time.time())
    with store.writing() as connection:
        connection.execute(delete(credentials).where(spent))
        return _issue_numbered(connection, Kind.LINK, f"{person}-link" if person else "link")


def redeem_link(store: Store, code: str, earlier: str = "") -> str | None:
    """A new session's secret, if the link is unused and in time. It ends the browser's `earlier` session."""
    link = (credentials.c.digest == digest_of(code)) & (credentials.c.kind == Kind.LINK)
    with store.writing() as connection:
        spending = delete(credentials).where(link, credentials.c.expires > time.time())
        if name := connection.scalar(spending.returning(credentials.c.name)):
            connection.execute(delete(credentials).filter_by(digest=digest_of(earlier), kind=Kind.SESSION))
            person = name.rpartition("-link-")[0] or time.strftime(_UNNAMED, time.gmtime())
            return _issue_numbered(connection, Kind.SESSION, person)
    return None


def describe_author(name: str) -> str:
    """A credential's name as people read it. A session whose link named nobody is told by when it began."""
    if found := _UNNAMED_SESSION.fullmatch(name):
        return "a browser that signed in on {} at {}:{}:{} UTC".format(*found.groups())
    return re.sub(r"^session-([0-9a-f]{8})$", r"an unnamed browser (\1)", name)


def revoke(store: Store, name: str) -> None:
    """The row stays, so that the next start does not take the store for a new one and make a token."""
    names = [credential.name for credential in valid_credentials(store)]
    if name not in names:
        raise UnknownNameError("nothing has that name. See `skillglue token list`.", candidates=names)
    with store.writing() as connection:
        connection.execute(update(credentials).where(credentials.c.name == name).values(expires=0))


def valid_credentials(store: Store) -> list[Credential]:
    """Oldest first."""
    valid = or_(credentials.c.expires.is_(None), credentials.c.expires > time.time())
    with store.reading() as connection:
        rows = connection.execute(select(credentials).where(valid).order_by(credentials.c.created))
        return list(map(Credential._make, rows))


def remember_url(store: Store, url: str) -> None:
    with store.writing() as connection:
        connection.execute(update(state).values(url=url))


def last_url(store: Store) -> str:
    """Where the store was last served, so that a link can lead there. Empty if it never was."""
    with store.reading() as connection:
        return str(connection.scalar(select(state.c.url)))


def _check_name(name: str, what: str) -> None:
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
        raise InputError(f"{name!r} cannot name {what}. Use up to 64 letters, digits, dots and hyphens.")


def _issue(connection: Connection, kind: Kind, name: str, read_only: bool = False) -> str | None:
    """None if the name is taken."""
    secret, now = f"sg_{secrets.token_urlsafe(32)}", time.time()
    expires = now + LIFETIME[kind] if kind in LIFETIME else None
    row = Credential(name, digest_of(secret), kind.value, read_only, now, expires)._asdict()
    made = connection.scalar(insert_new(connection, credentials).values(row).returning(credentials.c.name))
    return secret if made else None


def _issue_numbered(connection: Connection, kind: Kind, stem: str) -> str:
    while not (secret := _issue(connection, kind, f"{stem}-{secrets.token_hex(4)}")):
        continue
    return secret
