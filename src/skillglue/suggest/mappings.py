"""Suggesting a crosswalk between two taxonomies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from skillglue.catalog import Catalog
from skillglue.model import InputError
from skillglue.model.text import quoted, shorten
from skillglue.suggest.alignment import Alignment
from skillglue.suggest.consistency import DOUBTFUL, demote, demote_conflicts
from skillglue.suggest.embeddings import Embeddings, open_model
from skillglue.suggest.matrices import Array
from skillglue.suggest.networks import Signals
from skillglue.suggest.objections import Objections
from skillglue.suggest.rows import (
    CLOSE,
    CONFIDENT,
    INCLUDES,
    PART_OF,
    RELATIONS,
    SAME,
    MappingDecision,
    MappingSuggestion,
    Progress,
    require_limit,
)
from skillglue.suggest.sides import Side
from skillglue.suggest.splits import find_split
from skillglue.suggest.terms import as_written

_LEAST = 0.005  # a class with no likelier candidate has no match, and gets no row


class MappingSuggester:
    """Keeps what the texts say of each pair, so that it can rank again after each decision."""

    def __init__(self, catalog: Catalog, source: str, target: str, *, embeddings: Embeddings = False) -> None:
        self.source, self.target = source, target
        self._catalog = catalog
        self._source, self._target = Side(catalog._index, source), Side(catalog._index, target)
        if self._source.place.keys() & self._target.place.keys():
            raise InputError(f"“{source}” and “{target}” share classes. Name two different taxonomies.")
        self._alignment = Alignment(catalog._index, self._source, self._target, open_model(embeddings))
        self._objections = Objections(self._source, self._target, self._alignment.pairs)

    def suggest(
        self,
        classes: Iterable[str] | None = None,
        *,
        limit: int = 5,
        decisions: Iterable[MappingDecision] = (),
        progress: Progress | None = None,
    ) -> list[MappingSuggestion]:
        """Candidates for these classes, or for all. No row repeats a mapping or a decision."""
        require_limit(limit)
        decided = list({(d.source, d.relation, tuple(d.targets)): d for d in decisions}.values())
        if unknown := [d.relation for d in decided if d.relation not in RELATIONS]:
            raise InputError(f"“{unknown[0]}” is no relation. Use {quoted(RELATIONS, 'or')}.")
        wanted = self._source.ids if classes is None else self._resolve(classes)
        chances, signals = self._alignment.chances(decided)
        seen = {(d.source, frozenset(d.targets)) for d in decided}
        rows: list[MappingSuggestion] = []
        for done, name in enumerate(wanted, 1):
            candidates = self._candidates(self._source.place[name], chances, signals, limit)
            rows += [row for row in candidates if (name, frozenset(row.targets)) not in seen][:limit]
            if progress and (done % 100 == 0 or done == len(wanted)):
                progress(done, len(wanted))
        rows = demote_conflicts(self._catalog._index, _one_to_one(rows), [d for d in decided if d.accepted])
        turn = {name: at for at, name in enumerate(wanted)}
        return sorted(rows, key=lambda row: (turn[row.source], -row.confidence))

    def _resolve(self, classes: Iterable[str]) -> list[str]:
        ids = list(
            dict.fromkeys(map(self._catalog.resolve, [classes] if isinstance(classes, str) else classes))
        )
        if strangers := [name for name in ids if name not in self._source.place]:
            raise InputError(f"“{strangers[0]}” is not in the taxonomy that is mapped from.")
        return ids

    def _candidates(
        self, at: int, chances: dict[str, Array], signals: Signals, limit: int
    ) -> Iterator[MappingSuggestion]:
        places = self._alignment.pairs.shortlist[at]
        of = {relation: values[at] for relation, values in chances.items()}
        named = signals["same words"][at].any() or signals["source: rival"][at].min() == 1
        split = None if named else self._split(at, places[signals["level gap"][at] == 0])
        if split:
            yield split
        for column in np.argsort(-of[CLOSE], kind="stable")[:limit].tolist():
            if (related := of[CLOSE][column]) < _LEAST:
                break
            relation = max((SAME, PART_OF, INCLUDES), key=lambda relation: of[relation][column])
            if of[relation][column] < min(CONFIDENT, 0.6 * related):
                relation = CLOSE  # which never covers
            chance, place = float(of[relation][column]), places[column]
            if split and self._target.ids[place] in split.targets and relation != INCLUDES:
                relation, chance = INCLUDES, min(chance, split.confidence)  # a part is not the whole
            yield self._row(at, column, relation, chance, signals)

    def _row(self, at: int, column: int, relation: str, chance: float, signals: Signals) -> MappingSuggestion:
        """With what speaks for it and against it. One that is doubted is only `close`."""
        place, readings = self._alignment.pairs.shortlist[at, column], self._alignment.readings
        of_pair = {
            name: signals[name][at, column]
            for name in (*_REASONS, "habit won", "habit accepted", "paraphrase")
        }
        is_plain = relation != CLOSE and readings.plain[relation][at, column]
        why, doubt = self._explain(at, place, _READINGS[relation] if is_plain else "", of_pair), ""
        if relation != CLOSE and not is_plain:
            doubt = self._objections.to_names(at, place, relation, chance, of_pair)
        elif relation == CLOSE and of_pair["same words"]:
            order = "their order differs" if readings.is_reordered[at, column] else ""
            if difference := self._objections.to_names(at, place, SAME, chance, of_pair) or order:
                why += f"; but {difference}"
        is_apart = of_pair["same words"] and of_pair["parents match"] < 0.5
        if is_apart and (parents := self._objections.to_parents(at, place)):
            why += f"; but {parents}"
            if self._source.needs_parent(at) or self._target.needs_parent(place):
                doubt = doubt or "the name says little by itself"
        name, target = self._source.ids[at], self._target.ids[place]
        row = MappingSuggestion(name, relation, (target,), round(chance, 3), why)
        return demote(replace(row, relation=CLOSE), doubt) if doubt else row

    def _split(self, at: int, places: Array) -> MappingSuggestion | None:
        ours, theirs = self._alignment.pairs.label_words
        parts, fit = find_split(self._source.labels[at], ours, at, theirs, places)
        if not parts:
            return None
        why = f"together they have its words: {quoted([shorten(self._target.labels[p]) for p in parts])}"
        targets = tuple(self._target.ids[part] for part in parts)
        return MappingSuggestion(self._source.ids[at], SAME, targets, round(DOUBTFUL * fit, 3), why)

    def _explain(self, at: int, place: int, reading: str, signals: dict[str, float]) -> str:
        reasons = [reason for name, reason in _REASONS.items() if signals[name] >= 0.5]
        if not signals["same words"] and (words := self._alignment.pairs.words.shared_words(at, place)):
            text = " ".join(self._target.aliases[place])
            reasons.insert(0, reading or f"words: {', '.join(as_written(w, text) for w in words)}")
        return "; ".join(reasons) or "among the nearest texts"


_READINGS = {
    SAME: "they say the same",
    INCLUDES: "it says what the other says, and more",
    PART_OF: "the other says what it says, and more",
}
_REASONS = {
    "same words": "they have a name in common",
    "parents match": "their parents match",
    "children match": "their children match",
    "source: parent matches": "it matches the parent",
    "target: parent matches": "its parent matches",
    "tagged together": "objects are tagged with both",
}


def _one_to_one(rows: Sequence[MappingSuggestion]) -> list[MappingSuggestion]:
    """Several exact matches for one class would be read as its split, which nobody has said."""
    taken: set[str] = set()
    rivals = set()
    for row in sorted(rows, key=lambda row: -row.confidence):
        if row.relation == SAME and row.confidence >= CONFIDENT:
            if taken.isdisjoint(ends := (row.source, *row.targets)):
                taken.update(ends)
            else:
                rivals.add(row)
    return [demote(row, "another class matches as well") if row in rivals else row for row in rows]


def suggest_mappings(
    catalog: Catalog,
    source: str,
    target: str,
    *,
    limit: int = 5,
    decisions: Iterable[MappingDecision] = (),
    embeddings: Embeddings = False,
    progress: Progress | None = None,
) -> list[MappingSuggestion]:
    """Candidates in the taxonomy `target` for each class of the taxonomy `source`."""
    suggester = MappingSuggester(catalog, source, target, embeddings=embeddings)
    return suggester.suggest(limit=limit, decisions=decisions, progress=progress)
