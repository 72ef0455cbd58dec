"""What knowledge tracing says about each learner, with the answers that it rests on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import inf
from reprlib import repr as brief
from typing import Any, NamedTuple

from skillglue.learners.presumption import Conflict
from skillglue.learners.status import SkillStatus, Tally
from skillglue.model import Finding, InputError, Location, Severity, UnknownNameError
from skillglue.model.display import Displayed
from skillglue.model.values import to_json


class TracedAnswer(NamedTuple):
    row: int  # as the log's file numbers it
    item: str | None
    correct: bool
    timestamp: float | None  # in seconds
    mastery: float  # just after this answer


class SkillTrace(NamedTuple):
    skill: str  # the class's id, where a catalog was given
    mastery: float
    status: SkillStatus
    pooled: bool  # the model has no parameters for this skill, so the pooled ones were used
    due_in_days: float | None  # until mastery falls below "known": 0 if it is not known now, None if never
    due: float | None  # the same as a time in seconds; None too if the log has no times
    answers: tuple[TracedAnswer, ...]  # in order of time
    tally: Tally
    note: str = ""  # why it does not count, where it would seem to

    def to_dict(self) -> dict[str, Any]:
        return dict(to_json(self))


@dataclass(frozen=True, slots=True)
class LearnerTrace:
    id: str
    skills: Mapping[str, SkillTrace] = field(default_factory=dict, repr=False)
    knows: tuple[str, ...] = ()  # known, due or presumed: for `check`, `search` and `plan`
    ability: float = 0.0  # in log-odds of a right answer
    forgetting: float = 1.0  # as a multiple of each skill's rate
    presumed: tuple[str, ...] = ()  # those of `knows` that a learnt skill only presupposes
    conflicts: tuple[Conflict, ...] = ()

    @property
    def schedule(self) -> tuple[SkillTrace, ...]:
        """Soonest due first, then lowest mastery, then by name."""
        return tuple(sorted(self.skills.values(), key=_urgency))

    @property
    def practise(self) -> tuple[str, ...]:
        """The skills that are due now, weakest first."""
        return tuple(each.skill for each in self.schedule if each.status is not SkillStatus.KNOWN)

    def conflict_findings(self, place: Location) -> Iterator[Finding]:
        who = f'the learner "{self.id}"' if self.id else "the learner"
        for skill, failed, covers in self.conflicts:
            if covers:
                message = f'"{skill}" does not count for {who}, who fails "{failed}", which it covers.'
                yield Finding("conflicting-mastery", Severity.WARNING, message, place)

    def to_dict(self) -> dict[str, Any]:
        shown = ("knows", "presumed", "practise", "conflicts", "ability", "forgetting")
        return {name: to_json(getattr(self, name)) for name in shown} | {"skills": to_json(self.schedule)}


def _urgency(each: SkillTrace) -> tuple[float, float, str]:
    return inf if each.due_in_days is None else each.due_in_days, each.mastery, each.skill


@dataclass(frozen=True, slots=True)
class Trace(Displayed):
    now: float | None  # in seconds; None if neither the log nor the caller gives a time
    learners: Mapping[str, LearnerTrace] = field(repr=False)
    findings: tuple[Finding, ...] = ()

    def learner(self, name: object = None) -> LearnerTrace:
        """One learner's part. Without a name: the only learner's, which is empty if there are no answers."""
        if name is None:
            if len(self.learners) > 1:
                raise InputError(
                    f"the log has {len(self.learners):,} learners. Name one, as in .learner(name)."
                )
            return next(iter(self.learners.values()), LearnerTrace(""))
        if str(name) not in self.learners:
            message = f'the log has no learner "{name}". Name one of {brief(list(self.learners))}.'
            raise UnknownNameError(message, str(name))
        return self.learners[str(name)]

    @property
    def knows(self) -> tuple[str, ...]:
        """What the only learner knows."""
        return self.learner().knows

    def to_dict(self) -> dict[str, Any]:
        learners = [{"id": each.id, **each.to_dict()} for each in self.learners.values()]
        return {"now": self.now, "learners": learners, "findings": to_json(self.findings)}
