"""Fitting learner models to simulated answers, beside the package mirt.

Each side gets the answers in memory, in its own layout. Its parameters are then scored here, by one function.
"""

from functools import partial

import numpy as np
from scipy.special import expit, logsumexp

from benchmarks.harness import Comparison, Work

SKILLS, TURNS = 10, 100  # in each learner's practice
ATTRIBUTES = 8


def no_worse(ours, theirs):
    return ours >= theirs - 0.1


def mixture_likelihood(answers, chances, log_shares):
    """`chances` has a row for each latent class, with its chance of a right answer to each item."""
    chances = chances.clip(1e-12, 1 - 1e-12)
    logits, base = np.log(chances / (1 - chances)).T, np.log1p(-chances).sum(axis=1) + log_shares
    return sum(logsumexp(block @ logits + base, axis=1).sum() for block in np.array_split(answers, 50))


def practice(setting):
    """Learners by turns: the skill practised, and whether the answer was right."""
    random, learners = np.random.default_rng(0), np.arange(setting.size(10_000, 200))
    prior, learn, guess, slip = random.uniform([0.1, 0.03, 0.1, 0.05], [0.5, 0.3, 0.3, 0.15], (SKILLS, 4)).T
    skills, known = np.arange(TURNS) % SKILLS, random.random((len(learners), SKILLS)) < prior
    answers = np.empty((len(learners), TURNS), int)
    for turn, skill in enumerate(skills):
        answers[:, turn] = random.random(len(learners)) < np.where(
            known[:, skill], 1 - slip[skill], guess[skill]
        )
        known[:, skill] |= random.random(len(learners)) < learn[skill]
    return skills, answers


def bkt_likelihood(skills, answers, prior, learn, guess, slip):
    mastery, total = np.tile(prior, (len(answers), 1)), 0.0
    for skill, right in zip(skills, answers.T, strict=True):
        known = mastery[:, skill] * np.where(right, 1 - slip[skill], slip[skill])
        seen = known + (1 - mastery[:, skill]) * np.where(right, guess[skill], 1 - guess[skill])
        mastery[:, skill] = known / seen + (1 - known / seen) * learn[skill]
        total += np.log(seen).sum()
    return total


def bkt_ours(setting):
    from skillglue.learners import fit_bkt

    skills, answers = practice(setting)
    learners = np.repeat(np.arange(len(answers)), TURNS)
    log = {"user_id": learners, "skill_id": np.tile(skills, len(answers)), "correct": answers.ravel()}

    def scored(model):
        return bkt_likelihood(skills, answers, *model.chain.table(map(str, range(SKILLS)))[:4])

    return Work(lambda _: fit_bkt(log, plain=True), answer=scored)


def bkt_mirt(setting):
    import mirt

    skills, answers = practice(setting)

    def scored(fit):
        model = fit.model
        return bkt_likelihood(skills, answers, model.p_init, model.p_learn, model.p_guess, model.p_slip)

    return Work(lambda _: mirt.fit_bkt_em(answers, skills), answer=scored)


def scaled_answers(setting):
    random, (learners, items) = np.random.default_rng(1), setting.size((100_000, 50), (500, 10))
    logits = random.uniform(0.6, 2, items) * (random.normal(size=(learners, 1)) - random.normal(size=items))
    return (random.random(logits.shape) < expit(logits)).astype(int)


def irt_likelihood(answers, discrimination, difficulty):
    grid = np.linspace(-7, 7, 141)
    chances = expit(np.array(discrimination) * (grid[:, None] - np.array(difficulty)))
    return mixture_likelihood(answers, chances, -(grid**2) / 2 - logsumexp(-(grid**2) / 2))


def irt_ours(setting):
    from skillglue.learners import fit_irt

    answers = scaled_answers(setting)
    return Work(
        lambda _: fit_irt(answers),
        answer=lambda fit: irt_likelihood(answers, fit.discrimination, fit.difficulty),
    )


def irt_mirt(setting):
    import mirt

    answers = scaled_answers(setting)

    def scored(fit):
        return irt_likelihood(answers, *map(fit.model.parameters.get, ("discrimination", "difficulty")))

    fit = partial(mirt.fit_mirt, answers, "2PL", compute_standard_errors=False, accelerate="squarem")
    return Work(lambda _: fit(), answer=scored)


def diagnostic_answers(setting):
    random, learners = np.random.default_rng(2), setting.size(50_000, 500)
    needs = random.random((30, ATTRIBUTES)) < 0.2
    needs[np.arange(30), np.arange(30) % ATTRIBUTES] = True
    mastered = random.random((learners, ATTRIBUTES)) < expit(random.normal(size=(learners, 1)))
    chances = np.where(~mastered @ needs.T, random.uniform(0.1, 0.3, 30), random.uniform(0.8, 0.95, 30))
    return (random.random(chances.shape) < chances).astype(int), needs.astype(int)


def dina_likelihood(answers, needs, patterns, shares, slip, guess):
    chances = np.where((1 - patterns) @ needs.T, guess, 1 - np.array(slip))
    return mixture_likelihood(answers, chances, np.log(np.array(shares) + 1e-300))


def dina_ours(setting):
    from skillglue.learners import fit_dina

    test = diagnostic_answers(setting)

    def scored(fit):
        return dina_likelihood(*test, fit.patterns.to_matrix().astype(int), fit.shares, fit.slip, fit.guess)

    return Work(lambda _: fit_dina(*test), answer=scored)


def dina_mirt(setting):
    import mirt

    test = diagnostic_answers(setting)

    def scored(fit):
        model, shares = fit
        return dina_likelihood(*test, model.attribute_patterns, shares, model.slip, model.guess)

    return Work(lambda _: mirt.fit_cdm(*test), answer=scored)


COMPARISONS = [
    Comparison(name, title, ours, {"mirt": theirs}, agree=no_worse, repeats=3)
    for name, title, ours, theirs in (
        ("bkt", "Fit plain BKT to 1,000,000 answers", bkt_ours, bkt_mirt),
        ("2pl", "Fit 2PL to 100,000 learners by 50 items", irt_ours, irt_mirt),
        ("dina", "Fit DINA to 50,000 learners by 30 items, 8 attributes", dina_ours, dina_mirt),
    )
]
