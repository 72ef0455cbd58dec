"""Ids that keep their meaning while sources come, go and are renumbered.

Each class or object has three names. Its *local id* is what its file calls it. Its *id* in the catalog is the
same, unless another source had that first: then it has a prefix, for good. Its *key* never changes and is
never used again, so the store refers to it by that. Most of the time all three are equal.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count
from operator import itemgetter
from pathlib import PurePath
from typing import NamedTuple

from skillglue.model.text import shorten, words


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
        self._histories = histories
        live = list((entry for _, entry in _holders(histories).values()) if live is None else live)
        self._keys = {entry.id: entry.key for entry in live}
        self._ids = {entry.key: entry.id for entry in reversed(live)}

    def key_of(self, id: str) -> str:
        return self._keys.get(id, id)

    def id_of(self, key: str) -> str:
        """What has been lost gets a description that names nothing in the catalog."""
        if key in self._ids:
            return self._ids[key]
        if lost := self._latest.get(key):
            source, entry = lost
            return f"{key} (formerly “{shorten(entry.label)}” in {source})"
        return self.id_of(self._prefixed[key]) if ":" in key and key in self._prefixed else key

    def is_live(self, key: str) -> bool:
        return key in self._ids

    def is_lost(self, key: str) -> bool:
        return key not in self._ids and key in self._latest

    def source_of(self, key: str) -> str | None:
        return self._latest[key][0] if key in self._latest else None

    def successors(self, key: str) -> list[str]:
        """The ids of what came to its source after it did, and so may have taken its place."""
        if key not in self._latest:
            return []
        source, lost = self._latest[key]
        older = {entry.key for entry in self._histories[source] if entry.turn <= lost.turn}
        newer = (entry.key for entry in self._histories[source] if entry.key not in older)
        return list(dict.fromkeys(self._ids[key] for key in newer if key in self._ids))

    def invert(self) -> dict[str, str]:
        """The key for each result of `id_of`."""
        return {self.id_of(key): key for key in self._latest}

    @cached_property
    def _latest(self) -> Mapping[str, tuple[str, Numbered]]:
        return {entry.key: (source, entry) for source, entry in _by_turn(self._histories)}

    @cached_property
    def _prefixed(self) -> Mapping[str, str]:
        """Format 1 stored "maths:1" for class 1 while some other table had a class 1 too."""
        stems = {source: PurePath(source).stem for source in self._histories}
        return {f"{stems[source]}:{e.local}": e.key for source, e in reversed(_by_turn(self._histories))}


class Numbering:
    """One turn of giving ids and keys to the classes, or to the objects, of the loaded sources."""

    def __init__(self, histories: Histories, turn: int, *, of_classes: bool, unheld: Collection[str]) -> None:
        """The sources in `unheld` have given up their ids. Two sources can share a class, but no object."""
        self.histories = dict(histories)
        self.live: dict[str, Numbered] = {}  # by id
        self._turn, self._of_classes = turn, of_classes
        held = {source: history for source, history in histories.items() if source not in unheld}
        self._holders = _holders(held)
        self._contested = contested_ids(held)
        self._keys = {entry.key for history in histories.values() for entry in history}
        self._live_keys: set[str] = set()

    def assign(
        self,
        members: Mapping[str, Sequence[Member]],
        prefixes: Mapping[str, str],
        barred: Callable[[str, Member], bool],
    ) -> dict[str, dict[str, str]]:
        """Each source's ids, by local id. `barred` says which newcomers may not go by their local id."""
        absent = [history for source, history in self.histories.items() if source not in members]
        pasts = {s: self.histories.get(s) or _predecessor(some, absent) for s, some in members.items()}
        known = {
            source: _recognise(pasts[source], some, self._of_classes) for source, some in members.items()
        }
        earlier = {source: {entry.local: entry for entry in past} for source, past in pasts.items()}
        given: dict[str, dict[str, Numbered]] = {source: {} for source in members}
        # Whatever keeps its id comes first, so that nothing takes that id from it.
        for source, some in members.items():
            for member in some:
                entry = earlier[source].get(member.local)
                if entry and entry.key == known[source].get(member.local) and self._holds(source, entry):
                    same = entry if entry[:3] == member else Numbered(*member, *entry[3:6], self._turn)
                    given[source][member.local] = self._take(same)
        for source, some in members.items():
            if rest := [member for member in some if member.local not in given[source]]:
                own = {entry.key for entry in pasts[source]}
                shared = self._shared([m for m in rest if m.local not in earlier[source]], own)
                for member in rest:
                    before, key = earlier[source].get(member.local), known[source].get(member.local)
                    name, key = before.id if before else member.local, key or shared.get(member.local)
                    is_barred = not before and member.local not in shared and self._is_taken(member)
                    if (
                        is_barred
                        or (not before and barred(source, member))
                        or not self._is_free(name, key, own)
                    ):
                        name = _unused(f"{prefixes[source]}:{member.local}", self._holders, self.live)
                    if key is None or (key in self._live_keys and not self._of_classes):
                        key = _unused(name, self._keys)
                    since = before.since if before and before.id == name else self._turn
                    given[source][member.local] = self._take(Numbered(*member, key, name, since, self._turn))
            self.histories[source] = _extended(pasts[source], given[source].values())
        return {source: {local: e.id for local, e in some.items()} for source, some in given.items()}

    def holder_of(self, id: str) -> str | None:
        """The source that has this id, or had it last."""
        return self._holders_now[id][0] if id in self._holders_now else None

    @cached_property
    def _holders_now(self) -> Mapping[str, tuple[str, Numbered]]:
        return _holders(self.histories)

    def _holds(self, source: str, entry: Numbered) -> bool:
        holder, last = self._holders.get(entry.id, ("", None))
        return last is not None and last.key == entry.key and (self._of_classes or holder == source)

    def _take(self, entry: Numbered) -> Numbered:
        self.live.setdefault(entry.id, entry)
        self._keys.add(entry.key)
        self._live_keys.add(entry.key)
        return entry

    def _shared(self, newcomers: Sequence[Member], own: Collection[str]) -> dict[str, str]:
        """The keys of those that another source has under the same id. A table's classes must all agree."""
        others = [(m, self.live.get(m.local) or self._holders.get(m.local, ("", None))[1]) for m in newcomers]
        pairs = [(member, other) for member, other in others if other and other.key not in own]
        if self._of_classes:
            agree = all(member.label == other.label for member, other in pairs)
            return {member.local: other.key for member, other in pairs} if agree else {}
        return {m.local: other.key for m, other in pairs if other[1:3] == m[1:] and m.local not in self.live}

    def _is_taken(self, member: Member) -> bool:
        return member.local in self._contested or member.local in self._holders

    def _is_free(self, name: str, key: str | None, own: Collection[str]) -> bool:
        """A source may give its own id to another member, since that is what renumbering is."""
        if name in self.live:
            return self._of_classes and self.live[name].key == key
        return name not in self._holders or (held := self._holders[name][1].key) == key or held in own


