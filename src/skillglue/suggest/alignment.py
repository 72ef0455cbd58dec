"""The chance of each relation for each pair, given the rest of the crosswalk."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from skillglue.index.index import Index
from skillglue.model import COVERING, Relation, TagKind
from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.matrices import Array, Matrix, dense, incidence, scale_rows, scatter
from skillglue.suggest.networks import Signals, logistic, networks
from skillglue.suggest.pairs import Pairs, best_other_in_column, best_other_in_row, swap_sides
from skillglue.suggest.readings import Readings
from skillglue.suggest.rows import CLOSE, CONFIDENT, INCLUDES, PART_OF, SAME, MappingDecision
from skillglue.suggest.sides import Side

_TIES = (
    "grams",
    "stems",
    "children match",
    "source: parent matches",
    "target: parent matches",
    "tagged together",
)
_TIED = 0.25


class Alignment:
    def __init__(self, index: Index, source: Side, target: Side, model: SentenceModel | None) -> None:
        self._source, self._target = source, target
        together = _tagged_together(index, source, target)
        self.pairs = Pairs(source, target, model, together)
        self.readings = Readings(source, target, self.pairs.shortlist)
        self._together = self._on_shortlist(together)
        self.mode = "embeddings" if model else "words"
        stated = [
            s for s in index.knowledge.statements if s.relation in COVERING or s.relation is Relation.CLOSE
        ]
        self._stated = [(s.subject, other) for s in stated for other in s.objects]
        equal = (s for s in index.rules.statements if s.relation is Relation.SAME and not s.is_split)
        self._equal = [(s.subject, s.objects[0]) for s in equal]

    def chances(self, decisions: Sequence[MappingDecision]) -> tuple[dict[str, Array], Signals]:
        """By relation, where "close" stands for any. Pairs that are stated or decided get 0."""
        signals = self.signals(decisions)
        one_way = networks("mappings")[f"part of, {self.mode}"]
        # The labelled sets have too few classes of one name to teach that parents tell them apart.
        placed = signals["same words"] * signals["parents match"]
        misplaced = signals["same words"] * (placed.max(axis=1, keepdims=True) - placed)
        same = networks("mappings")[f"same, {self.mode}"](signals) + 2 * (self._together - misplaced)
        chances = {
            SAME: logistic(same),
            PART_OF: logistic(one_way(signals)),
            INCLUDES: logistic(one_way(swap_sides(signals))),
        }
        total = sum(chances.values(), np.zeros(()))
        chances = {relation: values / total.clip(min=1) for relation, values in chances.items()}
        related = np.maximum(
            logistic(networks("mappings")[f"related, {self.mode}"](signals)), total.clip(max=1)
        )
        # Among few classes, one is the nearest even where none is near. Something must tie the pair.
        tie = np.max([signals[name] for name in _TIES], axis=0)
        if "meaning" in signals:  # few texts cannot show how alike the model finds any two
            tie = np.maximum(tie, signals["meaning"] - 8 / (len(self._source) + len(self._target) + 20))
        tied = (tie / _TIED).clip(0.2, 1) ** 2
        chances = self.readings.correct({relation: values * tied for relation, values in chances.items()})
        related = np.maximum(related * tied, np.max(list(chances.values()), axis=0))
        chances[CLOSE] = 1 - (1 - related) * (1 - self._together)
        # Where a class has its equal, its other relations follow, and only rivals are worth a look.
        matched = (chances[SAME].max(axis=1) >= CONFIDENT) | (signals["source: rival"].min(axis=1) == 1)
        chances[PART_OF][matched] = chances[INCLUDES][matched] = 0
        chances[CLOSE][matched] = chances[SAME][matched]
        decided = [(d.source, d.targets[0]) for d in decisions if len(d.targets) == 1]
        open_pairs = self._on_shortlist(self._matrix([*self._stated, *decided])) == 0
        return {relation: values * open_pairs for relation, values in chances.items()}, signals

    def signals(self, decisions: Sequence[MappingDecision] = ()) -> Signals:
        """Those of the texts, with support from matching relatives and competition from rivals."""
        shortlist, up, their_up = self.pairs.shortlist, self._source.parents, self._target.parents
        single = [d for d in decisions if len(d.targets) == 1]
        sure = self._matrix(
            [*self._equal, *((d.source, d.targets[0]) for d in single if d.accepted and d.relation == SAME)]
        )
        ruled_out = self._matrix([*self._stated, *((d.source, d.targets[0]) for d in single)])
        guess = logistic(networks("mappings")[f"names, {self.mode}"](self.pairs.signals))
        guess *= self._on_shortlist(ruled_out) == 0
        same = scatter(guess * (guess > 0.02), shortlist, len(self._target)).maximum(sure)
        around = {
            "parents match": up @ same @ their_up.T,
            "children match": scale_rows(up.T, 1) @ same @ their_up,
            "source: parent matches": same @ their_up.T,
            "target: parent matches": up @ same,
            "source: grandparent matches": same @ their_up.T @ their_up.T,
            "target: grandparent matches": up @ (up @ same),
        }
        signals = self.pairs.signals | {k: self._on_shortlist(m).clip(max=1) for k, m in around.items()}
        rival, their_rival = best_other_in_row(guess), best_other_in_column(guess, shortlist)
        wins = guess / (guess + np.maximum(rival, their_rival) + 0.01)
        signals |= _habits(self.pairs.differences, wins, self._on_shortlist(sure))
        return signals | {
            "guess": guess,
            "wins": wins,
            "overlap": _overlap(signals["same words"], guess),
            "source: rival": np.maximum(rival, sure.sum(axis=1).clip(max=1)[:, None]),
            "target: rival": np.maximum(their_rival, sure.sum(axis=0).clip(max=1)[shortlist]),
            "source: siblings match": _of_siblings(up, dense(same.max(axis=1)).ravel())[:, None],
            "target: siblings match": _of_siblings(their_up, dense(same.max(axis=0)).ravel())[shortlist],
            "tagged together": self._together,
        }

    def _matrix(self, pairs: Iterable[tuple[str, str]]) -> Matrix:
        """Those of the pairs, either way round, that join the two taxonomies."""
        ours, theirs = self._source.place, self._target.place
        rows: list[set[int]] = [set() for _ in ours]
        for pair in pairs:
            for one, other in (pair, pair[::-1]):
                if one in ours and other in theirs:
                    rows[ours[one]].add(theirs[other])
        return incidence(rows, len(theirs))

    def _on_shortlist(self, matrix: Matrix) -> Array:
        shortlist = self.pairs.shortlist
        rows = np.repeat(np.arange(len(shortlist)), shortlist.shape[1])
        return np.asarray(matrix.tocsr()[rows, shortlist.ravel()]).reshape(shortlist.shape)


def _overlap(is_named: Array, guess: Array) -> Array:
    """The odds that a likely match has the very name. Where few have, like names are mostly other things."""
    named = is_named.max(axis=1)
    others = (guess.max(axis=1) * (1 - named)).sum()
    return np.full((len(named), 1), np.log((named.sum() + 5) / (others + 5)).clip(-2, 0), np.float32)


def _habits(differences: Array, wins: Array, sure: Array) -> Signals:
    """How many other pairs whose labels differ by the same words beat their rivals, and how many do not.

    So it is learned that one side says "serosa" wherever the other says "serosal surface". A habit is
    accepted where people have called such a pair the same.
    """
    habits = {}
    for name, values in (("habit won", wins), ("habit lost", 1 - wins), ("habit accepted", sure)):
        others = np.bincount(differences.ravel(), values.ravel())[differences] - values
        habits[name] = np.log1p(others.clip(0, 10)) * (differences > 0)
    return habits


def _of_siblings(parents: Matrix, matched: Array) -> Array:
    """How much more often than usual a class's siblings have a match. It tells which branches overlap."""
    own, beyond = parents.sum(axis=1), matched - matched.mean()
    return np.asarray(
        (parents @ (parents.T @ beyond) - own * beyond) / (parents @ parents.sum(axis=0) - own + 2)
    )


def _tagged_together(index: Index, source: Side, target: Side) -> Matrix:
    """Dice's overlap among the objects that have tags in both, discounted where they are few."""
    objects = index.objects
    tags = (set(objects.tagged(at, *TagKind)) for at in objects.position.values())
    both = [sides for numbers in tags if all(sides := (source.places(numbers), target.places(numbers)))]
    ours, theirs = incidence((s[0] for s in both), len(source)), incidence((s[1] for s in both), len(target))
    shared = (ours.T @ theirs).tocoo()
    overlap = 2 * shared.data / (ours.sum(axis=0)[shared.row] + theirs.sum(axis=0)[shared.col] + 2)
    return sparse.csr_array((overlap, (shared.row, shared.col)), shared.shape)
