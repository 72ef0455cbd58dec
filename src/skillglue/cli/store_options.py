"""What the commands that open a store share."""

from typing import TYPE_CHECKING

from skillglue.cli.output import warn
from skillglue.model import InputError
from skillglue.render.text.sources import findings_lines

if TYPE_CHECKING:
    from skillglue.store import Replica, Store


def warn_of_findings(replica: "Replica") -> None:
    warn(findings_lines(replica.snapshot.catalog.warnings, most=3))


def open_store(db: str | None, *, create: bool = False) -> "Store":
    """The named store, or else the only one under the current folder."""
    from skillglue.store import Store, address

    found = [] if db else address.default_paths()
    if len(found) > 1:
        raise InputError(f"there are several stores here. Name one with --db: {', '.join(map(str, found))}.")
    return Store(db or (found[0] if found else address.default_path()), create=create)
