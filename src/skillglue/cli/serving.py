"""serve, import, export and token."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import IntRange, argument, option

import skillglue
from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import Command, command, show, warn, working
from skillglue.model import InputError, Location, Severity
from skillglue.render import audit_text, payloads

if TYPE_CHECKING:
    from skillglue.store import Replica, Store

_db = option("--db", metavar="URL", help="An SQLite file or a database URL. Default: the one in .skillglue/.")


@click.group()
def token() -> None:
    """Make, list and revoke the service's tokens."""


token.command_class = Command


@command()
@options.sources
@option("--host", default="127.0.0.1", help="Beyond loopback, every call needs a token.")
@option("--port", type=IntRange(0, 65535), default=8000, metavar="N", help="0 takes any free one.")
@option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="A name that clients call the server by. Every call then needs a token.",
)
@option("--model", multiple=True, metavar="FILE", help="A fitted model: BKT for mastery, DINA for diagnosis.")
@option("--max-upload", type=IntRange(1, 900), default=64, metavar="MIB", help="The largest upload.")
@option("--demo/--no-demo", default=True, help="Offer the demo while there is no source.")
@option("--access-log", is_flag=True, help="Log each request's route and status.")
def serve(
    sources: Sources,
    host: str,
    port: int,
    allow_host: Sequence[str],
    model: Sequence[str],
    max_upload: int,
    demo: bool,
    access_log: bool,
) -> None:
    """Serve the HTTP API and the pages. With no SOURCE, serve the store's sources, or else a demo."""
    import socket

    from skillglue.service import Service, Settings, server
    from skillglue.store import NamedFiles, Replica, Store, address, credentials

    listener = server.listen(host, port)
    with working("Loading"):
        models, files = _models(model), NamedFiles(sources.paths)
        store = Store(sources.db or address.default_path(sources.paths), create=True)
        replica = Replica(store, files, skillglue.demo_sources() if demo else (), **sources.options)
        replica.refresh()
    is_local = server.is_loopback(listener)
    hosts = [*allow_host, *(() if is_local else (host, socket.gethostname()))]
    url = server.url_of(listener)
    started = {
        "url": url,
        "store": store.location.file,
        "token": credentials.first_token(store),
        "sign_in": f"{url}/sign-in?code={credentials.create_link(store)}",
    }
    settings = Settings(bool(hosts), hosts, max_upload, access_log, **models)
    service = Service(replica, settings, server.settle_memory)
    _warn_of_findings(replica)
    listener.listen()  # so that a client which reads the address is never refused
    show(lambda: started, lambda: _welcome(replica, started, settings.private, bool(sources.db)))
    with store, suppress(KeyboardInterrupt):
        server.run(service, listener)


def _models(paths: Sequence[str]) -> dict[str, Any]:
    from skillglue import learners

    models: dict[str, Any] = {}
    for path in paths:
        model = learners.load_model(path)
        if model.kind not in ("bkt", "dina") or models.setdefault(model.kind, model) is not model:
            message = "the service uses one BKT model and one DINA model at most. Leave this one out."
            raise InputError(message, Location(path))
    return models


def _welcome(replica: "Replica", started: dict[str, Any], private: bool, named_store: bool) -> Iterator[str]:
    from skillglue.store import address

    snapshot, store = replica.snapshot, replica.store
    what = (
        "the demo (until you add a source)" if snapshot.demo else f"{len(snapshot.catalog.objects):,} objects"
    )
    yield f"Serving {what} at {started['url']}"
    edits = sum(1 for edit in snapshot.edits.values() if edit.record or edit.basis)
    held = "new" if store.is_new else f"sources: {len(snapshot.stored):,}, edited objects: {edits:,}"
    yield f"Store:    {store.location} ({held})"
    others = [str(path) for path in address.default_paths() if str(path) != store.location.file]
    if others and store.is_new and not named_store:
        yield f"          Each set of files has its own. To go on with another, use --db: {', '.join(others)}"
    yield f"Sign in:  {started['sign_in']}  (works once, within an hour)"
    if started["token"]:
        yield f"Token:    {started['token']}  (shown only now)"
    yield "Every call needs a token." if private else "Writes and learners' data need a token."


def _warn_of_findings(replica: "Replica") -> None:
    found = [finding for finding in replica.snapshot.findings if finding.severity is not Severity.INFO]
    warn(audit_text.findings(found, most=3))


