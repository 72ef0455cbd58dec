import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import permutations

import pytest
from worlds import SAME, SUBCLASS, World, random_world

import skillglue
from skillglue import LearningObject, UnreachableError
from skillglue.catalog.planning import bounds, program
from skillglue.catalog.planning.deadline import NEVER, Deadline, OutOfTime
from skillglue.catalog.planning.minutes import Minutes
from skillglue.catalog.planning.task import Problem, relevant_task
from skillglue.knowledge import Closure
from skillglue.model import Location, Statement


def lesson(name, requires="", teaches="", minutes=10):
    choices = tuple(tuple(choice.split("|")) for choice in requires.split())
    return LearningObject(name, name, choices, tuple(teaches.split()), minutes)


def catalog_of(*objects, statements=()):
    stated = [Statement(one, how, tuple(others.split()), Location("m", 1)) for one, how, others in statements]
    classes = sorted({name for s in stated for name in (s.subject, *s.objects)})
    return World(classes, stated, list(objects)).load()


def chain(length):
    return [lesson(f"o{i}", f"a{i - 1}" if i else "", f"a{i}") for i in range(length)]


def startable(world, objects, knows):
    """The objects that some order of them can start, and all that is then known."""
    known, taken = world.closure(knows), []
    while more := [o for o in objects if o not in taken and all(known & set(c) for c in o.requires)]:
        taken += more
        known = world.closure(known.union(*(o.teaches for o in more)))
    return taken, known


def exhaustive(world, choices, knows, free=()):
    """The fewest minutes, by uniform-cost search over all that a learner can come to know."""
    queue, seen = [(0, sorted(world.closure(knows)))], set()
    while queue:
        minutes, classes = heappop(queue)
        if (known := frozenset(classes)) in seen:
            continue
        seen.add(known)
        if all(known & set(choice) for choice in choices):
            return float(minutes)
        for item in world.objects:
            if not known.issuperset(item.teaches) and all(known & set(choice) for choice in item.requires):
                cost = 0 if item in free else Fraction(str(item.minutes))
                heappush(queue, (minutes + cost, sorted(world.closure(known.union(item.teaches)))))
    return None


def timed_world(seed, objects=14):
    rng, world = random.Random(seed), random_world(seed, size=4 + seed % 4, objects=objects)
    times = rng.choice([[5, 10, 20, 45], [0, 0, 1, 2], [0.1, 0.2, 0.3, 1.5], [1000, 1000.001, 1000.002], [1]])
    world.objects = [replace(item, minutes=rng.choice(times)) for item in world.objects]
    return rng, world


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_plans_equal_exhaustive_search(first):
    for seed in range(first, first + 100):
        rng, world = timed_world(seed, 14 + seed % 10)
        catalog = world.load()
        goals, knows = rng.sample(world.classes, rng.randint(1, 4)), rng.sample(world.classes, seed % 2)
        least = exhaustive(world, [(goal,) for goal in goals], knows)
        if least is None:
            with pytest.raises(UnreachableError) as caught:
                catalog.plan(goals, knows)
            _, reachable = startable(world, world.objects, knows)
            assert set(caught.value.goals) == set(goals) - reachable
            assert reachable.isdisjoint(caught.value.blocking)
            assert startable(world, world.objects, [*knows, *caught.value.blocking])[1] >= set(goals), seed
            continue
        best, hurried = catalog.plan(goals, knows), catalog.plan(goals, knows, time_limit=0)
        assert (best.minutes, best.lower_bound, best.optimal) == (least, least, True), seed
        assert hurried.lower_bound <= least <= hurried.minutes
        assert hurried.optimal == (hurried.lower_bound == hurried.minutes)
        for found in (best, hurried):
            items = [world.objects[int(name[1:])] for name in found.objects]
            assert not world.gaps(items, knows)
            assert startable(world, items, knows)[1] >= set(goals)
            for spared in items:
                assert not startable(world, [o for o in items if o != spared], knows)[1] >= set(goals), seed


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_mended_sequences_pass_at_the_least_cost(first):
    for seed in range(first, first + 100):
        rng, world = timed_world(seed)
        catalog, knows = world.load(), rng.sample(world.classes, seed % 2)
        given = rng.sample(world.objects, rng.randint(1, 10))
        mended = catalog.fix([item.id for item in given], knows)
        possible, reachable = startable(world, world.objects, knows)
        kept = [item for item in given if item in possible]
        assert not world.gaps([world.objects[int(name[1:])] for name in mended.order], knows)
        assert sorted(mended.order) == sorted([*(item.id for item in kept), *mended.inserted])
        assert [b.object for b in mended.blocked] == [item.id for item in given if item not in possible]
        assert all(reachable.isdisjoint(b.any_of) for b in mended.blocked)
        least = exhaustive(world, [choice for item in kept for choice in item.requires], knows, free=given)
        assert (mended.added_minutes, mended.optimal) == (least, True), seed
        stayed = [name for name in mended.order if name not in mended.moved + mended.inserted]
        assert stayed == [item.id for item in kept if item.id not in mended.moved]
        again = catalog.fix(mended.order, knows)
        assert (again.order, again.moved, again.inserted, again.ok) == (mended.order, (), (), True)
        for spared in mended.inserted:
            rest = [item for item in world.objects if item.id in mended.order and item.id != spared]
            assert not set(kept) <= set(startable(world, rest, knows)[0]), seed


