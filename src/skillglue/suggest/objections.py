"""What in two classes' names speaks against a relation that would cover."""

from itertools import product, starmap

from skillglue.model.text import quoted, shorten
from skillglue.suggest.contrasts import find_contrast, find_difference
from skillglue.suggest.likeness import spellings
from skillglue.suggest.pairs import Pairs
from skillglue.suggest.paraphrases import word_set
from skillglue.suggest.rows import SAME
from skillglue.suggest.sides import Side
from skillglue.suggest.swaps import read_swap

_SYNONYMOUS = 0.8  # the chance from which a difference in words is forgiven, if synonyms show its like
# So many pairs that only a synonym joins show that two taxonomies often have other words for one thing.
_MANY = 50


class Objections:
    """Each method gives its reason for a class and a candidate, or else ""."""

    def __init__(self, source: Side, target: Side, pairs: Pairs) -> None:
        self._source, self._target = source, target
        by_synonym = pairs.signals["same words"] > pairs.signals["same words of labels"]
        both_list = source.has_synonyms[:, None] & target.has_synonyms[pairs.shortlist]
        self._names_vary = (by_synonym & both_list).any(axis=1).sum() >= _MANY

    def to_names(self, at: int, place: int, relation: str, chance: float, signals: dict[str, float]) -> str:
        by_language, recurs = self._comparable(at, place), signals["habit won"] >= 0.5
        labels = list(by_language.values())
        if relation == SAME and signals["same words"]:
            # A synonym that they share speaks for them, whatever their labels say.
            names = product(self._source.names[at], self._target.names[place])
            shared = [pair for pair in names if spellings(pair[0]) & spellings(pair[1])]
            if shared and all(self._are_false_friends(at, place, *pair) for pair in shared):
                return f"“{shorten(shared[0][0])}” is in two languages, and its translation differs"
            return min(starmap(find_difference, shared or labels))
        unvouched = {} if signals["habit accepted"] else by_language
        swaps = [read_swap(*pair, language, recurs=recurs) for language, pair in unvouched.items()]
        if relation != SAME:
            reasons = list(starmap(find_contrast, labels))
            # Where one matches the other's parent, the relation does not rest on their letters.
            if max(signals["source: parent matches"], signals["target: parent matches"]) < 0.5:
                reasons += [swap.lookalike(compounds=False) for swap in swaps]
        else:
            reasons = [*starmap(find_difference, labels), *(swap.lookalike() for swap in swaps)]
            is_attested = signals["paraphrase"] or self._names_vary
            if not (is_attested and (recurs or chance >= _SYNONYMOUS)):
                around = self._source.around(at), self._target.around(place)
                reasons += [swap.unexplained(*around) for swap in swaps]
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
