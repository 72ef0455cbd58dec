"""Mastery over time: BKT with forgetting, item difficulty, and each learner's ability and forgetting rate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from skillglue.formats.answers.coded_columns import Coded
from skillglue.formats.answers.timestamps import DAY
from skillglue.learners.arrays import EDGE, Flags, Floats, Indices, logistic
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.parameters import DOUBT, BktParameters
from skillglue.learners.tracing.scans import filter_chain

LOG_PACES = np.log(3.0) * np.arange(-2, 3)  # a learner forgets at 1/9, 1/3, 1, 3 or 9 times a skill's rate


@dataclass(frozen=True, slots=True)
class Differences:
    """How items and learners differ. Ease is in log-odds of a right answer."""

    ease: float = 0.0
    skill_ease: Mapping[str, float] = field(default_factory=dict)
    item_ease: Mapping[str, float] = field(default_factory=dict)  # raises guess, and lowers slip
    ability_on_prior: float = 0.0  # of a learner's ability, in the log-odds of the prior
    ability_on_learn: float = 0.0
    pace_shares: tuple[float, ...] = (0.05, 0.2, 0.5, 0.2, 0.05)  # of learners, for each of LOG_PACES


class Chain(NamedTuple):
    """The parameters that mastery depends on."""

    pooled: BktParameters  # for every skill that is not in `skills`
    skills: Mapping[str, BktParameters]
    differences: Differences

    def table(self, skills: Iterable[str]) -> Floats:
        """A column of prior, learn, guess, slip and forgetting for each of these skills."""
        own = (self.skills.get(name, self.pooled) for name in skills)
        return np.array([(p.prior, p.learn, p.guess, p.slip, p.forgetting) for p in own]).reshape(-1, 5).T


def by_row(values: Mapping[str, float], column: Coded | None, rows: int) -> Floats:
    """Each row's value, or 0 for a name that has none."""
    if column is None:
        return np.zeros(rows)
    return np.array([values.get(name, 0.0) for name in column.names], dtype=float)[column.codes]


class Earlier(NamedTuple):
    """What a log's only learner brings to it from earlier answers."""

    sums: Floats  # as in `Standing`
    evidence: Floats  # for each of LOG_PACES
    pace: float
    unknown: Floats  # as in `Mastery`, with a column for each skill of the log; NaN if it is new
    seconds: Floats  # of each skill's latest answer


class Standing(NamedTuple):
    """For each row of a log, from the learner's earlier rows only."""

    item_ease: Floats
    expected: Floats  # the chance that a typical learner has on this item
    ability: Floats
    later_ability: Floats  # after each row of the learner's history
    sums: Floats  # likewise: the surprise and the information that ability is made of


def standing(histories: Histories, differences: Differences, earlier: Earlier | None = None) -> Standing:
    """Ability is one Newton step from 0 toward the Rasch estimate, under a standard normal prior."""
    log, learner = histories.log, histories.of_learner
    item_ease = by_row(differences.item_ease, histories.items, len(log))
    expected = logistic(differences.ease + by_row(differences.skill_ease, log.skills, len(log)) + item_ease)
    start = np.zeros(2) if earlier is None else earlier.sums
    sums = learner.sums(np.array([histories.right - expected, expected * (1 - expected)])) + start[:, None]
    ability = sums[0] / (sums[1] + 1)
    return Standing(item_ease, expected, learner.before(ability, start[0] / (start[1] + 1)), ability, sums)


def shift_odds(probability: Floats, shift: Floats) -> Floats:
    """The probability whose log-odds are higher by `shift`."""
    raised = probability * np.exp(np.clip(shift, -30, 30))
    return np.clip(raised / (raised + (1 - probability)), EDGE, 1 - EDGE)


class Chances(NamedTuple):
    """The parameters in force at each row."""

    prior: Floats
    learn: Floats
    guess: Floats
    slip: Floats
    forgotten: Floats  # the forgetting rate times the days since the skill's previous answer

    def at(self, rows: Indices) -> "Chances":
        return Chances(*(part[rows] for part in self))

    def of_outcome(self, right: Floats) -> tuple[Floats, Floats]:
        """The chance of what happened, if the skill is known and if it is not."""
        return np.abs(right - self.slip), np.abs((1 - right) - self.guess)


def chances(skill: Floats, days: Floats, item_ease: Floats, ability: Floats, by: Differences) -> Chances:
    """`skill` has five rows: the prior, learn, guess, slip and forgetting of each answer's skill."""
    prior = shift_odds(skill[0], by.ability_on_prior * ability)
    learn = shift_odds(skill[1], by.ability_on_learn * ability)
    return Chances(
        prior, learn, shift_odds(skill[2], item_ease), shift_odds(skill[3], -item_ease), skill[4] * days
    )


