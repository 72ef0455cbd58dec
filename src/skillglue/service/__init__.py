"""The HTTP API and the pages. They hold no reasoning: each asks the catalog, and renders."""

from skillglue.service.app import create_app
from skillglue.service.state import Service, Settings

__all__ = ["Service", "Settings", "create_app"]
