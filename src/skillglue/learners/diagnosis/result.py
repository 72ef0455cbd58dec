"""What a diagnosis says about a class, and about each learner in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from reprlib import repr as brief
from typing import Any, NamedTuple

import numpy as np

from skillglue.learners.arrays import Flags, Scores
from skillglue.learners.diagnosis.classification import ListedPatterns
from skillglue.learners.diagnosis.skill_network import SkillNetwork
from skillglue.learners.presumption import Conflict
from skillglue.learners.status import SkillStatus, Tally
from skillglue.model import Finding, UnknownNameError
from skillglue.model.display import Displayed
from skillglue.model.values import to_json
from skillglue.spaces.labels import positions


@dataclass(frozen=True, slots=True)
class SkillEstimate:
    probability: float
    status: SkillStatus
    tally: Tally


class ItemAnswer(NamedTuple):
    item: str
    correct: bool


class PathStep(NamedTuple):
    skill: str
    status: SkillStatus


class RulePoint(NamedTuple):
    theta: float
    zeta: float


class Bearing(NamedTuple):
    """Items by skills: the answers that speak for a skill when right, and against it when wrong."""

    right: Flags  # the item needs the skill, or one that presupposes it
    wrong: Flags  # the item needs the skill, or one that it presupposes

    def backs(self, scores: Scores) -> Flags:
        """Learners by skills: whether any answer speaks for it."""
        return np.asarray((scores == 1) @ self.right.astype(np.float32) > 0)

    def opposes(self, scores: Scores) -> Flags:
        return np.asarray((scores == 0) @ self.wrong.astype(np.float32) > 0)


@dataclass(frozen=True, slots=True)
class LearnerDiagnosis:
    id: str
    skills: Mapping[str, SkillEstimate]
    pattern: tuple[str, ...]  # the likeliest one, which may hold undetermined skills
    knows: tuple[str, ...]  # the known skills, ready for `check`, `search` and `plan`
    presumed: tuple[str, ...]  # what those presuppose, unless answers say otherwise
    path: tuple[PathStep, ...]  # all that is left to learn or confirm, prerequisites first
    next_steps: tuple[str, ...]  # the tested skills of the path that wait for no other tested skill
    conflicts: tuple[Conflict, ...] = ()
    absent: bool = False  # they gave no answer, so they have no path
    point: RulePoint | None = None  # by the rule-space method

    @property
    def goals(self) -> tuple[str, ...]:
        """The tested skills that are not known or are undetermined, in the path's order."""
        return tuple(step.skill for step in self.path if step.status is not SkillStatus.UNTESTED)

    def to_dict(self) -> dict[str, Any]:
        return dict(to_json(self))


@dataclass(frozen=True, slots=True)
class EvidencedEstimate(SkillEstimate):
    right: tuple[str, ...]  # the items of `Diagnosis.evidence`
    wrong: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class EvidencedLearner(LearnerDiagnosis):
    """A learner as `Diagnosis.to_dict` gives them. The evidence is too bulky to keep for a whole class."""

    skills: Mapping[str, EvidencedEstimate]


@dataclass(frozen=True, eq=False)
class Diagnosis(Displayed):
    method: str
    threshold: float
    skills: tuple[str, ...]
    items: tuple[str, ...]
    slip: tuple[float, ...] = field(repr=False)  # by item
    guess: tuple[float, ...] = field(repr=False)
    learners: Mapping[str, LearnerDiagnosis] = field(repr=False)
    entry: tuple[str, ...]  # what everybody was said to know already
    converged: bool
    findings: tuple[Finding, ...]
    _parts: tuple[ListedPatterns | SkillNetwork, ...] = field(repr=False)
    _scores: Scores = field(repr=False)
    _bearing: Bearing = field(repr=False)

    @property
    def indistinguishable(self) -> tuple[tuple[frozenset[str], ...], ...]:
        """The groups of patterns that have the same expected responses.

        Skills that share no item and no prerequisite with those in a group are left out of its patterns.
        """
        return tuple(group for part in self._parts for group in part.indistinguishable)

    def evidence(self, learner: str, skill: str) -> tuple[ItemAnswer, ...]:
        """The learner's answers that speak for or against a skill.

        They are those to its own items, right ones to items of later skills, and wrong ones to earlier.
        """
        scores = self._scores[_position(self._learner_position, learner, "learner")]
        column = _position(self._skill_position, skill, "skill")
        right, wrong = (table[:, column] for table in self._bearing)
        bears = (scores == 1) & right | (scores == 0) & wrong
        return tuple(
            ItemAnswer(self.items[index], bool(scores[index])) for index in np.flatnonzero(bears).tolist()
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "threshold": self.threshold,
            "converged": self.converged,
            "skills": list(self.skills),
            "items": [
                {"id": item, "slip": slip, "guess": guess}
                for item, slip, guess in zip(self.items, self.slip, self.guess, strict=True)
            ],
            "entry": list(self.entry),
            "learners": [to_json(self._with_evidence(learner)) for learner in self.learners.values()],
            "indistinguishable": [list(map(sorted, group)) for group in self.indistinguishable],
            "findings": to_json(self.findings),
        }

    def _with_evidence(self, learner: LearnerDiagnosis) -> EvidencedLearner:
        skills = {}
        for skill, each in learner.skills.items():
            answers = self.evidence(learner.id, skill)
            right, wrong = (tuple(a.item for a in answers if a.correct is kind) for kind in (True, False))
            skills[skill] = EvidencedEstimate(each.probability, each.status, each.tally, right, wrong)
        own: dict[str, Any] = {each.name: getattr(learner, each.name) for each in fields(learner)}
        return EvidencedLearner(**{**own, "skills": skills})

    @cached_property
    def _learner_position(self) -> dict[str, int]:
        return positions(list(self.learners))

    @cached_property
    def _skill_position(self) -> dict[str, int]:
        return positions(self.skills)


def _position(position: Mapping[str, int], name: str, what: str) -> int:
    if str(name) not in position:
        message = f"The diagnosis has no {what} {brief(name)}. Name one of {brief(list(position))}."
        raise UnknownNameError(message, str(name))
    return position[str(name)]
