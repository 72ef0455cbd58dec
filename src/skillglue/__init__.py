"""Check, search and assemble learning objects by competency, across taxonomies."""

import os
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog, GapsError, UnreachableError, load
from skillglue.catalog.baseline import Baseline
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
from skillglue.model.display import Displayed
from skillglue.model.reviews import ReviewRow

if TYPE_CHECKING:
    from skillglue.suggest.reviewing import ReviewTable, suggest_mappings, suggest_tags

__all__ = [
    "Baseline",
    "Catalog",
    "Course",
    "Error",
    "Finding",
    "GapsError",
    "InputError",
    "LearningObject",
    "LimitError",
    "Metadata",
    "ReviewRow",
    "ReviewTable",
    "Term",
    "UnknownNameError",
    "UnreachableError",
    "UnreadError",
    "demo_sources",
    "load",
    "suggest_mappings",
    "suggest_tags",
    "write",
]

Displayed.load_renderer = partial(import_module, "skillglue.render.notebook")


def __getattr__(name: str) -> object:
    """Suggestions need numpy and scipy, which a check should not wait for."""
    if name == "suggest":
        return import_module("skillglue.suggest")
    if name in __all__:
        return getattr(import_module("skillglue.suggest.reviewing"), name)
    raise AttributeError(f"module 'skillglue' has no attribute {name!r}")


def demo_sources() -> list[Path]:
    """The files of the packaged demo: two taxonomies, their crosswalk and a course."""
    from importlib.resources import files

    return sorted(Path(str(file)) for file in files("skillglue_demo").iterdir())


def write(learning_object: LearningObject, path: str | os.PathLike[str], format: str = "") -> list[str]:
    """Write an object, whole or not at all, and return what other systems will not find in the file.

    .xml is LOM, .jsonld schema.org, .ttl Turtle, and .imscc Common Cartridge 1.1 or, as "imscc-1.3", 1.3.
    """
    from skillglue.formats.objects import writing

    return writing.write(learning_object, path, format)
