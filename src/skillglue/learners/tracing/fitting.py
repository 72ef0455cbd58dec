"""Fitting knowledge tracing to a log."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from skillglue.formats.answer_log import CORRECT, UNSCORED, AnswerLog, read_answer_log
from skillglue.learners.arrays import log_odds
from skillglue.learners.ascent import MAX_ITERATIONS, Progress
from skillglue.learners.limits import check_count
from skillglue.learners.tracing.chain_calibration import calibrate_chain
from skillglue.learners.tracing.forecast import context_cuts, factor, fit_forecast, named_effects
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import Differences
from skillglue.learners.tracing.model import BktModel
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.plain_calibration import fit_plain
from skillglue.learners.tracing.shrunk_logistic import Stages, fit_logistic
from skillglue.model import InputError


def fit_bkt(
    log: Any,
    *,
    plain: bool = False,
    context: str | Iterable[str] | None = None,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress | None = None,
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
    check_count(max_iterations, "max_iterations")
    if progress is not None and not callable(progress):
        raise InputError(f"progress is {progress!r}. Give a function of the step and the log-likelihood.")
    answers = read_answer_log(log)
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
    if plain:
        return _plain(answers, max_iterations, progress)
    stages = Stages(int(np.count_nonzero(answers.correct != UNSCORED)), max_iterations, progress)
    return _full(Histories(answers), contexts, stages)


def _plain(log: AnswerLog, max_iterations: int, progress: Progress | None) -> BktModel:
    fit = fit_plain(log, max_iterations, progress)
    table = np.pad(fit.parameters, ((0, 0), (0, 1)))  # with no forgetting
    pooled = np.average(table, axis=0, weights=fit.answers).clip(max=table.max(axis=0))
    skills = {
        log.skills.names[skill]: BktParameters(*own)
        for skill, own in zip(fit.skills.tolist(), table.tolist(), strict=True)
    }
    return BktModel(
        BktParameters(*pooled.tolist()), skills, log_likelihood=fit.log_likelihood, converged=fit.converged
    )


def _full(histories: Histories, contexts: list[str], stages: Stages) -> BktModel:
    log, rows = histories.log, histories.of_learner.rows
    cuts = context_cuts(log, contexts)
    pooled, own, differences = calibrate_chain(histories, _ease(histories, stages), stages)
    answered = np.unique(log.skills.codes[rows]).tolist()
    skills = {log.skills.names[skill]: BktParameters(*own[:, skill].tolist()) for skill in answered}
    model = BktModel(BktParameters(*pooled.tolist()), skills, differences)
    # The logs to be predicted may lack the items or the times that this one has, so each case is fitted.
    with_items, with_times = ([False] if part is None else [True, False] for part in (log.items, log.seconds))
    views = (Histories(log, items, times) for items in with_items for times in with_times)
    model = replace(
        model, forecasts=tuple(fit_forecast(view, model.mastery(view), cuts, stages) for view in views)
    )
    chance = np.abs(1 - histories.right - model.predict(log))[rows]
    return replace(model, log_likelihood=float(np.log(chance).sum()), converged=stages.converged)


def _ease(histories: Histories, stages: Stages) -> Differences:
    """A Rasch model. Learners' effects keep an item that strong learners chose from looking easy."""
    log, rows = histories.log, histories.of_learner.rows
    right = histories.right[rows]
    overall = float(log_odds((right.sum() + 1) / (len(right) + 2)))
    factors = [factor(column, rows) for column in (log.skills, log.items, log.learners)]
    fit = fit_logistic(right, overall, np.ones((1, len(rows))), factors, stages)
    skills, items = named_effects(log.skills, fit.effects[0]), named_effects(log.items, fit.effects[1])
    return Differences(overall + float(fit.weights[0]), skills, items)
