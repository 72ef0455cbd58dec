"""The second pass: ranking by an item's neighbours, the examples and the framework's structure."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from skillglue.suggest.examples import Examples
from skillglue.suggest.matcher import Item, Matcher, Resemblance, text_lengths
from skillglue.suggest.matrices import Array, Matrix, dense, gather, incidence, scale_rows, top
from skillglue.suggest.neighbours import Neighbours
from skillglue.suggest.networks import Signals, log_share, logistic, networks, softmax
from skillglue.suggest.structure import Structure
from skillglue.suggest.wording import Wording, WordRegression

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


def with_hints(belief: Matrix, hints: Sequence[Collection[int]]) -> Matrix:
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
        self._others = None
        self._taught: tuple[Examples, WordRegression] | None = None
        if sample:
            self._others = Neighbours([name or "" for name in sample.ids], sample.match.vectors)
            self._beliefs = with_hints(sample.match.belief, sample.hints)
            self._claims = self._beliefs.sum(axis=0)
            self._wording = Wording([item.written for item in sample.items])
            self._usage = self._regress(self._others.ids, sample.items, self._beliefs)

    def rank(self, block: Block, examples: Examples | None, limit: int = 0) -> tuple[Array, Array]:
        """Each item's shortlist of classes, and the chance that each is right."""
        shortlist, signals = self.signals(block, examples, limit)
        chances = logistic(networks()[f"confidence in {self.name}"](self.evidence(signals)))
        # Two kinds of evidence are plain whatever the text, and the labelled sets have too little of them.
        if examples:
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

    def signals(self, block: Block, examples: Examples | None, limit: int = 0) -> tuple[Array, Signals]:
        vectors, structure = block.match.vectors, self._structure
        own = with_hints(block.match.belief, block.hints)
        beliefs = {"own": own}
        if self._others:
            others = self._others.compare(block.ids, vectors)
            beliefs["neighbours"] = others.votes @ self._beliefs
        if examples:
            likeness = examples.compare(block.ids, vectors)
            beliefs["examples"] = examples.belief(likeness)
        rough = sum(beliefs.values(), own * 3)
        if self._requires:
            rough += 2 * structure.earlier(rough)
        shortlist = top(dense(rough), max(_SHORTLIST, 2 * limit))

        believed = gather(own, shortlist)
        signals = {name: values[shortlist] for name, values in self._matcher.traits.items()}
        signals |= {"own": log_share(believed, 0.0005), "own root": np.sqrt(believed)}
        signals["text length"] = text_lengths(block.items)
        closeness = block.match.closeness.clip(0.01, _CLOSE)
        closeness[list(map(bool, block.hints))] = _CLOSE
        signals |= {f"closeness {at}": np.log(values[:, None]) for at, values in enumerate(closeness.T)}
        for whose, belief in beliefs.items():
            signals |= structure.signals(belief, shortlist, whose)
        if self._others:
            signals["neighbours: votes"] = log_share(gather(beliefs["neighbours"], shortlist), 0.003)
            signals["neighbours: ridge"] = log_share(gather(others.ridge @ self._beliefs, shortlist))
            sampled = np.array([[name in self._others] for name in block.ids])
            claims = (self._claims[shortlist] - believed * sampled).clip(min=0)
            signals["claimed by others"] = np.log1p(claims)
            signals["popularity"] = np.log1p(claims * own.shape[1] / (len(self._others.ids) + 100))
            wording = self._wording.weigh([item.written for item in block.items])
            said = self._usage.signals(block.ids, wording, shortlist, "neighbours")
            if examples:
                said |= self._learn(examples).signals(block.ids, wording, shortlist, "examples")
            long = signals["text length"].clip(min=0) / 2  # a short text has little wording
            signals |= said | {f"{name}, if long": values * long for name, values in said.items()}
        if examples:
            signals |= examples.signals(likeness, shortlist)
        return shortlist, signals

    def _learn(self, examples: Examples) -> WordRegression:
        taught = self._taught
        if not taught or taught[0] is not examples:
            taught = self._taught = examples, self._regress(examples.ids, examples.items, examples.tags)
        return taught[1]

    def _regress(self, ids: Sequence[str], items: Sequence[Item], classes: Matrix) -> WordRegression:
        wording = self._wording.weigh([item.written for item in items])
        return WordRegression(ids, wording, classes, self._matcher.points, self._matcher.framework.levels)
