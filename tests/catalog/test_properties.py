"""Seeded random catalogs against plain oracles."""

import random
from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from worlds import SUBCLASS, World, random_world, replay

from skillglue import LearningObject
from skillglue.model import Location, Statement


@pytest.mark.parametrize("seed", range(100))
def test_check_finds_the_gaps_and_every_proof_replays(seed):
    world = random_world(seed, objects=8, loose=2)
    catalog, rng = world.load(), random.Random(seed)
    order, knows = rng.sample(world.objects, rng.randint(4, 8)), rng.sample(world.classes, seed % 3)
    ids = [item.id for item in order]
    report = catalog.check(ids, knows)
    assert [(gap.object, gap.any_of) for gap in report.gaps] == world.gaps(order, knows)
    covered = list(report.covered())
    assert len(covered) + len(report.gaps) == report.requirements == sum(len(o.requires) for o in order)
    for object_id, any_of, proof, taught_by in covered:
        assert proof.goal in any_of
        replay(proof, world.statements, proof.given)
        for given, teacher in zip(proof.given, taught_by, strict=True):
            assert given in (catalog.objects[teacher].teaches if teacher else knows)
            assert teacher is None or ids.index(teacher) < ids.index(object_id)
    everything = world.closure([*knows, *(c for item in order for c in item.teaches)])
    for gap in report.gaps:
        rest = order[ids.index(gap.object) + 1 :]
        assert gap.cause != "later" or not everything.isdisjoint(gap.any_of)
        assert gap.cause == "later" or all(world.closure(o.teaches).isdisjoint(gap.any_of) for o in rest)

    pairs = [order[max(0, at - 1) : at + 1] for at in range(len(order))]
    expected = [gap for pair in pairs for gap in world.gaps(pair, knows) if gap[0] == pair[-1].id]
    assert [(gap.object, gap.any_of) for gap in catalog.check(ids, knows, pairwise=True).gaps] == expected


@pytest.mark.parametrize("seed", range(40))
def test_problem_function_agrees_with_check(seed):
    world = random_world(seed, objects=8)
    wide = tuple(dict.fromkeys(combinations(world.classes[:6], 3)))  # too many alternatives to spell out
    world.objects.append(LearningObject("wide", requires=wide))
    catalog, rng = world.load(), random.Random(seed)
    states = {f"learner {i}": rng.sample(world.classes, i) for i in range(7)}
    problem = catalog.problem_function(states)
    assert problem.competence_ids == tuple(states)
    for row, known in enumerate(states.values()):
        assert set(problem.items_of(row)) == {o for o in catalog.objects if catalog.check([o], known).ok}


@pytest.mark.parametrize("seed", range(40))
def test_closing_sets_are_exactly_the_minimal_ones(seed):
    world = random_world(seed, size=3)
    catalog, known = world.load(), random.Random(seed).sample(world.classes, seed % 3)
    subsets = [frozenset(s) for n in range(10) for s in combinations(world.classes, n)]
    closures = {subset: world.closure([*known, *subset]) for subset in subsets}
    for goal in world.classes:
        minimal = {
            s for s in subsets if goal in closures[s] and all(goal not in closures[s - {c}] for c in s)
        }
        assert set(catalog.explain(goal, known).closing_sets()) == minimal


def scan(world, goals):
    """Every match, by testing each object."""
    links = [(s.subject, s.objects[0]) for s in world.statements if s.location.file == "m3"]
    links += [(b, a) for a, b in links]

    def rank(item, goal):
        taught = world.closure(item.teaches)
        loosely = any(goal in world.closure({*taught, far}) for near, far in links if near in taught)
        return [goal in taught, bool(taught & world.closure([goal])), loosely, True].index(True)

    ranks = [(max(rank(item, goal) for goal in goals), at) for at, item in enumerate(world.objects)]
    return [(world.objects[at].id, ["covers", "part", "loose"][r]) for r, at in sorted(ranks) if r < 3]


