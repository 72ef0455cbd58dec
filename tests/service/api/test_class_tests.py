import csv
import io
import random
import sys

import pytest
from lxml import html
from service.api.payloads import problem

import skillglue
from skillglue.learners import BktModel, diagnose
from skillglue.render.html import diagnosis_page
from skillglue.store import Replica, Store, importing, parsing
from skillglue.store.export import export

COURSE = "id,requires,teaches\nA,,a\nB,a,b\nC,b,c\nD,,d\n"
MOODLE = """Last name,First name,Email address,State,Started on,Grade/4.00,Q. 1 /2.00,Q. 2 /1.00,Q. 3 /1.00
Lee,Ann,ann@example.org,Finished,3 March 2024 9:00 AM,3.00,1.00,1.00,1.00
Lee,Ann,ann@example.org,Finished,4 March 2024 9:00 AM,4.00,2.00,1.00,1.00
Ray,Bo,bo@example.org,Finished,3 March 2024 9:00 AM,1.50,1.50,0.00,-
Overall average,,,,,2.83,1.50,0.67,0.67
"""


@pytest.fixture
def school(serve, file, address):
    return serve(file("course.csv", COURSE), db=address)


def table(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def counts(api, test="t"):
    found = api.ok("GET", f"tests/{test}/mastery")["learners"]
    return [{skill: (s["right"], s["wrong"]) for skill, s in each["skills"].items()} for each in found]


def test_a_moodle_export_is_stored_tagged_and_removed(school):
    saved = school.ok("PUT", "tests/t", content=MOODLE)
    assert saved["untagged"] == ["Q. 1", "Q. 2", "Q. 3"] and "partial marks, 2 in all" in saved["notes"][0]
    assert not school.ok("PUT", "tests/t", content=MOODLE)["changed"]
    problem(school.put("tests/again", content=MOODLE), 409)
    assert counts(school) == [{}, {}]
    school.ok("PUT", "tests/t/questions", content="item,text,skills\nQ1,Add 2 and 2,a\nQ2,,a; b\n")
    assert counts(school) == [{"a": (1, 1), "b": (1, 0)}, {"a": (0, 1), "b": (0, 1)}]
    tagged = school.ok("PATCH", "tests/t/questions", {"questions": [{"item": "Q. 2", "skills": ["d"]}]})
    assert (tagged["questions"][0]["text"], tagged["untagged"]) == ("Add 2 and 2", ["Q. 3"])
    assert counts(school) == [{"a": (0, 1), "d": (1, 0)}, {"d": (0, 1)}]
    problem(school.put("tests/t/questions", content="item,skills\nQ9,a\n"), 422)
    school.ok("DELETE", "tests/t")
    problem(school.get("tests/t"), 404)
    assert school.ok("GET", "learners") == {"learners": []}


def test_a_log_keeps_its_times_and_asks_about_skills_that_are_no_classes(school):
    log = "user,skill,correct,time\nann,a,0,2024-01-02 10:00\nann,a,1,2024-01-01 10:00\n"
    log += "ann,sums,1,2024-01-03 10:00\n"
    assert school.ok("PUT", "tests/t", content=log)["untagged"] == ["sums"]
    stored = school.ok("GET", "learners/ann/answers")["answers"]
    assert [(a["skill"], a["correct"], a["at"][8:16]) for a in stored] == [
        ("a", True, "01T10:00"),
        ("a", False, "02T10:00"),
        ("", True, "03T10:00"),
    ]
    problem(school.put("tests/u", content=log.replace("2024", "2150")), 422)


def test_rows_with_no_names_are_not_taken_for_learners(school):
    assert "names the learners" in problem(school.put("tests/t", content="Q1,Q2\n1,0\n1,1\n"), 422)["detail"]
    assert school.ok("PUT", "tests/t", content="id,Q1,Q2\n1,1,0\n2,1,1\n")["learners"] == ["1", "2"]


def test_a_test_survives_an_export(school, tmp_path, serve):
    school.ok("PUT", "sources/more.csv", content="id,requires,teaches\nE,,e\n")
    school.ok("PUT", "tests/t", content="Student,Q1,Q2\nann,1,0\nbo,,\n")
    school.ok("PUT", "tests/t/questions", content="item,skills\nQ1,e\n")
    export(school.service.store, tmp_path / "out")
    with Store(tmp_path / "copy.db", create=True) as store:
        importing.deliver(Replica(store), importing.gather([tmp_path / "out"]))
    copy = serve(db=tmp_path / "copy.db")
    assert copy.ok("GET", "tests/t") == school.ok("GET", "tests/t")
    copy.ok("PUT", "tests/t/questions", content="item,skills\nQ2,e\n")
    assert counts(copy) == [{"e": (1, 1)}, {}]


def statuses_in(page):
    rows = html.fromstring(page).xpath("//table/tbody/tr")[1:]
    cells = [[td for td in row.findall("td") if td.get("class") != "next"] for row in rows]
    return [[td.get("class").split()[1] for td in row] for row in cells]


@pytest.mark.parametrize("layout", ["sheet", "log"])
def test_one_set_of_answers_gives_one_status_everywhere(serve, file, layout):
    """With items that test several skills and, in the log, items that are answered again."""
    chance, course, skills = random.Random(layout), file("course.csv", COURSE), "abcd"
    api, catalog = serve(course), skillglue.load(course)
    needs = {
        f"q{n}": [skills[n]] if n < 4 else chance.sample(skills, chance.randint(1, 3)) for n in range(18)
    }
    log, sheet = [("user", "item", "skill", "correct")], [("Student", *needs)]
    for learner in (f"s{n:02}" for n in range(40)):
        has = {skill for skill in skills if chance.random() < 0.6}
        asked = [*needs, *chance.choices(list(needs), k=chance.choice([0, 9, 150]) * (layout == "log"))]
        marks = [int(chance.random() < (0.9 if has >= set(needs[item]) else 0.2)) for item in asked]
        log += [(learner, i, s, mark) for i, mark in zip(asked, marks, strict=True) for s in needs[i]]
        sheet.append((learner, *marks))
    path = file("answers.csv", table(log if layout == "log" else sheet))
    api.ok("PUT", "tests/t", content=path.read_bytes())
    api.ok("PATCH", "tests/t/questions", {"questions": [{"item": i, "skills": s} for i, s in needs.items()]})

    found = diagnose(path, needs, catalog=catalog)
    expected = [[each.skills[skill].status for skill in skills] for each in found.learners.values()]
    assert {"known", "not_known", "undetermined"} == {status for row in expected for status in row}
    assert statuses_in(diagnosis_page(found, catalog=catalog)) == expected
    traced = BktModel().trace(file("log.csv", table(log)), catalog=catalog).learners.values()
    assert [[each.skills[skill].status for skill in skills] for each in traced] == expected
    whole = api.ok("GET", "tests/t/mastery")["learners"]
    assert [[each["skills"][skill]["status"] for skill in skills] for each in whole] == expected
    page = api.get(f"{api.url}/learners/class?test=t").text
    order = api.ok("GET", "tests/t/mastery")["skills"]
    assert [[row[order.index(skill)] for skill in skills] for row in statuses_in(page)] == expected
    for name, row in list(zip(found.learners, expected, strict=True))[:12]:
        own = {s["skill"]: s["status"] for s in api.ok("GET", f"learners/{name}/mastery")["skills"]}
        tags = html.fromstring(api.get(f"{api.url}/learner?id={name}").text).xpath(
            "//*[@id='skills']//span/@class"
        )
        assert [own[skill] for skill in skills] == row
        assert [tag[4:] for tag in tags if tag.startswith("tag")] == list(own.values())


def test_logs_that_overlap_count_their_shared_answers_once(school):
    def log(*days):
        return "user,skill,correct,time\n" + "".join(f"ann,a,1,2024-01-{day:02} 10:00\n" for day in days)

    school.ok("PUT", "tests/early", content=log(1, 2, 2))
    later = log(2, 2, 2, 3)
    assert "2 are stored already, in “early”" in problem(school.put("tests/t", content=later), 409)["detail"]
    assert "left out" in school.ok("PUT", "tests/t?merge=true", content=later)["notes"][-1]
    assert counts(school) == [{"a": (5, 0)}]
    assert not school.ok("PUT", "tests/t?merge=true", content=later)["changed"]
    school.ok("PUT", "tests/t?separate=true", content=later)
    assert not school.ok("PUT", "tests/t", content=later)["changed"]
    assert counts(school) == [{"a": (7, 0)}]
    school.ok("PUT", "tests/t?merge=true", content=later)
    school.ok("DELETE", "tests/early")
    assert school.ok("PUT", "tests/t", content=later)["changed"]
    assert counts(school) == [{"a": (4, 0)}]


def test_a_reader_of_answers_that_dies_is_only_a_refusal(serve, file, monkeypatch):
    school, converse = serve(file("course.csv", COURSE)), parsing._converse
    school.ok("PUT", "tests/t", content=MOODLE)

    def exit_instead(to_child, from_child, request, neighbour):
        name, data, options, _, *limits = request
        return converse(to_child, from_child, (name, data, options, sys.exit, *limits), neighbour)

    monkeypatch.setattr(parsing, "_converse", exit_instead)
    page = {"Accept": "text/html"}
    for response in (
        school.put("tests/other", content=MOODLE),
        school.put("tests/t/questions", content="item,skills\nQ1,a\n"),
        school.post(f"{school.url}/learners/upload", files={"answers": ("a.csv", MOODLE)}, headers=page),
        school.post(f"{school.url}/sources", files={"files": ("a.csv", MOODLE)}, headers=page),
    ):
        assert response.is_client_error and "its reader crashed" in response.text.lower()
    assert [test["name"] for test in school.ok("GET", "tests")["tests"]] == ["t"]
