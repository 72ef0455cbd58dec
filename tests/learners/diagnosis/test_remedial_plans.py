import json

import numpy as np
import pytest

import skillglue
from skillglue.learners import BktModel, diagnose, group_by_lesson, remedial_plans

OBJECTS = """id,requires,teaches,minutes
areas,height;base,area,30
heights,triangle;perpendicular,height,20
perpendiculars,lines,perpendicular,10
bases,angle;triangle,base,10
triangles,angle,triangle,20
angles,lines,angle,10
lines,,lines,10
"""
PREREQUISITES = (
    "before,after\nlines,angle\nangle,triangle\ntriangle; perpendicular,height\nheight; base,area\n"
)
TESTED = ["lines", "triangle", "height", "area"]


def diagnosed(skills, rows, *arguments, **options):
    q_matrix = {str(index): skill for index, skill in enumerate(np.repeat(skills, 5))}
    return diagnose(np.repeat(rows, 5, axis=1), q_matrix, *arguments, **options)


def test_each_learner_gets_the_objects_that_they_lack(file):
    catalog = skillglue.load(file("objects.csv", OBJECTS))
    result = diagnosed(TESTED, np.tri(5, 4, -1), file("before.csv", PREREQUISITES), catalog)
    plans = remedial_plans(result, catalog)
    assert [plan.plan.minutes for plan in plans.values()] == [110, 100, 70, 40, 0]
    assert set(plans["3"].plan.objects) == {"perpendiculars", "heights", "bases", "areas"}
    for plan in plans.values():
        assert catalog.check(plan.plan.objects, plan.knows).ok and not plan.unreachable
        assert json.loads(json.dumps(plan.to_dict())) == plan.to_dict()


def test_a_goal_that_nothing_teaches_spoils_no_other(file):
    catalog = skillglue.load(file("objects.csv", OBJECTS.replace("bases,angle;triangle,base,10\n", "")))
    [plan] = remedial_plans(diagnosed(TESTED, [[1, 1, 0, 0]], (), catalog), catalog).values()
    assert (plan.plan.objects, plan.unreachable) == (("perpendiculars", "heights"), ("area",))
    assert "base" in plan.reason


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_objects_follow_the_path_where_they_state_no_requirements(file, order):
    catalog = skillglue.load(file("objects.csv", "id,requires,teaches\nA,,a\nB,,b\n"))
    [plan] = remedial_plans(diagnosed(["a", "b"], [[0, 0]], [tuple(order)]), catalog).values()
    assert plan.plan.objects == tuple(order.upper())


def test_entry_knowledge_never_excuses_a_skill_that_the_test_found_lacking(file):
    classes = file("classes.csv", "id,label,parent\ny4,Year 4,\nlines,,y4\nangle,,y4\ntriangle,,y4\n")
    catalog = skillglue.load(classes, file("objects.csv", OBJECTS))
    [plan] = remedial_plans(diagnosed(["triangle"], [[0]], (), catalog, knows=["Year 4"]), catalog).values()
    assert plan.plan.objects == ("triangles",)


def test_common_core(data):
    folder, pairs = data / "courses" / "common-core", data / "prerequisites" / "common-core.csv"
    catalog = skillglue.load(folder, pairs)
    tested = [f"CCSS.Math.Content.{code}" for code in ("K.CC.A.1", "1.NBT.B.2", "2.NBT.A.1")]
    result = diagnosed(tested, np.tri(4, 3, -1), catalog=catalog)
    assert [len(learner.knows) for learner in result.learners.values()] == [0, 1, 2, 3]
    plans = remedial_plans(result, catalog)
    for name, learner in result.learners.items():
        plan = plans[name]
        taught = [skill for unit in plan.plan.objects for skill in catalog.objects[unit].teaches]
        assert catalog.closure([*plan.knows, *taught]) >= set(learner.goals) - set(plan.unreachable)
        assert catalog.check(plan.plan.objects, plan.knows).ok
    assert plans["3"].plan.objects and not plans["4"].plan.objects


def test_a_learner_is_in_one_group_for_each_skill_that_they_fail_however_many():
    skills = [f"s{n}" for n in range(30)]
    lessons = [skillglue.LearningObject(f"{kind} {s}", "", (), (s,)) for s in skills for kind in ("a", "b")]
    catalog = skillglue.load(skillglue.LearningObject("both", "", (), ("s0", "s1")), *lessons)
    log = [("ann", skill, 0) for skill in skills] * 3 + [("bo", "s29", 0), ("bo", "s2", 1)] * 3
    groups = group_by_lesson(BktModel().trace(log, catalog=catalog).learners, catalog, skills)
    assert (groups[0].lesson, set(groups[0].learners)) == ("a s29", {"ann", "bo"})
    assert {group.lesson for group in groups} == {"both", *(f"a {skill}" for skill in skills[2:])}
