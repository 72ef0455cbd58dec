import threading
import time
from pathlib import Path

import httpx
import pytest

import skillglue
from skillglue.model.cancellation import Cancelled, stop_if_cancelled
from skillglue.suggest import TagSuggester, queue

FILES = sorted(map(str, (Path(__file__).resolve().parents[3] / "examples" / "untagged").iterdir()))
TAGS = {"taxonomy": "school"}
CROSSWALK = {"kind": "mappings", "source": "school", "taxonomy": "state"}


@pytest.fixture
def read(eventually):
    def read(api, scope=TAGS):
        """The items that wait, by id, once the background work has caught up."""
        answer = {}

        def is_ready():
            answer.update(api.ok("GET", "/review/queue", params=scope | {"limit": 100}))
            return answer["state"] != "running" and all(item["current"] for item in answer["items"])

        eventually(is_ready)
        assert answer["waiting"] == len(answer["items"]) and not answer["error"]
        return {item["id"]: item["candidates"] for item in answer["items"]}

    return read


def decide(api, accepted, *rows):
    tags = [{"object": id, "kind": "addresses", "class_id": name, "accepted": accepted} for id, name in rows]
    return api.ok("POST", "/decisions", {"tags": tags})["revision"]


def test_an_item_leaves_the_queue_when_decided_and_returns_on_undo(serve, read, file):
    api = serve(*FILES, file("later.csv", "id,requires,teaches\nmaps,M1,D\n"))
    api.ok("POST", "/review/start", params=TAGS)
    items = read(api)
    assert next(iter(items)) == "L4" and items["L4"][0]["classes"] == ["M1"]  # it closes a gap
    assert items["L4"][0]["impact"]["closes"] == [{"object": "maps", "any_of": ["M1"]}]
    revision = decide(api, True, ("L4", "M1"))
    decide(api, False, *(("L5", row["classes"][0]) for row in items["L5"]))
    assert read(api).keys() == items.keys() - {"L4", "L5"}
    api.ok("POST", f"/history/{revision}/undo")
    assert read(api)["L4"][0]["classes"] == ["M1"]


def test_a_decision_improves_the_waiting_rows_with_one_suggester(serve, read, file, monkeypatch):
    built, build = [], TagSuggester.__init__
    monkeypatch.setattr(
        TagSuggester, "__init__", lambda *given, **named: built.append(build(*given, **named))
    )
    twins = file(
        "twins.csv",
        "id,title\na,Garden paths and patios: shapes\nb,Garden paths and patios: more shapes of polygons\n",
    )
    api = serve(*FILES, twins)

    def chance():
        return sum(row["confidence"] for row in read(api)["b"] if row["classes"] == ["M2"])

    before = chance()
    decide(api, True, ("a", "M2"))
    assert chance() > before + 0.1
    assert "a" not in {row["object"] for row in api.ok("POST", "/suggest/tags", TAGS)["rows"]}
    assert len(built) == 1
    api.ok("PATCH", "/objects/b", {"title": "Bar charts"})
    assert api.ok("POST", "/suggest/tags", TAGS | {"objects": ["b"]})["rows"][0]["class"].startswith("D")
    assert api.ok("GET", "/review")["jobs"][0]["outdated"]
    assert not api.ok("POST", "/review/start", params=TAGS)["outdated"]


@pytest.fixture
def held(monkeypatch):
    """Suggesting waits at L3 until it is released, and notes it if it is cancelled there."""
    reached, released, cancelled = threading.Event(), threading.Event(), threading.Event()
    suggest = TagSuggester.suggest

    def slowly(self, objects, **options):
        try:
            while (objects is None or "L3" in objects) and not released.is_set():
                reached.set()
                stop_if_cancelled()
                time.sleep(0.01)
        except Cancelled:
            cancelled.set()
            raise
        return suggest(self, objects, **options)

    monkeypatch.setattr(TagSuggester, "suggest", slowly)
    monkeypatch.setattr(queue, "_FIRST_PART", 2)
    yield reached, released, cancelled
    released.set()


def test_the_first_rows_come_before_the_job_ends_and_it_stops_and_goes_on(serve, read, held):
    (reached, released, cancelled), api = held, serve(*FILES)
    api.ok("POST", "/review/start", params=TAGS)
    assert reached.wait(60)
    early = api.ok("GET", "/review/queue", params=TAGS)
    assert (early["state"], early["done"], [item["id"] for item in early["items"]]) == (
        "running",
        2,
        ["L1", "L2"],
    )
    assert api.ok("POST", "/review/stop", params=TAGS)["state"] == "stopped" and cancelled.wait(60)
    assert list(read(api)) == ["L1", "L2"]
    released.set()
    api.ok("POST", "/review/start", params=TAGS)
    assert list(read(api)) == ["L1", "L2", "L3", "L4", "L5", "L6"]


