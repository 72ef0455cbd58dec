"""A sequence as one learning object."""

from skillglue.catalog.assemble.whole import assemble

__all__ = ["assemble"]
