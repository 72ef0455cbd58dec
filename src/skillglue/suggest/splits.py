"""Finding a class that lists what several classes of another taxonomy say one by one."""

import re

import numpy as np

from skillglue.suggest.matrices import Array, Matrix

_LISTS = re.compile(r"[,;&/、，和と]|\. | (?:and|und|et|y|e|en|och|og|i|ja|ve|и) ")
_WITHIN = 0.75  # the share of a part's words that the whole must have
_ADDS = 0.1  # the share of the whole's words that a part must add
_TOGETHER = 0.8


def find_split(label: str, ours: Matrix, at: int, theirs: Matrix, places: Array) -> tuple[list[int], float]:
    """Which of these places together say what the label says, and how fully.

    The matrices have each word's share in each label, and `at` is this label's row.
    """
    if len(places) < 2 or not _LISTS.search(label):
        return [], 0
    whole, candidates = ours[[at]], theirs[places].tocoo()
    wanted: Array = whole.data.copy()
    shares = np.zeros((len(places), len(wanted)))
    cells, words = np.nonzero(candidates.col[:, None] == whole.indices)
    shares[candidates.row[cells], words] = candidates.data[cells]
    within = shares.sum(axis=1)
    has = (shares > 0) & (within >= _WITHIN)[:, None]
    parts = []
    while (adds := has @ wanted).max() >= _ADDS:
        parts.append(best := int(np.argmax(adds)))
        wanted[has[best]] = 0
    together = 1 - wanted.sum()
    if len(parts) < 2 or together < _TOGETHER:
        return [], 0
    return sorted(places[parts].tolist()), float(together * within[parts].min())
