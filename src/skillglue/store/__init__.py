"""SQL persistence and migrations: sources as uploaded, changes to single objects, answers and tokens."""

from skillglue.store.database import Store, StoreUnavailableError
from skillglue.store.named_files import NamedFiles
from skillglue.store.replica import ConflictError, Replica, load_catalog
from skillglue.store.snapshot import Snapshot
from skillglue.store.sources import StoredSource

__all__ = [
    "ConflictError",
    "NamedFiles",
    "Replica",
    "Snapshot",
    "Store",
    "StoreUnavailableError",
    "StoredSource",
    "load_catalog",
]
