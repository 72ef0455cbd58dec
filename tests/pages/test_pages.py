import json
from urllib.parse import urlsplit

import pytest
from lxml import html

import skillglue
from skillglue.store import credentials

THREE = ["numbers", "fair-shares", "adding"]


def text(element):
    return " ".join(element.text_content().split())


def course_of(page):
    return json.loads(page.get_element_by_id("edit").fields["order"])


def upload(visitor, *files):
    response = visitor.post("/sources", files=[("files", named) for named in files])
    return response.status_code, text(html.fromstring(response.text))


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
    assert [text(line) for line in outcome.iter("li")] == [
        "savings “Planning your savings” needs “Percentages”: no object that can start teaches it"
    ]
    assert "1 left out because it can never start." in text(outcome)
    assert json.loads(outcome.find("form").fields["order"]) == ["savings", "adding", "numbers"]


def test_an_address_that_is_stale_or_damaged_is_explained(visit):
    visitor = visit()
    page = visitor.page("/", order=["numbers", "gone"], knows=["urn:gone"])
    assert course_of(page) == ["numbers"] and "gone and urn:gone" in text(page.get_element_by_id("outcome"))
    assert "has changed" in text(visitor.page("/download", 422, order=["numbers", "gone"], format="lom"))
    for damaged in ('["numb', "[1]", "{}", '["\\ud800"]'):
        assert "cut short" in text(visitor.page("/", 422, order=damaged))
    assert "not here" in text(visitor.page("/class", 404, id="nothing"))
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


def test_search_filters_and_suggests(visit):
    visitor = visit()

    def found(**params):
        return visitor.page("/search", **params).xpath("//article//*[@class='id']/text()")

    assert found(goal="Fraction arithmetic") == ["adding", "scaling"]
    assert found(goal="Fraction arithmetic", known="Multiplication") == ["scaling"]
    assert found(goal="Fraction arithmetic", known="Multiplication", ready="nearly") == ["adding", "scaling"]
    assert found(minutes="30") == found(words="discounts", minutes="") == ["discounts"]
    page = visitor.page("/search", 422, goal="arith")
    assert not page.xpath("//article") and page.xpath("//section//a/text()") == ["“Fraction arithmetic”"]
    assert [each["id"] for each in visitor.get("/suggest/objects?words=PAI mix").json()] == ["ratios"]


def test_a_class_shows_its_crosswalks_and_marks_those_that_do_not_count(visit, file):
    taxonomy = file("t.csv", "id,label,parent\nw,Whole,\np,Part,w\nq,Other,\n")
    page = visit(taxonomy, file("m.csv", "from,relation,to\np,same,w\np,close,q\n")).page("/class", id="Part")
    assert [text(line) for line in page.xpath("//ul[@class='card rows']/li/p[1]")] == [
        "doubtful, set aside “Part” is the same as “Whole”",
        "“Part” is close to “Other”",
    ]


def test_large_catalogs_come_a_page_at_a_time(visit, file):
    classes = "id,label,parent\ntop,Top,\n" + "".join(f"c{n},Class {n},top\n" for n in range(450))
    objects = "id,teaches\n" + "".join(f"o{n},c{n}\n" for n in range(301))
    visitor = visit(file("t.csv", classes), file("o.csv", objects))
    assert len(visitor.page("/taxonomies").xpath("//summary")) == 1
    branch = visitor.page("/branch", id="top")
    seen, onward = branch.xpath("//bdi/text()"), branch.xpath("//li[last()]/a/@href")
    while onward:
        page = visitor.page(onward[0])
        seen += page.xpath("//div[@class='card tree']//bdi/text()")
        onward = page.xpath("//a[@rel='next']/@href")
    assert [label for label in seen if label.startswith("Class")] == [f"Class {n}" for n in range(450)]
    assert "too many to edit here" in text(visitor.page("/"))
    assert "No gaps in 301 objects" in visitor.get("/download?format=html").text
    full = visitor.page("/", 422, order=[f"o{n}" for n in range(300)], do="add", name="o300")
    assert "at most 300 objects" in text(full) and len(course_of(full)) == 300


