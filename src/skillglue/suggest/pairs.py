"""Each class's shortlist in another taxonomy, and what their names and texts say of each pair."""

import numpy as np

from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.likeness import NameLikeness, TextLikeness
from skillglue.suggest.matrices import Array, Matrix, blocks, dense, gather, top
from skillglue.suggest.networks import Signals
from skillglue.suggest.paraphrases import Words, word_set
from skillglue.suggest.sides import Side
from skillglue.suggest.word_matches import WordMatcher

_SHORTLIST = 20
_NEAREST = 10  # a class whose so many nearest are all near is near everything


def swap_sides(signals: Signals) -> Signals:
    """The signals as they would be if the mapping were read from its other end."""
    other = {"source": "target", "target": "source"}
    parts = (name.partition(":") for name in signals)
    names = (other.get(side, side) + colon + rest for side, colon, rest in parts)
    return dict(zip(names, signals.values(), strict=True))


class Pairs:
    """`hints` has further pairs that must be on the shortlists."""

    def __init__(self, source: Side, target: Side, model: SentenceModel | None, hints: Matrix) -> None:
        names = NameLikeness(source, target, model)
        self.label_words = names.label_words
        self.shortlist, self.signals = _shortlist(
            source, target, names, TextLikeness(source, target, model), hints
        )
        self.words = WordMatcher(source, target, model)
        differ = 1 - self.signals["same words"]  # "fore-brain" has all of "forebrain"
        by_word = self.words.signals(self.shortlist) | _heads(source, target, self.shortlist)
        self.signals |= {name: differ * values for name, values in by_word.items()}
        for name, side, at in (
            ("source", source, np.arange(len(source))[:, None]),
            ("target", target, self.shortlist),
        ):
            self.signals[f"{name}: length"] = np.log(np.clip(list(map(len, side.labels)), 5, 300) / 40)[at]
            self.signals[f"{name}: has children"] = side.has_children[at]
        self.differences = _differences(source, target, self.shortlist)


def _shortlist(
    source: Side, target: Side, names: NameLikeness, texts: TextLikeness, hints: Matrix
) -> tuple[Array, Signals]:
    """With each pair's likenesses, how far it leads either class's other pairs, and how near those are."""
    gaps = {levels: np.log1p(target.levels.gaps(levels)) for levels in set(source.class_levels)}
    shortlists, parts = [], []
    nearest = {name: np.zeros((_NEAREST, len(target)), np.float32) for name in ("likeness", "topic")}
    for block in blocks(range(len(source)), 8 * names.width):
        rows = slice(block[0], block[-1] + 1)
        found, by_text = names.compare(rows), texts.compare(rows)
        gap = np.array([gaps[levels] for levels in source.class_levels[rows]])[:, target.levels.group]
        by_name = (found["grams"] + found["stems"] + found.get("meaning", found["grams"])) / 3
        by_kin = by_text.get("meaning of kin", by_text["grams of kin"])
        topic = sum(by_text.values(), 2 * by_kin) / (len(by_text) + 2)
        found |= by_text | {"level gap": gap, "likeness": by_name - 0.15 * gap, "topic": topic - 0.3 * gap}
        for name, best in nearest.items():
            nearest[name] = np.sort(np.concatenate([best, found[name]]), axis=0)[-_NEAREST:]
        rough = found["likeness"] + found["topic"] + found["paraphrase"] + 100 * dense(hints[rows])
        shortlists.append(top(rough, _SHORTLIST))
        parts.append({name: gather(values, shortlists[-1]) for name, values in found.items()})
    shortlist = np.concatenate(shortlists)
    signals = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    for name, best in nearest.items():
        values, (second, first) = signals[name], best[-2:, shortlist]
        crowd = np.sort(values.clip(min=0))[:, -_NEAREST:].sum(axis=1, keepdims=True) / _NEAREST
        signals |= {
            f"source: {name} lead": values - best_other_in_row(values),
            f"target: {name} lead": values - np.where(values >= first, second, first),
            f"source: {name} crowd": crowd,
            f"target: {name} crowd": best.mean(axis=0)[shortlist],
        }
    return shortlist, signals


def _heads(source: Side, target: Side, shortlist: Array) -> Signals:
    """Whether the other lacks one's head. A heart valve is a valve, and not a heart."""
    heads, their_heads = ([{c.head for c in claims} for claims in side.claims] for side in (source, target))
    words, their_words = (
        [{w for c in claims for w in c.words} for claims in s.claims] for s in (source, target)
    )
    pairs = [(at, place) for (at, _), place in np.ndenumerate(shortlist)]
    found = {
        "source: head missing": [heads[at].isdisjoint(their_words[place]) for at, place in pairs],
        "target: head missing": [their_heads[place].isdisjoint(words[at]) for at, place in pairs],
    }
    return {name: np.reshape(values, shortlist.shape).astype(np.float32) for name, values in found.items()}


def _differences(source: Side, target: Side, shortlist: Array) -> Array:
    """A number that pairs share if their labels differ by the same words. 0 is for no difference."""
    ours, theirs = (list(map(word_set, side.labels)) for side in (source, target))
    numbers: dict[tuple[Words, Words], int] = {(frozenset(), frozenset()): 0}
    return np.array(
        [
            [numbers.setdefault((words - theirs[at], theirs[at] - words), len(numbers)) for at in places]
            for words, places in zip(ours, shortlist.tolist(), strict=True)
        ]
    )


def best_other_in_row(values: Array) -> Array:
    second, best = np.sort(np.pad(values, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    return np.asarray(np.where(values >= best[:, None], second[:, None], best[:, None]))


def best_other_in_column(values: Array, shortlist: Array) -> Array:
    best, second = np.zeros((2, shortlist.max() + 1), values.dtype)
    np.maximum.at(best, shortlist, values)
    leads = values >= best[shortlist]
    np.maximum.at(second, shortlist[~leads], values[~leads])
    tied = np.bincount(shortlist[leads], minlength=len(best)) > 1
    return np.asarray(np.where(leads & ~tied[shortlist], second[shortlist], best[shortlist]))
