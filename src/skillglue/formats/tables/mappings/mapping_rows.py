"""The rows of a plain mapping table: each one's ends and relation."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from skillglue.formats.tables.table import Table
from skillglue.model import Aspect, Finding, InputError, Relation, Severity

_WORDS = {
    Relation.SAME: "same sameas exact exactmatch exactmatchof equal equals equalto equivalent equivalentto "
    "equivalentclass = == ≡",
    Relation.NARROW: "includes include contains covers haspart narrowmatch broaderthan superclassof >",
    Relation.BROAD: "partof includedin containedin coveredby broadmatch narrowerthan subclassof childof <",
    Relation.CLOSE: "close closeto closematch similar similarto ≈ ~",
    Relation.RELATED: "related relatedto relatedmatch",
    Relation.REPLACED_BY: "replacedby",
    Relation.BEFORE: "before prerequisiteof prerequisitefor",
}
_RELATIONS = {word: relation for relation, words in _WORDS.items() for word in words.split()}
_RELATIONS |= {"skosbroader": Relation.BROAD, "skosnarrower": Relation.NARROW}
_NO_MATCH = frozenset({"none", "nomatch", "nomapping", "notermfound", "unmapped", "n/a", "-"})
# People use these in both directions, and the wrong one would let a part cover the whole.
_TWO_WAYS = frozenset({"broader", "narrower", "broad", "narrow", "parent", "child"})
_PHRASE = re.compile(r"(?:is |does )?(not )?(?:the |an? )?(?:\S*[#:](?=[a-z]))?(.*)", re.DOTALL)
_HEDGED = re.compile(
    r"(?!.*\bno[tn]?\b).*(overlap|partial|partly|almost|approx|roughly|nearly|maybe|unsure|see also|\?).*"
)
_SAME = (Relation.SAME, False)
_MAPPINGS = (Aspect.MAPPINGS,)


class MappingRows:
    """Each row's ends and relation, with the parts of a split gathered from further columns and rows."""

    def __init__(self, table: Table, origins: Sequence[int], verb: int, targets: Sequence[int]) -> None:
        self._table = table
        for column in (*origins, *targets):
            table.refuse_errors(column)
        self.words = table.columns[verb]
        self._has_relations = any(self.words)
        self.meanings = table.parse(verb, relation_of)
        self.subjects, self.objects = (
            ["; ".join(filter(None, cells)) for cells in zip(*(table.columns[c] for c in side), strict=True)]
            for side in (origins, targets)
        )
        self.joined: set[int] = set()  # rows whose part has gone to the first row of their merged cell
        self._join_merged(origins[0], self.objects)
        self._join_merged(targets[0], self.subjects)

    def _join_merged(self, column: int, parts: list[str]) -> None:
        groups: list[list[int]] = []
        for at in range(len(parts)) if column in self._table.merged else ():
            if not groups or not self._table.is_merged(at, column):
                groups.append([])
            if parts[at] and (self.meanings[at] == _SAME or (groups[-1] and not self.words[at])):
                groups[-1].append(at)
        for first, *others in filter(None, groups):
            parts[first] = "; ".join(parts[at] for at in (first, *others))
            self.joined.update(others)
            for at in others:
                self.meanings[at] = _SAME

    def maps_to_nothing(self, at: int) -> bool:
        return self.words[at].lower().replace(" ", "") in _NO_MATCH or not all(self._ends(at))

    def continuation(self, at: int) -> list[Finding]:
        """A row with one end may go on from the row above, or may list a class that has no match."""
        part, word = self.objects[at] or self.subjects[at], self.words[at]
        # A class alone in `from` is how a crosswalk usually lists one that has no match.
        may_continue = self.meanings[at] == _SAME or (not word and self.objects[at])
        if not (at and part and may_continue and self.meanings[at - 1] == _SAME):
            return []
        if not (self.subjects[at - 1] and self.objects[at - 1]):
            return []
        message = (
            f'"{part[:60]}" stands alone under an exact match, so it may be a further part of that split. '
            'List the parts in one cell, as in "a; b", or write "none" as this row\'s relation.'
        )
        return [Finding("continued-row", Severity.WARNING, message, self._table.location(at), _MAPPINGS)]

    def unknown_relation(self, at: int) -> Finding:
        word = self.words[at]
        message = f'"{word[:60]}" is not a relation, so the row is left out. '
        message += 'Write "same", "includes", "part of", "related" or a SKOS name such as exactMatch.'
        # It may deny another row, or be a further part of a split.
        if word:
            matters = not _HEDGED.fullmatch(word.lower())
        else:  # with none at all, the relations may be in another column
            matters = not self._has_relations or not self._matched.isdisjoint(self._ends(at))
        location = self._table.location(at)
        return Finding("unknown-relation", Severity.WARNING, message, location, _MAPPINGS if matters else ())

    def _ends(self, at: int) -> tuple[str, str]:
        return self.subjects[at], self.objects[at]

    @cached_property
    def _matched(self) -> set[str]:
        return {end for at, meaning in enumerate(self.meanings) if meaning == _SAME for end in self._ends(at)}


def relation_of(cell: str) -> tuple[Relation | None, bool]:
    """The relation, and whether it is denied. "same?" and "same (partly)" are not "same"."""
    plain = unicodedata.normalize("NFKC", cell).removesuffix(".")
    text = " ".join(plain.lower().replace("_", " ").replace("-", " ").split())
    if text in ("different", "different from", "distinct", "disjoint", "!=", "<>", "≠"):
        return Relation.SAME, True
    denial, word = _PHRASE.findall(text)[0]
    word = word.replace(" ", "")
    if word in _TWO_WAYS:
        if "skos" not in text:
            raise InputError(f'"{cell}" can be read in both directions. Write "includes" or "part of".')
        word = "skos" + word
    return _RELATIONS.get(word.removeprefix("is")), bool(denial)
