"""Reading the documents that a replica serves, and what stands in for one that cannot be read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from skillglue import formats
from skillglue.catalog.revising import with_lesson_ids
from skillglue.formats.document import Document
from skillglue.model import (
    Aspect,
    Error,
    Finding,
    InputError,
    LimitError,
    Severity,
    Source,
    UnknownFormatError,
)
from skillglue.model.errors import UnknownTableError
from skillglue.model.text import counted
from skillglue.store.parsing import Parser

Origin = Literal["file", "store", "demo"]
_MOST_ERRORS = 10
_OF_OBJECTS = (Aspect.REQUIREMENTS, Aspect.TEACHING)


class Served(NamedTuple):
    document: Document
    digest: str
    origin: Origin
    may_be_unread: bool = False
    is_of_format_1: bool = False


def read_served(
    served: Mapping[str, Served], bases: Mapping[str, str], parser: Parser, refused: Mapping[str, Source]
) -> dict[str, Source]:
    """Each document's source, by label. Those in `refused` are not parsed, and a mere copy is left out."""
    labels = {each.document.name: label for label, each in served.items()}
    errors: list[InputError] = []

    def parse(document: Document, _: str) -> Source:
        label = labels[document.name]
        try:
            return refused.get(label) or parser.parse(document, bases[label])
        except (InputError, LimitError) as error:
            if served[label].is_of_format_1:
                return stand_in_for_refused(document, error)
            if isinstance(error, UnknownFormatError) and served[label].may_be_unread:
                return _stand_in_for_unknown(document, error)
            if isinstance(error, LimitError):
                raise
            errors.append(error)
            return Source(document.name, "")

    read = formats.read(*(each.document for each in served.values()), parse=parse)
    if errors:
        raise _join_errors(errors)
    return {labels[source.name]: source for source in with_lesson_ids(read)}


def stand_in_for_refused(document: Document, error: Error) -> Source:
    """It may have said anything, so it bears on every verdict."""
    message = "an earlier version stored it, but it can no longer be read: " + error.message
    place = error.location if error.location and error.location.file == document.name else document.location
    finding = Finding("refused-source", Severity.ERROR, message, place, (*_OF_OBJECTS, Aspect.MAPPINGS))
    return Source(document.name, "", findings=[finding], options=document.options)


def _stand_in_for_unknown(document: Document, error: UnknownFormatError) -> Source:
    """A folder's file of no known kind is stored only if it may describe objects."""
    if isinstance(error, UnknownTableError) and error.source:
        return replace(error.source, options=document.options)
    message = f"not read: {error.message}"
    finding = Finding("unknown-format", Severity.WARNING, message, document.location, _OF_OBJECTS)
    return Source(document.name, "", findings=[finding], options=document.options)


def _join_errors(errors: Sequence[InputError]) -> InputError:
    """So that several files can be corrected before the next try."""
    first, *others = errors
    if not others:
        return first
    more = "".join(f" Also {error}" for error in others[:_MOST_ERRORS])
    if others[_MOST_ERRORS:]:
        more += f" There are errors in {counted(len(others) - _MOST_ERRORS, 'more file')}."
    return InputError(first.message + more, first.location)


def with_hidden_change(source: Source) -> Source:
    message = (
        "the file has changed on disk since a corrected copy was uploaded, and the copy is still served. "
        "Remove the copy, or upload it again."
    )
    aspects = _OF_OBJECTS if source.objects else (Aspect.MAPPINGS,)
    finding = Finding("hidden-change", Severity.WARNING, message, source.location, aspects)
    return replace(source, findings=[*source.findings, finding])
