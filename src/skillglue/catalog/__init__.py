"""Check, search, plan, assemble and lint."""

from skillglue.catalog.catalog import Catalog, load
from skillglue.catalog.errors import GapsError, UnreachableError

__all__ = ["Catalog", "GapsError", "UnreachableError", "load"]
