"""What is set aside by default, against a plain closure."""

import random
from itertools import combinations, pairwise

import networkx as nx
import pytest
from worlds import BROAD, SAME, SUBCLASS, World, random_world

import skillglue
from skillglue import LearningObject
from skillglue.knowledge import closures
from skillglue.model import Location, Statement


def stated(*rows):
    """Rows such as "a0 = b0 b1", "a1 < b0" (a mapping), "a1 : a0" (the hierarchy) and "a0 != b0"."""
    relations = {"=": SAME, "<": BROAD, ":": SUBCLASS}
    return [
        Statement(one, relations[sign[-1]], tuple(others), Location("m", row), negated=sign[0] == "!")
        for row, (one, sign, *others) in enumerate(map(str.split, rows), 2)
    ]


def load(*rows, **options):
    classes = [f"{letter}{i}" for letter in "abc" for i in range(5)]
    return World(classes, stated(*rows)).load(**{"trust": False} | options)


def tangled_world(seed):
    world, rng = random_world(seed, size=3 + seed % 3), random.Random(seed)
    for row in range(100, 100 + rng.randint(0, 7)):
        one, *others = rng.sample(world.classes, rng.choice([2, 2, 2, 3]))
        relation, negated = rng.choice([SAME, BROAD]), rng.random() < 0.35
        world.statements.append(Statement(one, relation, tuple(others), Location("m4", row), negated=negated))
    return world


def faults(classes, statements, denials):
    closure = World(classes, list(statements)).closure
    covered = {c: closure([c]) for c in classes}
    parents = nx.DiGraph((s.subject, s.objects[0]) for s in statements if s.relation is SUBCLASS)
    return [
        *(c for c in parents if covered[c] & nx.descendants(parents, c)),
        *((x, y) for x, y in combinations(classes, 2) if x[0] == y[0] and covered[x] == covered[y]),
        *(
            d
            for d in denials
            if d.subject in closure(d.objects) and (d.relation is BROAD or covered[d.subject] >= {*d.objects})
        ),
    ]


@pytest.mark.parametrize("start", range(0, 1500, 250))
def test_nothing_forbidden_follows_and_nothing_is_gained(start):
    for seed in range(start, start + 250):
        world = tangled_world(seed)
        denials = [s for s in world.statements if s.negated]
        literal = World(world.classes, [s for s in world.statements if not s.negated])
        catalog = world.load(trust=False, roll_up=["a"] if seed % 5 == 0 else [])
        knowledge = catalog._index.knowledge
        in_force = knowledge.rules.statements
        assert faults(world.classes, in_force, denials) == [], seed
        rows = {row for some in knowledge.rows_of.values() for row in some}
        assert set(literal.statements) <= {*in_force, *knowledge.set_aside, *rows}, seed
        assert bool(knowledge.doubts or rows) == bool(catalog.findings)
        if seed % 5:
            assert all(catalog.covered_knowledge(c) <= literal.closure([c]) for c in world.classes), seed
            if not faults(world.classes, literal.statements, denials):
                assert {doubt.ground for doubt in knowledge.doubts} <= {"mapping-cycle"}, seed


def settled(knowledge):
    rules = knowledge.rules
    edges = {(high, low): rules.statement_of(high, low) for high, lows in rules.down.items() for low in lows}
    splits = {part: [split.statement for split in some] for part, some in rules.part_of.items()}
    sorts = knowledge.denials, knowledge.loose, knowledge.doubts, list(knowledge.rows_of.items())
    return list(rules.statements), dict(rules.up), dict(rules.down), edges, splits, sorts


