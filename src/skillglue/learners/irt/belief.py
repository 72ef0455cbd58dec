"""One learner's ability, updated answer by answer."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from reprlib import repr as brief
from typing import Any, Self

import numpy as np

from skillglue.formats.answers.scores import score_of
from skillglue.learners.arrays import Floats, softplus
from skillglue.learners.irt.ability import Ability, Items
from skillglue.learners.irt.calibration import lattice
from skillglue.model import InputError, UnknownNameError
from skillglue.spaces.labels import as_collection

# By the number of dimensions: how far the grid reaches, in standard deviations, and its points on each axis.
_AXES = {1: (10.0, 2001), 2: (7.0, 141), 3: (6.0, 41), 4: (5.0, 21), 5: (4.5, 13)}
_LEAST_LOG_DENSITY = -600.0  # below the peak; no ability is ever ruled out for good


@dataclass(frozen=True, eq=False)
class AbilityBelief:
    """The posterior over ability, on a grid. `IrtModel.start` gives the first, and `update` each next one."""

    _items: Items = field(repr=False)
    _position: Mapping[str, int] = field(repr=False)
    _unit: float = field(repr=False)
    _nodes: Floats = field(repr=False)
    _density: Floats = field(repr=False)
    drift: float
    time: float | None = None  # of the last update that gave one
    answers: tuple[tuple[str, bool], ...] = ()  # that the estimate rests on: item, and whether it was right

    @classmethod
    def prior(cls, items: Items, position: Mapping[str, int], unit: float, drift: float) -> Self:
        if _finite(drift, "drift") < 0:
            raise InputError(f"drift is {drift}. Give a variance of 0 or more.")
        reach, points = _AXES[items.slopes.shape[1]]
        nodes = lattice(np.linspace(-reach, reach, points), items.slopes.shape[1])
        return cls(items, position, unit, nodes, _normalise(-(nodes**2).sum(axis=1) / 2), float(drift))

    def update(self, item: str, correct: object, time: float | None = None) -> Self:
        """The belief after one more answer. A missing answer changes nothing but the time.

        Ability first takes a random walk, whose variance is `drift` for each unit of time since the last
        update. Without times, each answer after the first is one unit.
        """
        index, score = self._index(item), score_of(correct)
        if time is None:
            elapsed = float(bool(self.answers) and score >= 0)
        else:
            time = _finite(time, "time")
            elapsed = 0.0 if self.time is None else time - self.time
        if elapsed < 0:
            raise InputError(f"time is {time}, before the last answer at {self.time}. Give answers in order.")
        density, answers = self._drifted(self.drift * elapsed), self.answers
        if score >= 0:
            logits = self._nodes @ self._items.slopes[index] + self._items.intercepts[index]
            density = _normalise(np.log(density) - softplus(-logits if score else logits))
            answers += ((str(item), bool(score)),)
        return replace(self, _density=density, answers=answers, time=self.time if time is None else time)

    @cached_property
    def ability(self) -> Ability:
        """The posterior mean and standard deviation."""
        mean, covariance = self._moments
        errors = np.sqrt(np.maximum(covariance.diagonal(), self._spacing**2 / 12))
        values = tuple((self._unit * mean).tolist())
        return Ability(values, tuple((self._unit * errors).tolist()), "eap", len(self.answers))

    def next_item(self, among: Iterable[str] | None = None) -> str | None:
        """The most informative item at the estimate, out of `among` or else those not yet answered.

        In several dimensions it is the item that most shrinks the determinant of the posterior covariance.
        Ties go to the earlier item, and None means that there is no item left.
        """
        if among is None:
            answered = {item for item, _ in self.answers}
            names = [item for item in self._position if item not in answered]
        else:
            names = sorted(map(str, as_collection(among, "among")), key=self._index)
        if not names:
            return None
        gain = self._items.gains(*self._moments)
        return names[int(gain[[self._position[name] for name in names]].argmax())]

    def to_dict(self) -> dict[str, Any]:
        answers = [{"item": item, "correct": correct} for item, correct in self.answers]
        return {"ability": self.ability.to_dict(), "drift": self.drift, "time": self.time, "answers": answers}

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        mean = self._density @ self._nodes
        centred = self._nodes - mean
        return mean, centred.T * self._density @ centred

    @property
    def _spacing(self) -> float:
        return float(self._nodes[1, -1] - self._nodes[0, -1])

    def _index(self, item: object) -> int:
        if str(item) not in self._position:
            message = f"The model has no item {brief(item)}. Name one of {brief(list(self._position))}."
            raise UnknownNameError(message, str(item))
        return self._position[str(item)]

    def _drifted(self, variance: float) -> Floats:
        if not variance:
            return self._density
        from scipy.ndimage import convolve1d
        from scipy.special import ive

        dimensions = self._nodes.shape[1]
        points = _AXES[dimensions][1]
        steps = min(variance / (self._unit * self._spacing) ** 2, points**2)
        # The discrete Gaussian has the stated variance even where that is small beside the grid's spacing.
        reach = min(points - 1, int(8 * math.sqrt(steps)) + 3)
        kernel = ive(np.arange(-reach, reach + 1), steps)
        density = self._density.reshape([points] * dimensions)
        for axis in range(dimensions):
            density = convolve1d(density, kernel, axis, mode="reflect")
        return np.asarray(density.ravel() / density.sum())


def _normalise(log_density: Floats) -> Floats:
    density = np.exp(np.maximum(log_density - log_density.max(), _LEAST_LOG_DENSITY))
    return np.asarray(density / density.sum())


def _finite(number: object, name: str) -> float:
    if not isinstance(number, Real) or not math.isfinite(number):
        raise InputError(f"{name} is {brief(number)}. Give a finite number.")
    return float(number)
