"""Seeded random ontologies and catalogs, and a slow, plain closure to compare the engine with."""

import random
from dataclasses import dataclass, field

import skillglue
from skillglue import LearningObject
from skillglue.model import Location, Relation, Source, Statement, Taxonomy

SUBCLASS, BROAD, SAME = Relation.SUBCLASS, Relation.BROAD, Relation.SAME


@dataclass
class World:
    classes: list[str]
    statements: list[Statement]
    objects: list[LearningObject] = field(default_factory=list)

    def load(self, trust=True, **options):
        taxonomies = [Taxonomy(t, t, [c for c in self.classes if c[0] == t]) for t in "abc"]
        source = Source("world", "in memory", taxonomies=taxonomies, statements=self.statements)
        return skillglue.load(source, *self.objects, trust=trust, **options)

    def closure(self, known):
        """The three rules, applied until nothing changes."""
        known = set(known)
        while True:
            size = len(known)
            for subject, relation, objects, *_ in self.statements:
                if relation in (SUBCLASS, BROAD, SAME) and known.issuperset(objects):
                    known.add(subject)
                if relation is SAME and subject in known:
                    known.update(objects)
            if len(known) == size:
                return known

    def gaps(self, objects, knows=()):
        known, gaps = set(knows), []
        for item in objects:
            covered = self.closure(known)
            gaps += [(item.id, choice) for choice in item.requires if covered.isdisjoint(choice)]
            known.update(item.teaches)
        return gaps


def random_world(seed, size=5, objects=0, loose=0):
    """Three taxonomies of `size` classes, with several parents, cycles, equivalences and splits."""
    rng = random.Random(seed)
    trees = [[f"{letter}{i}" for i in range(size)] for letter in "abc"]
    classes = [name for tree in trees for name in tree]
    statements = []

    def state(subject, relation, others, file):
        statements.append(Statement(subject, relation, tuple(others), Location(file, len(statements) + 1)))

    for tree in trees:
        for i in range(1, size):
            for parent in rng.sample(tree[:i], min(i, rng.choice([0, 1, 1, 1, 2]))):
                state(tree[i], SUBCLASS, [parent], tree[0][0])
        if rng.random() < 0.15:
            child, parent = rng.sample(tree, 2)
            state(child, SUBCLASS, [parent], tree[0][0])
    for _ in range(rng.randint(1, size + 1)):
        one, other = rng.sample(trees, 2)
        relation, parts = rng.choice(
            [(SAME, 1), (SAME, 1), (SAME, 2), (SAME, 2), (SAME, 3), (BROAD, 1), (BROAD, 2)]
        )
        state(rng.choice(one), relation, rng.sample(other, parts), rng.choice(["m1", "m2"]))
    for _ in range(loose):
        one, other = rng.sample(classes, 2)
        state(one, rng.choice([Relation.CLOSE, Relation.RELATED]), [other], "m3")

    def choice():
        return tuple(rng.sample(classes, rng.choice([1, 1, 1, 2])))

    made = [
        LearningObject(
            f"o{i}",
            f"Object {i}",
            requires=tuple(dict.fromkeys(choice() for _ in range(rng.choice([0, 1, 1, 2, 3])))),
            teaches=tuple(rng.sample(classes, rng.choice([1, 1, 2, 3]))),
            minutes=rng.choice([5, 10, 20, 45]),
        )
        for i in range(objects)
    ]
    return World(classes, statements, made)


def replay(proof, statements, given):
    """Assert that a proof follows, step by step, from stated facts and the given classes."""
    assert set(proof.given) <= set(given)
    known = set(proof.given)
    for premises, conclusion, statement in proof.steps:
        assert statement in statements
        assert known.issuperset(premises)
        forwards = premises == statement.objects and conclusion == statement.subject
        backwards = premises == (statement.subject,) and conclusion in statement.objects
        assert statement.relation in (SUBCLASS, BROAD, SAME)
        assert forwards or (backwards and statement.relation is SAME)
        known.add(conclusion)
    assert proof.goal in known