@pytest.mark.parametrize("trust", [False, True])
def test_knowledge_that_is_revised_anywhere_is_what_loading_gives(trust):
    patched = 0
    for seed in range(300):
        world, rng = tangled_world(seed), random.Random(seed)
        knowledge = world.load(trust=trust)._index.knowledge
        spare = random_world(seed + 1, size=len(world.classes) // 3, loose=1).statements
        for step in range(4):
            settled(knowledge)  # so that there is an index of edges to patch
            statements = list(knowledge.statements)
            if statements and rng.random() < 0.4:
                del statements[rng.randrange(len(statements))]
            else:
                statements.insert(rng.randint(0, len(statements)), rng.choice(spare))
            knowledge = knowledge.revised(statements)
            patched += bool(knowledge.moved)
            fresh = World(world.classes, statements).load(trust=trust)._index.knowledge
            assert settled(knowledge) == settled(fresh), (seed, step)
    assert patched > 150


def test_one_to_many_matches_are_a_split_whose_proof_cites_the_rows():
    catalog = load("a0 = b1", "b2 = a0", "a0 = c0")
    assert not catalog.covers(["b1"], "a0") and not catalog.covers(["b1"], "b2")
    assert catalog.covers(["b1", "b2"], "c0") and catalog.covers(["c0"], "b2")
    (step,) = catalog.explain("a0", ["b1", "b2"]).proof.steps
    assert str(step.statement.location) == "m, row 2 and row 3"
    assert [finding.code for finding in catalog.findings] == ["matches-as-split"]
    assert load("a0 = b1", "b2 = a0", trust=True).covers(["b1"], "b2")


def test_matches_with_another_match_are_set_aside_but_not_the_bystander():
    catalog = load("a0 = b1", "a0 = b2", "b1 = c0")
    assert not catalog.covers(["b1"], "a0") and not catalog.covers(["a0"], "b2")
    assert catalog.covers(["c0"], "b1")


@pytest.mark.parametrize("second", ["thrids", "twin"])
def test_a_mistyped_or_ambiguous_match_does_not_leave_the_other_as_the_whole(file, second):
    catalog = skillglue.load(
        file("a.csv", "id,label,parent\nf,fractions,\n"),
        file("b.csv", "id,label,parent\nh,halves,\nt1,twin,\nt2,twin,\n"),
        file("m.csv", f"from,relation,to\nfractions,same,halves\nfractions,same,{second}\n"),
    )
    assert catalog.covers(["f"], "h") and not catalog.covers(["h"], "f")


def test_a_gap_names_the_rows_that_were_set_aside():
    statements = stated(
        "a1 : a0", "a0 = b1", "a0 = b2", "b1 < a1", "c0 = b3 b4", "c1 : c0", "b3 < c1", "b4 < c1"
    )
    objects = [LearningObject("x", teaches=("c1",)), LearningObject("y", requires=(("c0",),))]
    classes = sorted({name for s in statements for name in (s.subject, *s.objects)})
    (gap,) = World(classes, statements, objects).load(trust=False).check().gaps
    assert gap.cause == "doubtful" and {s.location.row for s in gap.statements} == {6, 8, 9}


def test_a_rolled_up_parent_is_not_covered_by_one_child():
    catalog = load("a1 : a0", "a2 : a0", "b0 < a1", "a2 < b0", roll_up=["a"])
    assert not catalog.covers(["a1"], "a0") and catalog.covers(["a1", "a2"], "a0")


def test_asking_what_more_statements_would_set_aside():
    knowledge = load("a1 : a0", "a0 = b0", "c0 != b0")._index.knowledge
    assert knowledge.doubts_after(stated("a1 = new", "c1 < a0")) == []
    assert {d.statement.subject for d in knowledge.doubts_after(stated("c0 = a0"))} == {"a0", "c0"}
    assert knowledge.doubts == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_fault_among_deep_splits_is_found_with_little_walking(monkeypatch, order):
    size, walked, unite = 4000, [], closures.unite
    monkeypatch.setattr(closures, "unite", lambda bitmaps: walked.append(len(bitmaps)) or unite(bitmaps))
    a, b, c = ([f"{letter}{i}" for i in range(size)] for letter in "abc")
    rows = [f"{low} : {high}" for chain in (a, b) for high, low in pairwise(chain)]
    rows += [f"{a[i]} = {' '.join([b[i], c[i]][::order])}" for i in range(size)]
    rows += [f"{c[-2]} < {a[-1]}", f"{b[-2]} < c_", f"c_ < {a[-1]}"]
    catalog = World([*a, *b, *c, "c_"], stated(*rows)).load(trust=False)
    assert not catalog.covers([a[-1]], a[-2]) and catalog.covers([b[9], c[9]], a[9])
    assert 0 < sum(walked) < 20 * size
