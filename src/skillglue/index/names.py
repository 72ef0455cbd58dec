"""Numbering classes, and finding the class that a name means."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import chain, islice
from typing import Any
from weakref import proxy

from skillglue.index.cells import note_openings, refuse_choices, split_cell
from skillglue.index.classes import Classes
from skillglue.index.lookup import NameLookup, last_part
from skillglue.model import COMPLETED, Class, InputError, Location, Tag, UnknownNameError
from skillglue.model.text import fold, is_iri, nearest, shorten

_LOCAL_ID = re.compile(r"[\d\W]+|.{1,4}")
_TELLING_ID = re.compile(r"(?=.*\d)[^/]{1,20}")  # a table's readers know a class by an id such as 1.2


class _Numbers(dict[str, int]):
    """Numbers by id. Any other name is resolved on a miss, so that questions by id cost one look-up."""

    def __init__(self, numbers: Mapping[str, int], names: "Names") -> None:
        super().__init__(numbers)
        self._names: Names = proxy(names)  # a cycle would keep each discarded catalog until a collection

    def __missing__(self, name: str) -> int:
        return self._names.resolve(name)


class Names:
    """The sources' classes, and after them the tags that matched none and so are classes of their own."""

    def __init__(self, classes: Classes) -> None:
        self.classes = classes
        self.lookup = NameLookup(classes)
        self.ids = list(classes.ids)
        self.number = _Numbers(classes.number, self)
        self.ambiguous: dict[str, int] = {}  # these can be required, but never known or asked about
        self.completed: dict[str, int] = {}  # by the id of an object that another requires
        self.object_titles: Mapping[str, str] = {}  # by each tag that names an object
        self._own: dict[str, int] = {}
        self._own_labels: dict[str, str] = {}
        self._own_openings: dict[str, int] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"number": dict(self.number)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, number=_Numbers(state["number"], self))

    def fork(self) -> "Names":
        """A copy to which classes can be added."""
        fork = copy(self)
        for attribute in ("ids", "ambiguous", "completed", "_own", "_own_labels", "_own_openings"):
            setattr(fork, attribute, copy(getattr(self, attribute)))
        return fork

    def add(self, text: str, label: str = "") -> int:
        number = self.number[text] = self._own[_own_key(text)] = len(self.ids)
        self.ids.append(text)
        note_openings([text], self._own_openings)
        if text.startswith(COMPLETED):
            self.completed[text.removeprefix(COMPLETED)] = number
        elif label:
            self._own_labels[text] = label
        return number

    def add_ambiguous(self, text: str) -> int:
        if text not in self.ambiguous:
            self.ambiguous[text] = len(self.ids)
            self.ids.append(text)
        return self.ambiguous[text]

    def candidates(self, text: str) -> Sequence[int]:
        if text in self.number:
            return (self.number[text],)
        if self.classes.ids and (found := self.lookup.candidates(text)):
            return [self.number[name] for name in found]
        own = self._own.get(_own_key(text))
        return () if own is None else (own,)

    def meant_by(self, tag: Tag) -> tuple[str, Sequence[int]]:
        """The text by which a tag goes, and its candidates. Its label settles what its name leaves open."""
        name, label = tag
        found = self.candidates(name)
        if not label or is_iri(name):
            return name, found
        by_label = [number for number in self.candidates(label) if number < len(self.classes.ids)]
        agreeing = [n for n in found if n in by_label or fold(self.label(self.ids[n])) in ("", fold(label))]
        if found and not agreeing and _LOCAL_ID.fullmatch(name):  # two schemes may each have a class "3"
            return f"{name} {label}", by_label or self.candidates(f"{name} {label}")
        return name, agreeing or found or by_label

    def numbers(self, names: Iterable[str] | None) -> Iterator[int]:
        """The classes that a question names. A lone string is one name."""
        if isinstance(names, Mapping):  # as in {"fractions": False}
            raise InputError("classes are given as a list, not a mapping. List just those that you mean.")
        listed = (names,) if isinstance(names, str) else () if names is None else names
        return map(self.number.__getitem__, listed)

    def resolve(self, name: str) -> int:
        if not isinstance(name, str):
            raise InputError(f"a class is named by text, not by {name!r}.")
        text = name.strip()
        found = [self.ids[number] for number in self.candidates(text)]
        if len(found) == 1:
            return self.number[found[0]]
        if found:
            raise UnknownNameError(self.ambiguity(text, found), name, found)
        near = self.near(text)
        raise UnknownNameError(f"no class is named “{text}”. {self.suggestion(near)}", name, near)

    def split(self, cell: str, location: Location | None = None) -> list[tuple[str, ...]]:
        return split_cell(cell, self.most_pieces, lambda text: bool(self.candidates(text)), location)

    def listed(self, cell: str, location: Location | None = None) -> list[str]:
        """The names in a cell that may not offer a choice."""
        entries = self.split(cell, location)
        refuse_choices(entries, cell, location)
        return [name for (name,) in entries]

    def most_pieces(self, piece: str) -> int:
        """The most pieces of a cell that a name beginning with this one can span."""
        if not self.lookup.openings and not self._own_openings:
            return 1
        key = fold(piece)
        return max(self.lookup.openings.get(key, 1), self._own_openings.get(key, 1))

    def near(self, text: str) -> list[str]:
        """The classes spelled most like this text. Tags count only where no taxonomy is loaded."""
        names, spellings = self.lookup.spellings if self.classes.defined else (self.ids, self.ids)
        return self.lookup.ending_in(text) or nearest(last_part(text), names, spellings)

    def find(self, text: str, limit: int) -> list[str]:
        """The class that the text names, then those that have its words, shortest label first."""
        key = fold(text)
        named = (self.ids[number] for number in self.candidates(text.strip()))
        own = (self.ids[number] for own_key, number in self._own.items() if key and key in own_key)
        found = list(dict.fromkeys(islice(chain(named, self.lookup.having(text), own), 2 * limit)))
        return found[:limit]

    def label(self, name: str) -> str:
        if name.startswith(COMPLETED):
            return f"completion of {name.removeprefix(COMPLETED)}"
        return self.classes.labels.get(name) or self._own_labels.get(name) or self.object_titles.get(name, "")

    def describe(self, name: str) -> Class:
        classes = self.classes
        return Class(
            name,
            code=classes.codes.get(name, ""),
            label=self.label(name),
            taxonomy=classes.home.get(name, ""),
            deprecated=name in classes.deprecated,
            description=classes.descriptions.get(name, ""),
            levels=classes.levels.get(name, ()),
            type=classes.types.get(name, ""),
            order=classes.orders.get(name),
            labels=classes.all_labels.get(name, ()),
            synonyms=classes.synonyms.get(name, ()),
        )

    def show(self, name: str) -> str:
        """A class in a sentence: its code, if any, and its label in quotes, cut to fit a line."""
        code, label = self.classes.codes.get(name, ""), shorten(self.label(name))
        if not code and _TELLING_ID.fullmatch(name) and name in self.classes.home:
            code = name
        if code and label and code != label:
            return f"{code} “{label}”"
        defined = self.number.get(name, self.classes.defined) < self.classes.defined
        return f"“{label or code or (last_part(name) if defined else name)}”"

    def ambiguity(self, text: str, candidates: Sequence[str]) -> str:
        listed = ", ".join(f"{name} ({self.show(name)})" for name in candidates[:8])
        more = f" and {len(candidates) - 8:,} more" if len(candidates) > 8 else ""
        return f"“{text}” could mean {listed}{more}. Use the id of the one that you mean."

    def suggestion(self, near: Sequence[str]) -> str:
        if not near:
            return "Check the spelling, and that its taxonomy is loaded."
        return f"Did you mean {' or '.join(map(self.show, near))}?"


def _own_key(text: str) -> str:
    return text if is_iri(text) else fold(text)
