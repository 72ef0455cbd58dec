"""From a log to each learner's mastery now, what counts as known, and when each skill falls due."""

from collections.abc import Iterator
from dataclasses import replace
from reprlib import repr as brief

import numpy as np

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.coded_columns import lookalikes
from skillglue.formats.answers.scores import UNSCORED
from skillglue.formats.answers.timestamps import DAY, moment
from skillglue.learners.arrays import EDGE, Floats, Indices
from skillglue.learners.status import KNOWN_AT, SkillStatus
from skillglue.learners.tracing.classes import as_classes, class_knows
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import Chain, Mastery
from skillglue.learners.tracing.mastery_chain import mastery as run_chain
from skillglue.learners.tracing.result import LearnerTrace, SkillTrace, Trace, TracedAnswer
from skillglue.model import Finding, InputError, Location, Severity
from skillglue.model.messages import argument

_LATEST = 3  # "known" needs a right answer among so many of the latest, whatever the parameters say
_NEVER = 1e6  # days


def trace(
    model: Chain, log: AnswerLog, now: object, catalog: Catalog | None, converged: bool, fitted: bool
) -> Trace:
    if catalog is not None and not hasattr(catalog, "resolve"):
        raise InputError(f"a {type(catalog).__name__} is not a catalog. Give what skillglue.load returns.")
    findings = (
        log.findings if catalog is None else lookalikes(log.learners.names, "learners", log.table.location())
    )
    place = Location(log.table.name)
    if not converged:
        message: str = (
            "the model's fit had not converged. Fit it again with a higher "
            + argument("max_iterations")
            + "."
        )
        findings.append(Finding("not-converged", Severity.WARNING, message, place))
    if log.skills.names[:1] == ("",):
        message = "answers that name no skill, as this one, count for none."
        findings.append(
            Finding("no-skill", Severity.WARNING, message, log.table.location(log.skills.first_row("")))
        )
    seconds = None if now is None else moment(now)
    if log.seconds is not None:
        seconds = float(np.nanmax(log.seconds)) if seconds is None else seconds
        if (later := log.seconds > seconds).any():
            message = f"answers from after the time asked about are left out: {later.sum():,} in all."
            findings.append(
                Finding("later-answers", Severity.INFO, message, log.table.location(int(later.argmax())))
            )
            log = replace(log, correct=np.where(later, np.int8(UNSCORED), log.correct))
    if catalog is None:
        return Trace(
            seconds, _learners(model, log, seconds), (*findings, *_unseen(model, log, place, fitted))
        )
    model, log, strays = as_classes(model, log, catalog, findings)
    learners = {
        name: replace(learner, knows=class_knows(learner, catalog, strays, place, findings))
        for name, learner in _learners(model, log, seconds).items()
    }
    return Trace(seconds, learners, (*findings, *_unseen(model, log, place, fitted)))


def _unseen(model: Chain, log: AnswerLog, place: Location, fitted: bool) -> list[Finding]:
    names = [name for name in log.skills.names if name and name not in model.skills]
    if not names or not fitted:  # an unfitted model pools them all
        return []
    message = f"the model was not fitted to the skills {brief(names)}, so they use its pooled parameters."
    return [Finding("pooled-skill", Severity.WARNING, message, place)]


def _learners(model: Chain, log: AnswerLog, now: float | None) -> dict[str, LearnerTrace]:
    histories = Histories(log)
    state, names = run_chain(histories, model), log.learners.names
    last = histories.of_learner.last()
    ability, pace = np.zeros(len(names)), np.ones(len(names))
    answered = log.learners.codes[histories.of_learner.rows[last]]
    ability[answered], pace[answered] = state.standing.later_ability[last], state.pace[last]
    skills: list[dict[str, SkillTrace]] = [{} for _ in names]
    for learner, each in _skills(model, histories, state, pace, now):
        if each.skill:
            skills[learner][each.skill] = each
    return {
        name: LearnerTrace(
            name, own, tuple(s.skill for s in own.values() if s.status is SkillStatus.KNOWN), *traits
        )
        for name, own, *traits in zip(names, skills, ability.tolist(), pace.tolist(), strict=True)
    }


def _skills(
    model: Chain, histories: Histories, state: Mastery, pace: Floats, now: float | None
) -> Iterator[tuple[int, SkillTrace]]:
    log, history = histories.log, histories.of_skill
    after = np.clip(state.after, EDGE, 1 - EDGE)
    answers, last = _answers(log, history.rows, after), history.last()
    rows = history.rows[last]
    learners, skills = log.learners.codes[rows], log.skills.codes[rows]
    rate = model.table(log.skills.names)[4][skills] * pace[learners]
    days = 0.0 if log.seconds is None or now is None else np.nan_to_num(now - log.seconds[rows]) / DAY
    mastery = np.maximum(after[last] * np.exp(-rate * days), EDGE)
    lasts = np.log(mastery / KNOWN_AT) / np.maximum(rate, 1e-30)
    spans = map(slice, np.flatnonzero(history.first).tolist(), (last + 1).tolist())
    columns = (column.tolist() for column in (learners, skills, mastery, state.shown[last], lasts))
    for span, learner, skill, probability, shown, left in zip(spans, *columns, strict=True):
        name, own = log.skills.names[skill], answers[span]
        status = _status(probability, shown, own)
        wait = 0.0 if status is not SkillStatus.KNOWN else left if left < _NEVER else None
        due = None if wait is None or now is None or log.seconds is None else now + wait * DAY
        yield learner, SkillTrace(name, probability, status, name not in model.skills, wait, due, own)


def _status(mastery: float, shown: float, answers: tuple[TracedAnswer, ...]) -> SkillStatus:
    """Each answer is a chance to learn, which keeps mastery above `learn`. `shown` leaves that out."""
    failing = not any(answer.correct for answer in answers[-_LATEST:])
    if mastery >= KNOWN_AT and not failing:
        return SkillStatus.KNOWN
    lacking = min(mastery, shown) <= 1 - KNOWN_AT or (failing and len(answers) >= _LATEST)
    return SkillStatus.NOT_KNOWN if lacking and mastery < 0.5 else SkillStatus.UNDETERMINED


def _answers(log: AnswerLog, rows: Indices, after: Floats) -> tuple[TracedAnswer, ...]:
    numbers, nothing = map(log.table.row_numbers.__getitem__, rows.tolist()), [None] * len(rows)
    items = (
        nothing if log.items is None else [log.items.names[i] or None for i in log.items.codes[rows].tolist()]
    )
    times = nothing if log.seconds is None else [t if t == t else None for t in log.seconds[rows].tolist()]
    return tuple(map(TracedAnswer, numbers, items, (log.correct[rows] == 1).tolist(), times, after.tolist()))