def test_suggesting_for_a_request_stops_when_its_client_leaves(serve, held):
    with pytest.raises(httpx.ReadTimeout):
        serve(*FILES).post("/suggest/tags", json=TAGS, timeout=1)
    assert held[2].wait(60) or not held[0].is_set()


def test_another_server_makes_the_same_queue_but_not_for_a_stranger(serve, read, eventually):
    first = serve(*FILES)
    items = read(first)
    decide(first, True, ("L1", "N1"))
    second = serve(*FILES)
    assert second.stranger.get("/api/v1/review/queue", params=TAGS).status_code == 404
    assert second.stranger.post("/api/v1/review/start", params=TAGS).status_code == 401
    second.headers["Authorization"] = first.headers["Authorization"]
    assert list(read(second)) == list(items)[1:]
    assert second.stranger.get("/api/v1/review/queue", params=TAGS).status_code == 200


@pytest.mark.parametrize("scope", [TAGS, CROSSWALK])
def test_the_confident_rows_are_counted_and_accepted_as_one_change(serve, read, scope):
    api = serve(*FILES)
    items = read(api, scope)
    confident = [row for rows in items.values() for row in rows if row["confidence"] >= 0.5]
    counted = api.ok("GET", "/review/confident", params=scope | {"confidence": 0.5})
    assert counted["count"] == len(confident) > 2
    body = {"confidence": 0.5, "token": counted["token"]}
    assert api.post("/review/confident", params=scope, json=body | {"confidence": 0}).status_code == 409
    written = api.ok("POST", "/review/confident", body, params=scope)
    assert (written["revision"], len(written["added"]), written["findings"]) == (1, len(confident), [])
    assert not read(api, scope).keys() & {row["item"] for row in confident}
    api.ok("POST", "/history/1/undo")
    assert read(api, scope).keys() == items.keys()


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_uploaded_tables_pending_rows_wait_and_the_table_comes_back(serve, read, file, format):
    rows = "L1,addresses,N1,\nL1,addresses,N2,no\nL4,addresses,M1,\nL5,addresses,M2,\ngone,addresses,M2,\n"
    api = serve(*FILES, file("review.csv", f"object,kind,class,decision\n{rows}"))
    scope = {"uploaded": True}
    assert [each["rows"] for each in api.ok("GET", "/review")["uploaded"]] == [4]
    decide(api, True, ("L4", "M1"))
    assert list(read(api, scope)) == ["L1", "L5"]
    table = api.get("/review/table", params=scope | {"format": format}).content
    catalog = skillglue.load(*FILES, file(f"back.{format}", table))
    assert [row.item for row in catalog.pending] == ["L1", "L5"]
    assert {(row.item, row.accepted) for row in catalog.decisions} == {("L1", False), ("L4", True)}
    api.ok("POST", "/history/1/undo")
    assert list(read(api, scope)) == ["L1", "L4", "L5"]


def test_a_job_that_cannot_run_says_why(serve, eventually):
    api = serve(*FILES)
    assert "no taxonomy is named" in api.post("/review/start?taxonomy=none").text
    same = CROSSWALK | {"taxonomy": "school"}
    eventually(lambda: "share classes" in api.ok("GET", "/review/queue", params=same)["error"])
    assert [job["state"] for job in api.ok("GET", "/review")["jobs"]] == ["failed"]
    assert api.post("/review/start?kind=mappings").status_code == 422


def test_a_server_with_a_sentence_model_suggests_by_meaning(launch, read, file, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLGLUE_CACHE", str(tmp_path / "cache"))
    classes = file("t.csv", "id,label,parent\np,Photosynthesis,\nw,Ancient warfare,\nv,Volcanoes,\n")
    api = launch(classes, file("o.csv", "id,title\nleaf,How plants make food\n"), "--embeddings")
    assert read(api, {})["leaf"][0]["classes"] == ["p"]
    assert api.ok("POST", "/suggest/tags", {})["rows"][0]["class"] == "p"
    assert "How plants make food" in api.stranger.get("/search?words=photosynthesis&meaning=yes").text
