"""The `serve` command."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from click import IntRange, option

import skillglue
from skillglue.cli import options
from skillglue.cli.options import Embeddings, Sources
from skillglue.cli.output import command, show, warn_of, working
from skillglue.model import InputError, Location

if TYPE_CHECKING:
    from skillglue.store import Replica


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
@options.embeddings
def serve(
    sources: Sources,
    host: str,
    port: int,
    allow_host: Sequence[str],
    model: Sequence[str],
    max_upload: int,
    demo: bool,
    access_log: bool,
    embeddings: Embeddings,
) -> None:
    """Serve the HTTP API and the pages. With no SOURCE, serve the store's sources, or else a demo."""
    import socket

    from skillglue.service import Service, Settings, server
    from skillglue.store import NamedFiles, Replica, Store, address, credentials

    listener = server.listen(host, port)
    with working("Loading"):
        models, files = _models(model), NamedFiles(sources.paths, sources.read_options)
        store = Store(sources.db or address.default_path(sources.paths), create=True)
        examples = skillglue.demo_sources() if demo else ()
        replica = Replica(
            store, files, examples, read_options=sources.read_options, isolated=True, **sources.options
        )
        replica.refresh()
    is_local = server.is_loopback(listener)
    hosts = [*allow_host, *(() if is_local else (host, socket.gethostname()))]
    url = server.url_of(listener)
    credentials.remember_url(store, url)
    started = {
        "url": url,
        "store": store.location.file,
        "token": credentials.first_token(store),
        "sign_in": f"{url}/sign-in?code={credentials.create_link(store)}",
    }
    settings = Settings(bool(hosts), hosts, max_upload, access_log, embeddings=embeddings, **models)
    service = Service(replica, settings, server.settle_memory)
    warn_of(replica.snapshot.catalog.warnings)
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
    held = (
        "new"
        if store.is_new
        else f"sources: {len(snapshot.stored):,}, edited objects: {len(snapshot.edits):,}"
    )
    yield f"Store:    {store.location} ({held})"
    others = [str(path) for path in address.default_paths() if str(path) != store.location.file]
    if others and store.is_new and not named_store:
        yield f"          Each set of files has its own. To go on with another, use --db: {', '.join(others)}"
    yield f"Sign in:  {started['sign_in']}  (works once, within an hour)"
    if started["token"]:
        yield f"Token:    {started['token']}  (shown only now)"
    yield "Every call needs a token." if private else "Writes and learners' data need a token."
