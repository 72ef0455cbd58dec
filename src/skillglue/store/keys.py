"""Ids that keep their meaning while sources come, go and are renumbered.

Each class or object has three names. Its *local id* is what its file calls it. Its *id* in the catalog is the
same, unless another source had that first: then it has a prefix, for good. Its *key* never changes and is
never used again, so the store refers to it by that. Most of the time all three are equal.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from pathlib import PurePath
from typing import NamedTuple, Self

from skillglue.model.text import shorten


class Member(NamedTuple):
    """A class or an object, as one version of a source states it."""

    local: str
    label: str  # in lower case; an object's title
    context: str  # tells equal labels apart: a class's parent, or what an object teaches


class Numbered(NamedTuple):
    """A member, and the names that it was given."""

    local: str
    label: str
    context: str
    key: str
    id: str
    since: int  # the turn at which its source first had this id
    turn: int  # the turn at which it last took the id


Histories = Mapping[str, Sequence[Numbered]]  # all that each source has ever held, the latest last


class KeyMap:
    """Between a catalog's ids and the keys that the store holds. An id such as an IRI is its own key."""

    def __init__(self, histories: Histories, live: Iterable[Numbered] | None = None) -> None:
        """Without `live`, each id means what it last meant."""
        self._histories, self._past = histories, _Past(histories)
        live = list((entry for _, entry in last_holders(histories).values()) if live is None else live)
        self._keys = {entry.id: entry.key for entry in live}
        self._ids = {entry.key: entry.id for entry in reversed(live)}
        self._codes: Mapping[str, str] = {}
        self._resolve_codes: Callable[[], Mapping[str, str]] = dict

    def with_codes(self, codes: Mapping[str, str], resolve: Callable[[], Mapping[str, str]]) -> Self:
        """Also for the codes in objects' tags, which gain their scheme in front when another has them too.

        `codes` has their keys by id. `resolve` gives their ids by key, and is called only if needed.
        """
        extended = copy(self)
        extended._codes, extended._resolve_codes = codes, cache(resolve)
        return extended

    def key_of(self, id: str) -> str:
        return self._keys.get(id) or self._codes.get(id, id)

    def id_of(self, key: str) -> str:
        """What has been lost gets a description that names nothing in the catalog."""
        if key in self._ids:
            return self._ids[key]
        if lost := self._past.latest.get(key):
            source, entry = lost
            return f"{key} (formerly “{shorten(entry.label)}” in {source})"
        if ":" not in key:
            return key
        prefixed = self._past.prefixed
        return self.id_of(prefixed[key]) if key in prefixed else self._resolve_codes().get(key, key)

    def is_live(self, key: str) -> bool:
        return key in self._ids

    def is_lost(self, key: str) -> bool:
        return key not in self._ids and key in self._past.latest

    def source_of(self, key: str) -> str | None:
        return self._past.latest[key][0] if key in self._past.latest else None

    def successors(self, key: str) -> list[str]:
        """The ids of what came to its source after it did, and so may have taken its place."""
        if key not in self._past.latest:
            return []
        source, lost = self._past.latest[key]
        older = {entry.key for entry in self._histories[source] if entry.turn <= lost.turn}
        newer = (entry.key for entry in self._histories[source] if entry.key not in older)
        return list(dict.fromkeys(self._ids[key] for key in newer if key in self._ids))

    def invert(self) -> dict[str, str]:
        """The key for each result of `id_of`."""
        return {self.id_of(key): key for key in self._past.latest}


class _Past:
    """Tables over all that there has been. The copies of a KeyMap share them, as they are slow to make."""

    def __init__(self, histories: Histories) -> None:
        self._histories = histories

    @cached_property
    def latest(self) -> Mapping[str, tuple[str, Numbered]]:
        return {entry.key: (source, entry) for source, entry in _by_turn(self._histories)}

    @cached_property
    def prefixed(self) -> Mapping[str, str]:
        """Format 1 stored "maths:1" for class 1 while some other table had a class 1 too."""
        stems = {source: PurePath(source).stem for source in self._histories}
        return {f"{stems[source]}:{e.local}": e.key for source, e in reversed(_by_turn(self._histories))}


def _by_turn(histories: Histories) -> list[tuple[str, Numbered]]:
    entries = [(source, entry) for source, history in histories.items() for entry in history]
    return sorted(entries, key=lambda pair: (pair[1].turn, pair[0]))


def last_holders(histories: Histories) -> dict[str, tuple[str, Numbered]]:
    """What last had each id, and in which source."""
    return {pair[1].id: pair for pair in _by_turn(histories)}
