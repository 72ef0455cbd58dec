"""The engine against a literal transcription of the OntoGlue paper's appendices."""

import random
from itertools import product

import pytest
from worlds import SAME, SUBCLASS, World, random_world

import skillglue
from skillglue.model import Location, Statement


def is_image(statement):
    return statement.relation is SAME or len(statement.objects) > 1


class Paper:
    def __init__(self, world):
        self.edges = [(s.subject, s.objects[0]) for s in world.statements if not is_image(s)]
        self.equations = [s for s in world.statements if s.relation is SAME]
        self.mappings = {}
        for s in world.statements:
            if is_image(s):
                stated = self.mappings.setdefault((s.location.file, "stated"), {})
                stated.setdefault(s.subject, []).append(set(s.objects))
                if len(s.objects) == 1:
                    reverse = self.mappings.setdefault((s.location.file, "reverse"), {})
                    reverse.setdefault(s.objects[0], []).append({s.subject})

    def transitive(self, c, edges):
        found = set()
        while more := {b for a, b in edges if a == c or a in found} - found:
            found |= more
        return found

    def sub_classes(self, c):
        return self.transitive(c, [(parent, child) for child, parent in self.edges])

    def super_classes(self, classes):
        return {frozenset(x) for x in product(*({c} | self.transitive(c, self.edges) for c in classes))}

    def direct_reachables_c(self, c):
        backwards = {s.subject for s in self.equations if s.objects == (c,)}
        return backwards.union(*(s.objects for s in self.equations if s.subject == c))

    def direct_reachables_s(self, classes):
        return {
            frozenset().union(*images)
            for m in self.mappings.values()
            if all(c in m for c in classes)
            for images in product(*(m[c] for c in classes))
        }

    def calculate(self, currents, reachables, related, direct, relatives):
        next_reachables = set().union(*map(direct, reachables | related)) - currents
        if not next_reachables:
            return currents
        next_related = set().union(*map(relatives, next_reachables)) - currents
        currents = currents | next_reachables | next_related
        return self.calculate(currents, next_reachables, next_related, direct, relatives)

    def covered_knowledge(self, c):
        below = self.sub_classes(c)
        return self.calculate({c} | below, {c}, below, self.direct_reachables_c, self.sub_classes)

    def sufficient_knowledge(self, c):
        start, above = {frozenset({c})}, self.super_classes({c})
        return self.calculate(start | above, start, above, self.direct_reachables_s, self.super_classes)


@pytest.mark.parametrize("seed", range(150))
def test_appendices_and_their_fixed_point(seed):
    world = random_world(seed)
    catalog, paper = world.load(), Paper(world)
    covered = {c: paper.covered_knowledge(c) for c in world.classes}
    sufficient = {c: paper.sufficient_knowledge(c) for c in world.classes}
    for c in world.classes:
        assert catalog.covered_knowledge(c) == covered[c]
        assert set(catalog.sufficient_knowledge(c)) == sufficient[c]

    rng = random.Random(seed)
    for _ in range(8):
        known = rng.sample(world.classes, rng.randint(0, 5))
        passed = set(known)
        while True:
            knowledge = set().union(*(covered[c] for c in passed))
            more = {c for c in world.classes if any(enough <= knowledge for enough in sufficient[c])}
            if more == passed:
                break
            passed = more
        assert catalog.closure(known) == passed
        assert {c for c in world.classes if catalog.covers(known, c)} == passed


def test_an_eight_way_split_is_enumerated_only_within_the_limit():
    here = Location("m")
    parts = [f"b{i}.0" for i in range(8)]
    chains = [Statement(f"b{i}.{d}", SUBCLASS, (f"b{i}.{d + 1}",), here) for i in range(8) for d in range(3)]
    catalog = World(["a"], [*chains, Statement("a", SAME, tuple(parts), here)]).load()
    assert len(catalog.sufficient_knowledge("a")) == 65_537
    with pytest.raises(skillglue.LimitError, match="max_states"):
        catalog.sufficient_knowledge("a", max_states=65_536)
    assert catalog.covers([f"b{i}.3" for i in range(8)], "a")
    assert not catalog.covers(parts[1:], "a")
