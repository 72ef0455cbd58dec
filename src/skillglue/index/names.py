"""Numbering classes, and finding the class that a name means."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from weakref import proxy

from skillglue.index.cells import note_openings, refuse_choices, split_cell
from skillglue.index.classes import Classes
from skillglue.index.fulltext import Passage
from skillglue.index.lookup import NameLookup, last_part
from skillglue.index.passages import class_passages
from skillglue.index.schemes import Schemes, is_scoped
from skillglue.index.words import WordIndex
from skillglue.model import COMPLETED, Class, InputError, Location, Part, Tag, UnknownNameError
from skillglue.model.text import fold, is_iri, listing, nearest, shorten, words

if TYPE_CHECKING:
    from skillglue.index.fulltext.searcher import WordSearcher

OFFERED = 5  # classes, for a name that is none
_CODE = re.compile(r"(?=.*(?:[0-9]|://|\w\.\w))[!-~]+")  # its parts say little as words
_LOCAL_ID = re.compile(r"[\d\W]+|.{1,4}")
# A code such as 3.OA.A.1 is too elaborate to recur in an unrelated taxonomy.
_ELABORATE_CODE = re.compile(r"(?=.*[^\W\d])[^\W_]+(?:[\W_]+[^\W_]+){3,}")
_TELLING_ID = re.compile(r"(?=.*\d)[^/]{1,30}")  # a table's readers know a class by an id such as 1.2


class _Numbers(dict[str, int]):
    """Numbers by id. Any other name is resolved on a miss, so that questions by id cost one look-up."""

    def __init__(self, numbers: Mapping[str, int], names: "Names") -> None:
        super().__init__(numbers)
        self._names: Names = proxy(names)  # a cycle would keep each discarded catalog until a collection

    def __missing__(self, name: str) -> int:
        return self._names.resolve(name)


class Names:
    """The sources' classes, and after them the tags that matched none and so are classes of their own."""

    def __init__(self, classes: Classes, lookup: NameLookup | None = None) -> None:
        self.classes = classes
        self.lookup = lookup or NameLookup(classes)
        self.ids = list(classes.ids)
        self.number = _Numbers(classes.number, self)
        self.ambiguous: dict[str, int] = {}  # these can be required, but never known or asked about
        self.completed: dict[str, int] = {}  # by the id of an object that another requires
        self.owners: Mapping[str, Part] = {}  # the object behind each class that stands for one
        self.schemes = Schemes(classes)
        self.own_schemes: dict[str, str] = {}  # by the id of a code that no loaded taxonomy defines
        self.used_prefixes: set[str] = set()  # of the tags so far that are no ids, and so may be CURIEs
        self._qualified: dict[str, tuple[int, ...]] = {}  # by a code that several schemes use
        self._own: dict[str, int] = {}
        self._own_labels: dict[str, str] = {}
        self._own_openings: dict[str, int] = {}
        self._class_words = WordIndex[str]()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"number": dict(self.number)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, number=_Numbers(state["number"], self))

    def fork(self) -> "Names":
        """A copy to which classes can be added."""
        fork = Names.__new__(Names)
        fork.__setstate__(vars(self))
        own = ("own_schemes", "_qualified", "_own", "_own_labels", "_own_openings")
        for attribute in ("ids", "ambiguous", "completed", "used_prefixes", *own):
            setattr(fork, attribute, copy(getattr(self, attribute)))
        fork._class_words = self._class_words.fork()
        return fork

    def use_classes(self, classes: Classes) -> None:
        """In a fork, take what `Classes.with_sources` gave."""
        self.classes, self.lookup = classes, self.lookup.with_classes(classes)

    def add(self, text: str, tag: Tag) -> int:
        """Make a class, with the id `text`, for a tag that matches none."""
        number = self.number[text] = self._own[_own_key(text)] = len(self.ids)
        self.ids.append(text)
        note_openings([text], self._own_openings)
        if text.startswith(COMPLETED):
            self.completed[text.removeprefix(COMPLETED)] = number
        elif tag.label:
            self._own_labels[text] = tag.label
        if is_scoped(tag):
            self.own_schemes[text] = tag.scheme
            if text != tag.name:
                self._qualified[fold(tag.name)] = (*self._qualified.get(fold(tag.name), ()), number)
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
        return self._qualified.get(fold(text), ()) if own is None else (own,)

    def meant_by(self, tag: Tag) -> tuple[str, Sequence[int]]:
        """The text by which a tag goes, and its candidates. Its label settles what its name leaves open."""
        if is_scoped(tag):
            return self._meant_in_scheme(tag)
        name, label, _ = tag
        found = self.candidates(name)
        if not label or is_iri(name):
            return name, found
        by_label = [number for number in self.candidates(label) if number < len(self.classes.ids)]
        agreeing = [n for n in found if n in by_label or self._may_be(self.ids[n], label)]
        is_local = _LOCAL_ID.fullmatch(name) or all(self.ids[n] in self.own_schemes for n in found)
        if found and not agreeing and is_local:  # two schemes may each have a class "3"
            return f"{name} {label}", by_label or self.candidates(f"{name} {label}")
        return name, agreeing or found or by_label

    def _meant_in_scheme(self, tag: Tag) -> tuple[str, Sequence[int]]:
        """A code that fits no loaded class is a class of its own, with its scheme in front if it clashes."""
        name, label, scheme = tag
        if self.classes.ids and (loaded := self._loaded_classes(tag)):
            return name, [self.number[found] for found in loaded]
        taken = (self.ids[number] for number in self.candidates(name))
        clashes = self.schemes.rivals(tag) or any(
            other in self.classes.number or not (other in self.own_schemes or self._may_be(other, label))
            for other in taken
        )
        # What this product writes has the scheme in front already.
        text = f"{scheme}:{name}" if clashes and not name.startswith(f"{scheme}:") else name
        own = self._own.get(_own_key(text))
        return text, () if own is None else (own,)

    def _loaded_classes(self, tag: Tag) -> list[str]:
        """Those in the taxonomy that the scheme names. If it names none, the label must bear the code out."""
        home, code = self.classes.home.get, tag.name.removeprefix("#")
        by_label = self.lookup.candidates(tag.label) if tag.label else ()
        best = [code] if code in self.classes.number else self.lookup.candidates(code)
        by_code = self.lookup.every_candidate(code)
        if meant := self.schemes.taxonomies(tag.scheme):
            tiers = ([name for name in tier if home(name) in meant] for tier in (best, by_code, by_label))
            inside = next(filter(None, tiers), [])
            return [name for name in inside if name in by_label] or inside
        rivals = self.schemes.rivals(tag)
        claimed = {taxonomy for rival in rivals for taxonomy in self.schemes.taxonomies(rival)}
        agreeing = [name for name in by_code if name in by_label or self._is_worded(name, tag.label)]
        undisputed = [
            name
            for name in (best if code == tag.name and not rivals else ())
            if self._may_be(name, tag.label) or _ELABORATE_CODE.fullmatch(code)
            if tag.label or not _LOCAL_ID.fullmatch(code)  # any scheme may have a class "1"
        ]
        return [name for name in agreeing or undisputed or by_label if home(name) not in claimed]

    def _may_be(self, name: str, label: str) -> bool:
        """Whether a label leaves it open that this class is meant."""
        return not label or fold(self.label(name)) in ("", fold(label))

    def _is_worded(self, name: str, label: str) -> bool:
        """Whether a label is the class's description or a synonym, or its code and label together."""
        classes = self.classes
        own = self.label(name)
        texts = (own, f"{classes.codes.get(name, name)} {own}", classes.descriptions.get(name, ""))
        return bool(label) and words(label) in map(words, (*texts, *classes.synonyms.get(name, ())))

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
        found = [self.ids[number] for number in self.candidates(text)] or self._standing_for(text)
        if len(found) == 1:
            return self.number[found[0]]
        if found:
            raise UnknownNameError(self.ambiguity(text, found), name, found)
        raise self.unknown(name, self.near(text) if _CODE.fullmatch(text) else self._near_in_words(text))

    def unknown(self, name: str, near: Iterable[str]) -> UnknownNameError:
        offered = list(dict.fromkeys(near))[:OFFERED]
        message = f"no class is named “{name.strip()}”. {self.suggestion(offered)}"
        return UnknownNameError(message, name, offered)

    def _standing_for(self, text: str) -> list[str]:
        """A class for each object that the text names, by its id or title or as its class is shown."""
        key, found = fold(text), dict[str, str]()
        for name, owner in self.owners.items():
            if key and key in map(fold, (*owner[:2], f"completion of {owner.id}", self.label(name))):
                found.setdefault(owner.id, name)
        return list(found.values())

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

    def _near_in_words(self, text: str) -> list[str]:
        """Those that share the most telling words with a text, and those spelled like it.

        A text whose words some class has is no slip: "fractions" does not mean "Functions".
        """
        searcher = self._word_searcher()
        worded = [self.ids[number] for number in searcher.rank(searcher.any_word(text), OFFERED).positions]
        spelled = self.near(text)
        if " " not in text and worded and worded[0] in spelled:  # "Ratio" for "Ratios" needs no more
            return spelled
        is_slip = not searcher.rank(searcher.all_words(text), 0).total
        return [*spelled, *worded] if is_slip else [*worded, *spelled]

    def find(self, text: str, limit: int) -> list[str]:
        """The class that the text names, then those with it in their code, then those with its words."""
        key, searcher = fold(text), self._word_searcher()
        having = searcher.rank(searcher.all_words(text, beginnings=True), limit).positions
        coded = self.lookup.coded_with(text)[:limit] if _CODE.fullmatch(text.strip()) else ()
        own = (number for own_key, number in self._own.items() if key and key in own_key)
        found = dict.fromkeys(
            chain(self.candidates(text.strip()), self.numbers(coded), having, islice(own, limit))
        )
        return [self.ids[number] for number in list(found)[:limit]]

    def _word_searcher(self) -> "WordSearcher":
        stated = cache(partial(class_passages, self.classes))

        def passages(name: str) -> Sequence[Passage]:
            if name in self.classes.number:
                return stated()[name]
            return [("title", "", self._own_labels.get(name) or last_part(name))]

        def by_number() -> list[str | None]:
            hidden = {*self.ambiguous.values(), *self.completed.values()}
            return [None if number in hidden else name for number, name in enumerate(self.ids)]

        return self._class_words.searcher(by_number, passages)

    def label(self, name: str) -> str:
        title = owner.title if (owner := self.owners.get(name)) else ""
        if name.startswith(COMPLETED):
            id = name.removeprefix(COMPLETED)
            return f"completion of {id}" + (f", {title}" if title not in ("", id) else "")
        return self.classes.labels.get(name) or self._own_labels.get(name) or title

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
        if name.startswith(COMPLETED) and (object_id := name.removeprefix(COMPLETED)) not in label:
            label = f"completion of {object_id}"  # a long path differs from others only at its end
        if not code and _TELLING_ID.fullmatch(name) and name in self.classes.home:
            code = name
        if code and label and code != label:
            return f"{code} “{label}”"
        defined = self.classes.is_defined(name)
        return f"“{label or code or (last_part(name) if defined else name)}”"

    def ambiguity(self, text: str, candidates: Sequence[str]) -> str:
        listed = ", ".join(f"{name} ({self.show(name)})" for name in candidates[:8])
        more = f" and {len(candidates) - 8:,} more" if len(candidates) > 8 else ""
        return f"“{text}” could mean {listed}{more}. Use the id of the one that you mean."

    def suggestion(self, near: Sequence[str]) -> str:
        if not near:
            return "Check the spelling, and that its taxonomy is loaded."
        return f"Did you mean {listing([self.show(name) for name in near], 'or')}?"


def _own_key(text: str) -> str:
    return text if is_iri(text) else fold(text)
