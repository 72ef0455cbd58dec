"""A table's objects, kept as its columns until their records are read."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any

from skillglue.model.collector import collector_paused
from skillglue.model.findings import Location
from skillglue.model.objects import ObjectRecord

_LOCATION = ObjectRecord._fields.index("location")
_SHARE = 16  # once one record in so many has been read, the rest are made together, which is faster


class RecordColumns(Sequence[ObjectRecord]):
    """A search reads few of a million records. Each is made once, so it can be told by identity.

    When all are made, the columns go. A method reads `_columns` once, since another thread may drop them.
    """

    def __init__(self, columns: Sequence[Sequence[Any]], sheet: Location) -> None:
        """A column for each field of a record. The ids must differ, and `location` holds row numbers."""
        self._columns = columns
        self._sheet = sheet
        self._size = len(columns[0])
        self.read_ids: dict[str, int] = {}  # the positions of the records that were read singly
        self._some: dict[int, ObjectRecord] = {}
        self._all: list[ObjectRecord] = []

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, at: Any) -> Any:
        if not (columns := self._columns):
            return self._all[at]
        if isinstance(at, slice) or len(self._some) * _SHARE > self._size:
            return self._list()[at]
        at = range(self._size)[at]
        if at not in self._some:
            (record,) = self._make([(column[at],) for column in columns])
            self.read_ids[record.id] = at
            self._some.setdefault(at, record)
        return self._some[at]

    def __iter__(self) -> Iterator[ObjectRecord]:
        return iter(self._list())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sequence) and self._list() == list(other))

    def peek(self, rows: slice) -> Iterator[ObjectRecord]:
        """Some records, without keeping any that it makes."""
        columns = self._columns
        return self._make([column[rows] for column in columns]) if columns else iter(self._all[rows])

    def _list(self) -> list[ObjectRecord]:
        if columns := self._columns:
            with collector_paused():
                records = list(self._make(columns))
            for at, record in self._some.copy().items():
                records[at] = record
            self._all, self._columns = self._all or records, ()
        return self._all

    def _make(self, columns: Sequence[Sequence[Any]]) -> Iterator[ObjectRecord]:
        """`tuple.__new__` is two or three times as fast as calling the classes."""
        places = zip(repeat(self._sheet.file), columns[_LOCATION], repeat(None), repeat(self._sheet.within))
        locations = map(tuple.__new__, repeat(Location), places)
        fields = zip(*columns[:_LOCATION], locations, *columns[_LOCATION + 1 :], strict=True)
        return map(tuple.__new__, repeat(ObjectRecord), fields)


class _Uniform(Sequence[Any]):
    """A column with one value throughout, as for a field that the table lacks."""

    def __init__(self, value: object, size: int) -> None:
        self._value, self._rows = value, range(size)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        rows = self._rows[at]
        return self._value if isinstance(rows, int) else [self._value] * len(rows)

    def __iter__(self) -> Iterator[Any]:
        return repeat(self._value, len(self))


def as_column(values: Iterable[Any], size: int) -> Sequence[Any]:
    if isinstance(values, repeat):
        return _Uniform(next(values), size)
    return values if isinstance(values, Sequence) else list(values)


def column_of(records: Sequence[ObjectRecord], field: str, rows: slice = slice(None)) -> Sequence[Any]:
    """One field of these records, without making any."""
    at = ObjectRecord._fields.index(field)
    if isinstance(records, RecordColumns) and at != _LOCATION and (columns := records._columns):
        return columns[at][rows]
    return list(map(itemgetter(at), records[rows]))
