"""How far apart educational levels are, as people spell them: "K", "Grade 3", "9-12", "Key stage 2", "B1"."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from skillglue.suggest.matrices import Array, incidence

_BEFORE_SCHOOL = {"pk": "-1", "prek": "-1", "k": "0", "kg": "0", "kindergarten": "0"}
_TOKEN = re.compile(r"\d{1,4}|[^\W\d_]+")
# Words that leave a number a school year. Any other word names a scale of its own.
_YEAR_WORD = re.compile(
    r"grad\w*|years?|[ck]lass\w*|jahrgang\w*|stufe|ann?[eéo]+|año|st|nd|rd|th|to|bis|[gy]"
)


class Span(NamedTuple):
    scale: str
    low: int
    high: int


@lru_cache(4096)
def _parse(level: str) -> Span:
    tokens = [_BEFORE_SCHOOL.get(t, t) for t in _TOKEN.findall(level.casefold().replace("pre-k", "prek"))]
    numbers = [int(token) for token in tokens if token[-1].isdecimal()] or [0]
    scale = " ".join(t for t in tokens if not t[-1].isdecimal() and not _YEAR_WORD.fullmatch(t))
    return Span(scale, min(numbers), max(numbers))


class Levels:
    """Groups the classes by their levels, so that distances are worked out once for each group."""

    def __init__(self, of_classes: Sequence[tuple[str, ...]]) -> None:
        groups = {levels: at for at, levels in enumerate(dict.fromkeys(of_classes))}
        self.group = np.array([groups[levels] for levels in of_classes])
        self.members = incidence(([groups[c]] if c else [] for c in of_classes), len(groups))
        self._stated = np.array(list(map(bool, groups)))
        spans = [(at, _parse(level)) for levels, at in groups.items() for level in levels]
        self._owners = np.array([at for at, _ in spans], int)
        self._scales = np.array([span.scale for _, span in spans], str)
        self._lows, self._highs = np.array([span[1:] for _, span in spans]).reshape(-1, 2).T
        # From each group down to each other, in years. It is NaN where they are not on one scale.
        self.steps = np.array([self._steps_from(levels) for levels in groups], np.float32)

    def gaps(self, levels: Sequence[str]) -> Array:
        """How much farther each group is than the nearest. Levels on no scale of theirs say nothing."""
        steps = abs(self._steps_from(levels))
        if np.isnan(steps).all():
            return np.zeros(len(steps), np.float32)
        return np.asarray(np.nan_to_num(steps - np.nanmin(steps), nan=1) * self._stated, np.float32)

    def _steps_from(self, levels: Sequence[str]) -> Array:
        above, below = np.full((2, len(self._stated)), np.nan)
        for scale, low, high in map(_parse, levels):
            alike = self._scales == scale
            np.fmin.at(above, self._owners[alike], np.maximum(0, low - self._highs[alike]))
            np.fmin.at(below, self._owners[alike], np.maximum(0, self._lows[alike] - high))
        return np.asarray(above - below)
