"""Lint's hidden and implied prerequisites, against every way in which a learner can choose."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest
from worlds import random_world

import skillglue
from skillglue import LearningObject

FIELDS = ("requires", "corequisites", "strict_corequisites")


def messages(catalog, code):
    return [finding.message for finding in catalog.lint().findings if finding.code == code]


def random_courses(seed):
    """Courses list earlier ones, and sometimes a later one as a co-requisite."""
    rng, world = random.Random(seed), random_world(seed, size=4)
    ids = [f"K{n}" for n in range(7)]
    for at, name in enumerate(ids):
        needs = {field: [] for field in FIELDS}
        for _ in range(rng.randint(1, 3) if at else 0):
            choice = tuple(rng.sample(ids[:at], min(at, rng.choice([1, 1, 1, 2]))))
            needs[rng.choice([*FIELDS, "requires", "requires"])].append(choice)
        if rng.random() < 0.5:
            needs[rng.choice(FIELDS)].append(tuple(rng.sample(world.classes, rng.choice([1, 1, 2]))))
        if at < 6 and rng.random() < 0.1:
            needs["corequisites"].append((ids[at + 1],))
        stated = {field: tuple(dict.fromkeys(choices)) for field, choices in needs.items()}
        world.objects.append(LearningObject(name, teaches=tuple(rng.sample(world.classes, 1)), **stated))
    return world


def histories(objects, start):
    """For each way to choose: the courses before the start's term, by it, and in it."""
    listed = [(o.id, f, c) for o in objects for f in FIELDS for c in getattr(o, f) if c[0][0] == "K"]
    for picks in product(*(choice for *_, choice in listed)):
        states = [(start, 2)]
        for name, when in states:
            for (owner, field, _), pick in zip(listed, picks, strict=True):
                if owner == name and (state := (pick, min(when, FIELDS.index(field)))) not in states:
                    states.append(state)
        before, in_term = ({name for name, when in states if when == wanted} for wanted in (0, 2))
        yield before, {name for name, _ in states}, in_term


def unsure(world, objects, item):
    teaches = {o.id: o.teaches for o in objects}
    return {
        (field, choice)
        for history in histories(objects, item.id)
        for field, taken in zip(FIELDS, history, strict=True)
        for choice in getattr(item, field)
        if choice[0][0] != "K" and world.closure(c for n in taken for c in teaches[n]).isdisjoint(choice)
    }


def field_in(message):
    kind = re.search(r"(?:its|as a) (prerequisite|co-requisite|strict co-requisite)", message)[1]
    return FIELDS[("prerequisite", "co-requisite", "strict co-requisite").index(kind)]


def test_hidden_prerequisites_are_those_that_some_learner_meets():
    reported = 0
    for seed in range(150):
        world = random_courses(seed)
        found = messages(world.load(), "hidden-prerequisite")
        reported += len(found)
        for item in world.objects:
            lacking = unsure(world, world.objects, item)
            own = [message for message in found if message.startswith(f"“{item.id}”")]
            assert len(own) <= len(lacking), seed
            for message in own:  # the remedy works
                remedy, field = message.partition("Add ")[2], field_in(message)
                added = [(name,) for name in re.findall(r"K\d", remedy)][: 1 if " or " in remedy else None]
                mended = replace(item, **{field: (*getattr(item, field), *added)})
                assert not unsure(world, [mended if o is item else o for o in world.objects], mended), seed
            free = [
                other
                for other in world.objects
                if not any(item.id in by_term for _, by_term, _ in histories(world.objects, other.id))
            ]
            teachable = world.closure(c for other in free for c in other.teaches)
            assert len(own) >= any(not teachable.isdisjoint(choice) for _, choice in lacking), seed
    assert reported > 100


def test_all_implied_prerequisites_can_go_at_once():
    reported = 0
    for seed in range(150):
        world = random_courses(seed)
        trimmed, dropped = {item.id: item for item in world.objects}, []
        for message in messages(world.load(), "implied-prerequisite"):
            name, *choice = re.findall(r"K\d", message.partition(", which")[0])
            field = field_in(message)
            kept = tuple(other for other in getattr(trimmed[name], field) if other != tuple(choice))
            trimmed[name] = replace(trimmed[name], **{field: kept})
            dropped.append((name, field, choice))
        reported += len(dropped)
        for name, field, choice in dropped:
            for history in histories(trimmed.values(), name):
                assert not history[FIELDS.index(field)].isdisjoint(choice), seed
    assert reported > 100


@pytest.mark.parametrize(
    ("row", "implied"),
    [
        ("C,A; B,", True),
        ("C,B,A", True),
        ("C,A,B", True),
        ("C,A or D; B,", True),
        ("C,A; B or D,", False),
        ("C,B,L", False),
        ("C,L,B", True),
        ("C,A; L,", True),
        ("C,A,L", True),
        ("C,B; L,", True),
    ],
)
def test_what_implies_a_prerequisite(tmp_path, row, implied):
    (path := tmp_path / "c.csv").write_text(f"id,prerequisites,corequisites\nA,,\nD,,\nB,A,\nL,,B\n{row}\n")
    found = messages(skillglue.load(path), "implied-prerequisite")
    assert bool(found) == implied


def test_a_course_of_competencies_alone_has_no_hidden_prerequisites(tmp_path):
    (path := tmp_path / "c.csv").write_text("id,requires,teaches\nA,,x\nB,x,y\n")
    assert not messages(skillglue.load(path), "hidden-prerequisite")
    path.write_text("id,requires,teaches\nA,,x\nB,x,y\nC,B,z\n")
    (message,) = messages(skillglue.load(path), "hidden-prerequisite")
    assert message.endswith("Add “A” to its prerequisites.")
