import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import pytest
from lxml import html
from service.pages.reading import text, upload

from skillglue.formats.answers.class_results import holds_answers
from skillglue.formats.document import Document
from skillglue.store import credentials

REMEDIAL = Path(__file__).parents[3] / "examples" / "remedial"
COURSE = "id,title,requires,teaches\nA,Adding,,a\nB,Borrowing,a,b\nC,Carrying,b,c\n"
SHEET = "Student,Q1,Q2,Q3\nAnn,1,1,1\nBo,0,0,0\nCy,,,\n"
ON_A = "item,skills\nQ1,a\nQ2,a\nQ3,a\n"


@pytest.fixture
def teacher(visit, file):
    return visit(file("course.csv", COURSE)).sign_in()


def answer(visitor, learner, days_ago=0, **marks):
    at = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    given = [
        {"learner": learner, "event_id": f"{skill}{n}", "skill": skill, "correct": mark == "1", "at": at}
        for skill, own in marks.items()
        for n, mark in enumerate(own)
    ]
    assert visitor.post("/api/v1/answers", json={"answers": given}).status_code == 200


def send(visitor, path, status=200, files=None, **fields):
    response = visitor.post(path, data=fields, files=files, follow_redirects=True)
    assert response.status_code == status, response.text
    assert response.headers["cache-control"] == "no-store"
    return html.fromstring(response.text)


def add_class(visitor, sheet=SHEET, questions=ON_A, status=200, file_name="quiz.csv", **fields):
    files = {"answers": (file_name, sheet)} | ({"questions": ("q.csv", questions)} if questions else {})
    return send(visitor, "/learners/upload", status, files, **fields)


