"""Giving ids and keys to the classes and objects of the loaded sources. `keys` explains the names."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count

from skillglue.store.keys import Histories, Member, Numbered, last_holders
from skillglue.store.recognition import find_predecessor, recognise


class Numbering:
    """One turn of giving ids and keys to the classes, or to the objects, of the loaded sources."""

    def __init__(self, histories: Histories, turn: int, *, of_classes: bool, unheld: Collection[str]) -> None:
        """The sources in `unheld` have given up their ids. Two sources can share a class, but no object."""
        self.histories = dict(histories)
        self.live: dict[str, Numbered] = {}  # by id
        self._turn, self._of_classes = turn, of_classes
        held = {source: history for source, history in histories.items() if source not in unheld}
        self._holders = last_holders(held)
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
        pasts = {s: self.histories.get(s) or find_predecessor(some, absent) for s, some in members.items()}
        known = {source: recognise(pasts[source], some, self._of_classes) for source, some in members.items()}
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
                        name = _unused_name(f"{prefixes[source]}:{member.local}", self._holders, self.live)
                    if key is None or (key in self._live_keys and not self._of_classes):
                        key = _unused_name(name, self._keys)
                    since = before.since if before and before.id == name else self._turn
                    given[source][member.local] = self._take(Numbered(*member, key, name, since, self._turn))
            self.histories[source] = _extend(pasts[source], given[source].values())
        return {
            source: {m.local: given[source][m.local].id for m in some} for source, some in members.items()
        }

    def holder_of(self, id: str) -> str | None:
        """The source that has this id, or had it last."""
        return self._holders_now[id][0] if id in self._holders_now else None

    @cached_property
    def _holders_now(self) -> Mapping[str, tuple[str, Numbered]]:
        return last_holders(self.histories)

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


def _unused_name(name: str, *taken: Collection[str]) -> str:
    candidates = (f"{name}~{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if not any(candidate in some for some in taken))


def _extend(history: Sequence[Numbered], entries: Iterable[Numbered]) -> tuple[Numbered, ...]:
    known = set(history)
    if not (new := {entry[:5]: entry for entry in entries if entry not in known}):
        return tuple(history)
    return (*(entry for entry in history if entry[:5] not in new), *new.values())
