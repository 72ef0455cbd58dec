"""What a learner's answers come to, so that later ones can be added without going over the earlier."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.learners.arrays import EDGE, Floats, Indices
from skillglue.learners.status import Tally
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import LOG_PACES, Chain, Earlier, mastery
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.result import TracedAnswer
from skillglue.model import Finding

_USUAL = BktParameters()


class SkillState(NamedTuple):
    tally: Tally
    answers: tuple[TracedAnswer, ...]
    unknown: tuple[float, ...]  # the chance of lacking it: at the learner's pace, then at each of LOG_PACES
    estimate: float | None  # mastery as the latest answer showed it, where the parameters are not the usual
    forgetting: float  # per day
    pooled: bool


@dataclass(frozen=True, slots=True)
class LearnerState:
    """It holds for the model and the catalog that it was made with."""

    id: str = ""
    skills: Mapping[str, SkillState] = field(default_factory=dict, repr=False)
    answers: int = 0
    latest: TracedAnswer | None = None
    ability: float = 0.0
    pace: float = 1.0
    sums: tuple[float, ...] = field(default=(), repr=False)  # see `Earlier`
    strays: frozenset[str] = frozenset()  # skills that are no class of the catalog
    findings: tuple[Finding, ...] = ()

    def admits(self, seconds: float | None, item: str | None) -> bool:
        """Whether an answer can be added. An earlier one cannot, nor one more skill of the latest answer."""
        if self.latest is None:
            return True
        if seconds is None or self.latest.timestamp is None or seconds == self.latest.timestamp:
            return not item or item != self.latest.item
        return seconds > self.latest.timestamp


def advance(
    chain: Chain, log: AnswerLog, earlier: LearnerState | None = None, keep: int | None = None
) -> dict[str, LearnerState]:
    """Each learner's state after a log. `earlier` is that of its only learner before it.

    `keep` is how many of each skill's latest answers to list.
    """
    past = earlier or LearnerState()
    histories = Histories(log)
    run = mastery(histories, chain, _earlier(past, log) if past.answers else None)
    history, names = histories.of_skill, log.skills.names
    answers = _traced_answers(log, history.rows, np.clip(run.after, EDGE, 1 - EDGE), past.answers)
    last = history.last()
    rows, parameters = history.rows[last], [chain.skills.get(name, chain.pooled) for name in names]
    usual = [
        (p.prior, p.learn, p.guess, p.slip) == (_USUAL.prior, _USUAL.learn, _USUAL.guess, _USUAL.slip)
        for p in parameters
    ]
    skills = [dict(past.skills) for _ in log.learners.names]
    spans = map(slice, np.flatnonzero(history.first).tolist(), (last + 1).tolist())
    columns = (log.learners.codes[rows], log.skills.codes[rows], run.unknown[:, last].T, run.shown[last])
    for span, learner, code, unknown, shown in zip(spans, *(c.tolist() for c in columns), strict=True):
        name, own = names[code], answers[span]
        tally, listed = past.skills[name][:2] if name in past.skills else (Tally(), ())
        skills[learner][name] = SkillState(
            tally.add([answer.correct for answer in own], own[0].timestamp, own[-1].timestamp),
            (listed + own)[-(keep or 0) :],
            tuple(unknown),
            None if usual[code] else shown,
            parameters[code].forgetting,
            name not in chain.skills,
        )
    states = {name: earlier or LearnerState(name) for name in log.learners.names}
    history, place = histories.of_learner, np.empty(len(log), np.intp)
    place[histories.of_skill.rows] = np.arange(len(answers))
    for start, end in zip(np.flatnonzero(history.first).tolist(), history.last().tolist(), strict=True):
        learner = log.learners.codes[history.rows[end]]
        name = log.learners.names[learner]
        states[name] = LearnerState(
            name,
            skills[learner],
            past.answers + end + 1 - start,
            answers[place[history.rows[end]]],
            float(run.standing.later_ability[end]),
            float(run.pace[end]),
            (*run.standing.sums[:, end].tolist(), *run.evidence[:, end].tolist()),
        )
    return states


def _earlier(state: LearnerState, log: AnswerLog) -> Earlier:
    unknown = np.full((1 + len(LOG_PACES), len(log.skills.names)), np.nan)
    seconds = np.full(len(log.skills.names), np.nan)
    for code, name in enumerate(log.skills.names):
        if skill := state.skills.get(name):
            unknown[:, code], seconds[code] = skill.unknown, skill.tally.last
    return Earlier(np.array(state.sums[:2]), np.array(state.sums[2:]), state.pace, unknown, seconds)


def _traced_answers(log: AnswerLog, rows: Indices, after: Floats, offset: int) -> tuple[TracedAnswer, ...]:
    numbers = (np.asarray(log.table.row_numbers, np.intp)[rows] + offset).tolist()
    nothing = [None] * len(rows)
    items = (
        nothing if log.items is None else [log.items.names[i] or None for i in log.items.codes[rows].tolist()]
    )
    times = nothing if log.seconds is None else [t if t == t else None for t in log.seconds[rows].tolist()]
    return tuple(map(TracedAnswer, numbers, items, (log.correct[rows] == 1).tolist(), times, after.tolist()))
