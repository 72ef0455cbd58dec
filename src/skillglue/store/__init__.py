"""SQL persistence: a log of changes to sources, objects, classes and courses; answers; and tokens."""

from skillglue.store.database import ConflictError, Store, StoreUnavailableError
from skillglue.store.log import Revision, read_history, read_source
from skillglue.store.named_files import NamedFiles
from skillglue.store.proposal import Receipt
from skillglue.store.replica import Replica, load_catalog
from skillglue.store.snapshot import Snapshot

__all__ = [
    "ConflictError",
    "NamedFiles",
    "Receipt",
    "Replica",
    "Revision",
    "Snapshot",
    "Store",
    "StoreUnavailableError",
    "load_catalog",
    "read_history",
    "read_source",
]
