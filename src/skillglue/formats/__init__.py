"""A module per format: bytes to records, and back."""

from skillglue.formats.document import Document
from skillglue.formats.reading import read

__all__ = ["Document", "read"]
