"""A table's objects, kept as its columns until their records are read."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import attrgetter
from typing import Any

from skillglue.model.collector import collector_paused
from skillglue.model.findings import Location
from skillglue.model.objects import ObjectRecord

_LOCATION = ObjectRecord._fields.index("location")
_SHARE = 16  # once one record in so many has been read, the rest are made together, which is faster


class RecordColumns(Sequence[ObjectRecord]):
    """A search reads few of a million records. Each is made once, so it can be told by identity."""

    def __init__(self, columns: Sequence[Sequence[Any]], sheet: Location) -> None:
        """A column for each field of a record. The ids must differ, and `location` holds row numbers."""
        self.columns = columns
        self._sheet = sheet
        self.read_ids: dict[str, int] = {}  # the positions of the records that were read singly
        self._some: dict[int, ObjectRecord] = {}
        self._all: list[ObjectRecord] = []

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, at: Any) -> Any:
        if self._all or isinstance(at, slice) or len(self._some) * _SHARE > len(self):
            return self._list()[at]
        at = range(len(self))[at]
        if at not in self._some:
            (record,) = self._make([(column[at],) for column in self.columns])
            self.read_ids[record.id] = at
            self._some.setdefault(at, record)
        return self._some[at]

    def __iter__(self) -> Iterator[ObjectRecord]:
        return iter(self._list())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sequence) and self._list() == list(other))

    def peek(self, rows: slice) -> Iterator[ObjectRecord]:
        """Records that are not kept."""
        return self._make([column[rows] for column in self.columns])

    def _list(self) -> list[ObjectRecord]:
        if not self._all:
            with collector_paused():
                records = list(self._make(self.columns))
            for at, record in self._some.copy().items():
                records[at] = record
            self._all = self._all or records
        return self._all

    def _make(self, columns: Sequence[Sequence[Any]]) -> Iterator[ObjectRecord]:
        """`tuple.__new__` is two or three times as fast as calling the classes."""
        places = zip(repeat(self._sheet.file), columns[_LOCATION], repeat(None), repeat(self._sheet.within))
        locations = map(tuple.__new__, repeat(Location), places)
        fields = zip(*columns[:_LOCATION], locations, *columns[_LOCATION + 1 :], strict=True)
        return map(tuple.__new__, repeat(ObjectRecord), fields)


def column_of(records: Sequence[ObjectRecord], field: str) -> Sequence[Any]:
    """One field of each record, without making any."""
    if isinstance(records, RecordColumns) and field != "location":
        return records.columns[ObjectRecord._fields.index(field)]
    return list(map(attrgetter(field), records))
