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
from skillglue.index.patching import patch_index
from skillglue.index.unread import UnreadPart, failed_inferences, find_unread_parts, without_objects
from skillglue.model import Finding, ReadOptions, Source, Tag, Tags

__all__ = [
    "SEPARATOR",
    "claim_order",
    "clashing_ids",
    "find_copies",
    "id_prefixes",
    "local_labels",
    "match_tags",
    "note_openings",
    "split_cell",
    "with_class_ids",
    "with_findings",
    "with_object_ids",
    "with_sources",
]


def with_sources(catalog: Catalog, sources: Sequence[Source], options: ReadOptions) -> Catalog | None:
    """The catalog of other sources, if they differ so little that this one, unedited, can be patched."""
    index = patch_index(catalog._index, with_ignored(sources, options))
    return None if index is None else Catalog(index)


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
