"""Full-text search, in memory, with tantivy. The modules here are imported only when a search needs them."""

from collections.abc import Callable, Sequence
from itertools import compress, count, islice
from typing import NamedTuple

from pyroaring import BitMap

Passage = tuple[str, str, str]  # one of FIELDS, a language code or "", and a text

FIELDS = {"title": 1.0, "keywords": 0.2, "description": 0.1, "text": 0.02}  # with their weights


class Ranking(NamedTuple):
    """Some or all of the hits, the best first."""

    total: int
    positions: Sequence[int]
    scores: Sequence[float]

    def among(self, allow: Callable[[BitMap], BitMap], limit: int | None) -> "Ranking":
        """Of a ranking that lists every hit, the first of those that `allow` keeps."""
        allowed = allow(BitMap(self.positions, optimize=False))
        total = len(allowed)
        places = compress(count(), map(allowed.__contains__, self.positions))
        kept = list(islice(places, total if limit is None else min(limit, total)))
        return Ranking(total, [self.positions[at] for at in kept], [self.scores[at] for at in kept])