def test_common_core_has_137_units_in_order_and_five_blocked(data):
    catalog = skillglue.load(data / "courses/common-core")
    mended = catalog.fix()
    assert (len(mended.order), len(mended.blocked), mended.inserted, mended.ok) == (137, 5, (), False)
    assert catalog.check(mended.order).ok
    deadlock = ("unit-HSA-REI.C", "unit-HSA-REI.D", "unit-HSG-GPE.A")
    assert {blocked.object for blocked in mended.blocked} == {*deadlock, "unit-HSA-CED.A", "unit-HSG-GPE.B"}
    assert {blocked.deadlock for blocked in mended.blocked} == {deadlock}


def test_each_elixir_concept_gets_a_proven_plan(data):
    catalog = skillglue.load(data / "courses/exercism-elixir")
    teacher = {name: item for item in catalog.objects.values() for name in item.teaches}
    assert len(teacher) == sum(len(item.teaches) for item in catalog.objects.values()) > 40
    for concept in teacher:
        # Each concept has one teacher, so the only plan is all that it rests on.
        needed = [teacher[concept]]
        for item in needed:
            needed += [teacher[name] for (name,) in item.requires if teacher[name] not in needed]
        found = catalog.plan([concept])
        assert found.optimal and catalog.check(found.objects).ok
        assert sorted(found.objects) == sorted({item.id for item in needed})


def tangled_world(seed):
    """Many short, overlapping objects with requirements in every direction, where bounds seldom meet."""
    rng, world = random.Random(seed), random_world(seed, size=4)
    world.statements = world.statements[-2:]
    draw = rng.choice([lambda: rng.randint(8, 12), rng.random, lambda: 10**6 + rng.randint(0, 3)])
    for i in range(26):
        requires, teaches = (
            rng.sample(world.classes, min(i // 3, rng.randint(0, 2))),
            rng.sample(world.classes, 3),
        )
        world.objects.append(lesson(f"o{i}", " ".join(requires), " ".join(teaches), draw()))
    return world, rng.sample(world.classes, 9)


def test_the_solver_agrees_with_exhaustive_search():
    for seed in range(40):
        world, goals = tangled_world(seed)
        catalog, least = world.load(), exhaustive(world, [(goal,) for goal in goals], ())
        if least is None:
            continue
        found = catalog.plan(goals)
        assert (found.minutes, found.optimal) == (least, True), seed
        # The program alone, with no landmark or pruning to hide a fault in how it forbids cycles.
        index = catalog._index
        wanted = [(number,) for number in index.names.numbers(goals)]
        task, unit = relevant_task(Problem(index, wanted, Closure(index.rules), Minutes(index)))
        outcome = program.solve(task, [], sum(task.costs), NEVER)
        assert float(unit * sum(task.costs[action] for action in outcome.actions)) == least, seed
        assert float(unit * outcome.bound) == least, seed


@pytest.mark.parametrize("large", [0, 1000])
def test_bounds_are_true_wherever_time_runs_out(monkeypatch, large):
    world, goals = tangled_world(3)
    catalog, least = world.load(), exhaustive(world, [(goal,) for goal in goals], ())
    monkeypatch.setattr(bounds, "_LARGE", large)
    monkeypatch.setattr(bounds, "_NEAR", 20)
    seen = set()
    for checks in [*range(0, 1500, 23), 3000, 10**9]:
        allowed = iter(range(checks))

        def check(deadline, allowed=allowed):
            if deadline is not NEVER and next(allowed, None) is None:
                raise OutOfTime

        monkeypatch.setattr(Deadline, "check", check)
        found = catalog.plan(goals)
        assert found.lower_bound <= least <= found.minutes
        assert catalog.check(found.objects).ok
        seen.add((found.optimal, found.lower_bound > 0))
    assert seen == {(False, False), (False, True), (True, True)}


def test_threads_get_the_same_plans():
    cases = [(world.load(), goals) for world, goals in map(tangled_world, range(3, 9))] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda case: case[0].plan(case[1]), cases)) == [c.plan(g) for c, g in cases]


