"""Learning from tagged objects, and from rejected suggestions."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from skillglue.suggest.matcher import Item, Resemblance
from skillglue.suggest.matrices import Array, Matrix, gather, incidence, scale_rows
from skillglue.suggest.neighbours import Likeness, Neighbours
from skillglue.suggest.networks import Signals, log_share

MOST_EXAMPLES = 3_000


def choose_examples(tags: Mapping[str, Collection[int]]) -> list[str]:
    """Where there are too many, each class gets its latest example before any gets a second."""
    seen: dict[int, int] = {}
    turn = {}
    for name in reversed(list(tags)):
        turn[name] = min(seen.get(place, 0) for place in tags[name])
        seen.update({place: seen.get(place, 0) + 1 for place in tags[name]})
    chosen = set(sorted(turn, key=turn.__getitem__)[:MOST_EXAMPLES])
    return [name for name in tags if name in chosen]


class Examples(Neighbours):
    """Objects with the classes that people gave them, or refused them."""

    def __init__(
        self,
        ids: Sequence[str],
        items: Sequence[Item],
        match: Resemblance,
        tags: Mapping[str, Collection[int]],
    ) -> None:
        super().__init__(ids, match.vectors)
        self.items = items
        self.tags = incidence((tags[name] for name in ids), match.belief.shape[1])
        self._belief = match.belief
        self._given, self._expected = self.tags.sum(axis=0), match.belief.sum(axis=0)

    def belief(self, likeness: Likeness) -> Matrix:
        return scale_rows((likeness.ridge @ self.tags).maximum(0) ** 1.5, 1)

    def likest(self, likeness: Likeness, shortlist: Array) -> tuple[Array, Array]:
        """For each candidate class, the similarity and the place of the likest example that has it."""
        similarity = likeness.similarity
        near, who = (values.reshape(len(shortlist), -1) for values in (similarity.data, similarity.indices))
        order = np.argsort(near, axis=1)
        best = np.zeros((len(shortlist), self.tags.shape[1]), np.float32)
        example = np.zeros(best.shape, np.int32)
        near, who = gather(near, order).ravel(), gather(who, order).ravel()
        pairs, classes = self.tags[who].nonzero()
        cells = pairs // order.shape[1], classes  # the likest comes last, and so stays
        best[cells], example[cells] = near[pairs], who[pairs]
        return gather(best, shortlist), gather(example, shortlist)

    def signals(self, likeness: Likeness, shortlist: Array) -> Signals:
        """What the text led one to expect of the examples is given too, so that their errors are learned."""
        ridge = gather(likeness.ridge @ self.tags, shortlist)
        likest = self.likest(likeness, shortlist)[0]
        return {
            "examples: ridge": ridge,
            "examples: log ridge": log_share(ridge, 0.03),
            "examples: expected": gather(likeness.ridge @ self._belief, shortlist),
            "examples: votes": log_share(gather(likeness.votes @ self.tags, shortlist)),
            "examples: likest": likest,
            "examples: given": np.log1p(self._given[shortlist]),
            "examples: surprise": np.log((self._given + 1) / (self._expected + 1))[shortlist],
            "examples: nearness": likest.max(axis=1, keepdims=True),
        }
