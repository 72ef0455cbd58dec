"""Giving some of a source's classes other ids."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from skillglue.model.source import CLASS_FACTS, Source


def rename_classes(source: Source, new_ids: Mapping[str, str]) -> Source:
    """The source with some of its class ids replaced."""
    if not new_ids:
        return source
    new, old_ids = new_ids.get, new_ids.keys()
    facts: dict[str, Any] = {
        kind: [(new(name, name), *fact) for name, *fact in getattr(source, kind)] for kind in CLASS_FACTS
    }
    return replace(
        source,
        taxonomies=[replace(t, classes=[new(name, name) for name in t.classes]) for t in source.taxonomies],
        **facts,
        aliases={alias: new(name, name) for alias, name in source.aliases.items()},
        deprecated=[new(name, name) for name in source.deprecated],
        statements=[
            s
            if s.subject not in new_ids and old_ids.isdisjoint(s.objects)
            else s._replace(subject=new(s.subject, s.subject), objects=tuple(new(o, o) for o in s.objects))
            for s in source.statements
        ],
    )
