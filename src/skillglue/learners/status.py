"""A skill's status, decided in one place so that a test and a log of the same answers agree.

The skill's own latest answers are weighed at the usual chances of a slip and a guess. A model that knows
better, because it was fitted or chosen, decides within what they allow.
"""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

KNOWN_AT = 0.95  # and a skill is not known where the contrary is as sure
FADED_AT = 0.5  # a learnt skill is due for review down to this mastery, and undetermined below it
USUAL_SLIP = 0.1
USUAL_GUESS = 0.2
LATEST = 8  # answers that are weighed; among so few, their order hardly matters

_MOST_SLIPS = 2  # among those, in a known skill
_OVERRULES = 0.005  # so low a chance from the answers alone stands against any model
_RUN = 5  # right answers that outweigh any before them
_PRIOR = math.log(1 / 2)  # in log-odds, so that it takes three right answers of three
_RIGHT = math.log((1 - USUAL_SLIP) / USUAL_GUESS)
_WRONG = math.log(USUAL_SLIP / (1 - USUAL_GUESS))


class SkillStatus(StrEnum):
    KNOWN = "known"
    DUE = "due"  # learnt, and faded enough to need a review
    NOT_KNOWN = "not_known"
    UNDETERMINED = "undetermined"  # the answers do not settle it
    UNTESTED = "untested"  # only in a remedial path

    @property
    def is_learnt(self) -> bool:
        return self in (SkillStatus.KNOWN, SkillStatus.DUE)


class Tally(NamedTuple):
    """A learner's own answers on one skill."""

    right: int = 0
    wrong: int = 0
    latest: tuple[bool, ...] = ()  # up to eight, oldest first
    first: float | None = None  # the times of the first and last, in seconds
    last: float | None = None

    def add(self, answers: Sequence[bool], first: float | None = None, last: float | None = None) -> "Tally":
        """With these later answers, given between those times."""
        right, latest = sum(answers), (*self.latest, *answers[-LATEST:])[-LATEST:]
        start = first if self.first is None else self.first
        return Tally(self.right + right, self.wrong + len(answers) - right, latest, start, last)

    @property
    def weighed(self) -> tuple[bool, ...]:
        return _weighed(self.latest)

    @property
    def weight(self) -> float:
        """The log-odds of mastery, from the latest answers alone."""
        return _weight(self.latest)

    @property
    def chance(self) -> float:
        return logistic(self.weight)

    @property
    def leans_right(self) -> bool:
        return self.weight > 0 and (self.latest.count(False) <= _MOST_SLIPS or all(self.latest[-_RUN:]))

    @property
    def casts_doubt(self) -> bool:
        return bool(self.latest) and not self.leans_right

    @property
    def leans_wrong(self) -> bool:
        """Mostly wrong of late. A right answer on top of a good record leaves the matter open."""
        return 2 * sum(self.latest) < len(self.latest) and (self.wrong > self.right or not self.latest[-1])


def _weighed(latest: tuple[bool, ...]) -> tuple[bool, ...]:
    return latest[-_RUN:] if latest[-_RUN:] == (True,) * _RUN else latest


@cache  # there are only 511 such runs, and a class asks millions of times
def _weight(latest: tuple[bool, ...]) -> float:
    weighed = _weighed(latest)
    return weigh(sum(weighed), weighed.count(False))


def decide_status(
    tally: Tally, estimate: float | None = None, support: float = 0.0, threshold: float = KNOWN_AT
) -> SkillStatus:
    """The status just after the latest answer.

    `estimate` is the probability from a model that knows more than the tally, if there is one.
    `support` is what the learner's answers on other skills add to the log-odds.
    """
    own = logistic(tally.weight + support)
    chance = own if estimate is None else estimate
    if chance >= threshold and not tally.casts_doubt and (tally.latest or estimate is not None):
        return SkillStatus.KNOWN
    if tally.latest:
        lacking = tally.leans_wrong and (
            chance <= 1 - threshold or (estimate is not None and own <= _OVERRULES)
        )
    else:
        lacking = estimate is not None and estimate <= 1 - threshold
    return SkillStatus.NOT_KNOWN if lacking else SkillStatus.UNDETERMINED


def bound_by_status(
    probability: float, status: SkillStatus, tally: Tally, threshold: float = KNOWN_AT
) -> float:
    """A model's probability, kept on the side of the threshold that the skill's own answers put it."""
    margin = (1 - threshold) / 5
    if status is SkillStatus.KNOWN:
        return max(probability, threshold + margin)
    if not tally.latest:
        return probability
    return min(probability, (0.5 if status is SkillStatus.NOT_KNOWN else threshold) - margin)


def fade_status(status: SkillStatus, mastery: float) -> SkillStatus:
    """The status some time later. Time alone never makes a skill not known."""
    if status is not SkillStatus.KNOWN or mastery >= KNOWN_AT:
        return status
    return SkillStatus.DUE if mastery >= FADED_AT else SkillStatus.UNDETERMINED


def weigh(right: int, wrong: int) -> float:
    """The log-odds of mastery after these answers."""
    return _PRIOR + right * _RIGHT + wrong * _WRONG


def logistic(weight: float) -> float:
    return 1 / (1 + math.exp(-weight))