def submit(visitor, page, action, status=200, **changed):
    """The page's last form for this action, as a browser would send it."""
    form, fields = page.xpath(f"//form[starts-with(@action, '{action}')]")[-1], {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    return send(visitor, form.action, status, **(fields | changed))


def heat(page):
    return [text(row) for row in page.xpath("//table/tbody/tr")[1:]]


def skills(page):
    return [text(row) for row in page.get_element_by_id("skills")]


def offered(page):
    return [text(name) for name in page.get_element_by_id("next").find_class("name")]


def test_a_learner_sees_the_mastery_and_next_objects_that_the_api_gives(visit):
    visitor = visit().sign_in()
    assert "No answers are recorded yet" in text(visitor.page("/learners"))
    answer(visitor, "a", **{"Whole numbers": "1" * 9, "F2": "0" * 5})
    page = visitor.page("/learner", id="a")
    assert [text(tag) for tag in page.find_class("tag")] == ["✗ not known", "✓ known"]
    assert offered(page) == [o["title"] for o in visitor.get("/api/v1/learners/a/next").json()["objects"]]


def test_the_example_sheet_dropped_on_sources_leads_to_the_class(visit):
    visitor = visit(REMEDIAL / "lessons.csv", REMEDIAL / "prerequisites.csv").sign_in()
    sheet, before = (
        ("answers.csv", (REMEDIAL / "answers.csv").read_bytes()),
        visitor.get("/api/v1/sources").json(),
    )
    assert "add it alone" in upload(visitor, sheet, ("more.csv", COURSE))[1]
    assert "0 of 16 questions have a skill" in upload(visitor, sheet)[1]
    assert visitor.get("/api/v1/sources").json() == before
    files = {"questions": ("questions.csv", (REMEDIAL / "questions.csv").read_bytes())}
    page = send(visitor, "/learners/questions?test=answers", files=files)
    assert heat(page)[1] == "S02 ✓ 4/4✓ 4/4✗ 1/4✗ 0/4"
    groups = {
        text(g.find_class("name")[0]): text(g.find_class("people")[0]) for g in page.find_class("groups")[0]
    }
    assert (groups["Slicing pizzas"], groups["Common multiples"]) == ("S04", "S03S04")
    slips = visitor.page("/learners/lessons", test="answers").find_class("slips")[0]
    assert [text(name) for name in slips[2].find_class("name")] == [
        "Common multiples",
        "Adding unlike fractions",
    ]


def test_no_example_source_is_taken_for_answers():
    tables = REMEDIAL.parent.rglob("*.csv")
    taken = {path.name for path in tables if holds_answers(Document(path.name, path.read_bytes()))}
    assert taken == {"answers.csv", "quiz.csv"}
    assert holds_answers(Document("totals.csv", SHEET.encode() + b"Total,7,8,9\n"))


def test_an_absent_learner_is_marked_and_gets_no_lessons(teacher):
    assert heat(add_class(teacher)) == ["Ann ✓ 3/3", "Bo ✗ 0/3", "Cy Absent"]
    slips = [text(slip) for slip in teacher.page("/learners/lessons", test="quiz").find_class("slips")[0]]
    assert "Nothing to catch up" in slips[0] and "Adding" in slips[1]
    assert slips[2] == "Cy absent No answers, so no lessons yet."


def test_uploading_twice_counts_once_and_a_namesake_is_asked_about(teacher):
    add_class(teacher)
    assert "count once" in text(add_class(teacher, file_name="quiz (1).csv"))
    assert "stored already, as “quiz”" in text(add_class(teacher, file_name="copy.csv", status=409))
    asked = add_class(teacher, SHEET.replace("Bo,0", "Bo,1"), None, 409)
    assert heat(teacher.page("/learners/class", test="quiz"))[:2] == ["Ann ✓ 3/3", "Bo ✗ 0/3"]
    assert heat(submit(teacher, asked, "/learners/upload", replace="quiz"))[:2] == ["Ann ✓ 3/3", "Bo ✗ 1/3"]


def test_a_doubtful_column_is_asked_about(teacher):
    asked = add_class(teacher, "student,skill,correct,void\nAnn,a,1,yes\nAnn,a,1,no\n", None, 422)
    assert asked.xpath("//select[@required]/../input/@value") == ["void"] and "--column" not in text(asked)
    assert teacher.get("/api/v1/tests").json() == {"tests": []}
    assert heat(submit(teacher, asked, "/learners/upload", heading="void", role="other")) == ["Ann ? 2/2"]


def test_a_log_whose_order_is_in_doubt_can_be_read_as_it_stands(teacher):
    rows = (f"Ann,a,{n % 2},2024-01-0{9 - n // 2}\n" for n in range(8))
    asked = add_class(teacher, "student,skill,correct,date\n" + "".join(rows), None, 422)
    [code] = asked.xpath("//input[@name='ignore']/@value")
    assert heat(submit(teacher, asked, "/learners/upload", ignore=code)) == ["Ann ? 4/8"]


def test_questions_are_tagged_on_the_page_with_suggestions(visit):
    visitor = visit().sign_in()
    page = add_class(visitor, "Student,Find the percentage of 80,Q2\nAnn,1,0\nBo,0,0\n", None)
    suggested = page.xpath("//input[@name='skill-0']/@value")[0]
    assert "ercent" in text(page.xpath("//input[@name='skill-0']/..")[0])
    refused = submit(visitor, page, "/learners/questions", 422, **{"skill-0": suggested, "add-1": "Ratioz"})
    assert "Question “Q2”" in text(refused) and refused.xpath("//input[@checked]/@value") == [suggested]
    submit(visitor, refused, "/learners/questions", **{"add-1": "Ratios; Whole numbers"})
    assert [len(q["skills"]) for q in visitor.get("/api/v1/tests/quiz").json()["questions"]] == [1, 2]


def test_a_correction_covers_every_skill_and_outlasts_new_tags_and_a_new_version(teacher):
    add_class(teacher, questions=ON_A.replace("Q3,a", "Q3,a;b"))
    page = teacher.page("/learner", id="Bo")
    form = page.xpath("//form[@action='/learner/correct']")[0]
    page = send(teacher, form.action, **dict(form.form_values()), right="True")
    assert sorted(re.findall(r"\d of \d", " ".join(skills(page)))) == ["1 of 1", "1 of 3"]
    assert heat(add_class(teacher, SHEET + "Di,1,1,0\n", replace="quiz"))[1] == "Bo ✗ 1/3"


def test_what_has_faded_is_due_and_not_the_whole_course_again(teacher):
    answer(teacher, "ann", 27, a="1" * 10, b="1" * 10, c="1" * 10)
    page = teacher.page("/learner", id="ann")
    assert all("due for review" in row and "Review is due" in row for row in skills(page))
    assert "nothing to catch up on" in text(page.get_element_by_id("plan"))


def test_doubt_shows_its_latest_answers_and_dates(teacher):
    answer(teacher, "ann", a="1" * 10 + "000001")
    [row] = skills(teacher.page("/learner", id="ann"))
    assert "undetermined" in row and f"{datetime.now(UTC):%b %Y}" in row and "✓✓✗✗✗✗✗✓ 11 of 16 right" in row


def test_a_conflict_is_shown(teacher):
    answer(teacher, "ann", a="0000", b="1111", c="1111")
    page = teacher.page("/learner", id="ann")
    assert "The answers conflict" in text(page) and "not known" in skills(page)[0]
    assert heat(teacher.page("/learners/class"))[0].startswith("ann conflict")


def test_a_lost_class_says_so_and_has_no_link(visit):
    visitor = visit().sign_in()
    visitor.put("/api/v1/sources/t.csv", content="id,label,parent\nt1,Old topic,\nt2,Other,\n")
    answer(visitor, "ann", t1="1111")
    visitor.put("/api/v1/sources/t.csv", content="id,label,parent\nt2,Other,\n")
    [row] = visitor.page("/learner", id="ann").get_element_by_id("skills")
    assert "does not count" in text(row) and "%" not in text(row) and not row.xpath(".//a")
    assert "no longer has" in text(visitor.page("/learners/class"))


def test_on_common_core_a_fifth_grader_gets_what_they_failed(visit, data):
    visitor = visit(data / "courses/common-core").sign_in()
    most = {"OA": "ABC", "NBT": "AB", "NF": "ABC", "MD": "ABC", "G": "A"}
    clusters = [f"4.{domain}.{letter}" for domain, letters in most.items() for letter in letters]
    marks = dict.fromkeys(clusters, "1111") | {"5.NF.A": "0000", "5.OA.A": "0000"}
    answer(visitor, "ann", **{f"CCSS.Math.Content.{code}": own for code, own in marks.items()})
    page = visitor.page("/learner", id="ann")
    ids = [[text(id) for id in page.get_element_by_id(part).find_class("id")] for part in ("next", "plan")]
    assert [re.search(r"5\.\w+\.A", id)[0] for id in sorted(ids[0][:2])] == ["5.NF.A", "5.OA.A"]
    assert "could start more" in text(page)
    assert ids[1] and all(re.search(r"\b5\.", id) for id in ids[1])
    columns = re.findall(r"\d\.[A-Z]+\.[A-C]", text(visitor.page("/learners/class").find(".//thead/tr")))
    assert list(dict.fromkeys(columns)) == sorted(marks)


def test_learners_are_found_as_typed_and_listed_by_number(teacher):
    for number in (1, 10, 100, 2, 5):
        answer(teacher, f"student{number}", a="1")
    listed = [text(name)[7:] for name in teacher.page("/learners").find_class("roll")[0]]
    assert listed == ["1", "2", "5", "10", "100"]
    for typed in ("Student5", "student5 "):
        assert text(send(teacher, "/learners/find", id=typed).find(".//h1")) == "student5"
    assert "Nobody has that name" in text(teacher.page("/learner", 404, id="student6"))


def test_no_address_names_a_learner_and_course_forgets_an_erased_one(teacher):
    pages = [add_class(teacher, SHEET.replace("Ann", "Quist")), teacher.page("/learner", id="Quist")]
    [course] = pages[1].xpath("//a[contains(@href, 'learner=')]/@href")
    pages += [teacher.page(path) for path in (course, "/learners", "/learners/lessons")]
    assert all("Quist" in text(page) for page in pages)
    assert not [a for page in pages for a in page.xpath("//@href|//@action|//@data-course") if "Quist" in a]
    key = course.rpartition("=")[2]
    assert "is erased" in text(send(teacher, "/learner/erase", key=key))
    assert "Quist" not in text(teacher.page(course)) + text(teacher.page("/learners/class", test="quiz"))
    teacher.page("/learner", 404, key=key)


def test_the_pages_need_a_token_and_one_that_only_reads_changes_nothing(teacher):
    add_class(teacher)
    teacher.cookies.clear()
    reader = {"Authorization": f"Bearer {credentials.create_token(teacher.store, 'r', read_only=True)}"}
    for path in ("class", "lessons", "questions"):
        assert teacher.get(f"/learners/{path}?test=quiz").status_code == 401
        response = teacher.get(f"/learners/{path}?test=quiz", headers=reader)
        assert (response.status_code, response.headers["cache-control"]) == (200, "no-store")
    for path in ("s/upload", "s/questions", "s/remove-test", "/correct", "/erase"):
        assert teacher.post(f"/learner{path}?test=quiz", headers=reader).status_code == 403


def test_a_class_s_text_stays_text(visit, hostile):
    attack, paths = hostile
    visitor, cell, name = (
        visit(*paths).sign_in(),
        '"' + attack.replace('"', '""') + '"',
        attack.replace("/", ""),
    )
    sheet, questions = f"Student,{cell},Q2\n{cell},0,0\n", f"item,skills,text\n{cell},kid,{cell}\n"
    pages = [add_class(visitor, sheet, questions, name=name), visitor.page("/learner", id=attack)]
    pages += [visitor.page(f"/learners/{path}", test=name) for path in ("lessons", "questions")]
    pages += [add_class(visitor, sheet + "Bo,1,1\n", None, 409, name=name), visitor.page("/learners")]
    for page in pages:
        assert attack[:40] in text(page) and not page.xpath("//img | //@onerror")
    submit(visitor, pages[3], "/learners/questions", **{"add-0": attack})
    assert visitor.get(f"/api/v1/tests/{quote(name)}").json()["questions"][0]["skills"] == ["kid", attack]
