"""Finding the classes that a piece of text names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from urllib.parse import unquote

from skillglue.index.cells import note_openings
from skillglue.index.classes import Classes
from skillglue.model.text import fold, is_iri

_KINDS = ("id", "code", "last part", "label", "synonym")
_MAY_HIDE_SEPARATOR = re.compile("[,;|% ]")


def last_part(name: str) -> str:
    """An IRI's last part. Any other id is returned whole."""
    if not is_iri(name):
        return name
    trimmed = name.rstrip("/#")
    return unquote(trimmed[max(trimmed.rfind("#"), trimmed.rfind("/")) + 1 or trimmed.rfind(":") + 1 :])


class NameLookup:
    """Each index is built on first use, so that a catalog that is asked by id needs none."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._indexes: dict[tuple[str, bool], dict[str, list[str]]] = {}

    def with_classes(self, classes: Classes) -> "NameLookup":
        """For the same classes under the same names, so the indexes are shared."""
        lookup = copy(self)
        lookup._classes = classes
        return lookup

    def _names(self, kind: str) -> Iterable[tuple[str, str]]:
        """Class ids, each with a name of this kind."""
        sources = self._classes.sources
        match kind:
            case "id":
                return ((name, text) for name, text in self._ids() if "://" not in text)
            case "last part":
                return ((name, last_part(text)) for name, text in self._ids() if is_iri(text))
            case "code":
                return chain.from_iterable(source.codes for source in sources)
            case "label":
                return (label[:2] for source in sources for label in source.labels)
        return chain.from_iterable(source.synonyms for source in sources)

    def candidates(self, text: str) -> Sequence[str]:
        """By id, CURIE, code, an IRI's last part, then label; then again, forgiving case and spacing.

        A mapping's end that nothing defines is found by less than its id only where no defined class fits.
        """
        classes = self._classes
        if (
            exact := [classes.aliases[text]]
            if classes.aliases.get(text) in classes.number
            else classes.expansions(text)
        ):
            return exact
        undefined: list[str] = []
        for tier in self._tiers(text):
            found = [name for name in dict.fromkeys(tier) if name in classes.number]
            if defined := [name for name in found if classes.number[name] < classes.defined]:
                return defined
            undefined = undefined or found
        return undefined

    def every_candidate(self, text: str) -> list[str]:
        """All the classes that the text names in any way, for a caller that knows which taxonomy is meant."""
        found = chain((text,), self.candidates(text), *self._tiers(text))
        return [name for name in dict.fromkeys(found) if name in self._classes.number]

    def _tiers(self, text: str) -> Iterator[Iterable[str]]:
        for kind in ("code", "last part", "label"):
            yield self._index(kind, folded=False).get(text, ())
        key = fold(text)
        prefix, _, rest = text.partition(":")
        spelled = {fold(namespace + rest) for namespace in self._classes.prefixes.get(prefix, ())}
        if spelled:
            alike = self._index("last part", folded=True).get(fold(rest), ())
            yield (name for name in alike if fold(name) in spelled)
        for kind in ("id", "code", "last part", "label"):
            yield self._index(kind, folded=True).get(key, ())

    def _ids(self) -> Iterator[tuple[str, str]]:
        yield from zip(self._classes.ids, self._classes.ids, strict=True)
        yield from ((name, alias) for alias, name in self._classes.aliases.items())

    def _index(self, kind: str, *, folded: bool) -> Mapping[str, Sequence[str]]:
        if (kind, folded) not in self._indexes:
            index: dict[str, list[str]] = {}
            for name, text in self._names(kind):
                index.setdefault(fold(text) if folded else text, []).append(name)
            self._indexes[kind, folded] = index
        return self._indexes[kind, folded]

    @cached_property
    def openings(self) -> Mapping[str, int]:
        """How the names that hold a cell's separators begin."""
        pairs = chain(self._ids(), self._names("code"), self._names("label"))
        found: dict[str, int] = {}
        note_openings((text for _, text in pairs), found)
        note_openings((last_part(text) for _, text in self._ids() if _MAY_HIDE_SEPARATOR.search(text)), found)
        return found

    @cached_property
    def spellings(self) -> tuple[Sequence[str], Sequence[str]]:
        """Class ids, and beside each one way to spell it."""
        pairs = [pair for kind in _KINDS for pair in self._names(kind) if pair[0] in self._classes.number]
        return [name for name, _ in pairs], [text for _, text in pairs]

    def ending_in(self, text: str) -> list[str]:
        """Up to three classes whose code ends so, since people leave off the prefix that all codes share."""
        endings = tuple(mark + fold(text) for mark in ".-_:/")
        codes = self._index("code", folded=True)
        return [name for code, names in codes.items() if code.endswith(endings) for name in names][:3]

    def coded_with(self, text: str) -> list[str]:
        """The classes whose code or id holds this text from the start of a part. The shortest come first."""
        part = re.compile(rf"(?<![^\W_]){re.escape(key := fold(text))}")
        codes = chain(self._index("code", folded=True).items(), self._index("id", folded=True).items())
        found = [(code, names) for code, names in codes if key in code and part.search(code)]
        found.sort(key=lambda entry: len(entry[0]))
        return [name for _, names in found for name in names if name in self._classes.number]
