"""An inverted index from keys to the positions of objects."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from pyroaring import BitMap

Entries = Iterable[tuple[int, Iterable[Hashable]]]  # a position and its keys

_NONE = BitMap()


class _Bitmaps(dict[Hashable, BitMap]):
    """A key's bitmap is made when it is first asked for, since most keys never are."""

    def __init__(self, lists: Mapping[Hashable, Sequence[int]]) -> None:
        self.lists = lists

    def __missing__(self, key: Hashable) -> BitMap:
        return self.setdefault(key, BitMap(self.lists[key])) if key in self.lists else _NONE


class Postings:
    def __init__(self, entries: Entries = ()) -> None:
        lists: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position, keys in entries:
            for key in keys:
                lists[key].append(position)
        self._bitmaps = _Bitmaps(lists)

    def __iter__(self) -> Iterator[Hashable]:
        """The keys that some object has."""
        made = self._bitmaps.copy()
        return (key for key in {**self._bitmaps.lists, **made} if made.get(key, True))

    def any_of(self, keys: Iterable[Hashable]) -> BitMap:
        """The objects that have at least one of these keys, as a bitmap of the caller's own."""
        return _NONE.union(*filter(None, map(self._bitmaps.__getitem__, keys)))

    def changed(self, removed: Entries, added: Entries) -> "Postings":
        """New postings that share all else with these."""
        touched: dict[Hashable, BitMap] = {}
        for entries, change in ((removed, BitMap.discard), (added, BitMap.add)):
            for position, keys in entries:
                for key in keys:
                    if key not in touched:
                        touched[key] = self._bitmaps[key].copy()
                    change(touched[key], position)
        postings = Postings()
        postings._bitmaps = _Bitmaps(self._bitmaps.lists)
        postings._bitmaps.update(self._bitmaps.copy() | touched)
        return postings
