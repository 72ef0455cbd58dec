"""What a catalog says of an object, as evidence for its tags in one framework."""

import re
from functools import cache, lru_cache
from itertools import chain, filterfalse
from typing import NamedTuple

from skillglue.index.index import Index
from skillglue.knowledge import reach
from skillglue.model import TagKind
from skillglue.model.languages import language_key
from skillglue.suggest.framework import Framework
from skillglue.suggest.headline import Headline, read_headline
from skillglue.suggest.markup import plain
from skillglue.suggest.matcher import Item

# A code has a digit, and a letter or two dots: "1.2" in a text is a number far more often than a code.
_CODE = re.compile(r"\b\w++(?:(?:[.:-]\w++)+(?:\(\w+\))?|(?<=\d\d\d))")
_NO_CODE = re.compile(r"\d+([.:-]\d+)?|\D+")
_COUNTED_AS = {
    "addresses": (TagKind.ADDRESSES, TagKind.TEACHES),  # what teaches a class addresses it too
    "teaches": (TagKind.TEACHES,),
    "requires": (),
}
_MOST_HINTS = 12  # a tag that leads to more classes says little of any


class Fields(NamedTuple):
    title: str
    description: str
    keywords: tuple[str, ...]
    body: str
    levels: tuple[str, ...]
    language: str


class ObjectEvidence:
    def __init__(self, index: Index, framework: Framework, kind: str) -> None:
        self._index, self._objects, self._framework, self._kind = index, index.objects, framework, kind
        self._own_kinds = _COUNTED_AS[kind]
        codes = index.names.classes.codes
        self._by_code = {codes.get(name, name).casefold(): at for at, name in enumerate(framework.ids)}
        self._mapped = cache(self._map)
        self.item = lru_cache(5_000)(self._read)
        self.headline = lru_cache(1)(self._read_headline)

    def fields(self, name: str) -> Fields:
        position = self._objects.position[name]
        record, body = self._objects.records[position], self._objects.body(position)
        metadata = record.metadata
        language = language_key(metadata.languages[0]) if metadata.languages else ""
        return Fields(record.title, metadata.description, metadata.keywords, body, metadata.levels, language)

    def _read(self, name: str) -> Item:
        title, description, keywords, body, levels, _ = self.fields(name)
        parts = title, description, ", ".join(keywords), body
        text = ". ".join(filter(None, parts)) or name.replace("-", " ")
        return Item(plain(text, read_out=True), levels, text)

    def _read_headline(self, name: str) -> Headline:
        title, description, keywords, body, _, language = self.fields(name)
        return read_headline(title or name.replace("-", " "), keywords, (description, body), language)

    def tags(self, name: str) -> list[int]:
        """Its stated tags of this kind in the framework."""
        position = self._objects.position[name]
        if self._kind != "requires":
            return self._framework.places(self._objects.tagged(position, *self._own_kinds))
        stated = () if self._objects.is_inferred(position) else self._objects.requires[position]
        return self._framework.places(chain.from_iterable(stated))

    def taught(self, name: str) -> list[int]:
        return self._framework.places(
            self._objects.tagged(self._objects.position[name], *_COUNTED_AS["addresses"])
        )

    def hints(self, name: str) -> dict[int, str]:
        """The classes that its other tags lead to, or that its text cites, each with the reason."""
        hints = self.cited(self.item(name).text)
        position, names = self._objects.position[name], self._index.names
        for kind in TagKind:
            for number in self._objects.tagged(position, kind):
                if kind not in self._own_kinds or names.ids[number] not in self._framework.place:
                    reason = f"{kind} {names.show(names.ids[number])}"
                    hints.update(dict.fromkeys(self._mapped(number), reason))
        return hints

    def cited(self, text: str) -> dict[int, str]:
        cited = {}
        for code in _CODE.findall(" ".join(filterfalse(str.isalpha, text.split()))):
            parts = code.split(".")  # a code is often cited with its framework's name before it
            for ending in (".".join(parts[start:]) for start in range(min(5, max(1, len(parts) - 1)))):
                if ending.casefold() in self._by_code and not _NO_CODE.fullmatch(ending):
                    cited[self._by_code[ending.casefold()]] = f"cites {ending}"
                    break
        return cited

    def _map(self, number: int) -> list[int]:
        """A class itself, or else the nearest that the crosswalk puts below, beside or above it."""
        framework, rules = self._framework, self._index.rules
        beside = [other for other, _ in self._index.knowledge.loose_links.get(number, ())]
        for numbers in ([number], rules.down.get(number, ()), beside, rules.up.get(number, ())):
            if places := framework.places(numbers):
                return places if len(places) <= _MOST_HINTS else []
        below = framework.places(reach(rules.down, [number]))
        return below if 0 < len(below) <= _MOST_HINTS else framework.places(rules.above(number))[:1]
