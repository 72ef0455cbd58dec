"""SCORM 1.2, SCORM 2004 and Common Cartridge packages as a sequence of learning objects.

Each item that delivers a resource is an object. A container, and the package itself, passes what it requires
to everything inside it, and teaches only once everything inside it is done.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import chain
from typing import NamedTuple, cast

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.objects.elements import Element, all_text, attribute, children, folded_name
from skillglue.formats.objects.fields import Choices, distinct, one_line
from skillglue.formats.objects.notes import Notes
from skillglue.formats.packages import aicc_script
from skillglue.formats.packages.aicc_script import all_of
from skillglue.formats.packages.manifest import Item, Manifest
from skillglue.formats.packages.package_files import PackageFiles
from skillglue.formats.packages.sequencing import Sequencing
from skillglue.model import (
    COMPLETED,
    NO_METADATA,
    Finding,
    LimitError,
    Location,
    Metadata,
    ObjectRecord,
    Severity,
    Source,
    Tag,
    UnknownFormatError,
)

MAX_REQUIREMENTS = 5_000_000  # tags over all items, once containers are spelled out
_CANVAS_MODULES = "course_settings/module_meta.xml"
_FIELDS = tuple(field.name for field in fields(Metadata))
_INHERITED = ("languages", "contributors", "ages", "levels", "licences")  # true of each part of a whole


def recognises(content: Content) -> bool:
    return content.syntax == "zip" or content.element_names[:1] == ["manifest"]


def read(document: Document) -> Source:
    """An imsmanifest.xml, or a zip file that holds one."""
    files, notes = PackageFiles(document), Notes()
    if folded_name(files.manifest.tag) != "manifest" or not any(
        children(files.manifest)[name] for name in ("organizations", "resources")
    ):
        message = "it is not the manifest of a content package. Export the package again."
        raise UnknownFormatError(message, files.location)
    manifest = Manifest(files, notes)
    objects = list(_sequence(manifest, _Prerequisites(manifest, files, notes), notes))
    if not objects:
        message = "the package lists no item that shows a resource, so it holds no learning object."
        notes.findings.append(Finding("empty-package", Severity.INFO, message, files.location))
    return notes.source(document.name, _standard(files.manifest), objects)


def _standard(manifest: Element) -> str:
    stated = " ".join(all_text(entry) for entry in manifest.iterfind("{*}metadata/{*}schemaversion"))
    clues = " ".join((*manifest.nsmap.values(), stated)).lower()
    if "imscc" in clues:
        return "Common Cartridge"
    if "adlcp_v1p3" in clues or "2004" in stated:
        return "SCORM 2004"
    return "SCORM 1.2" if "adlcp_rootv1p2" in clues else "IMS content package"


class _Prerequisites:
    """Which items must be completed before an item."""

    def __init__(self, manifest: Manifest, files: PackageFiles, notes: Notes) -> None:
        self._manifest, self._notes = manifest, notes
        self._budget = MAX_REQUIREMENTS
        self._location = files.location  # of the item whose prerequisites are being read
        self._done = [(Tag(COMPLETED + item.id, item.title),) for item in manifest.contents]
        elements = {name: item.element for name, item in manifest.by_id.items()}
        self._sequencing = Sequencing(files.manifest, elements, self._completed, notes)
        self._modules: defaultdict[str, list[str]] = defaultdict(list)
        if (modules := files.xml(_CANVAS_MODULES)) is not None:
            for module in modules:
                earlier = module.iterfind("{*}prerequisites/{*}prerequisite/{*}identifierref")
                self._modules[attribute(module, "identifier")] += (all_text(e).strip() for e in earlier)

    def of(self, item: Item) -> Choices | None:
        self._location = item.location
        scripts = [one_line(all_text(script)) for script in children(item.element)["prerequisites"]]
        if attribute(item.element, "prerequisites"):  # where SCORM 1.1 put them
            scripts.append(attribute(item.element, "prerequisites"))
        return _united(
            *(self._script(script) for script in scripts),
            *map(self._completed, self._modules.get(item.id, ())),
            self._sequencing.requirements(item.id, item.location),
        )

    def _script(self, script: str) -> Choices:
        if script in self._manifest.by_id:  # real ids hold spaces and brackets
            return self._completed(script)
        return aicc_script.choices(script, self._completed, self._location, self._notes)

    def _completed(self, name: str) -> Choices:
        item = self._manifest.by_id.get(name)
        if item is None:
            message = f"the prerequisite {name!r} is no item of this package. Check the id."
            self._notes.findings.append(
                Finding("dangling-reference", Severity.ERROR, message, self._location)
            )
            return ((Tag(COMPLETED + name),),)
        return self.contents_of(item) if item.content is None else (self._done[item.start],)

    def contents_of(self, container: Item) -> Choices:
        return self.counted(tuple(self._done[container.start : container.stop]), container.location)

    def counted(self, choices: Choices, location: Location) -> Choices:
        self._budget -= sum(map(len, choices))
        if self._budget < 0:
            message = f"the items have more than the limit of {MAX_REQUIREMENTS:,} requirements. Split it."
            raise LimitError(message, location)
        return choices


class _Inheritance(NamedTuple):
    """What the containers around an item pass to it."""

    requires: Choices | None = None
    metadata: Metadata = NO_METADATA
    # The records of those that hold nothing else, and so describe this very item. The nearest is first.
    records: tuple[ObjectRecord, ...] = ()


def _sequence(manifest: Manifest, prerequisites: _Prerequisites, notes: Notes) -> Iterator[ObjectRecord]:
    minutes_before = [0.0]  # running total over the objects so far
    # An entry with a number closes its container; the number counts the objects that came before it.
    pending: list[tuple[Item, _Inheritance, int | None]] = [(manifest.root, _Inheritance(), None)]
    while pending:
        item, outer, opened = pending.pop()
        record = None
        if opened is not None:
            counted = minutes_before[-1] - minutes_before[opened]
            record = _whole(item, outer, counted, manifest, prerequisites)
        else:
            inner = _inheritance(item, outer, prerequisites)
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
                record = _described(item, [*inner.records, *item.content], inner)
        if record:
            prerequisites.counted(cast(Choices, record.requires or ()), item.location)
            minutes_before.append(minutes_before[-1] + (record.minutes or 0))
            yield record


def _inheritance(item: Item, outer: _Inheritance, prerequisites: _Prerequisites) -> _Inheritance:
    stated = (cast(Choices | None, record.requires) for record in item.records)
    requires = _united(outer.requires, prerequisites.of(item), *stated)
    if item.stop - item.start == 1:
        return _Inheritance(requires, outer.metadata, (*item.records, *outer.records))
    return _Inheritance(
        requires, _merged([record.metadata for record in item.records], outer.metadata, _INHERITED)
    )


def _teaches_as_a_whole(item: Item) -> bool:
    size = item.stop - item.start
    has_contents = size > 1 or (size == 0 and item.parent is None)  # a package may list no items
    return has_contents and any(record.teaches for record in item.records)


def _described(item: Item, records: Sequence[ObjectRecord], inherited: _Inheritance) -> ObjectRecord:
    """One object from several descriptions. Competencies are united; otherwise the nearest is believed."""
    own = {id(record) for record in (*item.records, *(item.content or ()))}
    records = sorted(records, key=lambda record: id(record) not in own)
    return ObjectRecord(
        item.id,
        item.title or next((record.title for record in records if record.title), ""),
        _united(inherited.requires, *(cast(Choices | None, record.requires) for record in records)),
        all_of(cast(Choices, record.teaches) for record in records),
        next((record.minutes for record in records if record.minutes is not None), None),
        item.location,
        _merged([record.metadata for record in records], inherited.metadata, _FIELDS),
    )


def _whole(
    item: Item, inherited: _Inheritance, counted: float, manifest: Manifest, prerequisites: _Prerequisites
) -> ObjectRecord:
    """The object that follows a container's contents, needs them all, and teaches what the container does."""
    record = _described(item, item.records, inherited)
    contents = prerequisites.contents_of(item)
    if not contents:
        return record
    taken = item.content is not None or (item.parent is None and item.id in manifest.by_id)
    return record._replace(
        id=f"{item.id}#whole" if taken else item.id,
        requires=contents,
        minutes=max(0.0, (record.minutes or 0) - counted),
    )


def _united(*requirements: Choices | None) -> Choices | None:
    stated = [choices for choices in requirements if choices is not None]
    return None if not stated else stated[0] if len(stated) == 1 else all_of(stated)


def _merged(nearest_first: list[Metadata], outer: Metadata, names: Sequence[str]) -> Metadata:
    if not nearest_first:
        return outer
    layers = [*nearest_first, outer]
    values = {name: next(filter(None, (getattr(layer, name) for layer in layers)), None) for name in names}
    # A licence on any layer binds the user, so none is dropped.
    values["licences"] = distinct(chain.from_iterable(layer.licences for layer in layers))
    return Metadata(**{name: value for name, value in values.items() if value})
