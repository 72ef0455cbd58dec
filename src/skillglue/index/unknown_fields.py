"""Judging a record's unknown fields by their values, once it is known what all the sources teach."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from skillglue.index.objects import Objects
from skillglue.knowledge import reach
from skillglue.model import Finding, Source, TagKind

_LIST_SEPARATOR = re.compile("[;,|]")


def with_field_findings(sources: Sequence[Source], objects: Objects) -> list[Source]:
    """The sources, with a finding for each unknown field whose values look like requirements."""
    judge = _Judge(objects)
    return [
        replace(source, findings=[*source.findings, *judge.findings(source)])
        if source.unknown_fields
        else source
        for source in sources
    ]


class _Judge:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects

    def findings(self, source: Source) -> Iterator[Finding]:
        for field in source.unknown_fields:
            pieces = (
                (name, piece.strip())
                for name, text in field.values
                for piece in dict.fromkeys((text, *_LIST_SEPARATOR.split(text)))
            )
            if telling := next((text for name, text in pieces if self._may_be_required(name, text)), None):
                yield replace(field.finding, message=f"{field.finding.message} It holds “{telling}”.")

    def _may_be_required(self, name: str, text: str) -> bool:
        """Whether the text names another object, or a class that is more than this object's own subject."""
        objects, names = self._objects, self._objects.names
        position = objects.position.get(name)
        if text in objects and text != name:  # unless it is that object which requires this one
            required = set(chain(*objects.requires[objects.position[text]]))
            return position is None or required.isdisjoint(objects.teaches[position])
        named = {n for n in names.candidates(text) if n < names.classes.defined or n in self._taught}
        own = () if position is None else objects.tagged(position, *TagKind)
        return bool(named) and named.isdisjoint(reach(objects.knowledge.rules.up, own))

    @cached_property
    def _taught(self) -> set[int]:
        return set(chain.from_iterable(self._objects.teaches))
