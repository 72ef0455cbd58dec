"""Regret in choosing among lessons, in a seeded simulation. It prints the table in docs/choosing.md.

Each learner has two features, and an outcome is their share right of three answers. The chance of a right
answer is logistic in the features, so the linear policies' model is not exactly the true one.
"""

import argparse

import numpy as np
from mabwiser.mab import MAB, LearningPolicy
from scipy.special import expit

from skillglue.learners import LessonChooser

LESSONS = ["a", "b", "c", "d"]


class FixedOrder:
    def __init__(self, seed):
        pass

    def pick(self, features):
        return LESSONS[0]

    def learn(self, lesson, features, outcome):
        pass


class Ours:
    def __init__(self, seed, **options):
        self.chooser = LessonChooser(seed=seed, **options)

    def pick(self, features):
        self.choice = self.chooser.choose("skill", LESSONS, features)
        return self.choice.lesson

    def learn(self, lesson, features, outcome):
        self.chooser.record(self.choice, outcome)


class Mabwiser:
    """It is given the same constant feature, centred outcome, prior and noise as skillglue."""

    def __init__(self, seed, policy):
        self.bandit = MAB(LESSONS, policy, seed=seed)
        self.bandit.fit(LESSONS, [0.0] * len(LESSONS), np.zeros((len(LESSONS), 3)))

    def pick(self, features):
        return self.bandit.predict([[1.0, *features]])

    def learn(self, lesson, features, outcome):
        self.bandit.partial_fit([lesson], [outcome - 0.5], [[1.0, *features]])


POLICIES = {
    "skillglue": Ours,
    "skillglue, never forgetting": lambda seed: Ours(seed, half_life=float("inf")),
    "MABWiser LinTS": lambda seed: Mabwiser(seed, LearningPolicy.LinTS(alpha=0.28, l2_lambda=1.6)),
    "MABWiser LinUCB": lambda seed: Mabwiser(seed, LearningPolicy.LinUCB(alpha=0.28, l2_lambda=1.6)),
    "A fixed order": FixedOrder,
}


def simulate(drift, rounds, random):
    """Each round's features, and each lesson's chance of a right answer in it."""
    features, stages = random.uniform(-0.8, 0.8, (rounds, 2)), random.normal(0, 0.6, (3, len(LESSONS), 3))
    place = {
        "none": np.zeros(rounds),
        "gradual": np.linspace(0, 2, rounds),
        "sudden": np.arange(rounds) * 3 // rounds,
    }[drift]
    weights = np.einsum("rs,slf->rlf", np.maximum(0, 1 - abs(place[:, None] - np.arange(3))), stages)
    return features, expit(np.einsum("rlf,rf->rl", weights, np.c_[np.ones(rounds), features]))


def regret(policy, drift, rounds, seed):
    """Points of chance lost for each learner, against always knowing the best lesson."""
    random = np.random.default_rng(seed)
    features, chances = simulate(drift, rounds, random)
    lost = 0.0
    for own, chance, outcomes in zip(
        features.tolist(), chances, random.binomial(3, chances) / 3, strict=True
    ):
        lesson = policy.pick(own)
        policy.learn(lesson, own, outcomes[LESSONS.index(lesson)])
        lost += chance.max() - chance[LESSONS.index(lesson)]
    return 100 * lost / rounds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only show that everything runs")
    rounds, seeds = (30, 2) if parser.parse_args().tiny else (3_000, 5)
    print("| Simulated regret | No drift | Gradual drift | Two sudden changes |\n|---|---|---|---|")
    for name, policy in POLICIES.items():
        runs = [
            [regret(policy(s), d, rounds, s) for s in range(seeds)] for d in ("none", "gradual", "sudden")
        ]
        cells = (f"{np.mean(each):.1f} ± {np.std(each, ddof=1) / seeds**0.5:.1f}" for each in runs)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
