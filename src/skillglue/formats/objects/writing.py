"""Writing a learning object's metadata as LOM, JSON-LD or Turtle, or an assembly as a cartridge."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from skillglue.formats.fields import unmet
from skillglue.formats.objects.standard_values import language_code, media_type
from skillglue.formats.saving import save
from skillglue.model import DIFFICULTIES, STATUSES, InputError, LearningObject, Location
from skillglue.model.text import quoted


class MetadataFormat(NamedTuple):
    extension: str
    media_type: str
    module: str  # imported late, since each needs a heavy library or a long table
    version: str = ""  # of a cartridge


FORMATS = {
    "lom": MetadataFormat(".xml", "application/xml", "lom_writer"),
    "jsonld": MetadataFormat(".jsonld", "application/ld+json", "schemaorg_writer"),
    "turtle": MetadataFormat(".ttl", "text/turtle", "turtle_writer"),
    "imscc": MetadataFormat(".imscc", "application/zip", "packages.cartridge_writer", "1.1"),
    "imscc-1.3": MetadataFormat(".imscc", "application/zip", "packages.cartridge_writer", "1.3"),
}
_BY_EXTENSION = {format.extension: name for name, format in reversed(FORMATS.items())} | {".json": "jsonld"}
_MAX_MINUTES = 1e30


def format_of(path: str | os.PathLike[str]) -> str:
    """The key in FORMATS that a file name's extension asks for."""
    if format := _BY_EXTENSION.get(Path(path).suffix.lower()):
        return format
    message = "the extension names no format. End the name in .xml (LOM), .jsonld or .json, .ttl, or .imscc."
    raise InputError(message, Location(os.fspath(path)))


def write(learning_object: LearningObject, path: str | os.PathLike[str], format: str = "") -> list[str]:
    """Write the file whole or not at all, by default as its extension says. Returns the `cautions`."""
    format = format or format_of(path)
    save(path, serialise(learning_object, format))
    return list(cautions([learning_object], format))


def serialise(learning_object: LearningObject, format: str) -> bytes:
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format. Use one of: {', '.join(FORMATS)}.")
    _, _, module, version = FORMATS[format]
    # Whoever gets one object alone may lack the prerequisites that its requirements were inferred from.
    described = replace(writable(learning_object), inferred=False)
    writer = import_module(f"skillglue.formats.objects.{module}")
    data: bytes = writer.serialise(described, version) if version else writer.serialise(described)
    return data


def cautions(objects: Iterable[LearningObject], format: str) -> Iterator[str]:
    """What other systems will not find in the written objects."""
    from skillglue.formats.objects.packages import cartridge_writer
    from skillglue.formats.objects.schemaorg_writer import two_letter_code

    languages: dict[str, None] = {}
    formats: dict[str, None] = {}
    for described in objects:
        if FORMATS[format].version:
            yield from cartridge_writer.cautions(described)
        elif format != "turtle":
            languages |= dict.fromkeys(described.metadata.languages)
            formats |= dict.fromkeys(described.metadata.formats)
    code = two_letter_code if format == "jsonld" else language_code
    kept = "so only skillglue will read"
    if odd := [text for text in languages if not code(text)]:
        yield f"Not a language code that this format allows, such as en, {kept} it: {quoted(odd)}."
    if odd := [text for text in formats if not media_type(text) and (format, text) != ("lom", "non-digital")]:
        yield f"Not a media type, such as text/html, {kept} it: {quoted(odd)}."


def writable(learning_object: LearningObject) -> LearningObject:
    """The object as the writers take it. One that no format can hold is an error."""
    if fault := _fault(learning_object):
        raise InputError(f"cannot write {learning_object.id!r}: {fault}")
    # A choice of nothing can never be met, and must not read back as no requirement.
    before, by_term, in_term = (
        tuple(choice or (unmet("an empty choice").name,) for choice in choices)
        for choices in learning_object.requirements.values()
    )
    return replace(learning_object, requires=before, corequisites=by_term, strict_corequisites=in_term)


def _fault(described: LearningObject) -> str:
    metadata = described.metadata
    names = [
        described.id,
        *chain(*chain(*described.requirements.values()), *described.tags.values()),
        *(p.id for p in metadata.parts),
    ]
    if not all(names):
        return "it, or a class or part that it names, has an empty id. Give each an id."
    if described.minutes is not None and not 0 <= described.minutes < _MAX_MINUTES:
        return f"{described.minutes} minutes is no study time. Give a number, 0 or more."
    if described.credits is not None and not 0 <= described.credits < _MAX_MINUTES:
        return f"{described.credits} is no number of credits. Give a number, 0 or more."
    if metadata.difficulty not in ("", *DIFFICULTIES):
        return f"the difficulty is {metadata.difficulty!r}. Use one of: {', '.join(DIFFICULTIES)}."
    if metadata.status not in ("", *STATUSES):
        return f"the status is {metadata.status!r}. Leave it empty, or use: {', '.join(STATUSES)}."
    if any(age is not None and age < 0 for age in metadata.ages or ()):
        return "an age is negative. Give ages in years."
    pending: list[object] = [*names, described.title, described.term, *map(described.labels.get, names)]
    pending += (getattr(metadata, field.name) for field in fields(metadata))
    while pending:
        value = pending.pop()
        if isinstance(value, tuple):
            pending += value
        elif isinstance(value, str) and value.encode(errors="ignore").decode() != value:
            return f"{value!r} holds bytes that are not text. Type it again as UTF-8."
    return ""
