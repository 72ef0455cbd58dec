import pytest

TOPICS = "id,label,parent\n1,Number,\n2,Counting,1\n3,Adding,1\n"
UNITS = "id,title,requires,teaches\na,First,,Number\nb,Second,Counting,Adding\n"
DOUBTFUL = "id,Builds on,teaches\na,,counting\nb,algebra,calculus\n"


@pytest.fixture
def school(api):
    api.ok("POST", "sources", files=[("files", ("topics.csv", TOPICS)), ("files", ("units.csv", UNITS))])
    return api


def told(api, **params):
    return [c["text"] for r in api.ok("GET", "history", params=params)["revisions"] for c in r["changes"]]


def test_each_kind_of_change_is_told_in_words_and_undone(school):
    before = school.ok("POST", "check")
    tag = {"object": "a", "kind": "assesses", "class_id": "Adding", "accepted": False}
    steps = [
        ("POST", "classes", {"label": "Doubling", "parent": "Number"}, "Added the class “Doubling” under"),
        ("PATCH", "classes/3", {"label": "Sums"}, "to “Sums”"),
        (
            "POST",
            "mappings",
            {"subject": "2", "relation": "before", "objects": ["3"]},
            "is a prerequisite of",
        ),
        ("POST", "decisions", {"tags": [tag]}, "Rejected that “First” assesses"),
        ("PUT", "courses/Year 1", {"order": ["b", "a"], "knows": ["Counting"]}, "Saved the course “Year 1”"),
        ("PATCH", "objects/b", {"minutes": 5}, "Edited “Second”: minutes from none to 5."),
        ("PUT", "source-order", {"names": ["units.csv", "topics.csv"]}, "Moved topics.csv down."),
        ("DELETE", "objects/a", None, "Removed the object “a”."),
    ]
    for number, (method, path, body, words) in enumerate(steps, 2):
        assert school.ok(method, path, body, params={"against": number - 1})["revision"] == number
        assert words in " ".join(told(school, limit=1))
    page = school.ok("GET", "history", params={"before": 4, "limit": 2})
    assert [(r["revision"], r["author"]) for r in page["revisions"]] == [(3, "first"), (2, "first")] and page[
        "more"
    ]
    for number in range(9, 1, -1):
        school.ok("POST", f"history/{number}/undo")
    assert school.ok("POST", "check") == before
    assert [school.ok("GET", path) for path in ("edits", "mappings", "courses")] == [
        {"edits": []},
        {"mappings": {}},
        {"courses": []},
    ]
    assert school.post("history/99/undo").status_code == 404


def test_a_patch_changes_only_its_fields_and_a_stale_one_is_refused(school):
    school.ok("PATCH", "objects/b", {"metadata": {"url": "https://example.org/b"}, "schedule": {"term": "1"}})
    school.ok(
        "PATCH", "objects/b", {"metadata": {"description": "Sums."}, "requires": [["Counting", "Adding"]]}
    )
    item = school.ok("GET", "objects/b")
    assert (item["title"], item["teaches"], item["metadata"]["url"]) == (
        "Second",
        ["3"],
        "https://example.org/b",
    )
    assert item["requires"] == [["2", "3"]]
    stale = school.patch("objects/b", json={"title": "Mine"}, params={"against": 2})
    assert (stale.status_code, stale.json()["revision"]) == (409, 3)
    school.ok("PATCH", "objects/a", {"title": "Mine"}, params={"against": 2})
    assert school.patch("objects/nothing", json={"title": "Mine"}).status_code == 404
    school.ok("DELETE", "edits/object/b")
    assert [edit["key"] for edit in school.ok("GET", "edits")["edits"]] == ["a"]


def test_a_course_can_be_sent_back_as_read(school):
    terms = [{"name": "Autumn", "objects": ["a", "b"], "reading": "side_by_side"}]
    school.ok(
        "PUT", "courses/c", {"title": "C", "terms": terms, "knows": ["Counting"], "account": ["Moved."]}
    )
    saved = school.ok("GET", "courses/c")
    assert saved == {"name": "c", "title": "C", "terms": terms, "knows": ["2"], "account": ["Moved."]}
    assert school.ok("PUT", "courses/c", saved)["revision"] == 2
    assert school.ok("DELETE", "courses/c")["removed"] == ["c"]
    assert school.get("courses/c").status_code == school.delete("courses/c").status_code == 404


