"""The sources' objects by the names that other files give them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

from skillglue.model import ObjectRecord, Source
from skillglue.model.text import fold


class ObjectDirectory:
    """Each table is built on first use, and is kept while mappings and decisions change."""

    def __init__(self, records: Sequence[ObjectRecord], sources: Sequence[Source]) -> None:
        self._records = records
        self._renamed = {f.location for s in sources for f in s.findings if f.code == "shared-object-id"}

    def find(self, name: str, title: str) -> str:
        """The id that a name means. Which of two files keeps a shared id may change, so the title decides."""
        if sharing := self._sharing.get(name.rpartition(":")[2]):
            titled = [other for other in sharing if self.titles[other] == title]
            if len(titled) == 1 and self.titles.get(name) != title:
                return titled[0]
        return name if name in self.titles else self._by_title.get(name) or name

    def named(self, text: str) -> Sequence[ObjectRecord]:
        """Those with this id or title, forgiving case and spacing."""
        return self._by_name.get(fold(text), ())

    @cached_property
    def titles(self) -> Mapping[str, str]:
        return {record.id: record.title for record in self._records}

    @cached_property
    def plain_ids(self) -> set[str]:
        """Those that only one file uses."""
        return self.titles.keys() - chain.from_iterable(self._sharing.values())

    @cached_property
    def _by_title(self) -> Mapping[str, str | None]:
        """None for a title that several objects have."""
        found: dict[str, str | None] = {}
        for name, title in self.titles.items():
            found[title] = None if title in found or not title else name
        return found

    @cached_property
    def _sharing(self) -> Mapping[str, list[str]]:
        """By an id that several files use, the ids that their objects have now."""
        found: dict[str, list[str]] = {}
        for record in self._records if self._renamed else ():
            if record.location in self._renamed and (bare := record.id.rpartition(":")[2]) in self.titles:
                found.setdefault(bare, [bare]).append(record.id)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[ObjectRecord]]:
        found: dict[str, list[ObjectRecord]] = {}
        for record in self._records:
            for name in {record.id, stated_id(record), record.title} - {""}:
                found.setdefault(fold(name), []).append(record)
        return found


def stated_id(record: ObjectRecord) -> str:
    """Of objects that share an id, the later ones are "file:id" or, within one file, "id#2"."""
    name, mark, number = record.id.rpartition("#")
    return (name if mark and number.isdecimal() else record.id).rpartition(":")[2]