def test_missing_minutes_count_as_the_median_or_one():
    untimed = lesson("untimed", "", "a", None)
    timed = [lesson(f"o{i}", "", "b", minutes) for i, minutes in enumerate([1, 1, 4, 100])]
    found = catalog_of(untimed, *timed).plan(["a", "b"])
    assert (found.minutes, found.estimated, found.goals) == (3.5, ("untimed",), ("a", "b"))
    assert catalog_of(untimed).plan(["a"]).minutes == 1


def test_a_known_goal_needs_no_objects():
    found = catalog_of(lesson("o", "", "a")).plan(["a"], ["a"])
    assert (found.objects, found.minutes, found.optimal) == ((), 0, True)


@pytest.mark.parametrize(
    ("objects", "statements", "blocking", "words"),
    [
        ([("a1", "a0"), ("a2|a3", "a1")], [], {"a2", "a3"}, "nothing teaches"),
        ([("a1", "a0"), ("a2", "a1"), ("a1", "a2")], [], {"a1", "a2"}, "“o1” and “o2” wait on one another"),
        ([("a0", "a0")], [], {"a0"}, "waits on itself"),
        ([("a1", "a0"), ("a0", "a1"), ("a2", "a1")], [], {"a2"}, "nothing teaches"),
        ([("a1 a2", "a0"), ("a0", "a1")], [], {"a0", "a1", "a2"}, "wait on one another"),
        ([("", "b0")], [("a0", SAME, "b0 b1")], {"b1"}, "nothing teaches “b1”"),
        ([("", "c0")], [("a0", SUBCLASS, "a1"), ("a1", SAME, "b0 b1")], {"a0"}, "nothing teaches “a0”"),
        ([("b0", "a1")], [("a0", SUBCLASS, "a1")], {"b0"}, "nothing teaches “b0”"),
    ],
)
def test_an_unreachable_goal_names_the_root_causes(objects, statements, blocking, words):
    catalog = catalog_of(*(lesson(f"o{i}", *tags) for i, tags in enumerate(objects)), statements=statements)
    with pytest.raises(UnreachableError, match=words) as caught:
        catalog.plan(["a0"])
    assert (set(caught.value.blocking), caught.value.goals) == (blocking, ("a0",))


@pytest.mark.parametrize("limit", [-1, float("nan"), "5", None])
def test_a_bad_time_limit_is_refused(limit):
    with pytest.raises(skillglue.InputError, match="time_limit"):
        catalog_of(*chain(2)).plan(["a1"], time_limit=limit)


@pytest.mark.parametrize("minutes", [-1, float("nan"), float("inf")])
def test_impossible_minutes_are_refused(minutes):
    with pytest.raises(skillglue.InputError, match="minutes"):
        catalog_of(lesson("o", "", "a", minutes)).plan(["a"])


