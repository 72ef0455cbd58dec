import random

import pytest

import skillglue
from skillglue import LearningObject
from skillglue.catalog import course_edits as edits
from skillglue.model import Course, Reading, Term, Timing

SIDE = Reading.SIDE_BY_SIDE
PLAN = Course((Term(("a", "b"), "1", SIDE), Term(("c",), "2", SIDE), Term(("d",), "3", SIDE)))


def lesson(name, requires="", teaches="", minutes=None):
    return LearningObject(name, "", tuple((r,) for r in requires.split()), tuple(teaches.split()), minutes)


def shape(course):
    return " ".join(f"{term.name}:{''.join(term.objects)}" for term in course.terms)


@pytest.mark.parametrize(
    ("course", "expected"),
    [
        (edits.step(PLAN, "c", -1), "1:abc 2: 3:d"),
        (edits.step(PLAN, "a", 1), "1:b 2:ac 3:d"),
        (edits.step(PLAN, "b", -1), "1:ab 2:c 3:d"),
        (edits.remove(PLAN, "d"), "1:ab 2:c"),
        (edits.append(PLAN, "x"), "1:ab 2:c 3:dx"),
        (edits.append(PLAN, "x", "2"), "1:ab 2:cx 3:d"),
        (edits.move_to(PLAN, "a", "d"), "1:b 2:c 3:ad"),
        (edits.move_to_term(PLAN, "a", 3), "1:b 2:c 3:d 4:a"),
        (edits.move_to_term(Course.from_order("ab"), "a", 1), "1:b 2:a"),
        (edits.put_before(PLAN, "x", "d"), "1:ab 2:cx 3:d"),
        (edits.put_before(PLAN, "a", "b"), "Before term 1:a 1:b 2:c 3:d"),
        (edits.put_before(PLAN, "a", "d", Timing.IN_TERM), "1:b 2:c 3:ad"),
    ],
)
def test_an_edited_course_keeps_its_terms(course, expected):
    assert shape(course) == expected


def test_extending_to_what_a_lesson_with_a_gap_teaches_plans_for_the_gap():
    catalog = skillglue.load(
        lesson("own", "x", "goal", 50), lesson("bridge", "", "x", 5), lesson("rival", "", "goal", 20)
    )
    found = catalog.extend(["own"], ["goal"])
    assert (found.course.order, found.added, found.moved) == (("bridge", "own"), ("bridge",), ())
    assert catalog.extend(found.course, ["goal"]).course == found.course


@pytest.mark.parametrize("reading", list(Reading))
def test_an_extended_course_reaches_its_goal_and_gains_no_gap(reading):
    for seed in range(40):
        draw = random.Random(seed)
        needs = {n: {f"c{m}" for m in draw.sample(range(n), min(n, draw.randint(0, 2)))} for n in range(8)}
        catalog = skillglue.load(*(lesson(str(n), " ".join(sorted(needs[n])), f"c{n}") for n in needs))
        order, goal = tuple(map(str, draw.sample(range(8), 4))), f"c{draw.randrange(8)}"
        course = Course((Term(order[:2], "1", reading), Term(order[2:], "2", reading)))
        extended = catalog.extend(course, [goal]).course

        known = set()
        for term in extended.terms:
            for _ in term.objects if reading is Reading.ANY_ORDER else [1]:
                usable = set(known) if reading is SIDE else known
                for name in term.objects:
                    if needs[int(name)] <= usable:
                        known.add(f"c{name}")
        before, after = ({(g.object, g.any_of) for g in catalog.check(c).gaps} for c in (course, extended))
        assert goal in known and after <= before, seed
        assert set(order) <= set(extended.order) and len(set(extended.order)) == len(extended.order)


def test_an_object_is_found_in_any_case_unless_that_fits_two():
    catalog = skillglue.load(
        LearningObject("k", "Kitchen calculator"), LearningObject("Ab"), LearningObject("aB")
    )
    assert (catalog.resolve_object("kitchen  calculator"), catalog.resolve_object("aB")) == ("k", "aB")
    with pytest.raises(skillglue.UnknownNameError, match="“Ab” or “aB”"):
        catalog.resolve_object("ab")