def test_a_preview_tells_all_that_a_removal_breaks_and_writes_nothing(school):
    school.ok("PUT", "courses/c", {"order": ["a", "b"]})
    school.ok("PATCH", "objects/b", {"assesses": ["Adding"]})
    answer = {"learner": "ann", "event_id": "1", "skill": "Adding", "correct": True}
    school.ok("POST", "answers", {"answers": [answer]})
    what = school.ok("DELETE", "sources/topics.csv", params={"preview": True})["consequences"]
    assert {tag["id"]: tag["objects"] for tag in what["lost_tags"]} == {"1": ["a"], "2": ["b"], "3": ["b"]}
    assert [gap["object"] for gap in what["new_gaps"]] == ["b"]
    assert what["courses"] == [{"name": "c", "lost": 0, "gaps_before": 0, "gaps_after": 1}]
    assert ([f["code"] for f in what["lapsed"]], what["answers"]) == (["lost-class"], 1)
    what = school.ok("DELETE", "sources/units.csv", params={"preview": True})["consequences"]
    assert (what["removed_objects"], what["courses"][0]["lost"], what["answers"]) == (["a", "b"], 2, 0)
    what = school.ok("PUT", "sources/units.csv", content=DOUBTFUL, params={"preview": True})["consequences"]
    assert [finding["code"] for finding in what["unread"]][:1] == ["unread-column"]
    assert school.ok("GET", "info")["revision"] == 3


def test_versions_are_attachments_that_need_a_token_and_can_be_restored(school):
    school.ok("PUT", "sources/units.csv", content="id,teaches\n<script>,Number\n")
    school.ok("DELETE", "sources/units.csv")
    versions = school.ok("GET", "source-versions/units.csv")["versions"]
    assert [(v["made"]["revision"], v["is_current"]) for v in versions] == [(2, False), (1, False)]
    assert school.get("sources/units.csv").status_code == 404
    download = school.get("sources/units.csv", params={"revision": 2})
    assert "<script>" in download.text and download.headers["content-disposition"].startswith("attachment")
    assert download.headers["content-type"] == "application/octet-stream"
    school.ok("POST", "source-versions/units.csv", {"revision": 1})
    assert school.get("sources/units.csv").text == UNITS
    assert school.stranger.get("/api/v1/sources/units.csv").status_code == 401


def test_answers_about_columns_are_kept_with_an_upload(api):
    api.ok("PUT", "sources/u.csv", content=DOUBTFUL)
    assert api.post("check").status_code == 422
    asked = api.ok("GET", "source-options/u.csv")
    assert asked["doubts"][0]["columns"] == {"Builds on": ["requires"]}
    assert asked["tables"][0]["rows"][1] == ["b", "algebra", "calculus"]
    api.ok("PUT", "source-options/u.csv", {"ignore": ["unread-column"]})
    assert api.ok("POST", "check")["ok"]
    api.ok("PUT", "sources/u.csv", content=DOUBTFUL, params={"column": "Builds on=requires"})
    api.ok("PUT", "sources/u.csv", content=DOUBTFUL + "c,topology,knots\n")
    assert len(api.ok("POST", "check")["gaps"]) == 2
    assert api.put("sources/u.csv", content=DOUBTFUL, params={"column": "Builds on=needs"}).status_code == 422


def test_an_answer_about_a_named_file_holds_when_the_file_changes_on_disk(serve, file):
    path = file("u.csv", DOUBTFUL)
    api = serve(path)
    assert api.ok("PUT", "source-options/u.csv", {"columns": {"Builds on": "requires"}})["replaced"]
    assert "with “Builds on” as requires" in told(api)[0]
    path.write_text(DOUBTFUL + "c,topology,knots\n")
    again = serve(path)
    again.headers = api.headers
    assert len(again.ok("POST", "check")["gaps"]) == 2
    again.ok("POST", "history/1/undo")
    assert again.post("check").status_code == 422


def test_the_duplicates_of_every_file_are_reported_at_once(api):
    tables = {
        f"{n}.csv": f"{header}\n{n}1,A,\n{n}2,B,\n{n}1,C,\n{n}2,D,\n"
        for n, header in (("a", "id,title,teaches"), ("b", "id,label,parent"))
    }
    refusal = api.post("sources", files=[("files", table) for table in tables.items()]).json()
    assert all(f'"{id}"' in refusal["detail"] for id in ("a1", "a2", "b1", "b2"))


def test_a_large_revision_is_told_in_part_and_counted_in_full(school):
    school.ok("POST", "objects", {"put": [{"id": f"n{number}"} for number in range(30)]})
    large, small = school.ok("GET", "history")["revisions"]
    assert [(each["count"], len(each["changes"])) for each in (large, small)] == [(30, 20), (2, 2)]
    assert large["changes"][0]["text"] == "Added the object “n0”."