@pytest.mark.parametrize("seed", range(80))
def test_search_equals_a_scan(seed):
    world = random_world(seed, size=6, objects=14, loose=3)
    catalog, rng = world.load(), random.Random(seed)
    for count in (1, 1, 1, 1, 2):
        goals = rng.sample(world.classes, count)
        expected, results = scan(world, goals), catalog.search(goals)
        assert {hit.id: hit.match for hit in results.hits} == dict(expected)
        assert [hit.match for hit in results.hits] == [match for _, match in expected]
        direct = [item.id for item in world.objects if set(goals) <= set(item.teaches)]
        assert [hit.id for hit in results.hits[: len(direct)]] == direct
        assert results.total == len(expected)
        assert catalog.search(goals, limit=3, offset=2).hits == results.hits[2:5]
        assert catalog.search(goals, match="covers").total == sum(m == "covers" for _, m in expected)
        for hit in results.hits:
            assert hit.match in [reason.match for reason in hit.reasons]
            for reason in hit.reasons:
                replay(reason.proof, world.statements, catalog.objects[hit.id].teaches)


@pytest.mark.parametrize(("seed", "count"), [(1, 30), (2, 30), (3, 2_500), (4, 2_500)])
def test_a_changed_catalog_answers_as_a_fresh_one(seed, count):
    world = random_world(seed, size=8, objects=count)
    catalog, rng = world.load(), random.Random(seed)
    for round_ in range(6):
        known, goal = rng.sample(world.classes, round_), rng.choice(world.classes)
        covered = world.closure(known)
        for short in (0, 1):
            ready = [o.id for o in world.objects if sum(map(covered.isdisjoint, o.requires)) <= short]
            assert [hit.id for hit in catalog.search(ready_for=known, short=short, limit=count).hits] == ready
        fresh = world.load()
        assert catalog.search([goal], limit=count).hits == fresh.search([goal], limit=count).hits
        assert catalog.search(max_minutes=10).total == sum(o.minutes <= 10 for o in world.objects)

        before, total = catalog, catalog.search([goal]).total
        edited, added = random_world(100 + round_, size=8, objects=2).objects
        world.objects[0] = edited = replace(edited, id=world.objects[0].id)
        removed = world.objects.pop(rng.randrange(1, count - 1))
        world.objects.append(added := replace(added, id=f"new {round_}", requires=((f"tag {round_}",),)))
        catalog = catalog.with_objects([edited, added], [removed.id])
        assert list(catalog.objects.values()) == world.objects
        assert before.search([goal]).total == total
        assert removed.id in before.objects


def test_a_chain_100_000_deep():
    classes = [f"a{i}" for i in range(100_000)]
    chain = [Statement(c, SUBCLASS, (p,), Location("a")) for p, c in pairwise(classes)]
    objects = [LearningObject("top", teaches=("a1",)), LearningObject("end", requires=(("a99999",), ("a0",)))]
    catalog = World(classes, chain, objects).load(trust=False)
    report = catalog.check()
    assert [(gap.any_of, gap.cause) for gap in report.gaps] == [(("a0",), "partly")]
    assert len(next(report.covered()).proof.steps) == 99_998
    assert catalog.covers(["a0"], "a99999")
    assert not catalog.covers(["a99999"], "a0")
    assert len(catalog.sufficient_knowledge("a99999")) == 100_000


@pytest.mark.parametrize("seed", range(60))
def test_a_pairwise_check_explains_each_pair_as_a_course_of_those_two_would(seed):
    world = random_world(seed, size=6, objects=9, loose=seed % 3)
    catalog, knows = world.load(trust=seed % 5 == 0), random.Random(seed).sample(world.classes, seed % 2)
    report = catalog.check(pairwise=True, knows=knows)

    def explanations(report, name):
        gaps = (gap for gap in report.gaps if gap.object == name)
        return [(gap.any_of, gap.cause, gap.remedy, gap.missing, gap.statements) for gap in gaps]

    for place, name in enumerate(report.order):
        pair = catalog.check(report.order[max(0, place - 1) : place + 1], knows)
        assert explanations(report, name) == explanations(pair, name)
    for met in report.covered():
        assert set(met.taught_by) <= {None, report.order[met.place - 2]}
        taught = [name for by in met.taught_by if by for name in catalog.objects[by].teaches]
        replay(met.proof, catalog._index.rules.statements, [*knows, *taught])