@command("import")
@options.sources
@option("--remove", multiple=True, metavar="NAME", help="Also remove this source from the store.")
def import_(sources: Sources, remove: Sequence[str]) -> None:
    """Copy sources, or an export, into the store: all or nothing. Repeating it changes nothing."""
    from skillglue.store import Replica, Store, address, export

    if not sources.paths and not remove:
        raise InputError("name at least one SOURCE: a file, a folder, or a folder that `export` wrote.")
    with working("Importing"):
        delivery = export.gather(sources.paths)
        with Store(sources.db or address.default_path(), create=bool(sources.paths)) as store:
            replica = Replica(store, **sources.options)
            outcome, answers = export.deliver(replica, delivery, remove)
    warn(audit_text.findings(delivery.unread, most=3))
    _warn_of_findings(replica)
    if given := [f"--{name.replace('_', '-')}" for name, value in sources.options.items() if value]:
        warn([f"The store keeps files, not options. Give {' '.join(given)} to each command that reads it."])
    snapshot, objects = outcome.snapshot, len(outcome.snapshot.catalog.objects)
    changes = {verb: list(getattr(outcome, verb)) for verb in ("added", "replaced", "unchanged", "removed")}
    summary = {"store": store.location.file, "revision": snapshot.revision, "answers": answers}
    show(
        lambda: summary | changes | {"findings": [payloads.finding(f) for f in snapshot.findings]},
        lambda: [
            *(f"{verb:<10} {name}" for verb, names in changes.items() for name in names),
            *([f"New answers: {answers:,}"] if delivery.answers else []),
            f"{store.location} is at revision {snapshot.revision}, with {objects:,} objects.",
        ],
    )


@command()
@argument("folder", type=click.Path(path_type=Path))
@_db
def export(folder: Path, db: str | None) -> None:
    """Write the store's sources, edits and answers as files that `import` reads again."""
    from skillglue.store.export import export

    with _existing(db) as store, working("Exporting"):
        counts = export(store, folder)._asdict()
    listed = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
    show(lambda: counts, lambda: [f"Wrote {folder} from {store.location} ({listed})."])


def _existing(db: str | None, *, create: bool = False) -> "Store":
    """The named store, or else the only one under the current folder."""
    from skillglue.store import Store, address

    found = [] if db else address.default_paths()
    if len(found) > 1:
        raise InputError(f"there are several stores here. Name one with --db: {', '.join(map(str, found))}.")
    return Store(db or (found[0] if found else address.default_path()), create=create)


@token.command()
@argument("name")
@option("--read-only", is_flag=True, help="It can read, learners' data too.")
@_db
def create(name: str, read_only: bool, db: str | None) -> None:
    """Make a token and print it. Only its digest is kept."""
    from skillglue.store import credentials

    with _existing(db, create=bool(db)) as store:
        secret = credentials.create_token(store, name, read_only=read_only)
    warn([f"Made the token “{name}” in {store.location}. It is shown only now."])
    show(lambda: {"name": name, "read_only": read_only, "token": secret}, lambda: [secret])


@token.command("list")
@_db
def list_(db: str | None) -> None:
    """List the tokens, sign-in links and browser sessions that are valid."""
    from skillglue.store import credentials

    with _existing(db) as store:
        rows = [
            {
                "name": each.name,
                "kind": each.kind,
                "read_only": each.read_only,
                "created": datetime.fromtimestamp(each.created, UTC).isoformat(timespec="seconds"),
            }
            for each in credentials.valid_credentials(store)
        ]
    lines = [
        f"{r['name']:<20} {r['kind']:<8} {r['created']}{'  read-only' if r['read_only'] else ''}"
        for r in rows
    ]
    show(lambda: {"tokens": rows}, lambda: lines or ["There are none."])


@token.command()
@argument("name")
@_db
def revoke(name: str, db: str | None) -> None:
    """Revoke a token, a sign-in link or a browser session. Running servers notice at once."""
    from skillglue.store import credentials

    with _existing(db) as store:
        credentials.revoke(store, name)
    show(lambda: {"revoked": name}, lambda: [f"Revoked “{name}”."])


@token.command()
@option("--url", default="http://127.0.0.1:8000", help="Where browsers reach the server.")
@_db
def link(url: str, db: str | None) -> None:
    """Make a link that signs one browser in. It works once, within an hour."""
    from skillglue.store import credentials

    with _existing(db) as store:
        address = f"{url.rstrip('/')}/sign-in?code={credentials.create_link(store)}"
    show(lambda: {"sign_in": address}, lambda: [address])
