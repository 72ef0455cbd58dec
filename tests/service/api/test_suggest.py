from pathlib import Path

import pytest

from skillglue.model.changes import DecideMapping, DecideTag
from skillglue.service import limits

FILES = sorted(map(str, (Path(__file__).resolve().parents[3] / "examples" / "untagged").iterdir()))


@pytest.fixture
def api(serve):
    return serve(*FILES)


def test_tags_and_mappings_are_suggested(api):
    (row,) = api.ok("POST", "/suggest/tags", {"taxonomy": "school", "objects": ["L4"], "limit": 1})["rows"]
    assert (row["object"], row["kind"], row["class"]) == ("L4", "addresses", "M1")
    body = {"from": "school", "to": "state", "classes": ["M1"], "limit": 1}
    assert [row["to"] for row in api.ok("POST", "/suggest/mappings", body)["rows"]] == [["GM.1"]]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("tags", {"objects": ["nothing"]}),
        ("tags", {"limit": 21}),
        ("mappings", {"from": "school", "to": "x"}),
    ],
)
def test_bad_requests_are_refused(api, path, body):
    assert 400 <= api.post(f"/suggest/{path}", json=body).status_code < 500


def test_the_work_is_bounded(api, monkeypatch):
    monkeypatch.setattr(limits, "SUGGESTED_ITEMS", 3)
    assert "the limit is 3" in api.post("/suggest/tags", json={}).text
    assert "the limit is 3" in api.post("/suggest/mappings", json={"from": "school", "to": "state"}).text


def test_stored_decisions_are_in_force_and_overrule_files(serve, file):
    review = file("review.csv", "object,kind,class,decision\nL5,addresses,M2,yes\n")
    api = serve(*FILES, str(review))
    decisions = [
        DecideTag("L4", "addresses", "M1", True, 0.1),
        DecideTag("L5", "addresses", "M2", False),
        DecideMapping("M1", "same", ("GM.1",), True, 0.1),
        DecideMapping("M2", "same", ("GM.2",), True, 0.1),
    ]
    api.service.replica.apply(decisions, author="test")
    rows = api.ok("GET", "/coverage?taxonomy=state")["rows"]
    assert {row["id"]: row["objects"] for row in rows if row["status"] == "full"} == {"GM.1": ["L4"]}
    suggested = api.ok("POST", "/suggest/tags", {"taxonomy": "school"})["rows"]
    assert not [
        row for row in suggested if row["object"] == "L4" or (row["object"], row["class"]) == ("L5", "M2")
    ]
