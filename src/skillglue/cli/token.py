"""The `token` commands."""

import click
from click import argument, option

from skillglue.cli import options
from skillglue.cli.options import open_store
from skillglue.cli.output import Command, show, warn
from skillglue.model.text import iso_time


@click.group()
def token() -> None:
    """Make, list and revoke the service's tokens."""


token.command_class = Command


@token.command()
@argument("name")
@option("--read-only", is_flag=True, help="It can read, learners' data too.")
@options.db
def create(name: str, read_only: bool, db: str | None) -> None:
    """Make a token and print it. Only its digest is kept."""
    from skillglue.store import credentials

    with open_store(db, create=bool(db)) as store:
        secret = credentials.create_token(store, name, read_only=read_only)
    warn([f"Made the token “{name}” in {store.location}. It is shown only now."])
    show(lambda: {"name": name, "read_only": read_only, "token": secret}, lambda: [secret])


@token.command("list")
@options.db
def list_(db: str | None) -> None:
    """List the tokens, sign-in links and browser sessions that are valid."""
    from skillglue.store import credentials

    with open_store(db) as store:
        rows = [
            {
                "name": c.name,
                "kind": c.kind,
                "read_only": c.read_only,
                "created": iso_time(c.created, "seconds"),
            }
            for c in credentials.valid_credentials(store)
        ]
    lines = [
        f"{r['name']:<20} {r['kind']:<8} {r['created']}{'  read-only' if r['read_only'] else ''}"
        for r in rows
    ]
    show(lambda: {"tokens": rows}, lambda: lines or ["There are none."])


@token.command()
@argument("name")
@options.db
def revoke(name: str, db: str | None) -> None:
    """Revoke a token, a sign-in link or a browser session. Running servers notice at once."""
    from skillglue.store import credentials

    with open_store(db) as store:
        credentials.revoke(store, name)
    show(lambda: {"revoked": name}, lambda: [f"Revoked “{name}”."])


@token.command()
@option("--url", help="Where browsers reach the server. Default: where the store was last served.")
@option(
    "--name", default="", metavar="NAME", help="Whose link it is. The history shows it beside their changes."
)
@options.db
def link(url: str | None, name: str, db: str | None) -> None:
    """Make a link that signs one browser in. It works once, within an hour."""
    from skillglue.store import credentials

    with open_store(db) as store:
        url = url or credentials.last_url(store) or "http://127.0.0.1:8000"
        address = f"{url.rstrip('/')}/sign-in?code={credentials.create_link(store, name)}"
    show(lambda: {"sign_in": address}, lambda: [address])
