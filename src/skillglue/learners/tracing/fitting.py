"""Fitting knowledge tracing to a log."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from skillglue.formats.answers.answer_log import CORRECT, AnswerLog, read_answer_log
from skillglue.formats.answers.scores import UNSCORED
from skillglue.learners.arrays import log_odds
from skillglue.learners.ascent import MAX_ITERATIONS, TOLERANCE, Ascent, Progress
from skillglue.learners.read_options import Columns, options_for
from skillglue.learners.tracing.chain_calibration import calibrate_chain
from skillglue.learners.tracing.forecast import context_cuts, factor, fit_forecast, named_effects
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import Differences
from skillglue.learners.tracing.model import BktModel
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.plain_calibration import fit_plain
from skillglue.learners.tracing.shrunk_logistic import fit_logistic
from skillglue.model import InputError

_TOLERANCE_PER_ANSWER = 1e-6
_SAMPLE = 100_000  # answers


def fit_bkt(
    log: Any,
    *,
    plain: bool = False,
    context: str | Iterable[str] | None = None,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress | None = None,
    columns: Columns = None,
    ignore: Iterable[str] = (),
) -> BktModel:
    """Fit a path, a data frame or an array of answers. The same log always gives the same model.

    `plain` gives textbook BKT by maximum likelihood. `context` names columns that are known before each
    answer, or "time_of_day". `progress` is called with the step and the log-likelihood of the part being
    fitted.
    """
    several = isinstance(context, Iterable) and not isinstance(context, str)
    contexts = [] if context is None else list(map(str, context if several else [context]))
    if plain and contexts:
        raise InputError("textbook BKT has no context. Leave out either plain or context.")
    answers = read_answer_log(log, options_for(columns, ignore, log))
    if answers.correct.max(initial=UNSCORED) == UNSCORED:
        raise InputError(
            "no answer has a score, so there is nothing to fit. Give 1 or 0.", answers.table.location()
        )
    if not any(answers.skills.names):
        raise InputError("no answer names a skill. Fill in the skill column.", answers.table.location())
    for name in contexts:
        if answers.table.find(name) == answers.table.find(*CORRECT):
            raise InputError(
                f'"{name}" is what the model predicts. Name a context that is known before the answer.'
            )
    ascent = Ascent(max_iterations, progress, max(TOLERANCE, _TOLERANCE_PER_ANSWER * len(answers)))
    model = _plain(answers, ascent) if plain else _full(Histories(answers), contexts, ascent)
    findings = (*answers.findings, *ascent.findings(answers.table.location()._replace(row=None)))
    return replace(model, converged=ascent.converged, findings=findings)


def _plain(log: AnswerLog, ascent: Ascent) -> BktModel:
    fit = fit_plain(log, ascent)
    table = np.pad(fit.parameters, ((0, 0), (0, 1)))  # with no forgetting
    pooled = np.average(table, axis=0, weights=fit.answers).clip(max=table.max(axis=0))
    skills = {
        log.skills.names[skill]: BktParameters(*own)
        for skill, own in zip(fit.skills.tolist(), table.tolist(), strict=True)
    }
    return BktModel(BktParameters(*pooled.tolist()), skills, log_likelihood=fit.log_likelihood)


def _full(histories: Histories, contexts: list[str], ascent: Ascent) -> BktModel:
    log, rows = histories.log, histories.of_learner.rows
    cuts = context_cuts(log, contexts)
    pooled, own, differences = calibrate_chain(histories, _ease(histories, ascent), ascent)
    answered = np.unique(log.skills.codes[rows]).tolist()
    skills = {log.skills.names[skill]: BktParameters(*own[:, skill].tolist()) for skill in answered}
    model = BktModel(BktParameters(*pooled.tolist()), skills, differences)
    state = model.mastery(histories)
    forecast = fit_forecast(histories, state, cuts, ascent)
    chance = np.abs(1 - histories.right - forecast.predict(histories, state))[rows]
    lesser = [fit_forecast(view, model.mastery(view), cuts, ascent) for view in _lesser_views(histories)]
    return replace(model, forecasts=(forecast, *lesser), log_likelihood=float(np.log(chance).sum()))


def _lesser_views(histories: Histories) -> list[Histories]:
    """A log to be predicted may lack the items or the times. A sample of learners fits those cases."""
    log, rows = histories.log, histories.of_learner.rows
    with_items, with_times = ([False] if part is None else [True, False] for part in (log.items, log.seconds))
    cases = list(product(with_items, with_times))[1:]
    if cases and (step := len(rows) // _SAMPLE) > 1:
        sample = np.unique(log.learners.codes[rows])[::step]
        log = log.take(np.flatnonzero(np.isin(log.learners.codes, sample)))
    return [Histories(log, *case) for case in cases]


def _ease(histories: Histories, ascent: Ascent) -> Differences:
    """A Rasch model. Learners' effects keep an item that strong learners chose from looking easy."""
    log, rows = histories.log, histories.of_learner.rows
    right = histories.right[rows]
    overall = float(log_odds((right.sum() + 1) / (len(right) + 2)))
    factors = [factor(column, rows) for column in (log.skills, log.items, log.learners)]
    fit = fit_logistic(right, overall, np.ones((1, len(rows))), factors, ascent)
    skills, items = named_effects(log.skills, fit.effects[0]), named_effects(log.items, fit.effects[1])
    return Differences(overall + float(fit.weights[0]), skills, items)
