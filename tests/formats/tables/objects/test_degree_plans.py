import csv

import pytest

import skillglue
from skillglue import InputError
from skillglue.model import COMPLETED

KINDS = {
    "before": "Prerequisites",
    "corequisite": "Corequisites",
    "strict_corequisite": "Strict-Corequisites",
}
HEADER = (
    "Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours,Term\n"
)
PLAN = (
    "Curriculum,Weaving\nDegree Plan,Short\nInstitution,\nCourses\n"
    + HEADER
    + "1,Baskets,BW,2,,,,3,1\n2,Forms,BW,1,1; 4,,3,3,2\n3,Forms lab,BW,3,,,,1,2\n"
    + "Additional Courses\n"
    + HEADER.replace("Credit Hours,Term", "Term,Credit Hours")
    + "4,Algebra,MA,1,,,,2,1\n"
    + "Course Learning Outcomes\nCourse ID,Learning Outcome ID,Learning Outcome\n1,1,Weave\n"
)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *(("1; 4", cell) for cell in ("1.0;4.0", "01;04", "1 4", '"[1, 4]"', "BW 2; Algebra", "1;4;")),
        ("BW,2,,,,3,1", "BW,2,0,None,nan,3,1.0"),
        ("Curriculum,Weaving\nDegree Plan,Short\nInstitution,\nCourses\n", ""),
        ("\nCourses\n", "\nCourses\n# as of spring\n"),
        ("2,Forms,", "Term 2\n2,Forms,"),
        ("Additional Courses", ",Total,,,,,,7,\nAdditional Courses,# optional"),
    ],
)
def test_a_plan_as_other_tools_and_people_write_it(file, clean, typed):
    assert clean in PLAN
    expected = skillglue.load(file("clean.csv", PLAN))
    catalog = skillglue.load(file("typed.csv", PLAN.replace(clean, typed)))
    assert dict(catalog.objects) == dict(expected.objects)
    assert catalog.check().course == expected.check().course


def test_metrics_and_electives_without_ids_are_harmless(file):
    rows = "1,A,,,,,,3,1,2,1,2,0\n2,B,,,1,,,,2,1,0,2,0\n,Elective,,,,,,3,1\n,Elective,,,,,,3,2\n"
    text = f"Courses\n{HEADER.strip()},Complexity,Blocking,Delay,Centrality\n{rows}"
    catalog = skillglue.load(file("plan.csv", text))
    assert [term.objects for term in catalog.check().course.terms] == [("1", "row 5"), ("2", "row 6")]
    assert not catalog.warnings


def test_two_plans_in_one_file_are_refused(file):
    with pytest.raises(InputError, match="second curriculum"):
        skillglue.load(file("plan.csv", PLAN + PLAN))


def test_the_published_plans_give_just_their_gaps(data):
    found = set()
    for path in (data / "degree-plans").glob("*.csv"):
        for gap in skillglue.load(path).check().gaps:
            needs = gap.any_of[0].removeprefix(COMPLETED)
            found.add((path.name, gap.object, KINDS[gap.requirement.timing], needs))
    with (data / "expected" / "degree-plans.gaps.csv").open() as expected:
        assert found == set(map(tuple, list(csv.reader(expected))[1:]))


@pytest.mark.parametrize("name", ["cornell-university", "degree-plan", "ee-algebraready"])
def test_a_published_plan_is_mended_within_its_heaviest_term(data, name):
    catalog = skillglue.load(data / "degree-plans" / f"{name}.csv")
    mended = catalog.fix()
    assert (mended.ok, mended.optimal, sorted(mended.order)) == (True, True, sorted(catalog.objects))
    assert catalog.check(mended.course).ok
    loads = [sum(catalog.objects[id].credits for id in term.objects) for term in mended.course.terms]
    assert max(loads) <= mended.max_credits


def test_a_plan_that_no_terms_can_mend_names_its_deadlock(data):
    catalog = skillglue.load(data / "degree-plans" / "specialed-dp-2.csv")
    assert all("27" in stuck.deadlock for stuck in catalog.fix().blocked)
    assert "deadlock" in {finding.code for finding in catalog.lint().findings}


def test_both_sections_are_read_each_by_its_own_header(file):
    catalog = skillglue.load(file("plan.csv", PLAN))
    (gap,) = catalog.check().gaps
    assert (gap.object, gap.taught_by, gap.cause, gap.location.row) == ("2", "4", "same_term", 7)
    assert (catalog.objects["4"].term, catalog.objects["4"].credits) == ("2", 1)


