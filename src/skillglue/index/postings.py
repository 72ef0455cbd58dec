"""The objects that have each key, such as a class or a language, as packed positions."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import partial

from pyroaring import BitMap

Entries = Iterable[tuple[int, Iterable[Hashable]]]  # a position and its keys


def bitmap(packed: bytes) -> BitMap:
    """Positions given as native 32-bit integers."""
    return BitMap(array("I", packed), optimize=False)


class Postings:
    """Most keys have few objects. Joining their packed positions is faster than uniting a bitmap for each."""

    def __init__(self, entries: Entries = ()) -> None:
        positions: defaultdict[Hashable, array[int]] = defaultdict(partial(array, "I"))
        for position, keys in entries:
            for key in keys:
                positions[key].append(position)
        self._packed = {key: listed.tobytes() for key, listed in positions.items()}

    def __iter__(self) -> Iterator[Hashable]:
        """The keys that some object has."""
        return (key for key, packed in self._packed.items() if packed)

    def any_of(self, keys: Iterable[Hashable]) -> BitMap:
        """The objects that have at least one of these keys."""
        return bitmap(b"".join(filter(None, map(self._packed.get, keys))))

    def copy(self) -> "Postings":
        postings = Postings()
        postings._packed = self._packed.copy()
        return postings

    def change(self, removed: Entries, added: Entries) -> "Postings":
        """In place, so only for a copy that nobody else reads yet."""
        gone, new = Postings(removed), Postings(added)
        for key in {*gone, *new}:
            kept = (self.any_of((key,)) - gone.any_of((key,))) | new.any_of((key,))
            self._packed[key] = kept.to_array().tobytes()
        return self
