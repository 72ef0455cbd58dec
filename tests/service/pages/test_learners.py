from service.pages.reading import text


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
