"""Matching the tags in users' files to classes."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar
from weakref import proxy

from skillglue.index.cells import SEPARATOR, refuse_choices
from skillglue.index.names import Names
from skillglue.model import (
    COMPLETED,
    Finding,
    InputError,
    LimitError,
    Location,
    Relation,
    Severity,
    Statement,
    Tag,
    Tags,
)

Choice = tuple[int, ...]
_Meaning = TypeVar("_Meaning")

# Each search for near matches reads every class, so a file of unknown tags gets them for its first ones.
_CLASSES_SEARCHED = 5_000_000
_NOWHERE = Location("")  # a finding gets its place each time that it is reported
# A row with several classes on both sides relates every pair, so a small file could fill the memory.
MAX_PAIRS = 10_000
_PAIRS_PER_NAME = 10


class _Pieces(dict[str, Choice | None]):
    """What the pieces of cells mean, worked out on first use. None is not kept, since it may change."""

    def __init__(self, meaning_of: Callable[[str], Choice | None]) -> None:
        self._meaning_of = meaning_of

    def __missing__(self, piece: str) -> Choice | None:
        meaning = self._meaning_of(piece)
        return meaning and self.setdefault(piece, meaning)

    def of_text(self, text: str) -> tuple[Choice, ...] | None:
        """The meaning of each piece between semicolons, if each has one. This is most of a large load."""
        pieces = text.replace("; ", ";").split(";") if text else ()  # so that a name has one spelling
        found: tuple[Any, ...] = tuple(map(self.__getitem__, pieces))
        return found if all(found) else None


def _by_cell(found: tuple[_Meaning, ...], cells: Sequence[str | None]) -> list[tuple[_Meaning, ...]]:
    """The meanings of the cells' pieces, dealt out to the cells."""
    ends = accumulate([cell.count(";") + 1 if cell else 0 for cell in cells], initial=0)
    return [_distinct(found[start:end]) for start, end in pairwise(ends)]


def _distinct(found: tuple[_Meaning, ...]) -> tuple[_Meaning, ...]:
    return found if len(found) < 2 or len({*found}) == len(found) else tuple(dict.fromkeys(found))


