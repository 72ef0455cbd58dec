import random
from dataclasses import replace
from fractions import Fraction
from heapq import heappop, heappush

import pytest
from worlds import random_world

import skillglue
from skillglue.catalog.fix import fix
from skillglue.catalog.planning import UnreachableError
from skillglue.catalog.planning import plan as plan_numbers


def plan(catalog, goals, knows=(), **options):
    numbers = catalog.index.names.numbers
    return plan_numbers(catalog.index, list(numbers(goals)), list(numbers(knows)), **options)


def mend(catalog, order=None, knows=(), **options):
    index = catalog.index
    positions = [index.objects.find(name) for name in (catalog.objects if order is None else order)]
    return fix(index, positions, list(index.names.numbers(knows)), **options)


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
    rng, world = random.Random(seed), random_world(seed, size=rng_size(seed), objects=objects)
    times = rng.choice([[5, 10, 20, 45], [0, 0, 1, 2], [0.1, 0.2, 0.3, 1.5], [1000, 1000.001, 1000.002], [1]])
    world.objects = [replace(item, minutes=rng.choice(times)) for item in world.objects]
    return rng, world


def rng_size(seed):
    return 4 + seed % 4


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_plans_equal_exhaustive_search(first):
    for seed in range(first, first + 100):
        rng, world = timed_world(seed, 14 + seed % 10)
        catalog = world.load()
        goals, knows = rng.sample(world.classes, rng.randint(1, 4)), rng.sample(world.classes, seed % 2)
        least = exhaustive(world, [(goal,) for goal in goals], knows)
        if least is None:
            with pytest.raises(UnreachableError) as caught:
                plan(catalog, goals, knows)
            _, reachable = startable(world, world.objects, knows)
            assert set(caught.value.goals) == set(goals) - reachable
            assert reachable.isdisjoint(caught.value.blocking)
            assert startable(world, world.objects, [*knows, *caught.value.blocking])[1] >= set(goals), seed
            continue
        best, hurried = plan(catalog, goals, knows), plan(catalog, goals, knows, time_limit=0)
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
        mended = mend(catalog, [item.id for item in given], knows)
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
        again = mend(catalog, mended.order, knows)
        assert (again.order, again.moved, again.inserted, again.ok) == (mended.order, (), (), True)
        for spared in mended.inserted:
            rest = [item for item in world.objects if item.id in mended.order and item.id != spared]
            assert not set(kept) <= set(startable(world, rest, knows)[0]), seed


def test_common_core_has_137_units_in_order_and_five_blocked(data):
    catalog = skillglue.load(data / "courses/common-core")
    mended = mend(catalog)
    assert (len(mended.order), len(mended.blocked), mended.inserted, mended.ok) == (137, 5, (), False)
    assert catalog.check(mended.order).ok
    assert all(blocked.deadlock for blocked in mended.blocked)
