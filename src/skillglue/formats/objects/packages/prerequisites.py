"""Which items of a package must be completed before an item, by SCORM's rules and by Canvas's."""

from collections.abc import Iterable
from itertools import chain

from skillglue.formats.fields import Choices, one_line
from skillglue.formats.markup import all_text, attribute, children
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.packages import aicc_script
from skillglue.formats.objects.packages.aicc_script import all_of
from skillglue.formats.objects.packages.manifest import Manifest, ManifestItem
from skillglue.formats.objects.packages.package_files import PackageFiles
from skillglue.formats.objects.packages.sequencing import Sequencing
from skillglue.model import COMPLETED, LimitError, Location, Severity, Tag

MAX_REQUIREMENTS = 5_000_000  # tags over all items, once containers are spelled out
_NEVER_SEEN = ("unpublished", "for instructors")  # a container is complete without these


class Prerequisites:
    """Which items must be completed before an item."""

    def __init__(self, manifest: Manifest, files: PackageFiles, notes: Notes) -> None:
        self._manifest, self._notes = manifest, notes
        self._budget = MAX_REQUIREMENTS
        self._location = files.location  # of the item whose prerequisites are being read
        self._done = [(Tag(COMPLETED + item.id, item.title),) for item in manifest.contents]
        elements = {name: item.element for name, item in manifest.by_id.items()}
        self._sequencing = Sequencing(files.manifest, elements, self._completed, notes)
        # A LOM relation names a resource by its record's identifier, which is not its item's.
        self._items_by_alias: dict[str, dict[str, Tag]] = {}
        for item, (done,) in zip(manifest.contents, self._done, strict=True):
            aliases = (record.id for record in (*item.records, *(item.content or ())))
            for alias in filter(None, (*aliases, attribute(item.element, "identifierref"))):
                self._items_by_alias.setdefault(COMPLETED + alias, {})[item.id] = done

    def of(self, item: ManifestItem) -> Choices | None:
        self._location = item.location
        scripts = [one_line(all_text(script)) for script in children(item.element)["prerequisites"]]
        if attribute(item.element, "prerequisites"):  # where SCORM 1.1 put them
            scripts.append(attribute(item.element, "prerequisites"))
        module = self._manifest.canvas.by_id.get(item.id)
        return unite(
            *(self._script(script) for script in scripts),
            *map(self._module_completed, module.prerequisites if module else ()),
            self._earlier_in_module(item),
            self._sequencing.requirements(item.id, item.location),
        )

    def with_item_ids(self, requires: Choices | None) -> Choices | None:
        """A record's requirements, with the items that show each resource that they name."""

        def items(tag: Tag) -> Iterable[Tag]:
            is_item = tag.name.removeprefix(COMPLETED) in self._manifest.by_id
            return (tag,) if is_item else self._items_by_alias.get(tag.name, {"": tag}).values()

        return requires and tuple(tuple(chain.from_iterable(map(items, choice))) for choice in requires)

    def _module_completed(self, name: str) -> Choices:
        """Canvas passes over a module that is not published."""
        canvas = self._manifest.canvas
        if name in canvas.unpublished:
            return ()
        module = canvas.by_id.get(name)
        if not module or not module.completed_by:
            return self._completed(name)
        needed = all_of(
            self._completed(item) for item in module.completed_by if item not in canvas.unpublished
        )
        return (tuple(chain(*needed)),) if needed and module.one_is_enough else needed

    def _earlier_in_module(self, item: ManifestItem) -> Choices | None:
        module = self._manifest.canvas.by_id.get(item.parent.id) if item.parent else None
        if not module or not module.is_sequential:
            return None
        others = filter(None, map(self._manifest.by_id.get, module.completed_by))
        earlier = (other for other in others if other.start < item.start and other.status not in _NEVER_SEEN)
        return all_of(self._completed(other.id) for other in earlier) or None

    def _script(self, script: str) -> Choices:
        if script in self._manifest.by_id:  # real ids hold spaces and brackets
            return self._completed(script)
        return aicc_script.choices(script, self._completed, self._location, self._notes)

    def _completed(self, name: str) -> Choices:
        item = self._manifest.by_id.get(name)
        if item is None:
            message = f"the prerequisite {name!r} is no item of this package. Check the id."
            self._notes.warn("dangling-reference", message, self._location, Severity.ERROR)
            return ((Tag(COMPLETED + name),),)
        return self.contents_of(item) if item.content is None else (self._done[item.start],)

    def contents_of(self, container: ManifestItem) -> Choices:
        places = range(container.start, container.stop)
        shown = (self._done[at] for at in places if self._manifest.contents[at].status not in _NEVER_SEEN)
        return self.charge(tuple(shown), container.location)

    def charge(self, choices: Choices, location: Location) -> Choices:
        """Count requirements against the limit, and give them back."""
        self._budget -= sum(map(len, choices))
        if self._budget < 0:
            message = f"the items have more than the limit of {MAX_REQUIREMENTS:,} requirements. Split it."
            raise LimitError(message, location)
        return choices


def unite(*requirements: Choices | None) -> Choices | None:
    stated = [choices for choices in requirements if choices is not None]
    return None if not stated else stated[0] if len(stated) == 1 else all_of(stated)
