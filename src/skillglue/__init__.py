"""Check, search and assemble learning objects by competency, across taxonomies."""

import os
from pathlib import Path

from skillglue.catalog import Catalog, GapsError, UnreachableError, load
from skillglue.model import (
    Course,
    Error,
    Finding,
    InputError,
    LearningObject,
    LimitError,
    Metadata,
    Term,
    UnknownNameError,
    UnreadError,
)

__all__ = [
    "Catalog",
    "Course",
    "Error",
    "Finding",
    "GapsError",
    "InputError",
    "LearningObject",
    "LimitError",
    "Metadata",
    "Term",
    "UnknownNameError",
    "UnreachableError",
    "UnreadError",
    "demo_sources",
    "load",
    "write",
]


def demo_sources() -> list[Path]:
    """The files of the packaged demo: two taxonomies, their crosswalk and a course."""
    from importlib.resources import files

    return sorted(Path(str(file)) for file in files("skillglue_demo").iterdir())


def write(learning_object: LearningObject, path: str | os.PathLike[str]) -> None:
    """Write an object's metadata, whole or not at all: .xml as LOM, .jsonld as schema.org, .ttl as Turtle."""
    from skillglue.formats.objects import writing

    writing.write(learning_object, path)
