"""Check, search, plan, assemble and lint."""

from skillglue.catalog.catalog import Catalog, load

__all__ = ["Catalog", "load"]
