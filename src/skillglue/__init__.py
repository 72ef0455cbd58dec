"""Check, search and assemble learning objects by competency, across taxonomies."""

import os

from skillglue.catalog import Catalog, load
from skillglue.model import Error, Finding, InputError, LearningObject, LimitError, Metadata, UnknownNameError

__all__ = [
    "Catalog",
    "Error",
    "Finding",
    "InputError",
    "LearningObject",
    "LimitError",
    "Metadata",
    "UnknownNameError",
    "load",
    "write",
]


def write(learning_object: LearningObject, path: str | os.PathLike[str]) -> None:
    """Write an object's metadata, whole or not at all: .xml as LOM, .jsonld as schema.org, .ttl as Turtle."""
    from skillglue.formats import writing

    writing.write(learning_object, path)
