"""The schemes in which objects' codes are given: a LOM path's source, a term set, or a document."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from pathlib import PurePath

from skillglue.index.classes import Classes
from skillglue.index.lookup import last_part
from skillglue.model import ObjectRecord, Tag
from skillglue.model.text import fold, is_iri, words

_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z]{3,6}(\.gz)?$")
# "The maths curriculum" and maths.csv are one scheme.
_FILLERS = {"the", "of", "curriculum", "framework", "taxonomy", "scheme", "standards", "skills"}


def is_scoped(tag: Tag) -> bool:
    """Whether a tag's name means something only within its scheme. IRIs, UUIDs and plain words do not."""
    if not tag.scheme or is_iri(tag.name) or _UUID.fullmatch(tag.name):
        return False
    return fold(tag.name) != fold(tag.label) or any(map(str.isdigit, tag.name))


@lru_cache(maxsize=1024)
def scheme_key(scheme: str) -> str:
    return re.sub(r"^https?://(www\.)?", "", fold(scheme)).rstrip("/#")


class Schemes:
    """Which loaded taxonomies each scheme stands for, and which schemes use each code."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._users: dict[str, tuple[str, ...]] = {}
        self._taxonomies: dict[str, set[str]] = {}

    def with_records(self, records: Iterable[ObjectRecord]) -> "Schemes":
        """These schemes, and those in which the records give codes."""
        scoped = dict.fromkeys(tag for record in records for tag in listed_tags(record) if tag.scheme)
        if not scoped:
            return self
        grown = copy(self)
        grown._users = users = dict(self._users)
        for name, _, scheme in filter(is_scoped, scoped):
            known = users.get(fold(name), ())
            # Two are enough to show a clash, and any further one matters only if it is a loaded taxonomy.
            is_telling = len(known) < 2 or self.taxonomies(scheme)
            if is_telling and scheme_key(scheme) not in map(scheme_key, known):
                users[fold(name)] = (*known, scheme)
        return grown

    def rivals(self, tag: Tag) -> list[str]:
        """Other schemes that use the same code."""
        own = scheme_key(tag.scheme)
        return [scheme for scheme in self._users.get(fold(tag.name), ()) if scheme_key(scheme) != own]

    def taxonomies(self, scheme: str) -> set[str]:
        """The ids of those that have this id, title or file name, or else the same telling words in one."""
        if scheme not in self._taxonomies:
            spelled = [
                (taxonomy.id, text)
                for source in self._classes.sources
                for taxonomy in source.taxonomies
                for text in (taxonomy.id, taxonomy.title, source.name, PurePath(source.name).name)
            ]
            key, telling = scheme_key(scheme), _telling_words(scheme)
            self._taxonomies[scheme] = {name for name, text in spelled if scheme_key(text) == key} or {
                name
                for name, text in spelled
                if telling and _telling_words(text) == telling and not (is_iri(scheme) and is_iri(name))
            }
        return self._taxonomies[scheme]


@lru_cache(maxsize=1024)
def _telling_words(name: str) -> frozenset[str]:
    return frozenset(words(_EXTENSION.sub("", last_part(name)).replace("_", " "))) - _FILLERS


def listed_tags(record: ObjectRecord) -> Iterator[Tag]:
    concurrent = record.schedule.corequisites, record.schedule.strict_corequisites
    for tags in (record.requires, record.teaches, *concurrent, *(tags for _, tags in record.contributions)):
        if isinstance(tags, tuple):
            for choice in tags:
                yield from choice