def test_a_course_is_a_goal_or_entry_knowledge_by_its_title_or_id(file):
    catalog = skillglue.load(file("plan.csv", PLAN))
    assert set(catalog.plan(["Forms"]).objects) == {"1", "2", "3", "4"}
    assert catalog.plan(["2"], knows=["algebra", "completion of 1"]).objects == ("2", "3")


def test_requisites_stay_in_their_own_plan(file):
    classes = file("classes.csv", "id,label,parent\n4,Colour,\n")
    other = file(
        "other.csv",
        PLAN.replace("Algebra,MA,1,,,,2", "Algebra,MA,1,,,,1").replace("lab,BW,3,,,,1,2", "lab,BW,3,,,,1,1"),
    )
    gaps = skillglue.load(classes, file("plan.csv", PLAN), other).check().gaps
    assert [(gap.object, gap.taught_by) for gap in gaps] == [("2", "4"), ("other:2", "other:3")]


def test_a_mended_plan_is_written_with_its_terms_and_then_passes(file, run, tmp_path):
    plan, order = file("plan.csv", PLAN), tmp_path / "order.csv"
    mended = run("check", plan, "--fix", "-o", order)
    assert "moved    4 “Algebra”, from term “2”" in mended.out
    assert run("check", plan, "--order", order).out.startswith(
        "Read as 2 terms, whose objects run side by side."
    )
    assert run("check", plan, "--order", order).status == 0
    assert run("check", plan, "--fix", "--max-credits", "3").status == 2


def test_years_and_terms_are_read_together_and_lessons_inherit_their_term(file):
    lessons = "id,Year,Term,requires,teaches\nc,8,Autumn,y,z\na,7,Spring,,x\nb,,,x,y\n"
    catalog = skillglue.load(file("lessons.csv", lessons))
    assert [(t.name, t.objects) for t in catalog.course().terms] == [
        ("Year 7, Spring", ("a", "b")),
        ("Year 8, Autumn", ("c",)),
    ]
    assert catalog.check().ok
    assert [gap.object for gap in catalog.check(parallel=True).gaps] == ["b"]


def test_a_course_with_no_term_teaches_no_course_that_has_one(file):
    plan = "id,requires,teaches,term,credits\nfree,,x,,3\na,x,y,1,3\n"
    catalog = skillglue.load(file("plan.csv", plan))
    assert [gap.taught_by for gap in catalog.check().gaps] == ["free"]
    assert catalog.check(catalog.fix().course).ok


def test_credits_are_numbers_or_else_only_a_remark(file):
    def load(first, second, third="7.5 ECTS"):
        rows = f"id,requires,teaches,term,Credits\na,,x,1,{first}\nb,x,y,1,{second}\nc,,z,2,{third}\n"
        return skillglue.load(file("plan.csv", rows))

    assert [item.credits for item in load("3-4", "").objects.values()] == [4, None, 7.5]
    assert load("Photo by the museum", "Own work", "").check().ok
    with pytest.raises(InputError, match=r"row 3.*not a number of credits"):
        load("3", "varies")


@pytest.mark.parametrize("extension", ["ttl", "xml", "jsonld"])
def test_an_assembly_keeps_its_term_credits_and_corequisites(file, tmp_path, extension):
    rows = "A,1,3,x,\nB,2,2.5,y,x\nC,2,1,z,y\n"
    catalog = skillglue.load(file("plan.csv", f"id,term,credits,teaches,corequisites\n{rows}"))
    whole = catalog.assemble()
    assert (whole.term, whole.credits, whole.corequisites) == ("", 6.5, ())
    second = catalog.assemble(catalog.course(["B", "C"], ["2", "2"]), allow_gaps=True)
    skillglue.write(second, path := tmp_path / f"second.{extension}")
    (read,) = skillglue.load(path).objects.values()
    assert (read.term, read.credits, read.requires, read.corequisites) == ("2", 3.5, (), (("x",),))


def test_the_years_of_a_degree_plan_with_no_terms_order_it(file):
    plan = "id,requires,teaches,Year,credits\nlate,,x,2,3\nearly,x,y,1,3\n"
    assert [gap.term for gap in skillglue.load(file("plan.csv", plan)).check().gaps] == ["Year 1"]
    assert skillglue.load(file("plan.csv", plan), columns={"Year": "other"}).check().ok
    assert skillglue.load(file("one-year.csv", plan.replace(",2,3", ",1,3"))).check().ok
