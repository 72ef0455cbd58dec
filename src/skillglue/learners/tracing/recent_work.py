"""What earlier answers say about the next one, beyond mastery: counts, recency and elapsed time."""

from collections.abc import Iterator

import numpy as np

from skillglue.formats.answers.timestamps import DAY
from skillglue.learners.arrays import Floats, log_odds
from skillglue.learners.tracing.histories import Histories, History
from skillglue.learners.tracing.mastery_chain import Mastery

Features = Iterator[tuple[str, Floats]]

_SPANS = {"minute": 60 / DAY, "10 minutes": 600 / DAY, "hours": 0.15, "days": 3.0, "weeks": 30.0}


def features(histories: Histories, mastery: Mastery) -> Features:
    """Named values for each row."""
    ability = mastery.standing.ability
    yield "constant", np.ones(len(ability))
    yield "mastery", mastery.before - 0.5
    yield "mastery, log-odds", np.clip(log_odds(mastery.before), -6, 6) / 2
    yield "ability, new skill", ability * (histories.of_skill.previous < 0)
    turn = histories.of_learner.before(histories.of_learner.sums(np.ones(len(ability))))
    for name, history, decays in (
        ("learner", histories.of_learner, (0.75, 0.95)),
        ("skill", histories.of_skill, (0.6, 0.85)),
        ("item", histories.of_item, (0.6,)),
    ):
        if history is None:
            continue
        latest = history.before(2 * histories.right[history.rows] - 1)
        yield from _counts(name, history, histories.right, mastery.standing.expected, decays)
        yield f"{name} latest", latest
        if name != "learner":
            since = (history.previous >= 0) / np.sqrt(
                np.maximum(turn - history.before(turn[history.rows]), 1)
            )
            yield f"{name} recency", since
            yield f"{name} recency, latest", since * latest
        if histories.seconds is not None:
            yield from _times(name, history, latest)


def practice(histories: Histories) -> Floats:
    """Grows with the learner's earlier answers on the skill. Each skill has its own slope in it."""
    skill = histories.of_skill
    return np.log1p(skill.before(skill.sums(np.ones(len(histories.log))))) / 2 - 0.5


def _counts(
    name: str, history: History, right: Floats, expected: Floats, decays: tuple[float, ...]
) -> Features:
    yield f"{name} seen", (history.previous >= 0).astype(float)
    rights, wrongs = np.log1p(history.before(history.sums(np.array([right, 1 - right]))))
    yield f"{name} right", rights
    yield f"{name} wrong", wrongs
    evidence = np.array([right - expected, expected * (1 - expected)])
    for decay in (1.0, *decays):
        surprise, information = history.sums(evidence, decay)
        yield f"{name} surprise {decay}", history.before(surprise / (information + 1))


def _times(name: str, history: History, latest: Floats) -> Features:
    for span, days in _SPANS.items():
        fresh = (history.previous >= 0) / (1 + history.days / days)
        yield f"{name} time, {span}", fresh
        if name != "learner":
            yield f"{name} time, {span}, latest", fresh * latest
