"""The image of a problem function: 2^16 states by 60 items."""

import random
from itertools import combinations

from benchmarks.harness import Comparison, Work


def _skill_maps(setting):
    skills, items = [f"s{i}" for i in range(setting.size(16, 6))], [f"q{i}" for i in range(60)]
    rng = random.Random(4)
    return skills, [
        (items, skills, {q: set(rng.sample(skills, rng.randint(1, 4))) for q in items}) for _ in range(5)
    ]


def ours(setting):
    from skillglue.spaces import ProblemFunction, SkillMap

    _, maps = _skill_maps(setting)

    def run(repeat):
        image = ProblemFunction(SkillMap(*maps[repeat])).image
        return len(image), image

    return Work(run, answer=lambda result: set(result[1]))


def peer(setting):
    """It has no ProblemFunction, so its skill map is applied to states that are built off the clock."""
    from knowledgespaces import SkillMap

    skills, maps = _skill_maps(setting)
    states = [frozenset(state) for size in range(len(skills) + 1) for state in combinations(skills, size)]
    return Work(lambda repeat: set(map(SkillMap(*maps[repeat]).problem_function, states)))


COMPARISONS = [Comparison("image", "A problem function's image, 2^16 × 60", ours, {"knowledgespaces": peer})]
