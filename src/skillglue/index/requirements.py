"""Objects by what they require, to find which of very many a learner can start."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from skillglue.index.postings import bitmap
from skillglue.index.tags import Choice

_Ints = NDArray[np.integer]


class _Rows:
    """Values grouped by key, in one array."""

    def __init__(self, keys: _Ints, values: _Ints, size: int) -> None:
        self._values = values[np.argsort(keys, kind="stable")]
        self._lengths = np.bincount(keys, minlength=size)
        self._starts = np.cumsum(self._lengths) - self._lengths

    def gather(self, keys: _Ints) -> _Ints:
        return self._values.take(_ranges(self._starts[keys], self._lengths[keys]))


class RequirementIndex:
    """Objects are filed under their first requirement. Only those whose first is met are read further."""

    def __init__(self, requires: Sequence[tuple[Choice, ...]], classes: int) -> None:
        self._classes = classes
        # Choice 0 is empty, so never met. The negative end marks are clipped to it.
        choices = {
            choice: at for at, choice in enumerate(dict.fromkeys(chain([()], chain.from_iterable(requires))))
        }
        self._choice_count = len(choices)
        owners = np.repeat(np.arange(len(choices), dtype=np.int32), _lengths(choices))
        self._choices_of = _Rows(np.fromiter(chain.from_iterable(choices), np.int32), owners, classes)

        lengths = _lengths(requires)
        self._free = _bitmap(np.flatnonzero(lengths == 0))
        stated = np.fromiter(map(choices.__getitem__, chain.from_iterable(requires)), np.int32)
        offsets = np.cumsum(lengths) - lengths
        # One tape holds each object's choices, and after them its position, inverted to mark the end.
        # Objects with the same first choice lie together, so the tape is read almost in order.
        positions = np.flatnonzero(lengths)
        positions = positions[np.argsort(stated[offsets[positions]])]
        lengths, ends = lengths[positions], np.cumsum(lengths[positions])
        self._tape = np.insert(stated[_ranges(offsets[positions], lengths)], ends, ~positions)
        self._starts = ends - lengths + np.arange(len(positions))
        self._after_first = _Rows(self._tape[self._starts], self._starts + 1, len(choices))

    def ready(self, known: Collection[int], short: int) -> BitMap:
        """The objects with at most `short` requirements unmet."""
        numbers = np.fromiter(known, np.intp, len(known))
        met = np.zeros(self._choice_count, dtype=np.bool_)
        met[self._choices_of.gather(numbers[numbers < self._classes])] = True
        cursors = self._starts if short else self._after_first.gather(np.flatnonzero(met))
        found = [np.empty(0, dtype=np.int32)]
        for _ in range(short + 1):  # each pass goes on from the requirements at which the last one stopped
            stopped = [cursors[:0]]
            while len(cursors):
                entries = self._tape.take(cursors)
                found.append(entries.compress(entries < 0))
                going = met.take(entries, mode="clip")
                if short:
                    stopped.append(cursors.compress(~going & (entries >= 0)))
                cursors = cursors.compress(going) + 1
            if not len(cursors := np.concatenate(stopped) + 1):
                break
        return self._free | _bitmap(~np.concatenate(found))


def _ranges(starts: _Ints, lengths: _Ints) -> _Ints:
    """The ranges that begin and run so, end to end."""
    places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    places += np.arange(len(places))
    return places


def _lengths(rows: Collection[Collection[object]]) -> _Ints:
    return np.fromiter(map(len, rows), np.int32, len(rows))


def _bitmap(positions: _Ints) -> BitMap:
    return bitmap(np.sort(positions.astype(np.uint32)).tobytes())
