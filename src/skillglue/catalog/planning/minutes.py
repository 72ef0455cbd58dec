"""What each object costs."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import gcd, lcm

from skillglue.index.index import Index


class Minutes:
    """An object without minutes counts as the catalog's median, or as 1 where no object has any."""

    def __init__(
        self, index: Index, free: Iterable[int] = (), bundles: Mapping[int, Sequence[int]] = {}
    ) -> None:
        """`bundles` gives the members of each position that stands for several objects."""
        self._index = index
        self._records = index.objects.records
        self.free = frozenset(free)
        self._bundled = {
            bundle: float(sum(map(_as_written, map(self._own, members))))
            for bundle, members in bundles.items()
        }

    def of(self, position: int) -> float:
        return self._bundled[position] if position in self._bundled else self._own(position)

    def _own(self, position: int) -> float:
        if position in self.free:
            return 0
        stated = self._records[position].minutes
        return self._assumed if stated is None else stated

    def total(self, positions: Iterable[int]) -> Fraction:
        unit, counts = in_units(list(map(self.of, positions)))
        return unit * sum(counts)

    @cached_property
    def _assumed(self) -> float:
        by_minutes = self._index.facet("minutes")
        stated = sorted(key for key in by_minutes if isinstance(key, int | float))
        if not stated:
            return 1
        counts = list(accumulate(len(by_minutes.any_of((value,))) for value in stated))
        low, high = (stated[bisect_right(counts, rank // 2)] for rank in (counts[-1] - 1, counts[-1]))
        return float((_as_written(low) + _as_written(high)) / 2)


def in_units(minutes: Collection[float]) -> tuple[Fraction, list[int]]:
    """The largest unit that divides them all, and each as a whole number of it, so that sums are exact."""
    exact = {value: _as_written(value) for value in set(minutes)}
    scale = lcm(*(value.denominator for value in exact.values()))
    scaled = {key: value.numerator * (scale // value.denominator) for key, value in exact.items()}
    common = gcd(*scaled.values()) or 1
    return Fraction(common, scale), [scaled[value] // common for value in minutes]


def _as_written(minutes: float) -> Fraction | int:
    """0.1 is a tenth and 20 seconds are a third, though neither float is."""
    if minutes == int(minutes):
        return int(minutes)
    milliseconds = round(minutes * 60_000)
    return Fraction(milliseconds, 60_000) if milliseconds / 60_000 == minutes else Fraction(str(minutes))
