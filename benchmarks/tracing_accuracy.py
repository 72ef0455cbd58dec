"""Held-out AUC of knowledge tracing against a logistic baseline: the table in docs/tracing.md.

    python benchmarks/tracing_accuracy.py [--memphis memphis_cloze.csv.gz] [--tiny]

Learners whose id is a multiple of 5 are held out, and each answer is predicted before it is seen.
"""

import argparse
from collections import defaultdict
from math import log1p

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from skillglue.learners import evaluate, fit_bkt
from skillglue.learners.tracing.evaluation import auc

DAY = 86_400


def history_features(log):
    """Counts, recency and elapsed time by learner, by learner and skill, and by learner and item."""
    times = log["timestamp"].tolist() if "timestamp" in log else [0] * len(log)
    blocks = []
    for column in (name for name in ("user_id", "skill_id", "item_id") if name in log):
        states, block = defaultdict(lambda: (0, 0, 0.0, 0.0, 0, None)), []
        for key, correct, time in zip(
            zip(log.user_id, log[column], strict=True), log.correct, times, strict=True
        ):
            right, wrong, recent, weight, latest, then = states[key]
            elapsed = 0 if then is None else log1p(time - then) / 5
            share = (recent + 0.5) / (weight + 1)
            block.append((log1p(right), log1p(wrong), share, latest, then is None, elapsed, elapsed * latest))
            recent, weight = 0.7 * recent + correct, 0.7 * weight + 1
            states[key] = (right + correct, wrong + 1 - correct, recent, weight, 2 * correct - 1, time)
        blocks.append(np.array(block, dtype=float))
    return np.hstack([*blocks, np.ones((len(log), 1))])


def baseline_auc(train, test):
    """Ridge logistic regression on item, skill and the history features."""
    train, test = (log.dropna(subset="correct") for log in (train, test))

    def design(log):
        parts = [sparse.csr_array(history_features(log))]
        for column in (name for name in ("skill_id", "item_id") if name in log):
            levels = pd.Index(train[column].unique())
            codes = levels.get_indexer(log[column])
            rows = np.flatnonzero(codes >= 0)
            parts.append(sparse.csr_array((np.ones(len(rows)), (rows, codes[rows])), (len(log), len(levels))))
        return sparse.hstack(parts).tocsr()

    features, right = design(train), train.correct.to_numpy()

    def loss(weights):
        logits = features @ weights
        value = np.logaddexp(0, logits).sum() - right @ logits + weights @ weights / 2
        return value, features.T @ (expit(logits) - right) + weights

    weights = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", tol=1e-8).x
    return auc(design(test) @ weights, test.correct.to_numpy() == 1)


def simulate(kind, learners, skills=20, items_each=8, answers=120, seed=0):
    """A log from one of four accounts of learning. Only the first two are knowledge tracing."""
    random = np.random.default_rng(seed)
    everyone = np.arange(learners)
    ability, pace = random.normal(size=learners), np.exp(random.normal(size=learners))
    prior, learn = random.uniform(0.1, 0.5, skills), random.uniform(0.05, 0.3, skills)
    skill_ease, item_ease = random.normal(0, 0.6, skills), random.normal(0, 1, skills * items_each)
    known = random.random((learners, skills)) < prior
    practised, skill_time = np.zeros((2, learners, skills))
    strength, item_time = np.zeros((2, learners, skills * items_each))
    now, skill, steps = np.full(learners, 1.7e9), random.integers(skills, size=learners), []
    for _ in range(answers):
        now = now + np.where(random.random(learners) < 0.06, 3 * DAY, 40) * random.exponential(size=learners)
        skill = np.where(random.random(learners) < 0.5, skill, random.integers(skills, size=learners))
        item = skill * items_each + random.integers(items_each, size=learners)
        own, ease = (everyone, skill), skill_ease[skill] + item_ease[item]
        if kind == "forgetting":
            days = (now - skill_time[own]) / DAY * (practised[own] > 0)
            known[own] &= random.random(learners) < np.exp(-0.08 * pace * days)
        if kind == "drift":
            ability = ability + random.normal(0, 0.1, learners)
        recall = strength[everyone, item] * (1 + (now - item_time[everyone, item]) / 60) ** -0.2
        logit = {
            "textbook": np.where(known[own], 2.2, -1.4),
            "forgetting": np.where(known[own], 2.2, -1.4) + item_ease[item] + 0.5 * ability,
            "drift": ability + ease + 4 * learn[skill] * np.log1p(practised[own]) - 0.5,
            "memory": 0.7 * ability + ease + 3 * recall - 1,
        }[kind]
        correct = random.random(learners) < expit(logit)
        steps.append(np.column_stack([everyone, skill, item, correct, now]).astype(np.int64))
        known[own] |= random.random(learners) < learn[skill]
        practised[own] += 1
        strength[everyone, item] += 0.5 + 0.5 * correct
        skill_time[own] = item_time[everyone, item] = now
    return pd.DataFrame(np.vstack(steps), columns=["user_id", "skill_id", "item_id", "correct", "timestamp"])


def splits(name, log, every_way):
    held_out = log.user_id % 5 == 0
    train, test = log[~held_out], log[held_out]
    hidden = np.random.default_rng(1).permutation(log.item_id.unique())[: log.item_id.nunique() // 3]
    if every_way:
        yield name, train, test
    yield f"{name}, a third of the items unseen", train[~train.item_id.isin(hidden)], test
    bare = [("timestamps", ["timestamp"]), ("items", ["item_id"])] * every_way
    for what, columns in [*bare, ("timestamps or items", ["timestamp", "item_id"])]:
        yield f"{name}, no {what}", train.drop(columns=columns), test.drop(columns=columns)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--memphis", help="the Memphis cloze log")
    parser.add_argument(
        "--tiny", action="store_true", help="a quick run that only shows that this still works"
    )
    options = parser.parse_args(arguments)
    learners = 10 if options.tiny else 500
    logs = [("Memphis", pd.read_csv(options.memphis), True)] if options.memphis else []
    for kind in ("textbook", "forgetting", "drift", "memory"):
        logs.append((f"Simulated {kind}", simulate(kind, learners), False))
    logs.append(("Simulated sparse", simulate("drift", max(learners // 5, 10), 300, 10), False))
    print("| Log | Plain | Default | Baseline |\n|---|---|---|---|")
    for name, train, test in (split for log in logs for split in splits(*log)):
        plain, default = (evaluate(fit_bkt(train, plain=plain), test).auc for plain in (True, False))
        print(f"| {name} | {plain:.3f} | {default:.3f} | {baseline_auc(train, test):.3f} |", flush=True)


if __name__ == "__main__":
    main()
