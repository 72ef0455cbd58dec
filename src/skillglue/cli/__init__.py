"""The commands. They hold no reasoning: each loads, asks the catalog, and renders."""

from skillglue.cli.app import app, main

__all__ = ["app", "main"]
