"""Which of several lessons helps learners like this one, learnt by Thompson sampling.

Each lesson's outcome is linear in the learner's features (Agrawal and Goyal, 2013), and old outcomes count
for less, so that it keeps up when a lesson or its learners change.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from skillglue.catalog import Catalog
from skillglue.catalog.offers import ReasonedOffer, Urgency
from skillglue.learners.arrays import Floats
from skillglue.learners.presumption import JudgedLearner, what_next
from skillglue.model import InputError

HALF_LIFE = 300  # outcomes on the skill
_PRIOR_VARIANCE = 0.05  # of each weight, about an outcome of a half
_NOISE_VARIANCE = 0.08  # about that of the share right among three answers
_MOST_OFFERS = 200
_GRID = 512


class Alternatives(NamedTuple):
    """The objects that a learner can start, and that would each meet their first need."""

    skill: str
    offers: tuple[ReasonedOffer, ...]
    features: tuple[float, float]  # their record on this skill and on the others, each from -1 to 1


class LessonChoice(NamedTuple):
    skill: str
    lesson: str
    features: tuple[float, ...]
    chances: dict[str, float]  # with which each candidate would have been picked

    @property
    def probability(self) -> float:
        return self.chances[self.lesson]


def find_alternatives(
    learner: JudgedLearner, catalog: Catalog, knows: Iterable[str] = ()
) -> Alternatives | None:
    offers = what_next(learner, catalog, knows, _MOST_OFFERS).objects
    if not offers:
        return None
    first = offers[0]
    if first.skill and first.need in (Urgency.FAILED, Urgency.REVIEW, Urgency.UNSETTLED):
        skill = first.skill
    elif first.new:
        skill = first.new[0]
    else:
        return None
    # One that teaches only a part of the skill is no alternative to one that teaches another part.
    rivals = [each for each in offers if catalog.covers(catalog.objects[each.id].covers, skill)]
    tallies = {name: each.tally.latest for name, each in learner.skills.items()}
    own = tallies.pop(skill, ())
    others = [answer for latest in tallies.values() for answer in latest]
    return Alternatives(skill, tuple(rivals if first in rivals else [first]), (_record(own), _record(others)))


def _record(answers: Sequence[bool]) -> float:
    return (2 * sum(answers) - len(answers)) / (len(answers) + 2)


@dataclass
class _Evidence:
    """The sums of a ridge regression for each of one skill's lessons."""

    squares: dict[str, Floats] = field(default_factory=dict)
    products: dict[str, Floats] = field(default_factory=dict)


class LessonChooser:
    """An outcome counts half once `half_life` more have been recorded on its skill."""

    def __init__(self, half_life: float = HALF_LIFE, seed: int | None = None) -> None:
        if not half_life > 0:
            raise InputError(f"half_life is {half_life}. Give a number of outcomes above 0.")
        self._kept = 0.5 ** (1 / half_life)
        self._random = np.random.default_rng(seed)
        self._evidence: dict[str, _Evidence] = {}

    def choose_next(
        self, learner: JudgedLearner, catalog: Catalog, knows: Iterable[str] = ()
    ) -> LessonChoice | None:
        """Among the objects that `what_next` offers for the learner's first need. None if there are none."""
        found = find_alternatives(learner, catalog, knows)
        return found and self.choose(found.skill, [offer.id for offer in found.offers], found.features)

    def choose(self, skill: str, lessons: Sequence[str], features: Sequence[float] = ()) -> LessonChoice:
        """Each lesson is picked with the probability that it is best for a learner with these features."""
        if not (lessons := list(dict.fromkeys(lessons))):
            raise InputError("there is no lesson to choose. Name at least one.")
        evidence, x = self._evidence_on(skill, features)
        squares = np.array([evidence.squares.get(each, np.zeros((len(x), len(x)))) for each in lessons])
        products = np.array([evidence.products.get(each, np.zeros(len(x))) for each in lessons])
        spread = np.linalg.inv(squares / _NOISE_VARIANCE + np.eye(len(x)) / _PRIOR_VARIANCE) @ x
        chances = _chances_of_best((spread * products).sum(axis=1) / _NOISE_VARIANCE, np.sqrt(spread @ x))
        picked = lessons[self._random.choice(len(lessons), p=chances)]
        return LessonChoice(skill, picked, tuple(features), dict(zip(lessons, chances.tolist(), strict=True)))

    def record(self, choice: LessonChoice, outcome: float) -> None:
        """`outcome` runs from 0 to 1, as does the share of the learner's next answers that were right."""
        if not 0 <= outcome <= 1:
            raise InputError(f"outcome is {outcome}. Give a number from 0 to 1.")
        evidence, x = self._evidence_on(choice.skill, choice.features)
        for sums, term in ((evidence.squares, np.outer(x, x)), (evidence.products, x * (outcome - 0.5))):
            for each in sums.values():
                each *= self._kept
            sums[choice.lesson] = sums.get(choice.lesson, 0) + term

    def _evidence_on(self, skill: str, features: Sequence[float]) -> tuple[_Evidence, Floats]:
        evidence, x = self._evidence.setdefault(skill, _Evidence()), np.array([1.0, *features])
        if not np.isfinite(x).all() or len(next(iter(evidence.products.values()), x)) != len(x):
            raise InputError("the features are not as many finite numbers as before. Keep to one set.")
        return evidence, x


def _chances_of_best(means: Floats, deviations: Floats) -> Floats:
    """That each of some independent normal draws is the largest."""
    from scipy.special import ndtr

    grid = np.linspace((means - 6 * deviations).max(), (means + 6 * deviations).max(), _GRID)
    below = ndtr((grid - means[:, None]) / deviations[:, None]).clip(min=1e-300)
    middle = (below[:, 1:] + below[:, :-1]) / 2
    chances = (np.diff(below) / middle * middle.prod(axis=0)).sum(axis=1)
    return np.asarray(chances / chances.sum())
