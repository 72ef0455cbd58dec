"""Judging the columns that were not read by what their cells name."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from skillglue.index.cells import SEPARATOR
from skillglue.index.directory import ObjectDirectory, stated_id
from skillglue.index.objects import Objects
from skillglue.model import Aspect, Finding, InputError, ObjectRecord, Severity, Source
from skillglue.model.further_columns import BY_SHAPE, FurtherColumn, Reach
from skillglue.model.text import fold

_SAMPLE = 2_000  # filled cells of a column, spread evenly


class ColumnJudge:
    """Turns a source's further columns into findings, once all the objects are tagged."""

    def __init__(self, objects: Objects, directory: ObjectDirectory) -> None:
        self._objects, self._named = objects, directory.named

    def judge(self, source: Source) -> Source:
        found = [*filter(None, (self._finding(source, c) for c in source.further_columns))]
        found += self._divided_objects(source)
        if not found and not source.further_columns:
            return source
        superseded = {replace(finding, bears_on=(), objects=None) for finding in found}
        kept = [finding for finding in source.findings if finding not in superseded]
        return replace(source, findings=[*kept, *dict.fromkeys(found)], further_columns=())

    def _finding(self, source: Source, column: FurtherColumn) -> Finding | None:
        filled = [at for at, cell in enumerate(column.cells) if cell]
        if column.reach is Reach.NAMED:
            return self._about_named_objects(column)
        owners: Sequence[ObjectRecord | None] = [None] * len(filled)
        if column.reach is Reach.ROWS:
            owners = _owners(source, column, filled)
        if column.least_share is not None and not self._is_suspect(column, filled, owners):
            return None
        if column.reach is Reach.UNLOADED:
            return replace(column.finding, objects=())
        if column.reach is Reach.INFERRED:
            records = self._objects.records
            ids = [record.id for record in records if record.requires is None]
        else:
            records = list(filter(None, owners))
            twins = (twin for record in records if not record.teaches for twin in self._twins(record))
            ids = [record.id for record in chain(records, twins)]
        return replace(column.finding, objects=tuple(dict.fromkeys(ids))) if ids else None

    def _about_named_objects(self, column: FurtherColumn) -> Finding | None:
        objects, names = self._objects, self._objects.names
        cells = list(filter(None, dict.fromkeys(column.cells)))
        loose = [cell for cell in cells if all(n >= names.classes.defined for n in names.candidates(cell))]
        taught = set(chain.from_iterable(objects.teaches)) if loose else set()
        untaught = (cell for cell in loose if taught.isdisjoint(names.candidates(cell)))
        named = list(filter(None, (self._named(cell) for cell in untaught)))
        if not named or len(named) < (column.least_share or 0) * len(cells):
            return None
        return replace(column.finding, objects=tuple(dict.fromkeys(r.id for same in named for r in same)))

    def _is_suspect(
        self, column: FurtherColumn, filled: Sequence[int], owners: Sequence[ObjectRecord | None]
    ) -> bool:
        step = 1 + len(filled) // _SAMPLE
        sample = list(zip((column.cells[at] for at in filled[::step]), owners[::step], strict=True))
        verdicts = [self._names_others(cell, owner) for cell, owner in sample]
        if column.least_share != BY_SHAPE:
            return bool(sample) and verdicts.count(True) >= (column.least_share or 0) * len(sample)
        is_inferring = self._objects.knowledge.prerequisites and self._objects.names.classes.defined
        # Where a framework gives the requirements, further ones would name its classes.
        if any(verdicts) or (len(filled) < len(column.cells) and not is_inferring):
            return True
        # A full column is harmless if it groups what its rows teach, or if prerequisites give their needs.
        return None in verdicts and not self._objects.knowledge.prerequisites

    def _names_others(self, cell: str, owner: ObjectRecord | None) -> bool | None:
        """None if it names nothing; False if just its own row, or classes above or below the row's."""
        objects, names = self._objects, self._objects.names
        try:
            entries = list(chain.from_iterable(names.split(cell)))
        except InputError:
            entries = SEPARATOR.split(cell)[::2]
        classes = [number for entry in entries for number in names.candidates(entry.strip())]
        records = [record for entry in entries for record in self._named(entry)]
        if owner is None or not (classes or records):
            return bool(classes or records) or None
        rules, taught = objects.knowledge.rules, objects.teaches[objects.position[owner.id]]
        if classes:
            above = set(chain.from_iterable(map(rules.above, taught)))
            return any(n not in above and set(taught).isdisjoint(rules.above(n)) for n in classes)
        return all(record is not owner for record in records)

    def _divided_objects(self, source: Source) -> Iterator[Finding]:
        """A table of requirements alone, for objects of another table, would be read as further objects."""
        if not source.objects or (len(source.objects) == len(self._objects) and _is_one_sheet(source)):
            return
        for _, group in groupby(source.objects, key=lambda record: record.location.within):
            records = list(group)
            if not records[0].location.row or any(record.teaches for record in records):
                continue
            pairs = [
                (record, twin)
                for record in records
                if record.requires
                for twin in self._twins(record)
                if not (record.title and twin.title) or fold(record.title) == fold(twin.title)
            ]
            if pairs and any(twin.teaches or not twin.requires for _, twin in pairs):
                record, twin = pairs[0]
                message = (
                    f"it gives requirements for “{stated_id(record)}”, which is also in {twin.location}. "
                    "They are read as two objects. Put the requirements in that table."
                )
                ids = tuple(dict.fromkeys(each.id for pair in pairs for each in pair))
                bears_on = (Aspect.REQUIREMENTS,)
                yield Finding("divided-object", Severity.WARNING, message, record.location, bears_on, ids)

    def _twins(self, record: ObjectRecord) -> Iterable[ObjectRecord]:
        """The objects in other tables that go by this one's id."""
        place = record.location.file, record.location.within
        named = self._named(stated_id(record))
        return (other for other in named if (other.location.file, other.location.within) != place)


def _is_one_sheet(source: Source) -> bool:
    return source.objects[0].location.within == source.objects[-1].location.within


def _owners(source: Source, column: FurtherColumn, filled: Sequence[int]) -> list[ObjectRecord | None]:
    """The object of each filled cell. One that goes on in further rows has its first row's number."""
    sheet = column.finding.location.within
    records = [record for record in source.objects if record.location.within == sheet]
    starts = [record.location.row or 0 for record in records]
    places = (bisect_right(starts, column.rows[at]) for at in filled)
    return [records[place - 1] if place else None for place in places]
