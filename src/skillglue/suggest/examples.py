"""Learning from tagged objects, and from rejected suggestions."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy import sparse

from skillglue.suggest.matcher import Item, Resemblance
from skillglue.suggest.matrices import Array, Bank, gather, incidence, scale_rows, scatter, top
from skillglue.suggest.networks import Signals, log_share
from skillglue.suggest.vectors import Vectors

MOST_EXAMPLES = 3_000
_NEAREST = 40
_VIEWS = {"stems": 2, "pairs": 1, "meaning": 2}


def choose_examples(tags: Mapping[str, Collection[int]]) -> list[str]:
    """Where there are too many, each class gets its latest example before any gets a second."""
    seen: dict[int, int] = {}
    turn = {}
    for name in reversed(list(tags)):
        turn[name] = min(seen.get(place, 0) for place in tags[name])
        seen.update({place: seen.get(place, 0) + 1 for place in tags[name]})
    chosen = set(sorted(turn, key=turn.__getitem__)[:MOST_EXAMPLES])
    return [name for name in tags if name in chosen]


class Examples:
    """Objects with the classes that people gave them, or refused them."""

    def __init__(
        self,
        ids: Sequence[str],
        items: Sequence[Item],
        match: Resemblance,
        tags: Mapping[str, Collection[int]],
    ) -> None:
        self.ids, self.items = ids, items
        self.tags = incidence((tags[name] for name in ids), match.belief.shape[1])
        self.given, self.expected = self.tags.sum(axis=0), match.belief.sum(axis=0)
        self._place = {name: at for at, name in enumerate(ids)}
        self._banks = {view: Bank(matrix) for view, matrix in match.vectors.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._place

    def compare(self, ids: Sequence[str | None], vectors: Vectors) -> "Likeness":
        """No item is its own example."""
        parts = [_VIEWS[view] * self._banks[view].similarity(some) for view, some in vectors.items()]
        similarity = np.sum(parts, axis=0) / sum(_VIEWS[view] for view in vectors)
        for row, name in enumerate(ids):
            if name in self._place:
                similarity[row, self._place[name]] = 0
        return Likeness(self, similarity)


class Likeness:
    """What the examples most like some items say of each class."""

    def __init__(self, examples: Examples, similarity: Array) -> None:
        self.examples = examples
        nearest = top(similarity, _NEAREST)
        nearest = gather(nearest, np.argsort(-gather(similarity, nearest), axis=1, kind="stable"))
        near = gather(similarity, nearest).clip(min=0)
        self.votes = scatter(scale_rows(near**4, 1), nearest, len(examples.ids)) @ examples.tags
        pairs, classes = examples.tags[nearest.ravel()].nonzero()
        cells, shape = (pairs // nearest.shape[1], classes), self.votes.shape
        first = np.unique(np.ravel_multi_index(cells, shape), return_index=True)[1]
        # The likest example that has the class: its similarity, and its place.
        self.likest, self.example = (
            sparse.csr_array((values.ravel()[pairs[first]], (cells[0][first], classes[first])), shape)
            for values in (near, nearest)
        )

    def signals(self, shortlist: Array) -> Signals:
        """What the text led one to expect of the examples is given too, so that their errors are learned."""
        likest = gather(self.likest, shortlist)
        given, expected = self.examples.given[shortlist], self.examples.expected[shortlist]
        return {
            "examples: votes": log_share(gather(self.votes, shortlist)),
            "examples: likest": likest,
            "examples: given": np.log1p(given),
            "examples: surprise": np.log((given + 1) / (expected + 1)),
            "examples: nearness": likest.max(axis=1, keepdims=True),
        }
