"""What a store needs in order to put its changes on top of a catalog."""

from collections.abc import Collection, Sequence
from copy import copy

from pyroaring import BitMap

from skillglue.catalog.catalog import Catalog
from skillglue.catalog.loading import with_ignored
from skillglue.index.cells import SEPARATOR, note_openings, split_cell
from skillglue.index.identity import (
    claim_order,
    clashing_ids,
    find_copies,
    id_prefixes,
    local_labels,
    with_class_ids,
    with_object_ids,
)
from skillglue.index.lessons.joining import with_lesson_ids
from skillglue.index.patching import patch_index
from skillglue.index.schemes import is_scoped, listed_tags
from skillglue.index.unread import UnreadPart, failed_inferences, find_unread_parts, without_objects
from skillglue.model import COMPLETED, Finding, ReadOptions, Source, Tag, Tags

__all__ = [
    "SEPARATOR",
    "claim_order",
    "clashing_ids",
    "find_copies",
    "id_prefixes",
    "local_labels",
    "match_tags",
    "note_openings",
    "pin_object",
    "resolve_scheme_codes",
    "scheme_codes",
    "split_cell",
    "with_class_ids",
    "with_findings",
    "with_lesson_ids",
    "with_object_ids",
    "with_places",
    "with_sources",
]


def with_sources(catalog: Catalog, sources: Sequence[Source], options: ReadOptions) -> Catalog | None:
    """The catalog of other sources, if they differ so little that this one, unedited, can be patched."""
    index = patch_index(catalog._index, with_ignored(sources, options))
    return None if index is None else Catalog(index)


def with_places(catalog: Catalog, places: Sequence[tuple[str, str]]) -> Catalog:
    """In the default sequence, each pair's first object goes just before its second, if both are there."""
    index = copy(catalog._index)
    position = index.objects.position
    order = sorted(position, key=position.__getitem__)
    for name, following in places:
        if name != following and name in position and following in position:
            order.remove(name)
            order.insert(order.index(following), name)
    index.objects = copy(index.objects)
    index.objects.position = {name: position[name] for name in order}
    return Catalog(index)


def with_findings(
    edited: Catalog, base: Catalog, findings: Sequence[Finding], ignore: Collection[str]
) -> Catalog:
    """A catalog that edits have made of `base`, with these findings about them in place of earlier ones.

    An edited object keeps what its file left unread, since whoever edited it did not see that either.
    """
    own, index = base._index, copy(edited._index)
    if not (findings or own.unread or index.statement_findings is not own.statement_findings):
        return edited
    objects, in_files = index.objects, list(find_unread_parts(base.sources, own.objects))
    index.unread = [
        *without_objects(in_files, own.everything - index.everything),
        *failed_inferences(objects, sorted(objects.findings)),
        *(
            UnreadPart(f, BitMap(objects.position[name] for name in f.objects or () if name in objects))
            for f in findings
            if f.bears_on and f.code not in ignore
        ),
    ]
    index.statement_findings = [*own.statement_findings, *findings] if findings else own.statement_findings
    return Catalog(index)


def match_tags(catalog: Catalog, tags: Tags) -> list[list[Tag]]:
    """Tags as choices of class ids, each labelled as it was typed. One that fits no single class stays."""
    names = catalog._index.names

    def match(tag: Tag) -> Tag:
        _, found = names.meant_by(tag)
        if len(found) != 1 or (name := names.ids[found[0]]) == tag.name:
            return tag
        return Tag(name, tag.label or tag.name) if found[0] < len(names.classes.ids) else Tag(name, tag.label)

    entries = [map(Tag, entry) for entry in names.split(tags)] if isinstance(tags, str) else tags
    return [[match(tag) for tag in entry] for entry in entries]


def pin_object(catalog: Catalog, required: Tag) -> Tag:
    """A requirement that is an object's id, as that object's completion, which can follow a new id."""
    names = catalog._index.names
    is_class = required.name not in names.owners and names.candidates(required.name)
    return Tag(COMPLETED + required.name) if required.name in catalog.objects and not is_class else required


def scheme_codes(catalog: Catalog) -> dict[str, str]:
    """The id of each class that is only a code in objects' tags, and that code with its scheme in front."""
    return {code: _with_scheme(code, scheme) for code, scheme in catalog._index.names.own_schemes.items()}


def resolve_scheme_codes(catalog: Catalog) -> dict[str, str]:
    """The class that each code in objects' tags now means, by the code with its scheme in front."""
    index = catalog._index
    tags = dict.fromkeys(tag for record in index.objects.records for tag in listed_tags(record) if tag.scheme)
    meant = ((tag, index.names.meant_by(tag)[1]) for tag in filter(is_scoped, tags))
    return {
        _with_scheme(t.name, t.scheme): index.names.ids[found[0]] for t, found in meant if len(found) == 1
    }


def _with_scheme(code: str, scheme: str) -> str:
    return f"{scheme}:{code.removeprefix(f'{scheme}:')}"
