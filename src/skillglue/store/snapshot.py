"""The catalog at one revision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from skillglue.catalog import Catalog
from skillglue.model import Finding, ObjectRecord, Severity
from skillglue.store.edits import Edit, basis_of, location_of

_TAGS = attrgetter("requires", "teaches")


class SourcesVersion(NamedTuple):
    store: str  # its id, since a database that is made again counts its revisions again
    revision: int  # the last that changed a source


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Immutable. It depends only on what the store holds, never on the steps that led there."""

    revision: int
    sources_version: SourcesVersion
    catalog: Catalog
    base: Catalog  # the sources alone
    stored: tuple[str, ...]  # the names of the store's sources
    demo: bool
    edits: dict[str, Edit] = field(default_factory=dict)  # by id, in the order in which they apply
    lapsed: tuple[str, ...] = ()  # objects whose source has changed since their edit

    def edited(self, edits: Sequence[Edit], revision: int) -> "Snapshot":
        """The sources' indexes are shared and patched, never rebuilt."""
        everything = self.edits | {edit.id: edit for edit in edits}
        if again := [edit for edit in edits if edit.id in self.edits]:
            everything = dict(sorted(everything.items(), key=lambda item: item[1].turn))
        patched = self._applied(edits)
        # A removed object keeps its position, so objects that come and go would fill the memory.
        is_bloated = patched.catalog.records_held > len(self.base.objects) + 2 * len(everything)
        if is_bloated or not all(self._leaves_no_trace(edit, patched) for edit in again):
            patched = replace(self, catalog=self.base, lapsed=())._applied(everything.values())
        return replace(patched, revision=revision, edits=everything)

    def _applied(self, edits: Iterable[Edit]) -> "Snapshot":
        records, removed, lapsed = [], [], [*self.lapsed]
        for edit in edits:
            if edit.basis != basis_of(self.base, edit.id):
                if edit.record or edit.id in self.base.objects:
                    lapsed.append(edit.id)
            elif edit.record:
                records.append(edit.record)
            elif edit.id in self.catalog.objects:
                removed.append(edit.id)
        catalog = self.catalog.with_objects(records, removed) if records or removed else self.catalog
        return replace(self, catalog=catalog, lapsed=tuple(lapsed))

    def _leaves_no_trace(self, edit: Edit, patched: "Snapshot") -> bool:
        """Whether the object's earlier edit might never have been made. If not, all edits apply afresh."""
        old = self.edits[edit.id]
        keeps_its_place = old.turn == edit.turn if old.record else not old.basis
        if not (keeps_its_place and old.basis == edit.basis == basis_of(self.base, edit.id)):
            return False
        if old.record and edit.record and _TAGS(old.record) == _TAGS(edit.record):
            return True
        return not self._has_own_classes(edit.id) and not patched._has_own_classes(edit.id)

    def _has_own_classes(self, name: str) -> bool:
        """A tag that the sources lack is a class while an edit has it, as the first one spells it."""
        if (item := self.catalog.objects.get(name)) is None:
            return False
        return any(id not in self.base.classes for id in chain(item.teaches, *item.requires))

    def edits_for(self, changes: Iterable[tuple[str, ObjectRecord | None, str]]) -> list[Edit]:
        """The edits for (id, record, basis) changes, less those that would change nothing."""
        edits = []
        turn = next(reversed(self.edits.values())).turn if self.edits else 0
        for name, record, basis in changes:
            old = self.edits.get(name)
            if old is None or (old.record, old.basis) != (record, basis):
                turn += 1
                edits.append(Edit(name, record, basis, old.turn if old and old.record else turn))
        return edits

    @property
    def findings(self) -> list[Finding]:
        """What loading noticed, and each edit that no longer holds."""
        message = "its source has changed or gone since this object was edited, so the edit no longer holds."
        message += " Make it again if it is still wanted."
        lapsed = [
            Finding("lapsed-edit", Severity.WARNING, message, location_of(name)) for name in self.lapsed
        ]
        return [*self.catalog.findings, *lapsed]
