"""A module per format: bytes to records, and back."""

from skillglue.formats.document import Document
from skillglue.formats.reading import read, read_with_graphs

__all__ = ["Document", "read", "read_with_graphs"]
