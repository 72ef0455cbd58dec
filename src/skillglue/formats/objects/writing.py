"""Writing a learning object's metadata as LOM, JSON-LD or Turtle."""

import os
from dataclasses import astuple, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from skillglue.formats.objects.fields import unmet
from skillglue.formats.saving import save
from skillglue.model import DIFFICULTIES, STATUSES, InputError, LearningObject, Location


class Format(NamedTuple):
    extension: str
    media_type: str
    module: str  # imported late, since each needs a heavy library or a long table


FORMATS = {
    "lom": Format(".xml", "application/xml", "lom_writer"),
    "jsonld": Format(".jsonld", "application/ld+json", "schemaorg_writer"),
    "turtle": Format(".ttl", "text/turtle", "turtle_writer"),
}
_BY_EXTENSION = {format.extension: name for name, format in FORMATS.items()} | {".json": "jsonld"}
_MAX_MINUTES = 1e30


def format_of(path: str | os.PathLike[str]) -> str:
    """The key in FORMATS that a file name's extension asks for."""
    if format := _BY_EXTENSION.get(Path(path).suffix.lower()):
        return format
    message = "the extension names no format. End the name in .xml (LOM), .jsonld or .json, or .ttl."
    raise InputError(message, Location(os.fspath(path)))


def write(learning_object: LearningObject, path: str | os.PathLike[str]) -> None:
    """Write the file whole or not at all, in the format that its extension names."""
    save(path, serialise(learning_object, format_of(path)))


def serialise(learning_object: LearningObject, format: str) -> bytes:
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format. Use one of: {', '.join(FORMATS)}.")
    if fault := _fault(learning_object):
        raise InputError(f"cannot write {learning_object.id!r}: {fault}")
    # A choice of nothing can never be met, and must not read back as no requirement.
    requires = tuple(choice or (unmet("an empty choice").name,) for choice in learning_object.requires)
    writer = import_module(f"skillglue.formats.objects.{FORMATS[format].module}")
    data: bytes = writer.serialise(replace(learning_object, requires=requires))
    return data


def _fault(described: LearningObject) -> str:
    metadata = described.metadata
    names = [
        described.id,
        *chain(*described.requires, *described.tags.values()),
        *(p.id for p in metadata.parts),
    ]
    if not all(names):
        return "it, or a class or part that it names, has an empty id. Give each an id."
    if described.minutes is not None and not 0 <= described.minutes < _MAX_MINUTES:
        return f"{described.minutes} minutes is no study time. Give a number, 0 or more."
    if metadata.difficulty not in ("", *DIFFICULTIES):
        return f"the difficulty is {metadata.difficulty!r}. Use one of: {', '.join(DIFFICULTIES)}."
    if metadata.status not in ("", *STATUSES):
        return f"the status is {metadata.status!r}. Leave it empty, or use: {', '.join(STATUSES)}."
    if any(age is not None and age < 0 for age in metadata.ages or ()):
        return "an age is negative. Give ages in years."
    pending: list[object] = [*names, described.title, *map(described.labels.get, names), astuple(metadata)]
    while pending:
        value = pending.pop()
        if isinstance(value, tuple):
            pending += value
        elif isinstance(value, str) and value.encode(errors="ignore").decode() != value:
            return f"{value!r} holds bytes that are not text. Type it again as UTF-8."
    return ""
