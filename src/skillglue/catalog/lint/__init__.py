"""An audit of the sources: what loading noticed, and what shows only in all of them together."""

from skillglue.catalog.lint.audit import Group, Lint, lint
from skillglue.catalog.lint.codes import CODES

__all__ = ["CODES", "Group", "Lint", "lint"]
