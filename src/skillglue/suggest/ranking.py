"""The second pass: ranking by the rest of the collection, the examples and the framework's structure."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from skillglue.suggest.collection import Collection
from skillglue.suggest.examples import Likeness
from skillglue.suggest.matcher import Item, Matcher, Resemblance, text_lengths
from skillglue.suggest.matrices import Array, Matrix, dense, gather, incidence, scale_rows, top
from skillglue.suggest.networks import Signals, log_share, logistic, networks, softmax
from skillglue.suggest.structure import Structure

_SHORTLIST = 60
_CLOSE = 0.6  # a similarity above which it is plain that some class fits
_COPIED = 0.8  # the least chance that a copy of an example has its tag
_NEEDED = 0.5  # the least chance that an item requires a stated prerequisite of what it teaches
_HINTED = 0.8  # the share of the belief that goes to the classes which tags or citations point to


class Block(NamedTuple):
    """Some items, with what the first pass found."""

    ids: Sequence[str | None]  # None for a free text
    items: Sequence[Item]
    match: Resemblance
    hints: Sequence[Mapping[int, str]]  # the classes that other tags or citations point to, and why


def with_hints(belief: Matrix, hints: Sequence[Mapping[int, str]]) -> Matrix:
    hinted = incidence(hints, belief.shape[1])
    # Among several hints the text still chooses.
    shares = scale_rows(hinted * belief + 0.05 * hinted, 1)
    return scale_rows(belief + _HINTED / (1 - _HINTED) * shares, 1)


class Ranker:
    """`sample` stands for the whole collection, and `requires` asks for what comes before an item."""

    def __init__(self, matcher: Matcher, sample: Block | None, requires: bool) -> None:
        self._matcher, self._requires = matcher, requires
        self._structure = Structure(matcher.framework)
        self.name = f"{'requires' if requires else 'tags'}, {matcher.mode}"
        self._collection = None
        if sample:
            ids, beliefs = [name or "" for name in sample.ids], with_hints(sample.match.belief, sample.hints)
            self._collection = Collection(ids, sample.items, beliefs, matcher.points)

    def rank(self, block: Block, likeness: Likeness | None, limit: int = 0) -> tuple[Array, Array]:
        """Each item's shortlist of classes, and the chance that each is right."""
        shortlist, signals = self.signals(block, likeness, limit)
        chances = logistic(networks()[f"confidence in {self.name}"](self.evidence(signals)))
        # Two kinds of evidence are plain whatever the text, and the labelled sets have too little of them.
        if likeness:
            chances = np.maximum(chances, _COPIED * signals["examples: likest"] ** 3)
        if self._requires and any(block.hints):
            hinted = incidence(block.hints, len(self._matcher.framework))
            needed = gather(hinted @ self._matcher.framework.prerequisites, shortlist) > 0
            chances[needed] += _NEEDED * (1 - chances[needed])
        return shortlist, chances

    def evidence(self, signals: Signals) -> Signals:
        """For the confidence: a class's share among the candidates, and whether any of them fits."""
        share = softmax(networks()[self.name](signals))
        return {name: values for name, values in signals.items() if name.startswith("closeness")} | {
            "candidates": np.log([[min(share.shape[1], _SHORTLIST)]]),
            "share": np.log(share + 1e-6),
            "others' share": np.log(1.02 - share),
            "text length": signals["text length"],
            "nearest example": signals.get("examples: nearness", np.zeros((1, 1))),
        }

    def signals(self, block: Block, likeness: Likeness | None, limit: int = 0) -> tuple[Array, Signals]:
        structure, collection = self._structure, self._collection
        own = with_hints(block.match.belief, block.hints)
        rough = dense(4 * own + likeness.votes if likeness else 4 * own)
        if collection:
            regression = collection.regression(likeness.examples if likeness else None)
            weights = regression.weigh(block.ids, collection.wording.weigh([i.written for i in block.items]))
            rough += (usual := regression.belief(weights))
        if self._requires:
            rough += 2 * structure.earlier(rough)
        shortlist = top(rough, max(_SHORTLIST, 2 * limit))

        believed = gather(own, shortlist)
        signals = {name: values[shortlist] for name, values in self._matcher.traits.items()}
        signals |= {"own": log_share(believed, 0.0005), "own root": np.sqrt(believed)}
        signals["text length"] = text_lengths(block.items)
        closeness = block.match.closeness.clip(0.01, _CLOSE)
        closeness[list(map(bool, block.hints))] = _CLOSE
        signals |= {f"closeness {at}": np.log(values[:, None]) for at, values in enumerate(closeness.T)}
        signals |= structure.signals(own, shortlist)
        if collection:
            signals |= collection.claims(block.ids, shortlist, believed)
            found = structure.around(usual, shortlist) | {"towards": regression.towards(weights, shortlist)}
            said = {f"wording: {name}": v - v.mean(axis=1, keepdims=True) for name, v in found.items()}
            long = signals["text length"].clip(min=0) / 2  # a short text has little wording
            signals |= said | {f"{name}, if long": values * long for name, values in said.items()}
        if likeness:
            signals |= likeness.signals(shortlist)
        return shortlist, signals