def test_deep_and_wide_catalogs_are_proven():
    deep = catalog_of(*chain(3000), statements=[(f"a{i}", SUBCLASS, f"a{i + 1}") for i in range(2999)])
    found = deep.plan(["a2999"])
    assert (found.objects, found.optimal) == (tuple(deep.objects), True)
    leaves = [f"a{i}" for i in range(2000)]
    objects = [
        *(lesson(leaf, "", leaf) for leaf in leaves),
        lesson("all", "c", "b", 19_000),
        lesson("c", "", "c"),
    ]
    found = catalog_of(*objects, statements=[(leaf, SUBCLASS, "b") for leaf in leaves]).plan(leaves)
    assert (found.objects, found.optimal) == (("c", "all"), True)


def test_a_simple_plan_imports_no_solver():
    script = (
        "import sys, skillglue as s; s.load(s.LearningObject('o', '', (), ('a',), 5)).plan(['a']);"
        "sys.exit('numpy' in sys.modules or 'highspy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_late_teacher_is_pulled_and_an_early_needer_is_pushed():
    needers = [lesson(f"n{i}", "a1") for i in range(4)]
    catalog = catalog_of(*chain(6), *needers)
    assert catalog.fix(["n0", "n1", "n2", "n3", "o0", "o1"]).moved == ("o0", "o1")
    assert catalog.fix(["o5", "o0", "o1", "o2", "o3", "o4"]).moved == ("o5",)
    assert catalog.fix(["o5", "n0", "n1", "n2", "n3", "o0", "o1", "o2", "o3", "o4"]).moved == (
        "o0",
        "o1",
        "o5",
    )


def test_displaced_objects_cost_no_more_moves_than_their_number():
    rng = random.Random(0)
    objects = [lesson("o0", "", "a0")]
    for i in range(1, 3000):
        objects.append(lesson(f"o{i}", " ".join(f"a{max(0, i - rng.randint(1, 40))}" for _ in "12"), f"a{i}"))
    order = [item.id for item in objects]
    for _ in range(30):
        order.insert(rng.randrange(3000), order.pop(rng.randrange(3000)))
    catalog = catalog_of(*objects)
    mended = catalog.fix(order)
    assert 0 < len(mended.moved) <= 30 and catalog.check(mended.order).ok


def test_moves_are_close_to_the_fewest():
    excess = []
    for seed in range(60):
        rng = random.Random(seed)
        needs = [rng.sample(range(i), min(i, rng.randint(0, 2))) for i in range(6)]
        catalog = catalog_of(
            *(lesson(f"o{i}", " ".join(f"a{n}" for n in needs[i]), f"a{i}") for i in range(6))
        )
        given = rng.sample(range(6), 6)
        passing = (p for p in permutations(range(6)) if all(set(needs[i]) <= set(p[: p.index(i)]) for i in p))
        fewest = min(6 - common_length(given, order) for order in passing)
        excess.append(len(catalog.fix([f"o{i}" for i in given]).moved) - fewest)
    assert min(excess) == 0 and max(excess) <= 1 and sum(excess) <= 3


def common_length(given, order):
    lengths = []
    for at, item in enumerate(order):
        earlier = [lengths[i] for i in range(at) if given.index(order[i]) < given.index(item)]
        lengths.append(1 + max(earlier, default=0))
    return max(lengths)


def test_a_bridge_goes_just_before_its_needer_and_repeats_stay():
    catalog = catalog_of(*chain(4), lesson("intro", "", "b"), lesson("long", "", "a2", 25))
    mended = catalog.fix(["intro", "o0", "intro", "o3"])
    assert mended.order == ("intro", "o0", "intro", "o1", "o2", "o3")
    assert (mended.inserted, mended.added_minutes, mended.moved) == (("o1", "o2"), 20, ())


def test_an_untaught_requirement_is_no_deadlock():
    (blocked,) = catalog_of(lesson("o", "a b|c", "d"), lesson("first", "", "a")).fix().blocked
    assert (blocked.object, blocked.any_of, blocked.deadlock) == ("o", ("b", "c"), ())
