"""What in two classes' names speaks against a relation that would cover."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product, starmap

from skillglue.model.text import quoted, shorten
from skillglue.suggest.contrasts import find_contrast, find_difference, find_further_word, find_swap
from skillglue.suggest.likeness import spellings
from skillglue.suggest.lookalikes import find_lookalike
from skillglue.suggest.paraphrases import word_set
from skillglue.suggest.rows import SAME
from skillglue.suggest.sides import Side

_SYNONYMOUS = 0.7  # the chance from which two unlike words are taken to say the same
_NEEDLESS = 0.85  # and that from which a further word is taken to say nothing


class Objections:
    """Each method gives its reason for a class and a candidate, or else ""."""

    def __init__(self, source: Side, target: Side) -> None:
        self._source, self._target = source, target

    def to_names(self, at: int, place: int, relation: str, chance: float, signals: dict[str, float]) -> str:
        by_language, recurs = self._comparable(at, place), signals["habit won"] >= 0.5
        labels = list(by_language.values())
        with_languages = [(*pair, language) for language, pair in by_language.items()]
        if relation != SAME:
            # Where one matches the other's parent, the relation does not rest on their letters.
            is_placed = max(signals["source: parent matches"], signals["target: parent matches"]) >= 0.5
            lookalike = partial(find_lookalike, recurs=recurs, same=False)
            return _first(find_contrast, labels) or ("" if is_placed else _first(lookalike, with_languages))
        if signals["same words"]:  # a synonym that they share speaks for them, whatever their labels say
            names = product(self._source.names[at], self._target.names[place])
            shared = [pair for pair in names if spellings(pair[0]) & spellings(pair[1])]
            if shared and all(self._are_false_friends(at, place, *pair) for pair in shared):
                return f"“{shorten(shared[0][0])}” is in two languages, and its translation differs"
            return min(starmap(find_difference, shared or labels))
        reasons = [
            _first(find_difference, labels),
            _first(partial(find_lookalike, recurs=recurs), with_languages),
        ]
        if chance < _SYNONYMOUS:
            reasons.append(_first(find_swap, labels))
        if chance < _NEEDLESS and not recurs:
            parents = self._source.parent_labels[at], self._target.parent_labels[place]
            reasons.append(_first(partial(find_further_word, parents=parents), labels))
        return next(filter(None, reasons), "")

    def to_parents(self, at: int, place: int) -> str:
        """A row shows only the labels, and "Reading" may lie under "French" and under "German"."""
        parents = [*self._source.parent_labels[at][:1], *self._target.parent_labels[place][:1]]
        is_unlike = len(set(map(word_set, parents))) == 2
        return f"they lie under {quoted(list(map(shorten, parents)))}" if is_unlike else ""

    def _are_false_friends(self, at: int, place: int, one: str, other: str) -> bool:
        """As "Pain" in English and French are, where the French one is "Bread" in English."""
        ours, theirs = self._source.by_language[at], self._target.by_language[place]
        of_one = {language for language, label in ours.items() if label == one}
        of_other = {language for language, label in theirs.items() if label == other}
        is_translated = of_one & theirs.keys() or of_other & ours.keys()
        return bool(of_one and of_other and of_one.isdisjoint(of_other) and is_translated)

    def _comparable(self, at: int, place: int) -> dict[str, tuple[str, str]]:
        """Their labels in each language that both have, or else those that a row shows."""
        ours, theirs = self._source.by_language[at], self._target.by_language[place]
        shared = {key: (label, theirs[key]) for key, label in ours.items() if key in theirs}
        return shared or {"": (self._source.labels[at], self._target.labels[place])}


def _first(check: Callable[..., str], labels: Iterable[tuple[str, ...]]) -> str:
    return next(filter(None, starmap(check, labels)), "")
