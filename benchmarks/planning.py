"""Proven shortest plans, against Fast Downward's A* with LM-cut."""

import random
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import skillglue
from benchmarks.harness import duration
from skillglue import LearningObject

# The peer's time is that of the quicker search. Stubborn sets spare it most orders of the same objects.
SEARCHES = ("astar(lmcut(), pruning=atom_centric_stubborn_sets())", "astar(lmcut())")


class Case(NamedTuple):
    objects: int
    layers: int
    seed: int = 0
    per_class: int = 3  # objects for each class
    goals: int = 1
    reach: int = 0  # how far to either side an object looks for its classes; 0 is the whole layer


class Times(NamedTuple):
    """Seconds to a proven shortest plan, or None where the limit came first."""

    ours: float | None
    peer: float | None


SIZES = [(1_500, 5), (3_000, 6), (6_000, 8), (12_000, 10), (18_000, 12)]
SHAPES = [(2, 1, 0), (3, 1, 0), (3, 3, 0), (3, 2, 10), (5, 1, 0), (1, 1, 0), (2, 1, 3)]
CASES = [Case(*size, seed, *shape) for size in SIZES for seed, shape in enumerate(SHAPES)]


def layered(case: Case) -> tuple[list[LearningObject], list[str]]:
    """Objects and goals. An object teaches up to two classes of its layer, and needs up to three below."""
    rng = random.Random(repr(tuple(case)))
    width = max(1, case.objects // case.layers // case.per_class)

    def near(layer: int, place: int) -> str:
        other = place + rng.randint(-case.reach, case.reach) if case.reach else rng.randrange(width)
        return f"c{layer}-{other % width}"

    objects = []
    for number in range(case.objects):
        layer, place = number * case.layers // case.objects, number % width
        teaches = {f"c{layer}-{place}", *(near(layer, place) for _ in range(rng.randint(0, 1)))}
        below = (max(0, layer - rng.choice([1, 1, 2])) for _ in range(rng.randint(1, 3) if layer else 0))
        requires = tuple((name,) for name in sorted({near(lower, place) for lower in below}))
        objects.append(LearningObject(f"o{number}", "", requires, tuple(sorted(teaches)), rng.randint(5, 60)))
    return objects, [
        f"c{case.layers - 1}-{place}" for place in rng.sample(range(width), min(width, case.goals))
    ]


def as_sas(objects: list[LearningObject], goals: list[str]) -> str:
    """The task in SAS+, with only what is relevant to the goals, as the peer's translator would leave it."""
    teachers: dict[str, list[LearningObject]] = {}
    for item in objects:
        for name in item.teaches:
            teachers.setdefault(name, []).append(item)
    names, relevant = list(goals), {}
    variable = {name: number for number, name in enumerate(names)}
    for name in names:
        for item in teachers[name]:
            relevant[item.id] = item
            for (need,) in item.requires:
                if need not in variable:
                    variable[need] = len(names)
                    names.append(need)
    lines: list[object] = ["begin_version", 3, "end_version", "begin_metric", 1, "end_metric", len(names)]
    for name in names:
        lines += ["begin_variable", name, -1, 2, f"NegatedAtom {name}()", f"Atom {name}()", "end_variable"]
    lines += [0, "begin_state", *[0] * len(names), "end_state"]
    lines += ["begin_goal", len(goals), *(f"{variable[goal]} 1" for goal in goals), "end_goal", len(relevant)]
    for item in relevant.values():
        needs = [f"{variable[need]} 1" for (need,) in item.requires]
        effects = [f"0 {variable[name]} -1 1" for name in item.teaches if name in variable]
        lines += ["begin_operator", item.id, len(needs), *needs, len(effects), *effects]
        lines += [item.minutes, "end_operator"]
    return "\n".join(map(str, [*lines, 0, ""]))


def fast_downward(sas: str, time_limit: float) -> tuple[int, float] | None:
    """The peer's cost and seconds. Only its search binary is timed: translation and pruning come free."""
    package = Path(find_spec("up_fast_downward").origin).parent
    binary = package / "downward/builds/release/bin/downward"
    best = None
    with TemporaryDirectory() as folder:
        for search in SEARCHES:
            start, limit = perf_counter(), best[1] if best else time_limit
            try:
                command = [binary, "--search", search]
                run = subprocess.run(
                    command, input=sas, cwd=folder, capture_output=True, text=True, timeout=limit, check=True
                )
            except subprocess.TimeoutExpired:
                continue
            best = int(re.search(r"Plan cost: (\d+)", run.stdout)[1]), min(limit, perf_counter() - start)
    return best


def compare(case: Case, time_limit: float = 15.0) -> Times:
    """Time both on one catalog, after checking that our plan passes and that the costs agree."""
    objects, goals = layered(case)
    catalog = skillglue.load(*objects)
    catalog.search(goals)  # builds the index of teachers
    start = perf_counter()
    ours = catalog.plan(goals, time_limit=time_limit)
    seconds = perf_counter() - start
    taught = [name for item in ours.objects for name in catalog.objects[item].teaches]
    assert catalog.check(ours.objects).ok and set(goals) <= set(taught), f"{case}: the plan is not valid"
    cost, peer_seconds = fast_downward(as_sas(objects, goals), time_limit) or (None, None)
    assert cost is None or ours.lower_bound <= cost <= ours.minutes, f"{case}: the peer has {cost}, we {ours}"
    return Times(seconds if ours.optimal else None, peer_seconds)


def report(setting):
    """One row of the table: geometric means over the catalogs that both solved within 15 seconds."""
    import highspy  # noqa: F401  (imported once by any process that plans, so not timed)

    results = [compare(case) for case in setting.size(CASES, [Case(60, 3)])]
    solved = [sum(seconds is not None for seconds in column) for column in zip(*results, strict=True)]
    ours, peer = map(geometric_mean, zip(*filter(all, results), strict=True))
    yield (
        f"| Proven shortest plans, {len(results)} catalogs | {duration(ours)}, {solved[0]} solved "
        f"| Fast Downward | {duration(peer)}, {solved[1]} solved | {peer / ours:.1f}× |"
    )
