"""Closures that share their work, against plain ones."""

import random

import pytest
from pyroaring import BitMap
from worlds import random_world

from skillglue.knowledge import Closure, Closures, Timeline, closure


def rules_and_sets(seed):
    rules, rng = random_world(seed, size=8).load()._index.rules, random.Random(seed)
    classes = sorted(rules.number.values())
    return rules, classes, [rng.sample(classes, rng.randrange(4)) for _ in range(12)]


@pytest.mark.parametrize("seed", range(40))
def test_each_item_covers_what_its_own_closure_does(seed):
    rules, classes, sets = rules_and_sets(seed)
    goals = classes[::2]
    together = Closures(rules, goals).learn(lambda n: BitMap(i for i, some in enumerate(sets) if n in some))
    for goal in goals:
        assert list(together.covering(goal)) == [
            i for i, some in enumerate(sets) if goal in Closure(rules, some)
        ]


@pytest.mark.parametrize("copied", [0, 200])
@pytest.mark.parametrize("seed", range(20))
def test_timelines_from_one_start_do_not_disturb_each_other(seed, copied, monkeypatch):
    monkeypatch.setattr(closure, "_COPIED_PER_LESSON", copied)
    rules, _, (knows, *sets) = rules_and_sets(seed)
    start = Timeline(rules, [knows])
    for lessons in (sets[:3], sets[3:5], sets[5:]):
        shared, plain = Timeline(rules, lessons, start), Timeline(rules, [knows, *lessons])
        assert dict(shared.when) == plain.when and dict(shared.closure.reasons) == plain.closure.reasons


@pytest.mark.parametrize("seed", range(20))
def test_a_class_brings_forward_what_knowing_it_from_the_start_would(seed):
    rules, classes, (knows, *lessons) = rules_and_sets(seed)
    timeline = Timeline(rules, [knows, *lessons[:4]])
    for given in classes:
        sooner = timeline.brought_forward(given, rules.cone(classes))
        assert {**timeline.when, **sooner} == Timeline(rules, [[*knows, given], *lessons[:4]]).when