def contested_ids(histories: Histories) -> dict[str, int]:
    """The local ids that needed a prefix, each with the turn at which it first did."""
    prefixed = [entry for history in histories.values() for entry in history if entry.id != entry.local]
    return {entry.local: entry.since for entry in sorted(prefixed, key=lambda entry: -entry.since)}


def _by_turn(histories: Histories) -> list[tuple[str, Numbered]]:
    entries = [(source, entry) for source, history in histories.items() for entry in history]
    return sorted(entries, key=lambda pair: (pair[1].turn, pair[0]))


def _holders(histories: Histories) -> dict[str, tuple[str, Numbered]]:
    """What last had each id, and in which source."""
    return {pair[1].id: pair for pair in _by_turn(histories)}


def _unused(name: str, *taken: Collection[str]) -> str:
    candidates = (f"{name}~{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if not any(candidate in some for some in taken))


def _extended(history: Sequence[Numbered], entries: Iterable[Numbered]) -> tuple[Numbered, ...]:
    known = set(history)
    if not (new := {entry[:5]: entry for entry in entries if entry not in known}):
        return tuple(history)
    return (*(entry for entry in history if entry[:5] not in new), *new.values())


def _predecessor(members: Sequence[Member], absent: Iterable[Sequence[Numbered]]) -> Sequence[Numbered]:
    """A file that has most of its labels in common with one that has gone is that file under a new name."""
    labels = {member.label for member in members} - {""}
    scored = [(len(labels.intersection(entry.label for entry in history)), history) for history in absent]
    common, history = max(reversed(scored), key=itemgetter(0), default=(0, ()))
    # An id that this file does not bring must not get a prefix, or a mere copy would become an object.
    own = {member.local for member in members}
    return [e for e in history if e.id == e.local or e.local in own] if 2 * common > len(labels) else ()


def _recognise(history: Sequence[Numbered], members: Sequence[Member], of_classes: bool) -> dict[str, str]:
    """The keys of the members that the source has had before, by local id. In doubt, a member is new."""
    found: dict[str, str] = {}
    taken: set[str] = set()

    def claim(member: Member, key: str | None) -> None:
        if key is not None and key not in taken and member.local not in found:
            found[member.local] = key
            taken.add(key)

    unchanged = {entry[:3]: entry.key for entry in history}
    for member in members:
        claim(member, unchanged.get(member))
    if len(found) == len(members) or not history:
        return found
    for feature in (itemgetter(1, 2), itemgetter(1)):  # the label in its context, then alone
        keys: dict[Hashable, set[str]] = {}
        for entry in history:
            keys.setdefault(feature(entry), set()).add(entry.key)
        uses = Counter(map(feature, members))
        for member in members:
            if member.label and uses[feature(member)] == len(fitting := keys.get(feature(member), ())) == 1:
                claim(member, *fitting)
    last_local = {entry.key: entry.local for entry in history}
    is_renumbered = any(last_local[key] != local for local, key in found.items())
    last = {} if is_renumbered else {entry.local: entry for entry in history}
    for member in members:
        before = None if member.local in found else last.get(member.local)
        teaches_the_same = before and not of_classes and before.context == member.context
        if before and (teaches_the_same or _is_amended(before.label, member.label)):
            claim(member, before.key)
    return found


def _is_amended(old: str, new: str) -> bool:
    """Whether a label only gained or lost words, or had slips mended. "Grade 1" is not "Grade 2"."""
    from rapidfuzz.distance import OSA

    if old and new and re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return False
    shorter, longer = sorted((words(old), words(new)), key=len)
    return all(
        any(word == other or (len(word) > 4 and OSA.distance(word, other) == 1) for other in longer)
        for word in shorter
    )
