"""What a newcomer reads on the way from real files to a result."""

import pytest

PLAN = (
    "Curriculum,Circuits\nCourses\n"
    "Course ID,Course Name,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours,Term\n"
    "1,Calculus,,,,3,1\n2,Physics,1,,,3,2\n3,=Circuits,1;2,,,3,2\n"
)
MATRIX = "Course,SO1,SO2\nCalculus,I,\nPhysics,M,I\n"


def lesson(*lines):
    return "\n".join(["---", *lines, "---", ""])


@pytest.mark.parametrize("command", [["check"], ["suggest", "tags"]])
def test_help_lists_only_options_as_options(run, command):
    _, printed, _ = run(*command, "--help")
    assert printed.count("[SOURCE]...") == 1


def test_a_numbered_course_is_named_by_its_title(run, file):
    plan, matrix = file("plan.csv", PLAN), file("matrix.csv", MATRIX)
    assert "To close it: take 2 “Physics” beforehand" in run("check", plan)[1]
    assert "3 “=Circuits” lists 1 “Calculus” as a prerequisite" in run("lint", plan)[1]
    assert "1 “Calculus” I and 2 “Physics” M" in run("map", plan, matrix)[1]


def test_a_mended_plan_has_titles_and_reads_back(run, file, tmp_path):
    plan, mended = file("plan.csv", PLAN), tmp_path / "mended.csv"
    run("check", plan, "--fix", "-o", mended)
    assert mended.read_text().splitlines()[1:] == ["1,1,1,Calculus", "2,2,2,Physics", "3,3,3,'=Circuits"]
    assert run("check", plan, "--order", mended)[0] == 0


def test_a_map_names_the_objects_that_its_order_leaves_out(run, file):
    sources = file("plan.csv", PLAN), file("matrix.csv", MATRIX)
    assert "so not on the map: “2” and “3”." in run("map", *sources, "--order", "1")[1]
    assert "not on the map" not in run("map", *sources)[1]


def test_a_report_beside_its_sources_draws_no_warning(run, file):
    folder = file("plan.csv", PLAN).parent
    run("check", folder, "--html", folder / "plan.html")
    assert run("check", folder)[2] == ""
    file("notes.html", "<!doctype html><p>Notes")
    assert "notes.html: not read: it is a web page." in run("check", folder)[2]


@pytest.mark.parametrize(
    ("needed", "remedy"),
    [
        ("tools_and_methods.loops", "To close it: remove the requirement"),
        ("tools_and_methods.drafts", "To close it: put tools_and_methods/drafts in use"),
        ("tools_and_methods.bash_shel", "correct the name, if you meant bash “The shell”"),
        ("tools_or_methods/bash_shell", "correct the name, if you meant bash “The shell”"),
        ("tools_and_methods.docker", "To close it: teach “tools_and_methods.docker” beforehand\n\n"),
    ],
)
def test_the_remedy_for_a_lesson_that_names_another(run, file, needed, remedy):
    folder = file("index.md", lesson("title: Home")).parent
    file("tools_and_methods/bash_shell/index.md", lesson("id: bash", "title: The shell"))
    file("tools_and_methods/drafts.md", lesson("title: Drafts", "draft: true"))
    file("tools_and_methods/loops.md", lesson("title: Loops", f"dependsOn: [{needed}]"))
    assert remedy in run("check", folder)[1]


def test_a_long_code_is_shown(run, file):
    framework = file("teks.csv", "id,label,parent\nTEKS.ELAR.3.11(B)(ii),Develop drafts,\n")
    lessons = file("lessons.csv", "id,requires,teaches\na,,Develop drafts\n")
    assert "TEKS.ELAR.3.11(B)(ii) “Develop drafts”" in run("coverage", framework, lessons)[1]
