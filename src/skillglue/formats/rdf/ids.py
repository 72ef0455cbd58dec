"""IRIs for ids that are none, and the way back, so that a written framework keeps its ids."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from skillglue.formats.fields import PLAIN_NAME, decode_name, encode_name
from skillglue.model import Source
from skillglue.model.source import rename_classes
from skillglue.model.text import is_iri


def iri_of(name: str) -> str:
    """The id itself, if it is a valid IRI."""
    from pyoxigraph import NamedNode

    try:
        return NamedNode(name if decode_name(name) == name else encode_name(name)).value
    except ValueError:
        return encode_name(name)


def with_stated_ids(source: Source, ids: Mapping[str, str]) -> Source:
    """The source with these ids for some classes. What they went by becomes an alias."""
    if not ids:
        return source
    source = rename_classes(source, ids)
    aliases = {old: new for old, new in ids.items() if old != new and not old.startswith(PLAIN_NAME)}
    return replace(source, aliases={**source.aliases, **aliases})


def with_plain_names(source: Source) -> Source:
    """The source with the ids that `iri_of` encoded as they were. Another framework may use them too."""
    ends = (end for s in source.statements for end in (s.subject, *s.objects))
    names = chain(ends, *(taxonomy.classes for taxonomy in source.taxonomies))
    spellings = chain(((name, name) for name in names), source.aliases.items())
    plain = {name: decode_name(iri) for iri, name in spellings if iri.startswith(PLAIN_NAME)}
    local = {old for old, new in plain.items() if not is_iri(new)}
    taxonomies = [t if local.isdisjoint(t.classes) else replace(t, local_ids=True) for t in source.taxonomies]
    return with_stated_ids(replace(source, taxonomies=taxonomies), plain)
