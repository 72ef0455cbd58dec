from concurrent.futures import ThreadPoolExecutor

from lxml import html
from service.pages.reading import fields_of, text


def test_a_form_that_is_sent_four_times_at_once_makes_one_change_and_each_gets_its_notice(visit):
    visitor = visit().sign_in()
    visitor.put("/api/v1/objects/tips", json={"title": "Tips"})
    form = fields_of(visitor) | {"revision": 1}
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: visitor.post("/undo", data=form), range(4)))
    assert {(a.status_code, a.headers["location"]) for a in answers} == {(303, "/history?done=2")}
    page = visitor.page("/history?done=2")
    assert "Undone. Removed the object “tips”." in text(page.get_element_by_id("notice"))
    assert "has since been undone" in text(visitor.page("/search?done=1"))


def test_a_write_that_a_colleague_overtook_says_who_did_what(visit):
    visitor = visit().sign_in()
    visitor.put("/api/v1/objects/tips", json={"title": "Tips"})
    form = fields_of(visitor) | {"revision": 1}
    visitor.put("/api/v1/objects/tips", json={"title": "Tips", "minutes": 5, "teaches": ["Ratios"]})
    answer = visitor.post("/undo", data=form)
    said = text(html.fromstring(answer.text).get_element_by_id("failure"))
    assert answer.status_code == 409 and "since a browser that signed in on 20" in said
    assert "now teaches “Ratios”" in said and "minutes from none to 5" in said


def test_a_form_must_name_its_revision_and_leads_nowhere_but_here(visit):
    visitor = visit().sign_in()
    visitor.put("/api/v1/objects/tips", json={})
    assert visitor.post("/undo", data={"revision": 1}).status_code == 422
    for elsewhere in ("//example.org", "/\\example.org", "https://example.org", "/\t/example.org"):
        form = fields_of(visitor) | {"revision": 1, "from": elsewhere}
        assert visitor.post("/undo", data=form).headers["location"].startswith("/?done=")