def test_learners_and_changes_to_sources_need_the_sign_in(visit):
    visitor, course = visit(), ("c.csv", b"id,teaches\na,b\n")
    for path in ("/learners", "/learner?id=a"):
        assert "skillglue token link" in text(visitor.page(path, 401))
    assert not visitor.page("/sources").forms
    assert (
        upload(visitor, course)[0] == visitor.post("/sources/remove", data={"name": "x"}).status_code == 401
    )
    reader = credentials.create_token(visitor.store, "reader", read_only=True)
    visitor.headers["Authorization"] = f"Bearer {reader}"
    assert upload(visitor, course)[0] == 403
    assert text(visitor.page("/").find(".//h1")) == "1 gap in 8 objects"


def test_files_are_uploaded_all_or_none_and_removed(visit):
    visitor, course = visit().sign_in(), ("c.csv", b"id,requires,teaches\na,c,b\n")
    status, said = upload(visitor, course, ("broken.ttl", b"@prefix : <urn:x"))
    assert status == 422 and "No source was changed" in said and "broken.ttl, line 1" in said
    status, said = upload(visitor, course)
    assert status == 200 and "Added: c.csv." in said and "c.csv, row 2" in said
    assert "Removed: c.csv." in visitor.post("/sources/remove", data={"name": "c.csv"}).text
    for path, said in [
        ("/", "no learning objects"),
        ("/search", "no learning objects"),
        ("/taxonomies", "no taxonomy"),
    ]:
        assert said in text(visitor.page(path))


def test_a_learner_sees_the_mastery_and_next_objects_that_the_api_gives(visit):
    visitor = visit().sign_in()
    assert "No answers are recorded yet" in text(visitor.page("/learners"))
    given = [("Whole numbers", True)] * 9 + [("F2", False)] * 5
    answers = [{"learner": "a", "event_id": n, "skill": s, "correct": c} for n, (s, c) in enumerate(given)]
    assert visitor.post("/api/v1/answers", json={"answers": answers}).status_code == 200
    page = visitor.page("/learner", id="a")
    assert [text(tag) for tag in page.find_class("tag")] == ["✗ not known", "✓ known"]
    offered = [each["id"] for each in visitor.get("/api/v1/learners/a/next").json()["objects"]]
    assert page.xpath("//*[@class='id']/text()") == offered == ["fair-shares", "scaling", "balance"]


def test_every_link_leads_to_a_page_on_which_users_text_stays_text(visit, hostile):
    attack, paths = hostile
    visitor = visit().sign_in()
    assert upload(visitor, *((path.name, path.read_bytes()) for path in paths))[0] == 200
    answer = {"learner": attack, "event_id": "1", "skill": attack, "correct": True}
    assert visitor.post("/api/v1/answers", json={"answers": [answer]}).status_code == 200
    pending, showing = ["/", "/?do=mend"], set()
    for address in pending:
        response = visitor.get(address)
        assert response.status_code == 200, address
        assert "default-src 'none'" in response.headers["content-security-policy"]
        page = html.fromstring(response.text)
        assert not page.xpath(
            "//img | //style | //@style | //script[not(@src)] | //@*[starts-with(name(), 'on')]"
        )
        if attack[:40] in text(page.body):
            showing.add(urlsplit(address).path)
        for link in page.xpath("//a/@href[not(starts-with(., '#'))]"):
            assert link.startswith("/") and not link.startswith("//")
            pending += [link] * (link not in pending)
    assert showing >= {"/", "/search", "/taxonomies", "/class", "/learners", "/learner"}


@pytest.mark.parametrize("format", ["html", "lom"])
def test_a_course_whose_requirements_were_not_read_is_not_downloaded(visit, format):
    visitor = visit().sign_in()
    upload(visitor, ("o.csv", "id,teaches,Spalte\nA,a,b\n"))
    response = visitor.get("/download", params={"format": format})
    assert response.status_code == 422
    assert "no requirements were read" in response.text
