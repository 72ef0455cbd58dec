"""From a learner's state to their mastery now, what counts as known, and when each skill falls due."""

import math
from collections.abc import Mapping

from skillglue.formats.answers.timestamps import DAY
from skillglue.learners.arrays import EDGE
from skillglue.learners.blame import LOOKED_BACK, Blame, share_blame
from skillglue.learners.presumption import Presuppositions
from skillglue.learners.status import KNOWN_AT, SkillStatus, bound_by_status, decide_status, fade_status
from skillglue.learners.tracing.result import LearnerTrace, SkillTrace
from skillglue.learners.tracing.states import LearnerState, SkillState

_NEVER = 1e6  # days


def trace_learner(state: LearnerState, now: float | None, order: Presuppositions) -> LearnerTrace:
    named = {name: state.skills[name] for name in sorted(sorted(state.skills), key=len) if name}
    blame = _share_blame(named)
    named |= {name: named[name]._replace(tally=each.tally) for name, each in blame.items()}
    support = order.support({name: skill.tally for name, skill in named.items() if name not in state.strays})
    support |= {name: support.get(name, 0.0) + each.relief for name, each in blame.items()}
    skills = {
        name: _trace_skill(name, skill, state.pace, support.get(name, 0.0), now)
        for name, skill in named.items()
    }
    shown, presumed, conflicts = order.starting_point(
        {n: s for n, s in skills.items() if n not in state.strays}
    )
    notes = dict.fromkeys(state.strays, "It is no class of the catalog, so it counts for nothing.")
    for conflict in conflicts:
        if conflict.covers:
            notes[conflict.skill] = (
                "It does not count, because it covers a class that the learner gets wrong."
            )
    skills |= {name: skills[name]._replace(note=note) for name, note in notes.items() if name in skills}
    return LearnerTrace(state.id, skills, shown + presumed, state.ability, state.pace, presumed, conflicts)


def _share_blame(skills: Mapping[str, SkillState]) -> dict[str, Blame]:
    """Answers on several skills are one answer where they have the same item and time."""
    given = {
        name: [(a.item and (a.item, a.timestamp), a.correct) for a in skill.answers[-LOOKED_BACK:]]
        for name, skill in skills.items()
    }
    return share_blame(given, {name: skills[name].tally for name in given})


def _trace_skill(name: str, skill: SkillState, pace: float, support: float, now: float | None) -> SkillTrace:
    tally, rate = skill.tally, skill.forgetting * pace
    status = decide_status(tally, skill.estimate, support)
    days = 0.0 if now is None or tally.last is None else max(0.0, now - tally.last) / DAY
    mastery = max(bound_by_status(skill.answers[-1].mastery, status, tally) * math.exp(-rate * days), EDGE)
    status, wait = fade_status(status, mastery), 0.0
    if status is SkillStatus.KNOWN:
        wait = math.log(mastery / KNOWN_AT) / max(rate, 1e-30)
    due = None if wait >= _NEVER or now is None or tally.last is None else now + wait * DAY
    return SkillTrace(
        name, mastery, status, skill.pooled, wait if wait < _NEVER else None, due, skill.answers, tally
    )
