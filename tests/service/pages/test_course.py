import json
from dataclasses import replace

import pytest
from service.pages.reading import course_of, text, upload

import skillglue

THREE = ["numbers", "fair-shares", "adding"]


@pytest.mark.parametrize(
    ("do", "name", "order", "verdict"),
    [
        ("", "", THREE, "No gaps in 3 objects"),
        ("up:3", "", ["numbers", "adding", "fair-shares"], "1 gap in 3 objects"),
        ("up:1", "", THREE, "No gaps in 3 objects"),
        ("down:3", "", THREE, "No gaps in 3 objects"),
        ("move:1:3", "", ["fair-shares", "adding", "numbers"], "1 gap in 3 objects"),
        ("remove:2", "", ["numbers", "adding"], "1 gap in 2 objects"),
        ("add", "Mixing paint", [*THREE, "ratios"], "1 gap in 4 objects"),
        ("add", "numbers", THREE, "No gaps in 3 objects"),
        ("before:2 scaling", "", ["numbers", "scaling", "fair-shares", "adding"], "No gaps in 4 objects"),
        ("before:3 numbers", "", ["fair-shares", "numbers", "adding"], "1 gap in 3 objects"),
        ("plan", "S2", ["numbers", "balance"], "No gaps in 2 objects"),
        ("extend", "Ratios", [*THREE, "scaling", "ratios"], "No gaps in 5 objects"),
        ("clear", "", [], "Build a course"),
        ("up adding", "", ["numbers", "adding", "fair-shares"], "1 gap in 3 objects"),
        ("remove gone", "", THREE, "No gaps in 3 objects"),
        ("aim", "Ratios", THREE, "No gaps in 3 objects"),
    ],
)
def test_each_change_gives_the_new_course_with_its_verdict(visit, do, name, order, verdict):
    page = visit().page("/", order=THREE, do=do, name=name)
    assert (course_of(page), text(page.find(".//h1"))) == (order, verdict)


def test_a_change_that_fails_says_why_and_keeps_the_course(visit):
    visitor = visit()
    for do, name, why in [
        ("add", "scalling", "Did you mean “scaling”?"),
        ("know", "Ratio", "Did you mean “Ratios”"),
        ("plan", "R3", "nothing teaches R3"),
        *(
            (do, "", "nothing that can be done")
            for do in ("up:0", "up:4", "up", "move:1", "forget:1", "up:²")
        ),
    ]:
        page = visitor.page("/", 409 if do == "plan" else 422, order=THREE, do=do, name=name)
        assert why in text(page.get_element_by_id("refusal")) and course_of(page) == THREE


def test_mending_names_what_it_left_out_and_offers_the_way_back(visit):
    page = visit().page("/", order=["savings", "adding", "numbers"], do="mend")
    assert course_of(page) == THREE
    outcome = page.get_element_by_id("outcome")
    assert text(page.get_element_by_id("account").find(".//li")).startswith(
        "Planning your savings savings was left out. It needs “Percentages”: no object that can start"
    )
    assert "1 left out because it can never start." in text(outcome)
    assert json.loads(outcome.find("form").fields["order"]) == ["savings", "adding", "numbers"]


def test_an_address_that_is_stale_or_damaged_is_explained(visit):
    visitor = visit()
    page = visitor.page("/", order=["numbers", "gone"], knows=["urn:gone"])
    assert course_of(page) == ["numbers"] and "gone and urn:gone" in text(page.get_element_by_id("loss"))
    assert "has changed" in text(visitor.page("/download", 422, order=["numbers", "gone"], format="lom"))
    for damaged in ('["numb', "[1]", "{}", '["\\ud800"]'):
        assert "cut short" in text(visitor.page("/", 422, order=damaged))
    assert "No class matches" in text(visitor.page("/class", 404, id="nothing"))
    visitor.page("/taxonomies", 404, id="nothing")
    visitor.page("/static/..%5Cstatic.py", 404)
    visitor.page("/search", 422, offset=-1)


@pytest.mark.parametrize(("format", "name"), [("lom", "c.xml"), ("jsonld", "c.jsonld"), ("turtle", "c.ttl")])
def test_downloads_read_back_as_the_library_assembles_them(visit, file, format, name):
    visitor, order = visit(), ["numbers", "adding"]
    asked = {"order": json.dumps(order), "format": format, "id": "urn:c", "title": "C"}
    assert visitor.get("/download", params=asked).status_code == 422
    written = visitor.get("/download", params={**asked, "allow_gaps": True}).content
    read = skillglue.load(file(name, written)).objects["urn:c"]
    whole = skillglue.load(*skillglue.demo_sources()).assemble(order, allow_gaps=True)
    assert (read.requires, set(read.teaches), read.minutes) == (whole.requires, set(whole.teaches), 180)


@pytest.mark.parametrize("format", ["html", "lom"])
def test_a_course_whose_requirements_were_not_read_is_not_downloaded(visit, format):
    visitor = visit().sign_in()
    upload(visitor, ("o.csv", "id,teaches,Spalte\nA,a,b\n"))
    response = visitor.get("/download", params={"format": format})
    assert response.status_code == 422
    assert "Spalte=requires" in response.text


def test_the_builder_reads_a_degree_plan_by_its_terms_as_the_command_does(visit):
    visitor = visit().sign_in()
    upload(visitor, ("plan.csv", "id,term,credits,requires,teaches\nC,2,5,a,c\nA,1,5,,a\nB,1,5,a,b\n"))
    assert "1 gap in 3 objects" in visitor.get("/").text
    stated = {"order": '["A","B","C"]'}
    assert "1 gap in 3 objects" in visitor.get("/download", params={"format": "html", **stated}).text


