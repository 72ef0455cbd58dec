"""The catalog at one revision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from skillglue.catalog import Catalog
from skillglue.model import Finding, ObjectRecord, Severity
from skillglue.store.edits import Edit, basis_of, location_of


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
        everything = {**self.edits, **{edit.id: edit for edit in edits}}
        start, lapsed = self.catalog, [*self.lapsed]
        # An edit may have brought tags of its own, which must go with it. So go back to the sources.
        if len(everything) < len(self.edits) + len(edits):
            edits = sorted(everything.values(), key=lambda edit: edit.turn)
            everything, start, lapsed = {edit.id: edit for edit in edits}, self.base, []
        records, removed = [], []
        for edit in edits:
            if edit.basis != basis_of(self.base, edit.id):
                if edit.record or edit.id in self.base.objects:
                    lapsed.append(edit.id)
            elif edit.record:
                records.append(edit.record)
            elif edit.basis:
                removed.append(edit.id)
        catalog = start.with_objects(records, removed) if records or removed else start
        return replace(self, revision=revision, catalog=catalog, edits=everything, lapsed=tuple(lapsed))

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