def unknown(at: Chances, right: Floats, first: Flags, held: Floats | None = None) -> tuple[Floats, Floats]:
    """The chance that the skill is not known, before and after each of a history's answers.

    That is the side that gets tiny, so keeping it holds precision. Forgetting may have leading axes.
    `held` is that chance after an answer from before the log, which then takes the prior's place.
    """
    if_known, if_not = at.of_outcome(right)
    lost = np.maximum(-np.expm1(-at.forgotten), DOUBT)
    opening = (
        1 - at.prior if held is None else np.where(np.isnan(held), 1 - at.prior, lost + (1 - lost) * held)
    )
    lost = np.where(first, opening, lost)
    ratio = if_not / (lost * if_not + (1 - lost) * if_known)
    from_known = (1 - at.learn) * lost * ratio
    after = filter_chain(from_known, np.where(first, from_known, 1 - at.learn), ratio)
    return lost + (1 - lost) * np.roll(after, 1, axis=-1) * ~first, after


def pace_evidence(histories: Histories, at: Chances, held: Floats | None = None) -> tuple[Floats, Floats]:
    """For each pace: the log-likelihood up to each row of a learner's history, and `unknown` after each."""
    skill = histories.of_skill
    at, right = at.at(skill.rows), histories.right[skill.rows]
    if_known, if_not = at.of_outcome(right)
    before, after = unknown(
        at._replace(forgotten=np.outer(np.exp(LOG_PACES), at.forgotten)), right, skill.first, held
    )
    each = np.zeros((len(LOG_PACES), len(histories.log)))
    each[:, skill.rows] = np.log(if_known * (1 - before) + if_not * before)
    return histories.of_learner.sums(each), after


def pace_posterior(evidence: Floats, shares: Floats) -> Floats:
    weights = np.maximum(shares, DOUBT)[:, None] * np.exp(evidence - evidence.max(axis=0))
    return np.asarray(weights / weights.sum(axis=0))


class Mastery(NamedTuple):
    before: Floats  # each row of the log
    after: Floats  # each row of the skill histories
    shown: Floats  # the same, without the chance of having learned from that very answer
    predicted: Floats  # the chance of a right answer to each row of the log
    on_typical_item: Floats  # the same, were the item of average ease
    pace: Floats  # the learner's multiple of the forgetting rates, after each row of their history
    standing: Standing
    evidence: Floats  # see `pace_evidence`; only the differences between paces matter
    unknown: Floats  # 1 - after, and below it the same at each of LOG_PACES


def mastery(histories: Histories, chain: Chain, earlier: Earlier | None = None) -> Mastery:
    """With `earlier`, `before` and the predictions are not carried over at each skill's first row."""
    log, differences = histories.log, chain.differences
    skill = histories.of_skill
    learner = histories.of_learner
    stand = standing(histories, differences, earlier)
    own, days, held = chain.table(log.skills.names).take(log.skills.codes, axis=1), skill.days, None
    shares = np.array(differences.pace_shares)
    typical = float(np.exp(LOG_PACES @ shares))
    if earlier is not None:
        held, typical = earlier.unknown[:, log.skills.codes[skill.rows]], earlier.pace
        if log.seconds is not None:
            since = np.nan_to_num(log.seconds - earlier.seconds[log.skills.codes]) / DAY
            days = np.where(skill.previous < 0, since, days)
    at = chances(own, days, stand.item_ease, stand.ability, differences)
    pace, paced = np.full(len(learner.rows), typical), None
    evidence = np.broadcast_to(0.0, (len(LOG_PACES), len(pace)))
    if earlier is not None or at.forgotten.any():
        evidence, paced = pace_evidence(histories, at, None if held is None else held[1:])
        evidence = evidence if earlier is None else evidence + earlier.evidence[:, None]
        pace = np.exp(LOG_PACES @ pace_posterior(evidence, shares))
        at = at._replace(forgotten=at.forgotten * learner.before(pace, typical))
    right = histories.right[skill.rows]
    lacking = unknown(at.at(skill.rows), right, skill.first, None if held is None else held[0])[1]
    after = 1 - lacking
    by_pace = (
        np.broadcast_to(lacking, (1 + len(LOG_PACES), len(after)))
        if paced is None
        else np.vstack([lacking, paced])
    )
    before = np.where(skill.previous < 0, at.prior, skill.before(after) * np.exp(-at.forgotten))
    predicted, typical_item = (g + before * (1 - s - g) for g, s in ((at.guess, at.slip), own[2:4]))
    shown = 1 - (1 - after) / (1 - at.learn[skill.rows])
    return Mastery(before, after, shown, predicted, typical_item, pace, stand, evidence, by_pace)
