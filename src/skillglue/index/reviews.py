"""Matching review rows to objects and classes, and settling which of them are in force."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from skillglue.index.cells import refuse_choices
from skillglue.index.directory import ObjectDirectory
from skillglue.index.names import Names
from skillglue.model import Aspect, Finding, InputError, Severity, Source, Statement
from skillglue.model.reviews import REQUIRES, ReviewRow
from skillglue.model.source import CHANGES

_Key = tuple[str, str, tuple[str, ...]]


class Reviews:
    """The sources' review rows, by id. A name that fits no one object or class stays as it was typed."""

    def __init__(self, names: Names, objects: ObjectDirectory) -> None:
        self._names = names
        self._objects = objects
        sources = names.classes.sources
        self.rows = self.resolve(row for source in sources for row in source.review_rows)
        self._findings: dict[str, list[Finding]] = {}
        self.decided = self._settle([row for row in self.rows if row.accepted is not None])
        self.accepted_tags: dict[str, list[ReviewRow]] = {}  # by object
        for row in self.decided.values():
            if row.accepted and row.is_tag:
                self.accepted_tags.setdefault(row.item, []).append(row)
                if (
                    row.item not in self._objects.titles and row.location.file != CHANGES
                ):  # a store tracks its own
                    self._note_unknown_object(row)

    def typed_statements(self) -> list[Statement]:
        """What the accepted mappings state, as a table's rows do: unknown names are yet to be reported."""
        accepted = (row for row in self.decided.values() if row.accepted and not row.is_tag)
        return [s._replace(objects=("; ".join(s.objects),)) for row in accepted for s in row.statements()]

    def with_findings(self, source: Source) -> Source:
        found = self._findings.get(source.name)
        return replace(source, findings=[*source.findings, *found]) if found else source

    @cached_property
    def pending(self) -> list[ReviewRow]:
        """The complete rows that nobody has decided, each once."""
        rows = {row.key: row for row in reversed(self.rows) if row.relation and row.classes}
        return [
            row for key, row in reversed(rows.items()) if row.accepted is None and key not in self.decided
        ]

    def resolve(self, rows: Iterable[ReviewRow]) -> list[ReviewRow]:
        """A cell that lists several tags, or several classes to map from, gives a row for each."""
        number, resolved = self._names.number, []
        for row in rows:
            is_plain = row.item in (self._objects.plain_ids if row.is_tag else number)
            if is_plain and all(map(number.__contains__, row.classes)):
                resolved.append(row)
                continue
            try:
                resolved += self._resolve_tag(row) if row.is_tag else self._resolve_mapping(row)
            except InputError:
                if row.accepted:
                    raise
                resolved.append(row)
        return resolved

    def _resolve_tag(self, row: ReviewRow) -> list[ReviewRow]:
        entries = [row.classes] if len(row.classes) != 1 else self._entries(row.classes[0], row)
        if row.relation != REQUIRES:
            refuse_choices(entries, " or ".join(row.classes), row.location)
        name = self._objects.find(row.item, row.item_label)
        return [row._replace(item=name, classes=tuple(map(self._id, entry))) for entry in entries] or [row]

    def _resolve_mapping(self, row: ReviewRow) -> list[ReviewRow]:
        items, others = (self._listed(cells, row) for cells in ((row.item,), row.classes))
        if not (items and others):
            return [row]
        if row.relation != "same" or len(items) == 1:
            return [row._replace(item=item, classes=others) for item in items]
        if len(others) > 1:
            message = "both sides list several classes. A split has one class on one side, and its parts."
            raise InputError(message, row.location)
        return [row._replace(item=others[0], classes=items, item_label=row.label, label=row.item_label)]

    def _entries(self, cell: str, row: ReviewRow) -> list[tuple[str, ...]]:
        # With no taxonomy the classes are the objects' tags, not yet known. Their label is their id.
        is_whole = cell in self._names.number or (cell == row.label and not self._names.classes.defined)
        return [(cell,)] if is_whole else self._names.split(cell, row.location)

    def _listed(self, cells: Iterable[str], row: ReviewRow) -> tuple[str, ...]:
        entries = [entry for cell in cells for entry in self._entries(cell, row)]
        refuse_choices(entries, "; ".join(cells), row.location)
        return tuple(dict.fromkeys(map(self._id, chain(*entries))))

    def _id(self, text: str) -> str:
        found = self._names.candidates(text)
        return self._names.ids[found[0]] if len(found) == 1 else text

    def _settle(self, rows: Sequence[ReviewRow]) -> dict[_Key, ReviewRow]:
        """A decision made in a store overrules a file's. Where files disagree, the row is not in force."""
        in_store = {row.key: row for row in rows if row.location.file == CHANGES}
        decided: dict[_Key, ReviewRow] = {}
        for row in (row for row in rows if row.key not in in_store):
            if (earlier := decided.setdefault(row.key, row)).accepted != row.accepted:
                yes, no = (row, earlier) if row.accepted else (earlier, row)
                message = f"the row is accepted, but {no.location} rejects the same. Change one decision."
                self._note(yes, Finding("conflicting-decisions", Severity.WARNING, message, yes.location))
                decided[row.key] = no
        return decided | in_store

    def _note_unknown_object(self, row: ReviewRow) -> None:
        message = f"no object has the id “{row.item}”, so its accepted tag is not in force. "
        message += "Correct the id, or load its file."
        self._note(row, Finding("unknown-object", Severity.WARNING, message, row.location))

    def _note(self, row: ReviewRow, finding: Finding) -> None:
        """About an accepted row that is left out. That could hide a gap only if it is a requirement."""
        bears_on = (Aspect.REQUIREMENTS,) if row.relation == REQUIRES else ()
        objects = (row.item,) if row.is_tag and row.item in self._objects.titles else None
        finding = replace(finding, bears_on=bears_on, objects=objects)
        self._findings.setdefault(row.location.file, []).append(finding)
