"""The item tree of an IMS content package's manifest, with the metadata that each item points to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from skillglue.formats.fields import contributions, decode_name, one_line
from skillglue.formats.markup import Element, all_text, attribute, children, folded_name
from skillglue.formats.objects import lom
from skillglue.formats.objects.notes import COMPETENCIES, Notes, Omitted
from skillglue.formats.objects.packages.canvas import CanvasModules
from skillglue.formats.objects.packages.item_ids import decode_item_id
from skillglue.formats.objects.packages.package_files import PackageFiles
from skillglue.formats.repeated_ids import renamed_duplicate
from skillglue.model import (
    NO_METADATA,
    Aspect,
    InputError,
    Location,
    Metadata,
    ObjectRecord,
    Severity,
    Tag,
    TagKind,
)

# In a package, a resource for the teacher alone is a guide or an answer key.
_STAFF = (*lom.INSTRUCTORS, "teacher", "author", "manager")
_STANDARD_PARTS = {
    *("title", "item", "metadata", "prerequisites", "sequencing", "presentation", "completionthreshold"),
    *("data", "maxtimeallowed", "timelimitaction", "datafromlms", "masteryscore"),
}
_Key = TypeVar("_Key", bound=Hashable)
_Description = tuple[list[ObjectRecord], Omitted]


@dataclass(slots=True, eq=False)
class ManifestItem:
    id: str
    title: str
    element: Element
    location: Location
    parent: "ManifestItem | None"
    records: list[ObjectRecord]  # metadata on the item, which for a container describes all that is in it
    content: list[ObjectRecord] | None = None  # metadata on its resource; None if it delivers nothing
    # Its own content and its descendants' are Manifest.contents[start:stop].
    start: int = 0
    stop: int = 0
    items: list["ManifestItem"] = field(default_factory=list)
    status: str = ""  # one of STATUSES, if learners never see it
    omitted: Omitted = field(default_factory=list)  # what was not read of it


class Manifest:
    """The default organisation as a tree, whose root stands for the whole package."""

    def __init__(self, files: PackageFiles, notes: Notes) -> None:
        self._files, self._notes = files, notes
        root = files.manifest
        self._resources = {
            attribute(entry, "identifier"): entry
            for entry in root.iter("{*}resource")
            if folded_name(next(entry.iterancestors()).tag) == "resources"
        }
        self._inner = {attribute(inner, "identifier"): inner for inner in root.iterdescendants("{*}manifest")}
        self._described: dict[Element, _Description] = {}
        self._files_read: dict[str, _Description] = {}
        self.canvas = CanvasModules(files)
        self.contents: list[ManifestItem] = []  # the items that deliver something, in order
        self.by_id: dict[str, ManifestItem] = {}
        self.root = self._walk(root)
        self._withhold_shared_teaching()
        notes.skipped["resources that no item shows"] += len(self._resources) - len(self._described)
        notes.skipped["inner manifests that no item shows"] += len(self._inner)
        notes.skipped["descriptions of single files, apart from their competencies"] += len(
            root.findall(".//{*}file/{*}metadata")
        )

    def _at(self, element: Element) -> Location:
        return self._files.location._replace(line=element.sourceline)

    def _walk(self, manifest: Element) -> ManifestItem:
        organisation = self._organisation(manifest)
        holders = [manifest] if organisation is None else [organisation, manifest]
        records = [record for holder in holders for record in self._records(holder)]
        name = attribute(manifest, "identifier") or self._files.location.file
        root = ManifestItem(name, _title(holders[0]), holders[0], self._at(manifest), None, records)
        root.omitted = self._notes.take_pending()
        elements = children(*holders[:-1])["item"] or self._described_resources()
        pending = [(root, iter(elements))]
        while pending:
            parent, rest = pending[-1]
            if (element := next(rest, None)) is None:
                parent.stop = len(self.contents)
                pending.pop()
            else:
                item, inner = self._item(element, parent)
                item.omitted, item.status = self._notes.take_pending(), self._status(item, parent)
                parent.items.append(item)
                pending.append((item, iter(inner)))
        return root

    def _status(self, item: ManifestItem, parent: ManifestItem) -> str:
        if item.id in self.canvas.unpublished:
            return "unpublished"
        stated = (record.metadata.status for record in (*item.records, *(item.content or ())))
        return parent.status or next(filter(None, stated), "")

    def _withhold_shared_teaching(self) -> None:
        """Items that open one resource with different parameters may each show only a piece of it."""
        showing = defaultdict(list)
        for item in self.contents:
            if reference := attribute(item.element, "identifierref"):
                showing[reference].append(item)
        for reference, items in showing.items():
            records = items[0].content or []
            ways = {attribute(item.element, "parameters") for item in items}
            if len(ways) > 1 and any(
                record.teaches or record.contributions or record.minutes for record in records
            ):
                message = (
                    f"{len(items)} items open the resource {reference!r} with different parameters, so none "
                    "gets its competencies or study time. State those on each item."
                )
                aspects = Aspect.TEACHING, Aspect.STUDY_TIME
                self._notes.unread("shared-resource", message, items[0].location, *aspects)
                self._notes.assign([item.id for item in items])
                for item in items:
                    item.content = [
                        record._replace(teaches=(), contributions=(), minutes=None) for record in records
                    ]

    def _described_resources(self) -> list[Element]:
        """A package with no items is a plain collection, of which those with metadata can be told apart."""
        return [entry for entry in self._resources.values() if children(entry)["metadata"]]

    def _organisation(self, manifest: Element) -> Element | None:
        groups = children(manifest)["organizations"]
        found = children(*groups)
        organisations = found["organization"] + found["tableofcontents"]
        if not organisations:
            return None
        self._notes.skipped["organisations other than the default"] += len(organisations) - 1
        default = attribute(groups[0], "default")
        named = [entry for entry in organisations if attribute(entry, "identifier") == default]
        if default and not named:
            message = f"the default organisation {default!r} is not in the manifest, so the first is read."
            if organisations[1:]:
                self._notes.unread("dangling-reference", message, self._at(groups[0]), *COMPETENCIES)
            else:
                self._notes.warn("dangling-reference", f"{message} Check the id.", self._at(groups[0]))
        return (named or organisations)[0]

    def _item(self, element: Element, parent: ManifestItem) -> tuple[ManifestItem, list[Element]]:
        is_resource = folded_name(element.tag) == "resource"
        reference = attribute(element, "identifier" if is_resource else "identifierref")
        title = _title(element)
        name = self._free_id(
            decode_item_id(attribute(element, "identifier")) or reference or title or "item", element
        )
        records = [] if is_resource else list(self._records(element))
        item = ManifestItem(
            name, title, element, self._at(element), parent, records, start=len(self.contents)
        )
        self.by_id[name] = item
        parts = children(element)
        inner = parts["item"]
        if not is_resource:
            unknown = {name: some for name, some in parts.items() if name not in _STANDARD_PARTS}
            lom.judge_elements(unknown, self._files.location, self._notes)
        if reference and reference not in self._resources and reference in self._inner:
            manifest = self._inner.pop(reference)
            if (organisation := self._organisation(manifest)) is not None:
                item.records += self._records(organisation)
                inner += children(organisation)["item"]
            item.records += self._records(manifest)
        elif reference:
            item.content = self._content(reference, element)
            self.contents.append(item)
        return item, inner

    def _free_id(self, name: str, element: Element) -> str:
        if name not in self.by_id:
            return name
        free = f"{name}#{len(self.by_id) + 1}"
        self._notes.findings.append(renamed_duplicate(name, free, self._at(element)))
        return free

    def _content(self, reference: str, item: Element) -> list[ObjectRecord]:
        resource = self._resources.get(reference)
        if resource is None:
            message = f"the resource {reference!r} is not in the manifest, so the item shows nothing."
            self._notes.warn("dangling-reference", f"{message} Check the id.", self._at(item))
            return []
        return self._read_once(self._described, resource, lambda: self._resource_records(resource))

    def _read_once(
        self, cache: dict[_Key, _Description], key: _Key, read: Callable[[], Iterable[ObjectRecord]]
    ) -> list[ObjectRecord]:
        """What a shared description leaves unread concerns every item that uses it."""
        if key not in cache:
            earlier = self._notes.take_pending()
            cache[key] = list(read()), self._notes.take_pending()
            self._notes.pending = earlier
        records, omitted = cache[key]
        self._notes.pending += omitted
        return records

    def _resource_records(self, resource: Element) -> Iterator[ObjectRecord]:
        """Its own records, and what its files require and teach. The rest of theirs describes a file."""
        yield from self._records(resource)
        for file in children(resource)["file"]:
            for record in self._records(file):
                if record.requires or record.teaches or record.contributions:
                    yield record._replace(id="", title="", minutes=None, metadata=NO_METADATA)
            if attribute(resource, "type").startswith("imswl_") and (url := self._link_address(file)):
                yield ObjectRecord("", "", None, (), None, self._at(file), Metadata(url=url))

    def _link_address(self, file: Element) -> str:
        """Where a web link leads. No verdict depends on it, so a damaged link stops nothing."""
        try:
            link = self._files.xml(attribute(file, "href"))
        except InputError:
            link = None
        urls = [] if link is None else children(link)["url"]
        self._notes.skipped["web links that cannot be read"] += not urls
        return attribute(urls[0], "href") if urls else ""

    def _records(self, holder: Element) -> Iterator[ObjectRecord]:
        for metadata in children(holder)["metadata"]:
            for element in lom.records_in(metadata):
                yield lom.read_record(element, self._files.location, self._notes, _STAFF)
            if standards := contributions(
                {TagKind.ADDRESSES: map(_standard, metadata.iter("{*}labelledGUID"))}
            ):
                yield ObjectRecord("", "", None, (), None, self._at(metadata), contributions=standards)
            for pointer in children(metadata)["location"]:
                if path := all_text(pointer).strip():
                    yield from self._external(path, pointer)

    def _external(self, path: str, pointer: Element) -> list[ObjectRecord]:
        bases = [attribute(ancestor, "base") for ancestor in pointer.iterancestors()]
        based = "".join(base.rstrip("/") + "/" for base in reversed(bases) if base) + path
        return self._read_once(self._files_read, based, lambda: self._read_file(based, path, pointer))

    def _read_file(self, based: str, path: str, pointer: Element) -> list[ObjectRecord]:
        fault = "is not in the package"
        try:
            for spelling in dict.fromkeys((based, path)):  # some tools ignore xml:base
                if (root := self._files.xml(spelling)) is not None:
                    location = self._files.location_of(spelling)
                    elements = lom.records_in(root)
                    if records := [lom.read_record(e, location, self._notes, _STAFF) for e in elements]:
                        return records
                    fault = "holds no LOM record"
        except InputError as error:
            fault = f"cannot be read ({error})"
        message = (
            f"the metadata file {path!r} {fault}, so what it requires and teaches is unknown. Mend that."
        )
        aspects = (*COMPETENCIES, Aspect.STUDY_TIME)
        self._notes.unread("missing-metadata", message, self._at(pointer), *aspects, severity=Severity.ERROR)
        self._notes.skipped["metadata files that are missing or unreadable"] += 1
        return []


def _standard(alignment: Element) -> Tag | None:
    """The standard that a cartridge's `labelledGUID` names."""
    name, label = (one_line(alignment.findtext(f"{{*}}{part}") or "") for part in ("GUID", "label"))
    return Tag(decode_name(name), label) if name else None


def _title(element: Element) -> str:
    return one_line(" ".join(map(all_text, children(element)["title"][:1]))) or attribute(element, "title")