class Tagger:
    """Adds classes to `names` as it meets unknown tags, and collects `findings`."""

    def __init__(self, names: Names, object_names: Container[int] = ()) -> None:
        """`object_names` holds the tags that name an object, and so are not unknown."""
        self.names = names
        self._object_names = object_names
        self.findings: list[Finding] = []
        self._meanings: dict[Tag, tuple[int, Finding | None]] = {}
        # By the text between two semicolons, where it means the same in every cell and needs no finding.
        weak = proxy(self)  # a cycle would keep the names until a collection
        self._plain = _Pieces(partial(Tagger._plain_choice, weak))
        self._searches_left = max(20, _CLASSES_SEARCHED // max(1, names.classes.defined))

    def requirements(self, tags: Tags, location: Location) -> tuple[Choice, ...]:
        if not isinstance(tags, str):
            return self._choices(tags, location)
        if (choices := self._plain.of_text(tags)) is not None:
            return _distinct(choices)
        entries = self.names.split(tags, location)
        return self._choices(tuple(tuple(map(Tag, entry)) for entry in entries), location)

    def competencies(self, tags: Tags, location: Location) -> tuple[int, ...]:
        choices = self.requirements(tags, location)
        taught = choices[0] if len(choices) == 1 else tuple(chain.from_iterable(choices))
        if len(taught) > len(choices):
            refuse_choices(choices, str(tags), location)
        if ambiguous := self.names.ambiguous:
            return tuple([number for number in taught if ambiguous.get(self.names.ids[number]) != number])
        return taught

    def plain_rows(
        self, requires: Sequence[str | None], teaches: Sequence[str]
    ) -> tuple[list[tuple[Choice, ...]], list[tuple[int, ...]]] | None:
        """The requirements and competencies of several rows, unless a cell needs more than looking up."""
        texts = [";".join(filter(None, cells)) for cells in (requires, teaches)]
        if any('"' in text for text in texts):
            return None  # a quoted name can change how the cells after it are split
        required, taught = map(self._plain.of_text, texts)
        if required is None or taught is None or len(classes := tuple(chain(*taught))) > len(taught):
            return None
        return _by_cell(required, requires), _by_cell(classes, teaches)

    def statements(self, typed: Sequence[Statement]) -> list[Statement]:
        """What one source's typed rows say, by class id. A mapping with an ambiguous end is dropped."""
        stated, spare = list[Statement](), MAX_PAIRS
        for row in typed:
            left, right = (self.names.listed(cell, row.location) for cell in (row.subject, row.objects[0]))
            spare += _PAIRS_PER_NAME * (len(left) + len(right)) - len(left) * len(right)
            if spare < 0:
                message = (
                    f"the rows up to here relate more than the limit of {MAX_PAIRS:,} pairs, and "
                    f"{_PAIRS_PER_NAME} for each class listed. Map their parents."
                )
                raise LimitError(message, row.location)
            stated += self._statements(row, left, right)
        ambiguous = self.names.ambiguous.keys()
        # These are matched to something more than what could be read, so no match of theirs is the whole.
        incomplete = {
            name
            for s in (stated if ambiguous else ())
            if s.relation is Relation.SAME and not s.negated and not ambiguous.isdisjoint(_ends(s))
            for name in ([s.subject] if s.is_split else _ends(s))
        }
        return [
            _as_inclusion(s, incomplete) if incomplete else s
            for s in stated
            # An ambiguous prerequisite stays, as one that nothing covers.
            if ambiguous.isdisjoint(s.objects if s.relation is Relation.BEFORE else _ends(s))
        ]

    def _statements(self, typed: Statement, *sides: Sequence[str]) -> list[Statement]:
        relation, location = typed.relation, typed.location
        subjects, objects = (list(dict.fromkeys(self._id(name, location) for name in side)) for side in sides)
        if relation is Relation.NARROW:
            relation, subjects, objects = Relation.BROAD, objects, subjects
        pairs: list[tuple[str, tuple[str, ...]]]
        if relation is not Relation.SAME:
            pairs = [(subject, (other,)) for subject in subjects for other in objects]
        elif min(len(subjects), len(objects)) > 1:
            message = "both sides list several classes. A split has one class on one side, and its parts."
            raise InputError(message, location)
        else:
            wholes, parts = sorted((subjects, objects), key=len)
            pairs = [(whole, tuple(parts)) for whole in wholes]
        return [typed._replace(subject=one, relation=relation, objects=others) for one, others in pairs]

    def _plain_choice(self, piece: str) -> Choice | None:
        if " or " not in piece:
            return None if (number := self._plain_number(piece)) is None else (number,)
        choices = [self._plain[name] for name in piece.split(" or ")]
        return tuple(dict.fromkeys(chain(*filter(None, choices)))) if all(choices) else None

    def _plain_number(self, piece: str) -> int | None:
        """A tag that is not yet a class is left to `_number`, so that classes come in the file's order."""
        names, text = self.names, piece.strip()
        if not text or SEPARATOR.search(piece) or names.most_pieces(piece) > 1:
            return None
        if text in names.classes.number and text not in names.classes.deprecated:
            return names.classes.number[text]
        if (tag := Tag(text)) not in self._meanings:
            found = names.candidates(text)
            if len(found) != 1 or found[0] >= len(names.classes.ids):
                return None
            self._meanings[tag] = self._meaning(tag, _NOWHERE)
        number, finding = self._meanings[tag]
        return None if finding else number

    def _id(self, text: str, location: Location) -> str:
        return self.names.ids[self._number(Tag(text), location)]

    def _choices(self, entries: tuple[tuple[Tag, ...], ...], location: Location) -> tuple[Choice, ...]:
        choices = (tuple(dict.fromkeys([self._number(tag, location) for tag in entry])) for entry in entries)
        return tuple(dict.fromkeys(filter(None, choices)))

    def _number(self, tag: Tag, location: Location) -> int:
        if tag not in self._meanings:
            self._meanings[tag] = self._meaning(tag, location)
        number, finding = self._meanings[tag]
        if finding:
            self.findings.append(replace(finding, location=self.names.classes.locate(location, tag.name)))
        return number

    def _meaning(self, tag: Tag, location: Location) -> tuple[int, Finding | None]:
        names, known = self.names, len(self.names.classes.ids)
        text, found = names.meant_by(tag)
        for spelling in (tag.name.removeprefix("#"), tag.label):
            if ":" in spelling and (tag.scheme or spelling not in names.classes.number):
                names.used_prefixes.add(spelling.partition(":")[0])
        if len(found) > 1:
            message = f"{names.ambiguity(text, [names.ids[n] for n in found])} Until then it covers nothing."
            return names.add_ambiguous(text), Finding("ambiguous-tag", Severity.ERROR, message, location)
        number = found[0] if found else names.add(text, tag)
        if names.ids[number] in names.classes.deprecated:
            message = f"{names.show(names.ids[number])} is deprecated. Tag what replaced it."
            return number, Finding("deprecated-tag", Severity.WARNING, message, location)
        if (
            number < known
            or not names.classes.defined
            or text.startswith(COMPLETED)
            or number in self._object_names
        ):
            return number, None
        self._searches_left -= 1
        namesakes = [names.ids[n] for n in names.candidates(tag.name) if n < names.classes.defined]
        suggestion = names.suggestion(namesakes or (names.near(text) if self._searches_left >= 0 else ()))
        message = f"“{text}” is in no loaded taxonomy, so it matches only itself. {suggestion}"
        if text != tag.name and tag.scheme and not names.schemes.taxonomies(tag.scheme):
            message += f" If “{tag.scheme}” is one of those loaded, give its file that name."
        return number, Finding("unknown-tag", Severity.WARNING, message, location)


def _ends(statement: Statement) -> tuple[str, ...]:
    return statement.subject, *statement.objects


def _as_inclusion(match: Statement, wholes: set[str]) -> Statement:
    """An exact match of one of these wholes, reduced to saying that the whole covers the other class."""
    if match.relation is not Relation.SAME or match.is_split or match.negated:
        return match
    for whole, part in (_ends(match), _ends(match)[::-1]):
        if whole in wholes:
            return match._replace(subject=part, relation=Relation.BROAD, objects=(whole,))
    return match