def test_a_course_that_cannot_be_checked_keeps_its_page(visit):
    visitor = visit().sign_in()
    upload(visitor, ("o.csv", "id,teaches,Spalte\nA,a,\nB,b,a\n"))
    for path, control in (("/", "Start empty"), ("/search?ready=now", "Most minutes")):
        response = visitor.get(path)
        assert (response.status_code, "Spalte" in response.text, control in response.text) == (
            422,
            True,
            True,
        )


def test_a_refused_course_leads_to_where_it_is_settled(visit):
    visitor = visit().sign_in()
    upload(visitor, ("o.csv", "id,teaches,Spalte\nA,a,\nB,b,a\n"))
    obstacle = visitor.page("/", 422).get_element_by_id("obstacle")
    assert obstacle.xpath(".//a/@href") == ["/sources"] and "--column" not in text(obstacle)


@pytest.mark.parametrize(
    "path",
    [
        "degree-plans/univ-of-arizona-aero.csv",
        "degree-plans/ubw-curric.csv",
        "collections/exercism-python-config.json",
    ],
)
def test_the_page_agrees_with_the_library_before_and_after_an_edit(visit, data, path):
    visitor, catalog = visit(data / path), skillglue.load(data / path)
    page = visitor.page("/")
    first = next(name for met in catalog.check().covered() for name in met.taught_by if name)
    assert len(page.find_class("gaps")) == len({gap.object for gap in catalog.check().gaps})
    page = visitor.page("/", **page.get_element_by_id("edit").fields, do="remove", name=first)
    course = catalog.course()
    terms = [replace(term, objects=tuple(n for n in term.objects if n != first)) for term in course.terms]
    expected = catalog.check(replace(course, terms=tuple(terms))).gaps
    assert len(page.xpath("//div[@class='gap']")) == len(expected) > 0


def test_a_gap_gives_the_whole_requirement_and_its_teachers_title(visit, data):
    catalog = skillglue.load(data / "courses/common-core")
    cards = visit(data / "courses/common-core").page("/").xpath("//div[@class='gap']")
    for gap, card in zip(catalog.check().gaps, cards, strict=True):
        assert " ".join(catalog.describe(gap.any_of[0]).label.split()) in text(card)
        if gap.cause == "later":
            assert catalog.objects[gap.taught_by].title[:40] in text(card)
            assert f"/object?id={gap.taught_by}" in card.xpath(".//a/@href")


def test_mending_a_catalog_with_no_times_states_no_minutes(visit, file):
    page = visit(file("o.csv", "id,requires,teaches\nA,,a\nB,a,b\n")).page("/", order=["B"], do="try-mend")
    assert text(page.get_element_by_id("outcome")) == "1 inserted. Undo"


def test_what_a_learner_knows_shows_only_while_signed_in_and_until_they_are_erased(visit):
    visitor = visit().sign_in()
    answers = [
        {"learner": "ann", "event_id": str(n), "skill": "Percentages", "correct": True} for n in range(12)
    ]
    visitor.post("/api/v1/answers", json={"answers": answers})
    page = visitor.page("/", learner="ann")
    assert text(page.find(".//h1")) == "No gaps in 8 objects"
    shared = dict(page.get_element_by_id("edit").fields)
    visitor.post("/courses/save", data=dict(page.get_element_by_id("naming").fields) | {"title": "Maths"})
    assert visitor.get("/api/v1/courses/Maths").json()["knows"] == []

    cookies, visitor.cookies = visitor.cookies, None
    signed_out = visitor.page("/", **shared)
    visitor.cookies = cookies
    visitor.delete("/api/v1/learners/ann")
    for page in (signed_out, visitor.page("/", **shared)):
        assert text(page.find(".//h1")) == "1 gap in 8 objects" and not page.find_class("chips")
        assert "learner" not in page.get_element_by_id("edit").fields


def test_a_catalog_whose_terms_have_no_order_says_so_and_other_courses_can_be_built(visit, file):
    visitor = visit(file("o.csv", "id,term,teaches\nA,Red,a\nB,Blue,b\nC,Red,c\n"))
    assert "cannot be told" in text(visitor.page("/", 422).get_element_by_id("obstacle"))
    assert course_of(visitor.page("/", order=["A"], do="add", name="B")) == ["A", "B"]


def test_the_api_extends_a_course_as_the_page_does(visit):
    asked = {"order": THREE, "goals": ["Ratios"]}
    assert visit().post("/api/v1/extend", json=asked).json()["added"] == ["scaling", "ratios"]


def test_a_term_is_renamed_unless_the_name_is_blank_or_taken(visit, file):
    visitor = visit(file("o.csv", "id,term,requires,teaches\nA,1,,a\nB,2,a,b\n"))
    for name, names in [(" Late  spring", ["1", "Late spring"]), ("1", ["1", "2"]), ("", ["1", "2"])]:
        page = visitor.page("/", 200 if "spring" in name else 422, do="rename 1", name=name)
        assert [term[0] for term in json.loads(page.get_element_by_id("edit").fields["terms"])] == names


def test_a_page_says_once_that_it_is_the_demo(visit):
    visitor = visit()
    for path in ("/", "/courses", "/search"):
        assert len(visitor.page(path).xpath("//footer | //*[@class='demo-notice']")) == 1
