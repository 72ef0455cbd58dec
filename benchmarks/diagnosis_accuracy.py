"""The figures in docs/diagnosis.md: python benchmarks/diagnosis_accuracy.py [--tiny]"""

import argparse
import time
from pathlib import Path

import numpy as np

from skillglue import LimitError
from skillglue.learners import SkillStatus, diagnose, ideal_patterns, prerequisite_subgraph
from skillglue.learners.arrays import logistic
from skillglue.learners.diagnosis.rule_space import points
from skillglue.learners.irt.ability import Items
from skillglue.learners.prerequisites import SUBGRAPHS, read_prerequisites

COMMON_CORE = Path(__file__).resolve().parents[2] / "shared" / "data" / "prerequisites" / "common-core.csv"
SKILLS = "abcdefgh"
ITEMS = 32


def table(title, header, rows):
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")


def simulated_class(random, size, population):
    """A new graph and test, the learners' true patterns, and their answers."""
    edges = [(a, b) for i, a in enumerate(SKILLS) for b in SKILLS[i + 1 :] if random.random() < 0.25]
    needs = np.eye(len(SKILLS), dtype=bool)[np.arange(ITEMS) % len(SKILLS)]
    needs[np.arange(ITEMS // 2, ITEMS), random.integers(len(SKILLS), size=ITEMS // 2)] = True
    if population == "uniform":
        ideal = ideal_patterns(edges, list(SKILLS)).to_matrix().astype(bool)
        truth = ideal[random.integers(len(ideal), size=size)]
    else:
        truth = random.random((size, len(SKILLS))) < logistic(1 + 1.5 * random.normal(size=(size, 1)))
        for before, after in edges:
            truth[:, SKILLS.index(after)] &= truth[:, SKILLS.index(before)]
    slip, guess = random.uniform(0.05, 0.2, ITEMS), random.uniform(0.1, 0.3, ITEMS)
    answers = random.random((size, ITEMS)) < np.where(~truth @ needs.T, guess, 1 - slip)
    q_matrix = {str(item): [SKILLS[k] for k in np.flatnonzero(row)] for item, row in enumerate(needs)}
    return edges, q_matrix, truth, answers


def accuracy(size, classes, population, method):
    random, truths, patterns, statuses = np.random.default_rng(size), [], [], []
    for _ in range(classes):
        edges, q_matrix, truth, answers = simulated_class(random, size, population)
        learners = diagnose(answers, q_matrix, edges, method=method).learners.values()
        truths += truth.tolist()
        patterns += [[skill in learner.pattern for skill in SKILLS] for learner in learners]
        statuses += [[learner.skills[skill].status for skill in SKILLS] for learner in learners]
    truth, status = np.array(truths), np.array(statuses)
    right = truth == np.array(patterns)
    shares = (
        right.all(axis=1).mean(),
        right.mean(),
        (status == SkillStatus.UNDETERMINED).mean(),
        (~truth)[status == SkillStatus.KNOWN].mean(),
        truth[status == SkillStatus.NOT_KNOWN].mean(),
    )
    return [f"{size:,}", population, method, *(f"{share:.1%}" for share in shares)]


def covariance(length, source, draws):
    """Around five abilities, or around the response patterns that get the easiest items right."""
    random = np.random.default_rng(length)
    slopes, difficulties = random.lognormal(0.1, 0.3, length), random.normal(size=length)
    items, figures = Items(slopes[:, None], -slopes * difficulties), []
    for theta in (-1.0, -0.5, 0.0, 0.5, 1.0):
        if source == "2PL model":
            chance = logistic(items.logits(np.array([theta])))
            centre, information = (theta, 0.0), (slopes**2 * chance * (1 - chance)).sum()
        else:
            ideal = difficulties < theta
            chance = np.where(ideal, 0.9, 0.2)
            point = points(items, (ideal * 1.0 if source.endswith("ideal pattern") else chance)[None])
            centre, information = (point.theta[0], point.zeta[0]), point.information[0]
        cloud = points(items, (random.random((draws, length)) < chance).astype(np.int8))
        correlation = np.corrcoef(cloud.theta, cloud.zeta)[0, 1]
        shift = cloud.zeta.mean() - centre[1]
        figures.append((cloud.theta.var() * information, cloud.zeta.var(), correlation, shift))
    ranges = (
        f"{low:.2f} to {high:.2f}" for low, high in zip(np.min(figures, 0), np.max(figures, 0), strict=True)
    )
    return [source, length, *ranges]


def subgraphs(pairs, prefixes):
    skills = sorted({skill for pair in pairs for skill in pair})
    tested = [skill for skill in skills if skill.removeprefix("CCSS.Math.Content.").startswith(prefixes)]
    row = [", ".join(prefixes), len(tested)]
    for kind in SUBGRAPHS:
        start = time.process_time()
        try:
            count = f"{len(ideal_patterns(pairs, tested, kind)):,}"
        except LimitError:
            count = "over 1,000,000"
        spent = time.process_time() - start
        size = f" on {len(prerequisite_subgraph(pairs, tested, kind))} skills" if kind == "preserving" else ""
        row.append(f"{count}{size}, {1000 * spent:,.0f} ms")
    return row


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tiny", action="store_true", help="a quick run that only shows that this still works"
    )
    tiny = parser.parse_args(arguments).tiny
    table(
        "Accuracy",
        [
            "Class",
            "Population",
            "Method",
            "Patterns right",
            "Skills right",
            "Undetermined",
            "Wrongly known",
            "Wrongly not known",
        ],
        [
            accuracy(size, 1 if tiny else classes, population, method)
            for size, classes in ((30, 100), (1000, 20))
            for population in ("by ability", "uniform")
            for method in ("posterior", "rule-space")
        ],
    )
    table(
        "Covariance",
        ["Answers drawn from", "Items", "Var(θ) × I(θ)", "Var(ζ)", "Correlation", "Mean ζ less the centre's"],
        [
            covariance(length, source, 100 if tiny else 20_000)
            for source in ("2PL model", "slip and guess, centred on the ideal pattern", "slip and guess")
            for length in (20, 100)
        ],
    )
    if COMMON_CORE.exists():
        pairs = read_prerequisites(COMMON_CORE)
        tests = [
            ("3.OA",),
            ("K.OA", "2.OA"),
            ("1.NBT", "3.NBT", "5.NBT"),
            ("1.G", "3.G", "5.G", "7.G"),
            ("2.NBT", "4.NBT", "6.NS"),
        ]
        rows = [subgraphs(pairs, prefixes) for prefixes in tests[: 1 if tiny else None]]
        table(f"Subgraphs of {len(pairs)} prerequisites", ["Tested", "Skills", *SUBGRAPHS], rows)


if __name__ == "__main__":
    main()
