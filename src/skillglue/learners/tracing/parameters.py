"""Bayesian knowledge tracing for one skill, one answer at a time (Corbett and Anderson 1994)."""

import math
from dataclasses import dataclass, replace
from numbers import Real

from skillglue.learners.status import USUAL_GUESS, USUAL_SLIP
from skillglue.model import InputError
from skillglue.model.values import to_json

DOUBT = 1e-12  # always left, so that no run of right answers becomes a certainty that nothing can undo


@dataclass(frozen=True, slots=True)
class BktParameters:
    prior: float = 0.25  # of knowing the skill at the first answer
    learn: float = 0.1  # of learning it at each answer
    guess: float = USUAL_GUESS
    slip: float = USUAL_SLIP
    forgetting: float = 0.002  # per day: mastery falls by the factor exp(-forgetting * days)

    def __post_init__(self) -> None:
        for name in ("prior", "learn", "guess", "slip"):
            object.__setattr__(self, name, _number(name, getattr(self, name), 1.0))
        object.__setattr__(self, "forgetting", _number("forgetting", self.forgetting, 1e6))
        if self.guess + self.slip > 1:
            message = f"guess ({self.guess}) and slip ({self.slip}) add up to more than 1"
            raise InputError(f"{message}, so a right answer would count against mastery. Lower them.")

    def update(self, mastery: float, correct: bool | None, *, learn_first: bool = False) -> float:
        """Mastery after one answer. The usual order is to observe and then learn; None changes nothing."""
        mastery = _number("mastery", mastery, 1.0)
        if correct is None or correct != correct:
            return mastery
        if correct not in (0, 1):
            raise InputError(f"{correct!r} is neither right nor wrong. Give True, False or None.")
        if learn_first:
            updated = self._observe(self._learn(mastery), correct)
        else:
            updated = self._learn(self._observe(mastery, correct))
        return max(min(updated, 1 - DOUBT), mastery if correct else 0.0)

    def forget(self, mastery: float, days: float) -> float:
        return _number("mastery", mastery, 1.0) * math.exp(-self.forgetting * _number("days", days, 1e9))

    def predict(self, mastery: float) -> float:
        """The probability of a right answer."""
        return self.guess + _number("mastery", mastery, 1.0) * (1 - self.slip - self.guess)

    def from_learn_first(self) -> "BktParameters":
        """Read these as parameters of the learn-first order, and give the usual order's equivalent."""
        return replace(self, prior=self._learn(self.prior))

    def to_learn_first(self) -> "BktParameters":
        """The reverse of `from_learn_first`."""
        if self.prior < self.learn:
            message = f"prior ({self.prior:.4g}) is below learn ({self.learn:.4g})"
            raise InputError(f"{message}, which no learn-first model can match. Keep the usual order.")
        return replace(self, prior=(self.prior - self.learn) / (1 - self.learn or 1))

    def to_dict(self) -> dict[str, float]:
        return dict(to_json(self))

    def _learn(self, mastery: float) -> float:
        return mastery + (1 - mastery) * self.learn

    def _observe(self, mastery: float, correct: bool) -> float:
        if_known, if_not = (1 - self.slip, self.guess) if correct else (self.slip, 1 - self.guess)
        known = mastery * max(if_known, DOUBT)
        return known / (known + (1 - mastery) * max(if_not, DOUBT))


def _number(name: str, value: object, most: float) -> float:
    if not isinstance(value, float | Real) or not 0 <= float(value) <= most:
        raise InputError(f"{name} is {value!r}. Give a number from 0 to {most:,.0f}.")
    return float(value)
