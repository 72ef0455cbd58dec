"""SCORM 1.2, SCORM 2004 and Common Cartridge packages as a sequence of learning objects.

Each item that delivers a resource is an object. A container, and the package itself, passes what it requires
to everything inside it, and teaches only once everything inside it is done.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import NamedTuple, cast

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.fields import Choices, contributions, distinct
from skillglue.formats.markup import Element, all_text, children, folded_name
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.packages.aicc_script import all_of
from skillglue.formats.objects.packages.manifest import Manifest, ManifestItem
from skillglue.formats.objects.packages.package_files import PackageFiles
from skillglue.formats.objects.packages.prerequisites import Prerequisites, unite
from skillglue.model import (
    NO_METADATA,
    NO_SCHEDULE,
    Metadata,
    ObjectRecord,
    Severity,
    Source,
    Tag,
    UnknownFormatError,
)

_FIELDS = tuple(field.name for field in fields(Metadata))
_INHERITED = ("languages", "contributors", "ages", "levels", "licences")  # true of each part of a whole


def recognises(content: Content) -> bool:
    return content.syntax == "zip" or content.element_names[:1] == ["manifest"]


def read(document: Document) -> Source:
    """An imsmanifest.xml, or a zip file that holds one."""
    files, notes = PackageFiles(document), Notes(document.options)
    if folded_name(files.manifest.tag) != "manifest" or not any(
        children(files.manifest)[name] for name in ("organizations", "resources")
    ):
        message = "it is not the manifest of a content package. Export the package again."
        raise UnknownFormatError(message, files.location)
    manifest = Manifest(files, notes)
    objects = list(_sequence(manifest, Prerequisites(manifest, files, notes), notes))
    if not objects:
        message = "the package lists no item that shows a resource, so it holds no learning object."
        notes.warn("empty-package", message, files.location, Severity.INFO)
    titles = [manifest.root.title, *(record.title for record in manifest.root.records)]
    source = notes.source(document.name, _standard(files.manifest), objects)
    return replace(source, title=" / ".join(dict.fromkeys(filter(None, titles))))


def _standard(manifest: Element) -> str:
    stated = " ".join(all_text(entry) for entry in manifest.iterfind("{*}metadata/{*}schemaversion"))
    clues = " ".join((*manifest.nsmap.values(), stated)).lower()
    if "imscc" in clues:
        return "Common Cartridge"
    if "adlcp_v1p3" in clues or "2004" in stated:
        return "SCORM 2004"
    return "SCORM 1.2" if "adlcp_rootv1p2" in clues else "IMS content package"


class _Inheritance(NamedTuple):
    """What the containers around an item pass to it."""

    requires: Choices | None = None
    metadata: Metadata = NO_METADATA
    # The records of those that hold nothing else, and so describe this very item. The nearest is first.
    records: tuple[ObjectRecord, ...] = ()


def _sequence(manifest: Manifest, prerequisites: Prerequisites, notes: Notes) -> Iterator[ObjectRecord]:
    minutes_before = [0.0]  # running total over the objects so far
    # An entry with a number closes its container; the number counts the objects that came before it.
    pending: list[tuple[ManifestItem, _Inheritance, int | None]] = [(manifest.root, _Inheritance(), None)]
    while pending:
        item, outer, opened = pending.pop()
        record = None
        if opened is not None:
            counted = minutes_before[-1] - minutes_before[opened]
            record = _whole(item, outer, counted, manifest, prerequisites)
        else:
            inner = _inheritance(item, outer, prerequisites)
            if omitted := item.omitted + notes.take_pending():
                notes.assign([each.id for each in manifest.contents[item.start : item.stop]], omitted)
            if _teaches_as_a_whole(item):
                pending.append((item, inner, len(minutes_before) - 1))
            elif item.content is None:
                notes.skipped["containers and headings, which deliver nothing themselves"] += bool(
                    item.parent
                )
            if item.stop - item.start != 1 and not _teaches_as_a_whole(item):
                notes.skipped["containers' metadata, apart from what their items inherit"] += len(
                    item.records
                )
            pending += [(child, inner, None) for child in reversed(item.items)]
            if item.content is not None:
                record = _merge_records(item, [*inner.records, *item.content], inner)
        if record:
            record = record._replace(
                requires=prerequisites.with_item_ids(cast(Choices | None, record.requires))
            )
            prerequisites.charge(cast(Choices, record.requires or ()), item.location)
            minutes_before.append(minutes_before[-1] + (record.minutes or 0))
            yield record


def _inheritance(item: ManifestItem, outer: _Inheritance, prerequisites: Prerequisites) -> _Inheritance:
    stated = (cast(Choices | None, record.requires) for record in item.records)
    requires = unite(outer.requires, prerequisites.of(item), *stated)
    if item.stop - item.start == 1:
        return _Inheritance(requires, outer.metadata, (*item.records, *outer.records))
    return _Inheritance(
        requires, _merge_metadata([record.metadata for record in item.records], outer.metadata, _INHERITED)
    )


def _teaches_as_a_whole(item: ManifestItem) -> bool:
    size = item.stop - item.start
    has_contents = size > 1 or (size == 0 and item.parent is None)  # a package may list no items
    return has_contents and any(record.teaches or record.contributions for record in item.records)


def _merge_records(
    item: ManifestItem, records: Sequence[ObjectRecord], inherited: _Inheritance
) -> ObjectRecord:
    """One object from several descriptions. Competencies are united; otherwise the nearest is believed."""
    own = {id(record) for record in (*item.records, *(item.content or ()))}
    records = sorted(records, key=lambda record: id(record) not in own)
    metadata = _merge_metadata([record.metadata for record in records], inherited.metadata, _FIELDS)
    others: defaultdict[str, list[Tag]] = defaultdict(list)
    for kind, tags in chain.from_iterable(record.contributions for record in records):
        others[kind] += chain(*cast(Choices, tags))
    return ObjectRecord(
        item.id,
        item.title or next((record.title for record in records if record.title), ""),
        unite(inherited.requires, *(cast(Choices | None, record.requires) for record in records)),
        all_of(cast(Choices, record.teaches) for record in records),
        next((record.minutes for record in records if record.minutes is not None), None),
        item.location,
        metadata if metadata.status == item.status else replace(metadata, status=item.status),
        next((record.schedule for record in records if record.schedule != NO_SCHEDULE), NO_SCHEDULE),
        contributions(others),
    )


def _whole(
    item: ManifestItem,
    inherited: _Inheritance,
    counted: float,
    manifest: Manifest,
    prerequisites: Prerequisites,
) -> ObjectRecord:
    """The object that follows a container's contents, needs them all, and teaches what the container does."""
    record = _merge_records(item, item.records, inherited)
    contents = prerequisites.contents_of(item)
    if not contents:
        return record
    taken = item.content is not None or (item.parent is None and item.id in manifest.by_id)
    return record._replace(
        id=f"{item.id}#whole" if taken else item.id,
        requires=contents,
        minutes=max(0.0, (record.minutes or 0) - counted),
    )


def _merge_metadata(nearest_first: list[Metadata], outer: Metadata, names: Sequence[str]) -> Metadata:
    if not nearest_first:
        return outer
    layers = [*nearest_first, outer]
    values = {name: next(filter(None, (getattr(layer, name) for layer in layers)), None) for name in names}
    # A licence on any layer binds the user, so none is dropped.
    values["licences"] = distinct(chain.from_iterable(layer.licences for layer in layers))
    return Metadata(**{name: value for name, value in values.items() if value})
