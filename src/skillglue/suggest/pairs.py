"""Each class's shortlist in another taxonomy, and what their names and texts say of each pair."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain

import numpy as np

from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.framework import Framework
from skillglue.suggest.matcher import Item, Matcher, choose_sample
from skillglue.suggest.matrices import Array, Bank, Matrix, blocks, dense, gather, incidence, scale_rows, top
from skillglue.suggest.networks import Signals, log_share
from skillglue.suggest.paraphrases import Paraphrases
from skillglue.suggest.terms import split_words
from skillglue.suggest.vectors import Rarity, count_terms

_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_SHORTLIST = 20


def swap_sides(signals: Signals) -> Signals:
    """The signals as they would be if the mapping were read from its other end."""
    other = {"source": "target", "target": "source"}
    parts = (name.partition(":") for name in signals)
    names = (other.get(side, side) + colon + rest for side, colon, rest in parts)
    return dict(zip(names, signals.values(), strict=True))


class Pairs:
    """`hints` has further pairs that must be on the shortlists."""

    def __init__(
        self, source: Framework, target: Framework, model: SentenceModel | None, hints: Matrix
    ) -> None:
        ours, theirs = _items(source), _items(target)
        self.matcher = Matcher(target, [ours[at] for at in choose_sample(source.ids)], model)
        self.forward = self.matcher.match(ours)
        back = Matcher(source, [theirs[at] for at in choose_sample(target.ids)], model).match(theirs).belief
        back = back.T.tocsr()
        names = _Names(source, target, model)
        shortlists, parts = [], []
        rivals = np.zeros((2, len(target)), np.float32)  # each target's two best likenesses
        for block in blocks(range(len(source)), 8 * names.width):
            rows = slice(block[0], block[-1] + 1)
            found = names.compare(rows)
            found["level gap"] = self.matcher.level_gaps(ours[rows])[:, target.levels.group]
            found["source: belief"] = log_share(dense(self.forward.belief[rows]), 0.002)
            found["target: belief"] = log_share(dense(back[rows]), 0.002)
            found["likeness"] = (found["grams"] + found["stems"] + found.get("meaning", found["grams"])) / 3
            found["likeness"] -= 0.15 * found["level gap"]
            rivals = np.sort(np.concatenate([rivals, found["likeness"]]), axis=0)[-2:]
            rough = 8 * found["likeness"] + found["source: belief"] + 100 * dense(hints[rows])
            shortlists.append(top(rough, _SHORTLIST))
            parts.append({name: gather(values, shortlists[-1]) for name, values in found.items()})
        self.shortlist = np.concatenate(shortlists)
        self.signals = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        likeness, (second, best) = self.signals["likeness"], rivals[:, self.shortlist]
        self.signals["source: lead"] = likeness - best_other_in_row(likeness)
        self.signals["target: lead"] = likeness - np.where(likeness >= best, second, best)
        for side, framework, at in (
            ("source", source, np.arange(len(source))[:, None]),
            ("target", target, self.shortlist),
        ):
            self.signals[f"{side}: length"] = np.log(np.clip(list(map(len, framework.labels)), 5, 300) / 40)[
                at
            ]
            self.signals[f"{side}: has children"] = framework.traits["height 1"][at]
        self.words = names.label_words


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


def _items(framework: Framework) -> list[Item]:
    return list(map(Item, framework.texts, framework.class_levels))


class _Names:
    """Compares classes by the likest of their names, in any language."""

    def __init__(self, source: Framework, target: Framework, model: SentenceModel | None) -> None:
        sides = [list(map(_with_bare_names, side.names)) for side in (source, target)]
        texts = [list(chain.from_iterable(side)) for side in sides]
        self._starts, self._their_starts = (np.cumsum([0, *map(len, side)]) for side in sides)
        self.width = len(texts[1])
        counts = list(map(count_terms, texts))
        ours, theirs = map(Rarity(counts[0], counts[1]).weigh, counts)
        shares = [scale_rows(side["stems"] ** 2, 1) for side in (ours, theirs)]
        self.label_words = shares[0][self._starts[:-1]], shares[1][self._their_starts[:-1]]
        paraphrases = Paraphrases([*source.names, *target.names])
        views = {
            "grams": (ours["grams"], theirs["grams"]),
            "stems": (ours["stems"], theirs["stems"]),
            "source: words found": (shares[0], theirs["stems"].sign()),
            "target: words found": (ours["stems"].sign(), shares[1]),
            "same words": _shared_keys(texts, _spellings),
            "paraphrase": _shared_keys(texts, paraphrases.of),
        }
        if model:
            embedded = list(map(model.embed, texts))
            centre = (embedded[0].sum(axis=0) + embedded[1].sum(axis=0)) / (sum(map(len, texts)) + 20)
            views["meaning"] = tuple(scale_rows(vectors - centre) for vectors in embedded)
        self._views = {name: (left, Bank(right)) for name, (left, right) in views.items()}

    def compare(self, rows: slice) -> Signals:
        starts, their_starts = self._starts[rows.start : rows.stop + 1], self._their_starts[:-1]
        firsts, found = starts[:-1] - starts[0], {}
        for name, (ours, theirs) in self._views.items():
            similarity = theirs.similarity(ours[starts[0] : starts[-1]])
            found[name] = np.maximum.reduceat(np.maximum.reduceat(similarity, their_starts, axis=1), firsts)
            found[f"{name} of labels"] = similarity[firsts][:, their_starts]
        for name, most in (("paraphrase", 2), ("same words", 1)):
            for key in (name, f"{name} of labels"):
                found[key] = found[key].clip(max=most)
        return found


def _shared_keys(
    texts: Sequence[Sequence[str]], keys: Callable[[str], Iterable[Hashable]]
) -> tuple[Matrix, ...]:
    """For each side a matrix, whose product counts the keys that two names share."""
    numbers: dict[Hashable, int] = {}
    sides = [[[numbers.setdefault(key, len(numbers)) for key in keys(n)] for n in names] for names in texts]
    return tuple(incidence(rows, len(numbers)) for rows in sides)


def _spellings(name: str) -> set[str]:
    """Its words in any order, and in its own order however they are joined."""
    words = [word.removesuffix("s") or word for word in split_words(name)] or [name]
    return {" ".join(sorted(words)), "".join(word.center(len(word) + 2 * word.isdigit()) for word in words)}


def _with_bare_names(names: Sequence[str]) -> list[str]:
    """A thesaurus puts a qualifier after a term, as in "Video (material)", which another may not need."""
    return list(dict.fromkeys([*names, *(_QUALIFIER.sub("", name) for name in names)]))
